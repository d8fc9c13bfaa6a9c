import { statOf } from "../../os/text_file.ts";
import type { Step } from "../../read/steps.ts";
import type { PlannedGroup } from "../check_group.ts";
import { signatureOf } from "./signature.ts";
import type { FileChange } from "./watched_files.ts";

/** A file that changes during so many runs in a row stops none more, and after one more is the pages' own. */
const MOST_STOPS = 3;
/** A program that copies the report into a file, such as tee, writes a little after the run. */
const LATE_WRITE_MS = 200;

/**
 * Tells a user's save from a page's own write, which the system does not. A page shows what it writes when
 * its commands first run; any other file that was there and changes during a run has been saved.
 */
export class OwnWrites {
  readonly #own = new Set<string>();
  /** For each page, the signature under which it last ran to its end. */
  readonly #known = new Map<string, string>();
  /** The same for the pages that now run in the project for the first time. */
  readonly #unknown = new Map<string, string>();
  /** Those of them whose current step may write. */
  readonly #writing = new Set<string>();
  #wroteUntil = 0;
  #endedAt = 0;
  /** The files that were taken for saved in this run, and in how many runs in a row each has been. */
  #saved = new Map<string, number>();
  #savedBefore = new Map<string, number>();

  onRun({ documents, plans }: PlannedGroup): void {
    for (const document of plans[0].workdir === "here" ? documents : []) {
      const signature = signatureOf(document);
      if (this.#known.get(document.path) !== signature) {
        this.#unknown.set(document.path, signature);
      }
    }
  }

  /** With no step, the page has ended. */
  onStep(path: string, step?: Step): void {
    if (this.#writing.delete(path)) this.#wroteUntil = Date.now();
    if (step && step.effects?.mayWrite !== false && this.#unknown.has(path)) {
      this.#writing.add(path);
    }
  }

  onEnd(isComplete: boolean): void {
    for (const [path, signature] of isComplete ? this.#unknown : []) {
      this.#known.set(path, signature);
    }
    this.#unknown.clear();
    this.#writing.clear();
    [this.#savedBefore, this.#saved] = [this.#saved, new Map()];
    this.#endedAt = Date.now();
  }

  /** What a change during a run is. One that is `presumed` to be the pages' own may have been a save. */
  duringRun(
    { path, isNew }: FileChange,
  ): "own" | "presumed" | "saved" | "saved again" {
    if (isNew || this.#own.has(path)) {
      this.#own.add(path);
      return "own";
    }
    const count = (this.#savedBefore.get(path) ?? 0) + 1;
    const time = statOf(path)?.mtime?.getTime() ?? 0;
    const mayBeWritten = this.#writing.size > 0 ||
      (this.#unknown.size > 0 && time <= this.#wroteUntil);
    if (mayBeWritten || count > MOST_STOPS + 1) {
      this.#own.add(path);
      return "presumed";
    }
    this.#saved.set(path, count);
    return count > MOST_STOPS ? "saved again" : "saved";
  }

  /** Whether a change between runs is a save. */
  isSave({ path }: FileChange): boolean {
    if (this.#own.has(path) && Date.now() < this.#endedAt + LATE_WRITE_MS) {
      return false;
    }
    // The next run shows whether a page writes it too.
    if (this.#own.delete(path)) this.#known.clear();
    this.#savedBefore.clear();
    return true;
  }
}
