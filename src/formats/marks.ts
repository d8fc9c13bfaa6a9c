/** Finds the marks with which other test tools keep an example from running. */
import type { Block } from "../core/model/blocks.ts";
import { MAY_HOLD_MARKS } from "./markdown/optional.ts";
import { DoctestplusMarks } from "./marks/doctestplus.ts";
import { SybilMarks } from "./marks/sybil.ts";
import { commentsIn, examplesIn, type MarkReader } from "./marks/reader.ts";
import { XdoctestMarks } from "./marks/xdoctest.ts";

/**
 * Gives each code block its marks. The blocks must be in the order of the lines.
 * At each of `restarts`, the lines on which docstrings open, the marks above come to an end.
 */
export function withMarks(
  blocks: Block[],
  lines: readonly string[],
  restarts: readonly number[] = [],
): Block[] {
  if (!lines.some((line) => MAY_HOLD_MARKS.test(line))) return blocks;
  const comments = commentsIn(lines, blocks).reverse();
  const sybil = new SybilMarks(lines);
  const newReaders = () => [
    sybil,
    new DoctestplusMarks(lines),
    new XdoctestMarks(),
  ];
  let readers: MarkReader[] = newReaders();
  function hearUpTo(line: number): void {
    while ((comments.at(-1)?.line ?? Infinity) <= line) {
      const [comment] = comments.splice(-1);
      for (const reader of readers) reader.hear?.(comment);
    }
  }
  let next = 0;
  return blocks.map((block) => {
    if (block.kind !== "code") return block;
    while (restarts[next] <= block.line) {
      hearUpTo(restarts[next++] - 1);
      readers = newReaders();
    }
    hearUpTo(block.line);
    const examples = examplesIn(block);
    const marks = readers.flatMap((reader) => reader.marksOf(block, examples));
    return { ...block, marks: [...block.marks ?? [], ...marks] };
  });
}
