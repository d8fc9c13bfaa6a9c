import type { Pattern } from "./wildcards.ts";

/** The first place in [from, to) that holds the whole run, or -1. */
export function findRun(
  run: readonly Pattern[],
  lines: readonly string[],
  from: number,
  to: number,
): number {
  // Among many equal lines, the pattern or the line that failed last soon fails again.
  let [pattern, line] = [0, from];
  for (let at = from; at + run.length <= to; at++) {
    const fails = (row: number) => run[row]?.fits(lines[at + row]) === false;
    if (fails(pattern) || (line >= at && fails(line - at))) continue;
    pattern = run.findIndex((_, row) => fails(row));
    if (pattern === -1) return at;
    line = at + pattern;
  }
  return -1;
}

/** The line of each pattern, if all match in order. A gap has none. */
export function matchInOrder(
  patterns: readonly Pattern[],
  lines: readonly string[],
): (number | undefined)[] | undefined {
  const lineOf: number[] = [];
  for (let top = 0, end = 0, from = 0; top <= patterns.length; top = ++end) {
    while (end < patterns.length && patterns[end].kind !== "gap") end++;
    const run = patterns.slice(top, end);
    // The first run is tied to the top, and the last to the bottom.
    if (end === patterns.length) {
      from = Math.max(from, lines.length - run.length);
    }
    const to = top === 0 ? Math.min(run.length, lines.length) : lines.length;
    from = findRun(run, lines, from, to);
    if (from === -1) return undefined;
    for (let row = top; row < end; row++) lineOf[row] = from++;
  }
  return lineOf;
}
