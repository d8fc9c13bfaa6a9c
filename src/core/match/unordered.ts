import { hasWildcard, type Pattern } from "./wildcards.ts";

/** Equal patterns, which are interchangeable. */
interface EqualPatterns {
  readonly pattern: Pattern;
  readonly rows: number[];
  /** The lines that fit. */
  candidates: number[];
  /** The candidates before this one are taken. */
  next: number;
}

/** More patterns than this are each tried only on the lines that hold their rarest word. */
const FEW = 8;

function byWord(places: readonly number[], lines: readonly string[]) {
  const index = new Map<string, number[]>();
  for (const at of places) {
    for (const word of new Set(lines[at].split(/\s+/))) {
      if (!index.get(word)?.push(at)) index.set(word, [at]);
    }
  }
  return index;
}

/** Gives as many patterns as possible a line each, in any order. */
export function pairInAnyOrder(
  patterns: readonly Pattern[],
  lines: readonly string[],
): (number | undefined)[] {
  const groups = new Map<string, EqualPatterns>();
  patterns.forEach((pattern, row) => {
    const shape = pattern.shape?.() ?? pattern.text;
    if (groups.get(shape)?.rows.push(row)) return;
    groups.set(shape, { pattern, rows: [row], candidates: [], next: 0 });
  });
  const owners = new Map<number, EqualPatterns>();

  // Equal lines are interchangeable, so a literal loses nothing by taking the first.
  const free = [...lines.keys()].filter((line) => {
    const group = groups.get(lines[line]);
    if (group?.pattern.kind !== "literal") return true;
    if (group.next++ >= group.rows.length) return true;
    owners.set(line, group);
  });
  const loose = [...groups.values()].filter(({ pattern }) =>
    pattern.kind === "loose"
  );
  const linesWith = loose.length > FEW ? byWord(free, lines) : undefined;
  for (const group of loose) {
    const { text, shape, fits } = group.pattern;
    let rarest = free;
    for (const word of linesWith ? (shape?.() ?? text).split(/\s+/) : []) {
      if (word === "" || hasWildcard(word) || word.includes("\0")) continue;
      const found = linesWith?.get(word) ?? [];
      if (found.length < rarest.length) rarest = found;
    }
    group.candidates = rarest.filter((line) => fits(lines[line]));
  }

  /** Takes a free line, or one whose owner can take another. */
  function take(group: EqualPatterns, tried: Set<EqualPatterns>): boolean {
    const { candidates } = group;
    tried.add(group);
    while (owners.has(candidates[group.next])) group.next++;
    const line = candidates[group.next] ?? candidates.find((line) => {
      const rival = owners.get(line) as EqualPatterns;
      return !tried.has(rival) && take(rival, tried);
    });
    if (line !== undefined) owners.set(line, group);
    return line !== undefined;
  }

  // The patterns that fit the fewest lines go first, so that few have to be moved.
  loose.sort((a, b) => a.candidates.length - b.candidates.length);
  for (const group of loose) group.rows.every(() => take(group, new Set()));

  const lineOf: number[] = [];
  for (const { rows } of groups.values()) rows.reverse();
  for (const line of lines.keys()) {
    const row = owners.get(line)?.rows.pop();
    if (row !== undefined) lineOf[row] = line;
  }
  return lineOf;
}

/** The line of each pattern, if all match in some order; duplicates count. */
export function matchInAnyOrder(
  patterns: readonly Pattern[],
  lines: readonly string[],
): (number | undefined)[] | undefined {
  const needed = patterns.filter(({ kind }) => kind !== "gap").length;
  if (needed === patterns.length && needed !== lines.length) return undefined;
  const lineOf = pairInAnyOrder(patterns, lines);
  return lineOf.filter(() => true).length === needed ? lineOf : undefined;
}
