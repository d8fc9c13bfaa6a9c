import { diffArrays } from "diff";
import { findRun } from "./ordered.ts";
import { pairInAnyOrder } from "./unordered.ts";
import type { Pattern } from "./wildcards.ts";

/** One step from the page's lines to the output's; the numbers index them. A line with no row is added, and a row with no line is removed, unless it is a gap. */
export interface AlignmentStep {
  readonly row?: number;
  readonly line?: number;
  /** Whether the row stays. If not, its line replaces it. */
  readonly fits?: boolean;
}

type Patterns = readonly Pattern[];
type OutputLines = readonly string[];
type LinePair = readonly [row: number, line: number];

/** A larger table is first cut at lines whose place is sure. */
const MOST_CELLS = 8_000_000;
/** Limits the search for those cuts, so that it is quick when nearly every line differs. */
const MOST_EDITS = 1500;

// Keeping a line that matches outweighs all else. Replacing a wrong line beats
// dropping it, so that a wildcard beside it does not take over its output.
const MATCH = 1e7;
const REPLACE = 1;
const ADD = -3;
const REMOVE = -1;

/** A move passes a row of the page, a line of the output, or both. */
const ROW = 1;
const LINE = 2;
const BOTH = ROW | LINE;

/** The share of two lines, from 0 to 1, that they have in common at their ends. */
function likeness(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return (head + tail) / (Math.max(a.length, b.length) || 1);
}

/** The best move from each pair of places, found from the ends backwards. */
function bestMoves(patterns: Patterns, lines: OutputLines) {
  const width = lines.length + 1;
  const moves = new Uint8Array((patterns.length + 1) * width).fill(LINE);
  let below = new Float64Array(width).map((_, j) => (lines.length - j) * ADD);
  let scores = new Float64Array(width);
  for (let i = patterns.length - 1; i >= 0; i--) {
    const { kind, text, fits } = patterns[i];
    for (let j = lines.length; j >= 0; j--) {
      let best = below[j] + (kind === "gap" ? 0 : REMOVE);
      let move = ROW;
      if (j < lines.length) {
        const skip = scores[j + 1] + (kind === "gap" ? 0 : ADD);
        if (skip > best) [best, move] = [skip, LINE];
        const pair = kind === "gap" ? -Infinity : below[j + 1] +
          (fits(lines[j]) ? MATCH : REPLACE + likeness(text, lines[j]));
        if (pair >= best) [best, move] = [pair, BOTH];
      }
      scores[j] = best;
      moves[i * width + j] = move;
    }
    [scores, below] = [below, scores];
  }
  return (row: number, line: number) => moves[row * width + line];
}

/** Pairs the page's lines with the output's by position, for a table too large to search. A gap takes the lines left over. */
function plainMoves(patterns: Patterns, lines: OutputLines) {
  return (row: number, line: number) => {
    if (row === patterns.length) return LINE;
    if (line === lines.length) return ROW;
    if (patterns[row].kind !== "gap") return BOTH;
    return lines.length - line >= patterns.length - row ? LINE : ROW;
  };
}

/** Beside a gap, only a line that is printed once has a sure place. */
function equalLines(patterns: Patterns, lines: OutputLines): LinePair[] {
  const hasGap = patterns.some(({ kind }) => kind === "gap");
  const counts = new Map<string, number>();
  for (const line of lines) {
    counts.set(line, hasGap ? (counts.get(line) ?? 0) + 1 : 1);
  }
  const rows = [...patterns.keys()].filter((row) =>
    patterns[row].kind === "literal" && counts.get(patterns[row].text) === 1
  );
  const shown = new Set(rows.map((row) => patterns[row].text));
  const columns = [...lines.keys()].filter((line) => shown.has(lines[line]));
  const parts = diffArrays(
    rows.map((row) => patterns[row].text),
    columns.map((line) => lines[line]),
    { maxEditLength: MOST_EDITS },
  );
  let [row, column] = [0, 0];
  return (parts ?? []).flatMap(({ added, removed, value }) => {
    if (added) column += value.length;
    if (removed) row += value.length;
    if (added || removed) return [];
    return value.map((): LinePair => [rows[row++], columns[column++]]);
  });
}

/** Places each run between two gaps, or the half of it that is still right. */
function wholeRuns(patterns: Patterns, lines: OutputLines): LinePair[] {
  const gaps = [...patterns.keys()].filter((at) => patterns[at].kind === "gap");
  const pairs: LinePair[] = [];
  let [from, misses] = [0, 0];
  for (let n = 1; n < gaps.length && misses < MOST_EDITS; n++) {
    const [top, end] = [gaps[n - 1] + 1, gaps[n]];
    const half = (top + end) >> 1;
    for (const [first, to] of [[top, end], [top, half], [half, end]]) {
      const at = findRun(patterns.slice(first, to), lines, from, lines.length);
      if (at === -1) misses++;
      if (at === -1 || first === to) continue;
      from = at;
      for (let row = first; row < to; row++) pairs.push([row, from++]);
      break;
    }
  }
  return pairs;
}

/** The fewest changes that make the patterns match the lines. Lines that a gap covers get no step. */
export function alignInOrder(
  patterns: Patterns,
  lines: OutputLines,
): AlignmentStep[] {
  const steps: AlignmentStep[] = [];
  // The first pair of places that has no step yet.
  let [row, line] = [0, 0];

  const take = (move: number) =>
    steps.push({
      fits: move === BOTH
        ? patterns[row].fits(lines[line])
        : move === ROW && patterns[row].kind === "gap",
      row: move & ROW ? row++ : undefined,
      line: move & LINE ? line++ : undefined,
    });

  /** Sets aside the lines that match at both ends, and aligns the rest. */
  function alignUpTo(rows: number, columns: number, cuts: typeof wholeRuns[]) {
    const fits = (i: number, j: number) =>
      row < rows && line < columns && patterns[i].fits(lines[j]);
    while (fits(row, line)) take(BOTH);
    const end = rows;
    while (fits(rows - 1, columns - 1)) {
      [rows, columns] = [rows - 1, columns - 1];
    }
    const [top, left] = [row, line];
    const rest = [
      patterns.slice(top, rows),
      lines.slice(left, columns),
    ] as const;
    const isSmall = (rows - top) * (columns - left) <= MOST_CELLS;
    const [cut, ...laterCuts] = cuts;
    if (cut && !isSmall) {
      for (const [i, j] of cut(...rest)) {
        if (row < top + i || line < left + j) {
          alignUpTo(top + i, left + j, laterCuts);
        }
        take(BOTH);
      }
      alignUpTo(rows, columns, laterCuts);
    } else {
      const moveAt = (isSmall ? bestMoves : plainMoves)(...rest);
      while (row < rows || line < columns) {
        const move = moveAt(row - top, line - left);
        if (move === LINE && row < rows && patterns[row].kind === "gap") line++;
        else take(move);
      }
    }
    while (row < end) take(BOTH);
  }

  alignUpTo(patterns.length, lines.length, [equalLines, wholeRuns]);
  return steps;
}

/** The same for `unordered`: a wrong line gives its place to a line that the page lacks. */
export function alignInAnyOrder(
  patterns: Patterns,
  lines: OutputLines,
): AlignmentStep[] {
  const lineOf = pairInAnyOrder(patterns, lines);
  const taken = new Set(lineOf);
  const spare = [...lines.keys()].filter((line) => !taken.has(line));
  let used = 0;
  const steps = patterns.map(({ kind }, row): AlignmentStep => {
    const fits = kind === "gap" || lineOf[row] !== undefined;
    return { row, line: fits ? lineOf[row] : spare[used++], fits };
  });
  if (patterns.some(({ kind }) => kind === "gap")) return steps;
  return steps.concat(spare.slice(used).map((line) => ({ line })));
}
