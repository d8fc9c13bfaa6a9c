import {
  type Block,
  isMarkdownTag,
  plainBlock,
} from "../../core/model/blocks.ts";
import { dedent } from "../../core/model/source.ts";
import { underLabels } from "../marks/labels.ts";
import type { RstBlock } from "../rst/blocks.ts";
import { type SphinxBlock, testLanguage } from "../sphinx/directive.ts";
import { mystFence } from "../sphinx/myst.ts";
import type { Suffixed } from "../suffixes.ts";
import {
  FOREIGN_CODE,
  includeBlock,
  isInclude,
  tableBlocks,
  unreadBlock,
} from "../unread.ts";
import { languageOf, MYST_CODE } from "./info.ts";
import { loaded } from "./optional.ts";
import { preBlocks } from "./pre.ts";
import {
  blockTokens,
  type Fence,
  NESTING_LIMIT,
  type Token,
} from "./tokens.ts";

export interface MarkdownBlock extends SphinxBlock, Suffixed {
  /** Its own fence, if it has one, and then those around it. */
  readonly fences?: Fences;
}

type Fences = readonly Fence[];

const MYST_PROSE =
  /^(admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|dropdown|card|tab|tab-item|tab-set|toggle|sidebar|margin|topic|math)$/;
const ANY_FENCE_LINE = /^[\s>]*(```|~~~|:{3,} *\{)/m;
const TEST_IN_DEFINITION = /^: +(`{3,}|~{3,}|:{3,}) *\{(doc)?test/m;
const BREAKS = /^(hr|container_open|container_close|list_item_open)$/;
/** A row, and a rule under it. */
const TABLE = /^[^\n|]*\|.*\n[ \t]*[-:|][-:| \t]*(\n|$)/;
const TOO_DEEP = `blocks are nested past the limit of ${NESTING_LIMIT} levels`;
const HIDES_CHECKS = /```|~~~|^\s{4}|(rehearse|mdoctest) *:/im;
const CODE_SPAN = /(?<!`)(`+)[^`][^]*?\1|\\<|<!--[^]*?-->/g;
const COMMENT = /<!--([^]*?)-->|\{\s*\/\*([^]*?)\*\/\s*\}/g;

/** Tags, labels and colon fences wrap a block without coming between it and its directive. */
function isWrapper(text: string): boolean {
  return !text.includes("<!--") &&
    text.split("\n").every((line) =>
      /^\s*((<.*>|\{%.*%\}|\(.*\)=)\s*$|:::|\/\/\/)/.test(line)
    );
}

function linesOf({ content }: Token): string[] {
  return content.split("\n").slice(0, -1);
}

function codeBlock(
  rawLines: readonly string[],
  offset: number,
  fences: Fences,
) {
  const places = rawLines.map((_, at) => offset + at);
  const block = plainBlock(offset + 1, dedent(rawLines), places);
  return Object.assign(block, { rawLines, offset, fences });
}

function fenced(token: Token, open: number, outer: Fences): Block[] {
  const { info, markup: marker, content } = token;
  const body = linesOf(token);
  const [from, to] = token.map ?? [0, 0];
  const close = to - from > body.length + 1 ? open + to - from - 1 : undefined;
  const fences = [{ marker, open, close }, ...outer];
  const { directive, from: start = 0, to: end } = mystFence(info, body) ?? {};
  const { name = "", argument = "" } = directive ?? {};
  const test = testLanguage(name);
  const language = test ?? languageOf(info);
  const lines = directive ? body.slice(start, end) : body;
  const offset = open + 1 + start;
  if (name === "eval-rst") return embeddedRst(body, open + 1, fences);
  if (isInclude(name)) return [includeBlock(open + 1, argument)];
  const cells = name === "csv-table" ? tableBlocks(lines, offset + 1) : [];
  const holdsMarkdown = directive && !test && !MYST_CODE.test(name) &&
    !isMarkdownTag(language) &&
    (MYST_PROSE.test(name) || ANY_FENCE_LINE.test(content));
  if (holdsMarkdown || language === "mdx-code-block") {
    return [...cells, ...scanBlocks(lines, offset, fences)];
  }
  const block = Object.assign(codeBlock(lines, offset, fences), {
    line: open + 1,
    language,
    info: info.trim(),
    isUnclosed: close === undefined ||
      lines.some((line) => line.startsWith(marker)),
    directive: test ? directive : undefined,
    isCell: FOREIGN_CODE.test(name),
  }, name === "testoutput" && { lines });
  return [...cells, underLabels(block, test ? "" : info)];
}

/** The body of MyST's `eval-rst`. Only what Sphinx tests runs unasked. */
function embeddedRst(lines: readonly string[], start: number, fences: Fences) {
  return new loaded.pythonDocs!.RstScanner(lines).scan().map((block) => {
    const line = block.line + start;
    if (block.kind === "heading") {
      return { ...block, line, kind: "prose" as const };
    }
    if (block.kind !== "code") return { ...block, line };
    const { offset, directive, isParagraph } = block as RstBlock;
    const places = block.places.map((place) => place + start);
    const optIn = directive || isParagraph
      ? undefined
      : "a block in eval-rst runs only if a rule or a directive selects it";
    return { ...block, line, places, offset: offset + start, fences, optIn };
  });
}

/** A line may hold several comments, and text after them. */
function comments(content: string, line: number): Block[] {
  const found = [...content.matchAll(COMMENT)].map((match): Block => (
    { kind: "comment", line, text: match[1] ?? match[2] }
  ));
  const text = content.replace(COMMENT, "");
  return text.trim() ? [...found, { kind: "prose", line, text }] : found;
}

/** A paragraph or a heading, and then the examples that stand in it. `level` is 0 for a paragraph. */
function inline(text: string, start: number, level: number, fences: Fences) {
  const line = start + 1;
  const kind = level > 0 ? "heading" : isWrapper(text) ? "break" : "prose";
  const rows = TABLE.test(text)
    ? text.split("\n").map((row) => row.trim())
    : undefined;
  const table = rows && codeBlock(rows, start, []);
  const blocks: Block[] = [{ kind, line, text, level, table }];
  // Outside a code span, $ in a cell is more likely money.
  const spans = rows?.map((row) => row.replace(/\|\s*[^`|\s][^|]*/g, ""));
  if (spans) blocks.push(...tableBlocks(spans, line));
  if (TEST_IN_DEFINITION.test(text)) {
    const reason = "its fence opens a definition: put a paragraph above it";
    blocks.push(unreadBlock(line, reason));
  }
  if (!/<pre[\s>]/i.test(text)) return blocks;
  const html = text.replace(CODE_SPAN, (span) => span.replaceAll("<", "&lt;"));
  return blocks.concat(preBlocks(html, start, fences, true));
}

/** Finds the blocks in lines of Markdown that begin at `offset` in their document. */
export function scanBlocks(
  lines: readonly string[],
  offset: number,
  fences: Fences = [],
): Block[] {
  return blockTokens(lines).flatMap((token, at, tokens): Block | Block[] => {
    const { type, content, map, level } = token;
    const start = offset + (map?.[0] ?? 0);
    const line = start + 1;
    const above = tokens[at - 1];
    if (map && level + fences.length > NESTING_LIMIT) {
      return { kind: "fault", line, text: TOO_DEEP };
    }
    if (type === "fence") return fenced(token, start, fences);
    if (type === "inline") {
      const depth = above.type === "heading_open" ? Number(above.tag[1]) : 0;
      return inline(content, start, depth, fences);
    }
    if (BREAKS.test(type)) return { kind: "break", line, text: "" };
    if (type === "pre") return preBlocks(content, start, fences);
    if (type === "comment") return comments(content, line);
    if (type === "unclosed_comment" && HIDES_CHECKS.test(content)) {
      const text =
        "this comment is never closed, and hides the rest of the page";
      return { kind: "fault", line, text };
    }
    if (type !== "code_block") return [];
    const block = codeBlock(linesOf(token), start, fences);
    // In a list, MkDocs takes a fence at any depth for a real one, where CommonMark quotes it.
    const isInDoubt = level > 0 && above.type !== "comment" &&
      /^(```|~~~)\w/.test(block.lines[0]);
    if (!isInDoubt) return block;
    return scanBlocks(block.lines, start, fences).flatMap((inner) =>
      inner.kind === "code" ? { ...inner, mayBeQuoted: true } : []
    );
  });
}
