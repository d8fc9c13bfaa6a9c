import { findFrontMatter } from "../config/front_matter.ts";
import type { Block, CodeBlock, Format, TextBlock } from "../model/blocks.ts";
import type { Source, Splice } from "../model/source.ts";
import { withMarks } from "./marks.ts";
import { type Fence, type MarkdownBlock, scanBlocks } from "./markdown/scan.ts";
import { FENCE_LINE } from "./markdown/tokens.ts";

/** MDX has no indented code, so a fence at any depth is a real one. */
function withIndentedFences(block: MarkdownBlock | TextBlock): Block[] {
  if (block.kind === "code" && block.implied?.mayBeQuoted) {
    return [{ ...block, implied: undefined }];
  }
  const hidesFence = block.kind === "code" &&
    block.line === block.places[0] + 1 &&
    block.rawLines.some((line) => FENCE_LINE.test(line));
  return hidesFence
    ? [...scanBlocks(block.lines, block.places[0], block.fences)]
    : [block];
}

/** What the containers of a block put before each of its lines. */
function prefixOf({ line, lines, places }: CodeBlock, source: Source): string {
  const at = lines.findIndex((text) => text.trim() !== "");
  const raw = source.lines[places[at] ?? line - 1];
  const end = at === -1 ? raw.search(/[`~:]{3}/) : raw.lastIndexOf(lines[at]);
  // An indented block may begin on the line of a list's marker.
  const prefix = raw.slice(0, Math.max(0, end)).replace(
    /[^\s>]/g,
    " ",
  );
  return prefix.endsWith(">") ? `${prefix} ` : prefix;
}

/** Makes each fence, from the innermost out, longer than any that could close it from inside. */
function lengthened(
  fences: readonly Fence[],
  added: readonly string[],
  { lines }: Source,
): Splice[] {
  const inside = added.flatMap((line) =>
    /^\s*(`{3,}|~{3,}|:{3,})/.exec(line)?.[1] ?? []
  );
  return fences.flatMap(({ marker, open, close }) => {
    const length = inside.reduce(
      (longest, each) =>
        each[0] === marker[0] ? Math.max(longest, each.length + 1) : longest,
      0,
    );
    if (length <= marker.length) return [];
    inside.push(marker[0].repeat(length));
    const run = new RegExp(`${marker[0]}{3,}`);
    return (close === undefined ? [open] : [open, close]).map((at) => ({
      from: at,
      to: at + 1,
      lines: [lines[at].replace(run, (old) => old.padEnd(length, marker[0]))],
    }));
  });
}

export const format: Format = {
  scan({ lines }, path) {
    const offset = (findFrontMatter(lines)?.to ?? -1) + 1;
    const blocks = [...scanBlocks(lines.slice(offset), offset)];
    return withMarks(
      /\.mdx$/i.test(path) ? blocks.flatMap(withIndentedFences) : blocks,
      lines,
    );
  },
  write(block: MarkdownBlock, changes, source) {
    const prefix = prefixOf(block, source);
    const { offset } = block;
    return [
      ...changes.map(({ from, to, lines }) => ({
        from: offset + from,
        to: offset + to,
        lines: lines.map((line) => (prefix + line).trimEnd()),
      })),
      ...lengthened(
        block.fences,
        changes.flatMap(({ lines }) => lines),
        source,
      ),
    ];
  },
};
