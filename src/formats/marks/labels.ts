/** The labels with which trycmd, rustdoc and OCaml's mdx keep a fence from running. */
import type { Block, CodeBlock } from "../../core/model/blocks.ts";

const MDX_COMMENT = /^-*\s*\$MDX\s(.*)/is;
/** Labels stand between spaces, commas or braces. A quoted title is part of one. */
const LABEL = /(?:[^\s,{}"']|"[^"]*"|'[^']*')+/g;
const SKIP = /^\.?(ignore|skip)(=true)?-*$/i;

/** The block, marked if one of these labels is `ignore` or `skip`, as in `console,ignore`. */
export function underLabels<Code extends CodeBlock>(
  block: Code,
  labels: string,
): Code {
  const word = labels.match(LABEL)?.map((label) => SKIP.exec(label)?.[1]).find(
    Boolean,
  );
  if (!word) return block;
  const marks = [{ reason: `marked ${word}` }, ...block.marks ?? []];
  return { ...block, marks };
}

/** Gives the labels of each `<!-- $MDX skip -->` to the block below it. */
export function withMdxLabels(blocks: readonly Block[]): Block[] {
  let labels = "";
  return blocks.map((block) => {
    const above = labels;
    if (block.kind === "comment") {
      labels += ` ${MDX_COMMENT.exec(block.text)?.[1] ?? ""}`;
    } else if (block.kind !== "break") labels = "";
    return block.kind === "code" ? underLabels(block, above) : block;
  });
}
