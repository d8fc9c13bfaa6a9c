/** Finds the marks with which other test tools keep an example from running. */
import type { Block } from "../core/model/blocks.ts";
import { MAY_HOLD_MARKS } from "./markdown/optional.ts";
import { markForDoctestplus } from "./marks/doctestplus.ts";
import { commentsIn, type Markable, markable } from "./marks/reader.ts";
import { markForSybil } from "./marks/sybil.ts";
import { markForXdoctest } from "./marks/xdoctest.ts";

/** Gives each code block its marks. At each of `restarts`, the lines on which docstrings open, all but sybil's come to an end. */
export function withMarks(
  blocks: Block[],
  lines: readonly string[],
  restarts: readonly number[] = [],
): Block[] {
  if (!lines.some((line) => MAY_HOLD_MARKS.test(line))) return blocks;
  const marked = blocks.map((it) => it.kind === "code" ? markable(it) : it);
  const code = marked.filter((block): block is Markable => "examples" in block);
  const page = [...commentsIn(lines, blocks), ...code]
    .sort((a, b) => a.line - b.line);
  markForSybil(page, lines);
  let next = 0;
  const parts = Map.groupBy(page, ({ line }) => {
    while (restarts[next] <= line) next++;
    return next;
  });
  for (const part of parts.values()) {
    markForDoctestplus(part, lines);
    markForXdoctest(part.filter((each) => "marks" in each));
  }
  return marked;
}
