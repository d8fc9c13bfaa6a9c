import { diffArrays } from "diff";
import { pairInAnyOrder } from "./unordered.ts";
import { findRun, isGap, type LineTest, lineTest } from "./wildcards.ts";

/** One step from the page's lines to the output's; the numbers index them. */
export type Step =
  | {
    readonly kind: "same";
    readonly expected: number;
    readonly actual?: number;
  }
  | { readonly kind: "removed"; readonly expected: number }
  | { readonly kind: "added"; readonly actual: number };

interface Range {
  readonly from: number;
  readonly to: number;
}

type Pair = readonly [expected: number, actual: number];

function placesIn({ from, to }: Range): number[] {
  return Array.from({ length: to - from }, (_, offset) => from + offset);
}

/** A larger table is first cut at the lines that are equal. */
const MOST_CELLS = 8_000_000;
/** Keeps that cut quick when nearly every line differs. */
const MOST_EDITS = 1500;

// Keeping a line that matches outweighs all else. Replacing a wrong line beats
// dropping it, so that a wildcard beside it does not take over its output.
const MATCH = 1e7;
const REPLACE = 1;
const ADD = -3;
const REMOVE = -1;

const enum Move {
  Match,
  Replace,
  Add,
  Remove,
  Absorb,
  LeaveGap,
}

/** The share of two lines, from 0 to 1, that they have in common at their ends. */
function likeness(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (
    head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]
  ) tail++;
  return (head + tail) / (Math.max(a.length, b.length) || 1);
}

class Aligner {
  readonly steps: Step[] = [];
  readonly #patterns: readonly string[];
  readonly #lines: readonly string[];
  /** Undefined for a line that stands for any number of lines. */
  readonly #tests: (LineTest | undefined)[];

  constructor(
    patterns: readonly string[],
    lines: readonly string[],
    wildcards: boolean,
  ) {
    this.#patterns = patterns;
    this.#lines = lines;
    this.#tests = patterns.map((pattern) => {
      if (!wildcards) return (line) => line === pattern;
      return isGap(pattern) ? undefined : lineTest(pattern);
    });
  }

  /** Sets aside the lines that match at both ends, and aligns the rest. */
  align(page: Range, output: Range, cuts = 0): void {
    const most = Math.min(page.to - page.from, output.to - output.from);
    let head = 0;
    while (head < most && this.#fits(page.from + head, output.from + head)) {
      head++;
    }
    let tail = 0;
    while (
      head + tail < most && this.#fits(page.to - 1 - tail, output.to - 1 - tail)
    ) tail++;
    this.#keep(page.from, output.from, head);
    const rows = { from: page.from + head, to: page.to - tail };
    const columns = { from: output.from + head, to: output.to - tail };
    if ((rows.to - rows.from) * (columns.to - columns.from) <= MOST_CELLS) {
      this.#byTable(rows, columns);
    } else if (cuts === 0) {
      this.#around(this.#equalLines(rows, columns), rows, columns, 1);
    } else if (cuts === 1) {
      this.#around(this.#wholeRuns(rows, columns), rows, columns, 2);
    } else this.#lineByLine(rows, columns);
    this.#keep(rows.to, columns.to, tail);
  }

  #fits(expected: number, actual: number): boolean {
    return this.#tests[expected]?.(this.#lines[actual]) ?? false;
  }

  #keep(expected: number, actual: number, count: number): void {
    for (let n = 0; n < count; n++) {
      this.steps.push({
        kind: "same",
        expected: expected + n,
        actual: actual + n,
      });
    }
  }

  /** The best move from each pair of places, found from the ends backwards. */
  #bestMoves(page: Range, output: Range): Uint8Array {
    const height = page.to - page.from;
    const width = output.to - output.from + 1;
    const moves = new Uint8Array((height + 1) * width);
    moves.fill(Move.Add, height * width);
    let below = Float64Array.from(
      { length: width },
      (_, j) => (width - 1 - j) * ADD,
    );
    let row = new Float64Array(width);
    for (let i = height - 1; i >= 0; i--) {
      const test = this.#tests[page.from + i];
      for (let j = width - 1; j >= 0; j--) {
        let move = test ? Move.Remove : Move.LeaveGap;
        let best = below[j] + (test ? REMOVE : 0);
        if (j < width - 1) {
          const skip = row[j + 1] + (test ? ADD : 0);
          if (skip > best) [best, move] = [skip, test ? Move.Add : Move.Absorb];
          if (test) {
            const line = this.#lines[output.from + j];
            const fits = test(line);
            const pair = below[j + 1] +
              (fits
                ? MATCH
                : REPLACE + likeness(this.#patterns[page.from + i], line));
            if (pair >= best) {
              [best, move] = [pair, fits ? Move.Match : Move.Replace];
            }
          }
        }
        row[j] = best;
        moves[i * width + j] = move;
      }
      [row, below] = [below, row];
    }
    return moves;
  }

  #byTable(page: Range, output: Range): void {
    const moves = this.#bestMoves(page, output);
    const width = output.to - output.from + 1;
    let expected = page.from;
    let actual = output.from;
    while (expected < page.to || actual < output.to) {
      const move = moves[(expected - page.from) * width + actual - output.from];
      if (move === Move.Match) this.#keep(expected++, actual++, 1);
      if (move === Move.Absorb) actual++;
      if (move === Move.LeaveGap) {
        this.steps.push({ kind: "same", expected: expected++ });
      }
      if (move === Move.Remove || move === Move.Replace) {
        this.steps.push({ kind: "removed", expected: expected++ });
      }
      if (move === Move.Add || move === Move.Replace) {
        this.steps.push({ kind: "added", actual: actual++ });
      }
    }
  }

  /** Keeps these pairs of lines, and aligns what lies between them. */
  #around(pairs: Pair[], page: Range, output: Range, cuts: number): void {
    let [row, column] = [page.from, output.from];
    for (const [expected, actual] of pairs) {
      if (row < expected || column < actual) {
        this.align(
          { from: row, to: expected },
          { from: column, to: actual },
          cuts,
        );
      }
      this.#keep(expected, actual, 1);
      [row, column] = [expected + 1, actual + 1];
    }
    this.align(
      { from: row, to: page.to },
      { from: column, to: output.to },
      cuts,
    );
  }

  /** Beside a gap, only a line that is printed once has a sure place. */
  #equalLines(page: Range, output: Range): Pair[] {
    const hasGap = this.#tests.slice(page.from, page.to).includes(undefined);
    const counts = new Map<string, number>();
    for (const line of this.#lines.slice(output.from, output.to)) {
      counts.set(line, hasGap ? (counts.get(line) ?? 0) + 1 : 1);
    }
    const rows = placesIn(page).filter((at) =>
      this.#tests[at] && counts.get(this.#patterns[at]) === 1
    );
    const shown = new Set(rows.map((at) => this.#patterns[at]));
    const columns = placesIn(output).filter((at) => shown.has(this.#lines[at]));
    const parts = diffArrays(
      rows.map((at) => this.#patterns[at]),
      columns.map((at) => this.#lines[at]),
      { maxEditLength: MOST_EDITS },
    );
    const pairs: Pair[] = [];
    let [row, column] = [0, 0];
    for (const { added, removed, count } of parts ?? []) {
      if (added) column += count;
      else if (removed) row += count;
      else {for (let n = 0; n < count; n++) {
          pairs.push([rows[row++], columns[column++]]);
        }}
    }
    return pairs;
  }

  /** Places each run between two gaps, or the half of it that is still right. */
  #wholeRuns(page: Range, output: Range): Pair[] {
    const gaps = placesIn(page).filter((at) => !this.#tests[at]);
    const pairs: Pair[] = [];
    let from = output.from;
    for (let n = 1, misses = 0; n < gaps.length && misses < MOST_EDITS; n++) {
      const [top, end] = [gaps[n - 1] + 1, gaps[n]];
      const half = (top + end) >> 1;
      for (const [first, to] of [[top, end], [top, half], [half, end]]) {
        const run = this.#tests.slice(first, to) as LineTest[];
        const at = findRun(run, this.#lines, from, output.to);
        if (at === -1) misses++;
        if (at === -1 || run.length === 0) continue;
        run.forEach((_, row) => pairs.push([first + row, at + row]));
        from = at + run.length;
        break;
      }
    }
    return pairs;
  }

  /** The last resort: the first line with the first, and so on. */
  #lineByLine(page: Range, output: Range): void {
    let actual = output.from;
    for (let expected = page.from; expected < page.to; expected++) {
      if (this.#tests[expected] === undefined) {
        this.steps.push({ kind: "same", expected });
        actual = Math.max(actual, output.to - (page.to - expected - 1));
      } else if (actual < output.to && this.#fits(expected, actual)) {
        this.#keep(expected, actual++, 1);
      } else {
        this.steps.push({ kind: "removed", expected });
        if (actual < output.to) {
          this.steps.push({ kind: "added", actual: actual++ });
        }
      }
    }
    while (actual < output.to) {
      this.steps.push({ kind: "added", actual: actual++ });
    }
  }
}

/** The fewest changes that make the patterns match the lines. Lines that a `...` line covers get no step. */
export function alignInOrder(
  patterns: readonly string[],
  lines: readonly string[],
  wildcards: boolean,
): Step[] {
  const aligner = new Aligner(patterns, lines, wildcards);
  aligner.align(
    { from: 0, to: patterns.length },
    { from: 0, to: lines.length },
  );
  return aligner.steps;
}

/** The same for `unordered`: a wrong line gives its place to a line that the page lacks. */
export function alignInAnyOrder(
  patterns: readonly string[],
  lines: readonly string[],
): Step[] {
  const lineOf = pairInAnyOrder(patterns, lines);
  const taken = new Set(lineOf.values());
  const spare = [...lines.keys()].filter((line) => !taken.has(line)).reverse();
  const steps = patterns.flatMap((pattern, expected): Step[] => {
    if (isGap(pattern) || lineOf.has(expected)) {
      return [{ kind: "same", expected, actual: lineOf.get(expected) }];
    }
    const actual = spare.pop();
    const removed: Step = { kind: "removed", expected };
    return actual === undefined
      ? [removed]
      : [removed, { kind: "added", actual }];
  });
  if (patterns.some(isGap)) return steps;
  return steps.concat(
    spare.reverse().map((actual) => ({ kind: "added", actual })),
  );
}
