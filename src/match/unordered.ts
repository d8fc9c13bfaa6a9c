import type { Pattern } from "./wildcards.ts";

/** Equal patterns, which are interchangeable. */
interface Group {
  readonly pattern: Pattern;
  readonly rows: number[];
  /** The lines that fit. */
  candidates: number[];
  /** The candidates before this one are taken. */
  next: number;
}

/** Gives as many patterns as possible a line each, in any order. */
export function pairInAnyOrder(
  patterns: readonly Pattern[],
  lines: readonly string[],
): (number | undefined)[] {
  const groups = new Map<string, Group>();
  patterns.forEach((pattern, row) => {
    if (groups.get(pattern.text)?.rows.push(row)) return;
    groups.set(pattern.text, { pattern, rows: [row], candidates: [], next: 0 });
  });
  const owners = new Map<number, Group>();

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
  for (const group of loose) {
    group.candidates = free.filter((line) => group.pattern.fits(lines[line]));
  }

  /** Takes a free line, or one whose owner can take another. */
  function take(group: Group, tried: Set<Group>): boolean {
    const { candidates } = group;
    tried.add(group);
    while (owners.has(candidates[group.next])) group.next++;
    const line = candidates[group.next] ?? candidates.find((line) => {
      const rival = owners.get(line) as Group;
      return !tried.has(rival) && take(rival, tried);
    });
    if (line !== undefined) owners.set(line, group);
    return line !== undefined;
  }

  // The choosiest go first, so that few have to be moved.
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
