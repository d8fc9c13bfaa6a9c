// @ts-types="@types/damerau-levenshtein"
import compare from "damerau-levenshtein";

/** The edits between two words; swapping neighbours counts as one. */
export function editDistance(a: string, b: string): number {
  // The library's memory grows with the square of the longer word.
  return compare(a.slice(0, 60), b.slice(0, 60)).steps;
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
