export const WILDCARD = "...";

/** Tests one line of output. */
export type LineTest = (line: string) => boolean;

/** Whether the line stands for any number of lines. */
export function isGap(line: string): boolean {
  return line.trim() === WILDCARD;
}

/** The leftmost place for each piece is always a right one, so nothing is tried twice. */
function holdsPieces(text: string, pieces: readonly string[]): boolean {
  const last = pieces[pieces.length - 1];
  if (!text.startsWith(pieces[0]) || !text.endsWith(last)) return false;
  let from = pieces[0].length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const at = text.indexOf(pieces[index], from);
    if (at === -1) return false;
    from = at + pieces[index].length;
  }
  return from <= text.length - last.length;
}

/** Compiles a pattern in which `...` stands for any text. */
export function lineTest(pattern: string): LineTest {
  if (!pattern.includes(WILDCARD)) return (line) => line === pattern;
  // A tab after a wildcard has no known width.
  if (pattern.includes("\t")) {
    const squeeze = (text: string) => text.replace(/[ \t]+/g, " ");
    const squeezed = squeeze(pattern).split(WILDCARD);
    return (line) => holdsPieces(squeeze(line), squeezed);
  }
  const pieces = pattern.split(WILDCARD);
  return (line) => holdsPieces(line, pieces);
}

/** The first place in [from, to) that holds the whole run, or -1. */
export function findRun(
  run: readonly LineTest[],
  lines: readonly string[],
  from: number,
  to: number,
): number {
  // Among many equal lines, the test or the line that failed last soon fails again.
  let test = 0;
  let line = from;
  for (let at = from; at + run.length <= to; at++) {
    const fails = (offset: number) =>
      run[offset]?.(lines[at + offset]) === false;
    if (fails(test) || (line >= at && fails(line - at))) continue;
    test = run.findIndex((_, offset) => fails(offset));
    if (test === -1) return at;
    line = at + test;
  }
  return -1;
}

/** Whether the lines match the patterns, in order. */
export function matchesInOrder(
  patterns: readonly string[],
  lines: readonly string[],
): boolean {
  const runs: LineTest[][] = [[]];
  for (const pattern of patterns) {
    if (isGap(pattern)) runs.push([]);
    else runs[runs.length - 1].push(lineTest(pattern));
  }
  const fits = (run: LineTest[], at: number) =>
    run.every((test, offset) => test(lines[at + offset]));
  const first = runs[0];
  if (runs.length === 1) return first.length === lines.length && fits(first, 0);
  const last = runs[runs.length - 1];
  const end = lines.length - last.length;
  if (first.length > end || !fits(first, 0) || !fits(last, end)) return false;
  let at = first.length;
  for (const run of runs.slice(1, -1)) {
    at = findRun(run, lines, at, end);
    if (at === -1) return false;
    at += run.length;
  }
  return true;
}
