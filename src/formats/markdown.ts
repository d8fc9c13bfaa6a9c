import { findFrontMatter } from "../core/config/front_matter.ts";
import type { Block, Format } from "../core/model/blocks.ts";
import type { Source, Splice } from "../core/model/source.ts";
import { range } from "./margins.ts";
import { loaded } from "./markdown/optional.ts";
import { type PreBlock, writePre } from "./markdown/pre.ts";
import { type MarkdownBlock, scanBlocks } from "./markdown/scan.ts";
import { withoutSiteMarkup } from "./markdown/site_markup.ts";
import { type Fence, FENCE_LINE, NESTING_LIMIT } from "./markdown/tokens.ts";
import { withMdxLabels } from "./marks/labels.ts";
import type { RstBlock } from "./rst/blocks.ts";
import type { SphinxBlock } from "./sphinx/directive.ts";
import { inSource, losesSuffix } from "./suffixes.ts";

/** MDX has no indented code: a fence at any depth is a real one, and the rest is prose. */
function asMdx(blocks: Iterable<Block>, depth = 0): Block[] {
  return [...blocks].flatMap((block, at, all) => {
    if (block.kind !== "code") return block;
    if ("html" in block) {
      const reason = "in MDX, braces in a <pre> are JavaScript: use a fence";
      return block.lines.some((line) => /[{}]/.test(line))
        ? { ...block, markup: { reason } }
        : block;
    }
    if (block.line !== block.places[0] + 1) {
      return { ...block, mayBeQuoted: false };
    }
    if (
      depth < NESTING_LIMIT && block.lines.some((line) => FENCE_LINE.test(line))
    ) {
      const { lines, offset, fences } = block as MarkdownBlock;
      return asMdx(scanBlocks(lines, offset, fences), depth + 1);
    }
    // The first version of MDX had it, so a directive may still ask for it.
    const above = all[at - 1];
    if (above?.kind === "comment" && /^-*\s*rehearse\s*:/i.test(above.text)) {
      return block;
    }
    const reason = "in MDX, indented text is a paragraph: put it in a fence";
    return { ...block, markup: { reason } };
  });
}

/** What the containers of a block put before each of its lines. */
function prefixOf(
  { line, lines, places, suffixes }: MarkdownBlock,
  source: Source,
): string {
  const at = lines.findIndex((text) => text.trim() !== "");
  const raw = source.lines[places[at] ?? line - 1];
  const end = at === -1
    ? raw.search(/[`~:]{3}/)
    : raw.slice(0, raw.length - (suffixes?.[at].length ?? 0)).lastIndexOf(
      lines[at],
    );
  // An indented block may begin on the line of a list's marker.
  const prefix = raw.slice(0, Math.max(0, end)).replace(
    /[^\s>]/g,
    " ",
  );
  return prefix.endsWith(">") ? `${prefix} ` : prefix;
}

function writeLines(
  block: MarkdownBlock,
  changes: readonly Splice[],
  source: Source,
): Splice[] {
  const prefix = prefixOf(block, source);
  // MyST would take such a first line for the directive's options.
  const needsGap = ({ from, lines: [first = ""] }: Splice) =>
    block.directive && from === block.offset && /^(\s*:|---)/.test(first) &&
    /[^\s>]/.test(source.lines[from - 1]);
  return changes.flatMap((change) => inSource(block, change)).map((splice) => ({
    ...splice,
    lines: [...needsGap(splice) ? [""] : [], ...splice.lines].map((line) =>
      // Sphinx compares the space at a line's end.
      block.directive && line ? prefix + line : (prefix + line).trimEnd()
    ),
  }));
}

function writeRst(
  block: MarkdownBlock & RstBlock,
  changes: readonly Splice[],
  source: Source,
): ReturnType<Format["write"]> {
  const splices = loaded.pythonDocs!.writeBlock(block, changes);
  const fence = { ...block, line: block.fences![0].open + 1, lines: [] };
  const prefix = prefixOf(fence, source);
  return "refusal" in splices ? splices : splices.map((splice) => ({
    ...splice,
    lines: splice.lines.map((line) => line ? prefix + line : prefix.trimEnd()),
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
    const blocks = /\.mdx$/i.test(path) ? asMdx(found) : [...found];
    const shown = withMdxLabels(
      blocks.map((block) =>
        block.kind === "code"
          ? withoutSiteMarkup(block as MarkdownBlock)
          : block
      ),
    );
    const { pythonDocs } = loaded;
    const arranged = pythonDocs?.arrangeTests(
      pythonDocs.withMarks(shown, lines),
    );
    return [{ blocks: arranged ?? shown }];
  },
  variantFor: (blocks) =>
    (blocks as SphinxBlock[]).some((each) => each.directive || each.isParagraph)
      ? "myst"
      : undefined,
  write(block: MarkdownBlock, changes, source) {
    if (block.refusal) return { refusal: block.refusal };
    const losesMarkup = (change: Splice) =>
      losesSuffix(block, change) ||
      range(change.from, change.to).some((at) =>
        block.markup?.includes?.has(at)
      );
    if (changes.some(losesMarkup)) {
      return {
        refusal:
          "a site builder's markup would be lost: mend that line by hand",
      };
    }
    const splices = "html" in block
      ? writePre(block as PreBlock, changes, source)
      : "margins" in block
      ? writeRst(block as MarkdownBlock & RstBlock, changes, source)
      : writeLines(block, changes, source);
    return "refusal" in splices ? splices : [
      ...splices,
      ...lengthened(block.fences ?? [], changes, source),
    ];
  },
};
