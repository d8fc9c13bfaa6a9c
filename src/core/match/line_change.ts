/** What becomes of one line when the page is brought up to date. */
export interface Change {
  readonly kind: "same" | "removed" | "added";
  readonly text: string;
  /** Its place among the page's output lines, unless it is added. */
  readonly index?: number;
  /** For a line that stays, the line of output that it matched. */
  readonly matched?: string;
  /** For a new line that keeps the page's varying values, the line as it was printed. */
  readonly printed?: string;
  /** What was printed under it and is not compared, such as a traceback's frames. */
  readonly details?: readonly string[];
}

export function textsOf(
  changes: readonly Change[],
  wanted: Change["kind"],
): string[] {
  return changes.filter(({ kind }) => kind === wanted).map(({ text }) => text);
}

/** Longer output is reported without a diff, and never written into a page. */
export const MOST_ALIGNED_LINES = 100_000;
