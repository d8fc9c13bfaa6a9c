/** Writes into a block whose lines may end in markup that the reader does not see, such as a callout. */
import type { CodeBlock } from "../core/model/blocks.ts";
import type { Splice } from "../core/model/source.ts";
import { range } from "./margins.ts";

export interface Suffixed extends CodeBlock {
  /** The place of its first line, or where that would go. */
  readonly offset: number;
  /** What follows each line's text in the source. Absent if the source has just the block's lines. */
  readonly suffixes?: readonly string[];
}

/** Whether the change takes away, or empties, a line that has a suffix, or touches one that stands for a file. */
export function losesMarkup(
  { suffixes = [], markup }: Suffixed,
  { from, to, lines }: Splice,
): boolean {
  return range(from, to).some((at) =>
    (suffixes[at] && !lines[at - from]) || markup?.includes?.has(at)
  );
}

/** A change to a block's lines as changes to the file's, in which the markup stays where it is. */
export function inSource(
  { places, offset, suffixes }: Suffixed,
  { from, to, lines }: Splice,
): Splice[] {
  if (!suffixes) return [{ from: offset + from, to: offset + to, lines }];
  const replaced = range(from, to).map((at) => ({
    from: places[at],
    to: places[at] + 1,
    lines: lines.slice(at - from, at - from + 1).map((line) =>
      line + suffixes[at]
    ),
  }));
  const end = to > 0 ? places[to - 1] + 1 : offset;
  return [...replaced, { from: end, to: end, lines: lines.slice(to - from) }];
}
