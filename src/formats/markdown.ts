import { findFrontMatter } from "../core/config/front_matter.ts";
import type { Block, Format } from "../core/model/blocks.ts";
import type { Source, Splice } from "../core/model/source.ts";
import { loaded } from "./markdown/optional.ts";
import { type PreBlock, writePre } from "./markdown/pre.ts";
import { type MarkdownBlock, scanBlocks } from "./markdown/scan.ts";
import { withoutSiteMarkup } from "./markdown/site_markup.ts";
import { type Fence, FENCE_LINE, NESTING_LIMIT } from "./markdown/tokens.ts";
import { withMdxLabels } from "./marks/labels.ts";
import type { RstBlock } from "./rst/blocks.ts";
import type { SphinxBlock } from "./sphinx/directive.ts";
import { inSource, losesMarkup } from "./suffixes.ts";

const LOSES_MARKUP =
  "a site builder's markup would be lost: mend that line by hand";

/** MDX has no indented code: a fence at any depth is a real one, and the rest is prose. */
function asMdx(blocks: readonly Block[], depth = 0): Block[] {
  return blocks.flatMap((block, at) => {
    if (block.kind !== "code") return block;
    const { line, lines, places, offset, fences } = block as MarkdownBlock;
    if ("html" in block) {
      const reason = "in MDX, braces in a <pre> are JavaScript: use a fence";
      return /[{}]/.test(lines.join())
        ? { ...block, markup: { reason } }
        : block;
    }
    if (line !== places[0] + 1) return { ...block, mayBeQuoted: false };
    if (depth < NESTING_LIMIT && lines.some((line) => FENCE_LINE.test(line))) {
      return asMdx(scanBlocks(lines, offset, fences), depth + 1);
    }
    // The first version of MDX had indented code, so a directive may still ask for it.
    const above = blocks[at - 1];
    const isAskedFor = above?.kind === "comment" &&
      /^-*\s*rehearse\s*:/i.test(above.text);
    const reason = "in MDX, indented text is a paragraph: put it in a fence";
    return isAskedFor ? block : { ...block, markup: { reason } };
  });
}

/** What the containers of a block put before each of its lines. With no text, its fence tells. */
function prefixOf(
  { line, lines, places, suffixes }: MarkdownBlock,
  source: Source,
): string {
  const at = lines.findIndex((text) => text.trim() !== "");
  const raw = source.lines[places[at] ?? line - 1];
  const text = raw.slice(0, raw.length - (suffixes?.[at]?.length ?? 0));
  const end = at === -1 ? raw.search(/[`~:]{3}/) : text.lastIndexOf(lines[at]);
  // An indented block may begin on the line of a list's marker.
  const prefix = raw.slice(0, Math.max(0, end)).replace(/[^\s>]/g, " ");
  return prefix.endsWith(">") ? `${prefix} ` : prefix;
}

function writeLines(
  block: MarkdownBlock | MarkdownBlock & RstBlock,
  changes: readonly Splice[],
  source: Source,
): ReturnType<Format["write"]> {
  const isRst = "margins" in block;
  const splices = isRst
    ? loaded.pythonDocs!.writeBlock(block, changes)
    : changes.flatMap((change) => inSource(block, change));
  if ("refusal" in splices) return splices;
  const fence = isRst && { line: block.fences![0].open + 1, lines: [] };
  const prefix = prefixOf({ ...block, ...fence }, source);
  // MyST would take such a first line for the directive's options.
  const needsGap = ({ from, lines: [first = ""] }: Splice) =>
    !isRst && block.directive && from === block.offset &&
    /^(\s*:|---)/.test(first) && /[^\s>]/.test(source.lines[from - 1]);
  // Sphinx compares the space at a line's end.
  const keepsSpace = isRst || block.directive;
  return splices.map((splice) => ({
    ...splice,
    lines: [...needsGap(splice) ? [""] : [], ...splice.lines].map((line) =>
      keepsSpace && line ? prefix + line : (prefix + line).trimEnd()
    ),
  }));
}

/** Makes each fence, from the innermost out, longer than any that could close it from inside. */
function lengthened(
  fences: readonly Fence[],
  changes: readonly Splice[],
  { lines }: Source,
): Splice[] {
  const inside = changes.flatMap(({ lines }) => lines).flatMap((line) =>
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
    const found = scanBlocks(lines.slice(offset), offset);
    const blocks = /\.mdx$/i.test(path) ? asMdx(found) : found;
    const shown = withMdxLabels(blocks.map(withoutSiteMarkup));
    if (!loaded.pythonDocs) return [{ blocks: shown }];
    const { arrangeTests, withMarks } = loaded.pythonDocs;
    return [{ blocks: arrangeTests(withMarks(shown, lines)) }];
  },
  variantFor: (blocks) =>
    (blocks as SphinxBlock[]).some((each) => each.directive || each.isParagraph)
      ? "myst"
      : undefined,
  write(block: MarkdownBlock, changes, source) {
    if (block.refusal) return { refusal: block.refusal };
    if (changes.some((change) => losesMarkup(block, change))) {
      return { refusal: LOSES_MARKUP };
    }
    const splices = "html" in block
      ? writePre(block as PreBlock, changes, source)
      : writeLines(block, changes, source);
    if ("refusal" in splices) return splices;
    return splices.concat(lengthened(block.fences ?? [], changes, source));
  },
};
