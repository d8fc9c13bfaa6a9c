import { isGap, lineTest, WILDCARD } from "./wildcards.ts";

/** Equal patterns, which are interchangeable. */
interface Group {
  readonly places: number[];
  /** The lines that fit. */
  candidates: number[];
  /** The candidates before this one are taken. */
  next: number;
}

/**
 * Gives as many patterns as possible a line each, in any order.
 * Returns the line of each pattern that has one.
 */
export function pairInAnyOrder(
  patterns: readonly string[],
  lines: readonly string[],
): Map<number, number> {
  const groups = new Map<string, Group>();
  patterns.forEach((pattern, place) => {
    if (isGap(pattern) || groups.get(pattern)?.places.push(place)) return;
    groups.set(pattern, { places: [place], candidates: [], next: 0 });
  });
  const owners = new Map<number, Group>();

  // Equal lines are interchangeable, so a literal loses nothing by taking the first.
  const free = [...lines.keys()].filter((line) => {
    const group = groups.get(lines[line]);
    if (!group || lines[line].includes(WILDCARD)) return true;
    if (group.next++ >= group.places.length) return true;
    owners.set(line, group);
  });
  const wild = [...groups].filter(([pattern]) => pattern.includes(WILDCARD))
    .map(([pattern, group]) => {
      const test = lineTest(pattern);
      group.candidates = free.filter((line) => test(lines[line]));
      return group;
    });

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
  wild.sort((a, b) => a.candidates.length - b.candidates.length);
  for (const group of wild) group.places.every(() => take(group, new Set()));

  const lineOf = new Map<number, number>();
  for (const { places } of groups.values()) places.reverse();
  lines.forEach((_, line) => {
    const place = owners.get(line)?.places.pop();
    if (place !== undefined) lineOf.set(place, line);
  });
  return lineOf;
}

/** Whether the lines match the patterns in some order; duplicates count. */
export function matchesInAnyOrder(
  patterns: readonly string[],
  lines: readonly string[],
): boolean {
  const needed = patterns.filter((pattern) => !isGap(pattern)).length;
  const allowsMore = needed < patterns.length;
  return (allowsMore || needed === lines.length) &&
    pairInAnyOrder(patterns, lines).size === needed;
}
