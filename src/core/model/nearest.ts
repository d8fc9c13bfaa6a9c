/** The edits between two words; swapping neighbours counts as one. */
export function editDistance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] &&
        a[i - 2] === b[j - 1];
      row[j] = Math.min(
        above[j] + 1,
        row[j - 1] + 1,
        above[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1),
        isSwap ? twoAbove[j - 2] + 1 : Infinity,
      );
    }
    [twoAbove, above] = [above, row];
  }
  return above[b.length];
}

/** A sentence for a name that is not known, with the nearest one that is. */
export function unknownName(
  kind: string,
  name: string,
  known: readonly string[],
): string {
  const typed = name.toLowerCase().slice(0, 60);
  const distance = (other: string) =>
    editDistance(typed, other) / Math.max(typed.length, other.length);
  const [nearest] = known.toSorted((a, b) => distance(a) - distance(b));
  const advice = distance(nearest) <= 0.5
    ? `did you mean "${nearest}"?`
    : `the nearest known name is "${nearest}"`;
  return `unknown ${kind} "${name}"; ${advice}`;
}
