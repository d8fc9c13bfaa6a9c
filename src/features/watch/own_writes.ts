/** How many runs in a row a change may restart, before it is taken for the pages' own. */
const MOST_RESTARTS = 8;
/** A program that copies the report into a file, such as tee, writes a little after the run. */
export const LATE_WRITE_MS = 200;

/**
 * Tells a user's save from a page's own write, which the system does not. A page in a scratch folder seldom
 * writes to the project, so a change during its run is a save, unless it keeps coming back.
 */
export class OwnWrites {
  readonly #own = new Set<string>();
  /** Those that have changed during this run. */
  readonly #presumed = new Set<string>();
  #endedAt = 0;
  /** How many runs have followed one another, with no save between them. */
  streak = 0;

  /** Whether a change during a run is the pages' own. `isLikely` if a page runs in the project, and may write this file. */
  isOwn(path: string, isLikely: boolean): boolean {
    if (isLikely || this.streak >= MOST_RESTARTS) this.#own.add(path);
    if (this.#own.has(path)) this.#presumed.add(path);
    return this.#own.has(path);
  }

  /** Returns the files that were taken for the pages' own, and may have been saved. */
  endRun(): string[] {
    const presumed = [...this.#presumed];
    this.#presumed.clear();
    this.#endedAt = Date.now();
    this.streak++;
    return presumed;
  }

  /** Whether a change between runs is a save. */
  isSave(path: string): boolean {
    if (Date.now() < this.#endedAt + LATE_WRITE_MS) return !this.#own.has(path);
    this.#own.delete(path);
    this.streak = 0;
    return true;
  }
}
