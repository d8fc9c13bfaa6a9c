/** What site builders take out of a code block, or put into it. */
import {
  type Block,
  isMarkdownTag,
  type Markup,
} from "../../core/model/blocks.ts";
import { dedent } from "../../core/model/source.ts";
import { range } from "../margins.ts";

/** Something that each kind of markup holds. It spares most blocks the larger patterns. */
const SIGN =
  /-(next-|start|end|line|range)|will error|\[!code|\)!|8<|\{[%!{]|@include/;

function anyOf(...patterns: RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join("|")})`;
}

const OPENER = /\/\/|#|--|;|%|\{? ?\/\*|<!--/;
const CLOSER = /(?: ?\*\/ ?\}?| ?-->)?/;
const WORDS = anyOf(
  // Docusaurus and Gatsby, and the comments that projects add in their style.
  /(?:highlight|hide|error|add|remove|focus)-next-line/,
  /(?:highlight|hide)-(?:start|end|line|range\{[\d, -]+\})|This will error/,
  // Shiki, as in VitePress and Astro.
  /(?:\[!code [^\]]{1,80}\] ?)+/,
  // Material for MkDocs, and the sections of pymdownx.snippets.
  /(?:\(\d+\)! ?)+|-+8<-+ \[(?:start|end):[\w-]+\]/,
);
const HIDDEN = new RegExp(
  `(?<=^|\\s)(?:${anyOf(OPENER)} ?${WORDS}${CLOSER.source})$`,
);
/** Jekyll's and Jinja's way to show template code; the pair takes lines of its own. */
const RAW = /^\s*\{%-? ?(end)?raw ?-?%\}$/;

const SCISSORS = /^\s*-+8<-+$/;
const INCLUDE = new RegExp(`^\\s*${
  anyOf(
    /;*-+8<-+\s+["'].+["']/, // pymdownx.snippets
    /\{!.+!\}/, // markdown-include and mdx_include
    /\{\{\s*#(?:rustdoc_)?include\s.+\}\}/, // mdBook
    /\{\{[<%]\s*(?:readfile|include)\s.+\}\}/, // Hugo
    /\{%-?\s*include(?:_relative|-markdown)\s.+%\}/, // Jekyll and include-markdown
    /<!--\s*@include:.+-->/, // VitePress
  )
}$`);
/** A page about templates may show this very text. */
const TEMPLATE_INCLUDE = /^\s*\{%-?\s*include\s.+%\}$/;

/** The lines that a site builder replaces with a file. */
function markupOf(lines: readonly string[]): Markup | undefined {
  const placesOf = (pattern: RegExp) =>
    lines.flatMap((line, at) => pattern.test(line.trimEnd()) ? at : []);
  // Between two such marks stand the names of files.
  const lists = placesOf(SCISSORS).flatMap((to, at, all) => {
    const list = at % 2 === 1 ? range(all[at - 1], to + 1) : [];
    const isName = (at: number) =>
      !/\S\s+\S/.test(lines[at].replace(/;.*/, ""));
    return list.every(isName) ? list : [];
  });
  const certain = [...placesOf(INCLUDE), ...lists];
  const includes = new Set([...certain, ...placesOf(TEMPLATE_INCLUDE)]);
  return includes.size === 0 ? undefined : {
    reason: "a site builder puts a file into it, whose text is not checked",
    includes,
    mayBeText: certain.length === 0,
  };
}

function hiddenIn(line: string): string | undefined {
  const text = line.trimEnd();
  return RAW.test(text) ? text.trim() : HIDDEN.exec(text)?.[0];
}

/** The block without the comments that a site builder hides, and with a note of what it includes. */
export function withoutSiteMarkup(block: Block): Block {
  if (block.kind !== "code" || !SIGN.test(block.rawLines.join("\n"))) {
    return block;
  }
  if (isMarkdownTag(block.language)) return block;
  // These comments are for the highlighters of fences.
  const isFence = !("html" in block || "margins" in block);
  const parts = block.rawLines.map((line, at) => {
    const comment = isFence && hiddenIn(line);
    const text = comment
      ? line.trimEnd().slice(0, -comment.length).trimEnd()
      : line;
    const suffix = line.slice(text.length);
    return { comment, text, suffix, place: block.places[at] };
  });
  const hiddenComments = [
    ...new Set(parts.flatMap(({ comment }) => comment || [])),
  ];
  const kept = parts.filter(({ comment, text }) => text || !comment);
  const rawLines = kept.map(({ text }) => text);
  const shown = hiddenComments.length > 0 && {
    rawLines,
    lines: dedent(rawLines),
    places: kept.map(({ place }) => place),
    suffixes: kept.map(({ suffix }) => suffix),
    hiddenComments,
  };
  return { ...block, ...shown, markup: block.markup ?? markupOf(rawLines) };
}
