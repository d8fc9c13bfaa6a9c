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
  FENCE_LINE,
  NESTING_LIMIT,
  type Token,
} from "./tokens.ts";

export interface MarkdownBlock extends SphinxBlock, Suffixed {
  /** Its own fence, if it has one, and then those around it. */
  readonly fences?: readonly Fence[];
}

type Scanned = Generator<Block>;

const MYST_PROSE =
  /^(admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|dropdown|card|tab|tab-item|tab-set|toggle|sidebar|margin|topic|math)$/;
const COLON_FENCE_LINE = /^[\s>]*:{3,} *\{/m;
const TEST_IN_DEFINITION = /^: +(`{3,}|~{3,}|:{3,}) *\{(doc)?test/m;
const BREAKS = /^(hr|container_open|container_close|list_item_open)$/;
/** A row, and a rule under it. */
const TABLE = /^[^\n|]*\|.*\n[ \t]*[-:|][-:| \t]*(\n|$)/;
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
  fences: readonly Fence[],
): MarkdownBlock {
  const places = rawLines.map((_, at) => offset + at);
  const block = plainBlock(offset + 1, rawLines, places);
  return { ...block, lines: dedent(rawLines), offset, fences };
}

function* fenced(token: Token, open: number, outer: readonly Fence[]): Scanned {
  const body = linesOf(token);
  const [from, to] = token.map ?? [0, 0];
  const close = to - from > body.length + 1
    ? open + body.length + 1
    : undefined;
  const fences = [{ marker: token.markup, open, close }, ...outer];
  const { directive, from: start = 0, to: end = body.length } =
    mystFence(token.info, body) ?? {};
  const test = directive && testLanguage(directive.name);
  const language = test ?? languageOf(token.info);
  const lines = directive ? body.slice(start, end) : body;
  const offset = open + 1 + start;
  const name = directive?.name ?? "";
  if (name === "eval-rst") return yield* embeddedRst(body, open + 1, fences);
  if (directive && isInclude(name)) {
    return yield includeBlock(open + 1, directive.argument);
  }
  if (name === "csv-table") yield* tableBlocks(lines, offset + 1);
  const holdsMarkdown = directive && !test && !MYST_CODE.test(name) &&
    !isMarkdownTag(language) &&
    (MYST_PROSE.test(name) || FENCE_LINE.test(token.content) ||
      COLON_FENCE_LINE.test(token.content));
  if (holdsMarkdown || language === "mdx-code-block") {
    return yield* scanBlocks(lines, offset, fences);
  }
  yield underLabels({
    ...codeBlock(lines, offset, fences),
    line: open + 1,
    language,
    info: token.info.trim(),
    isUnclosed: close === undefined ||
      lines.some((line) => line.startsWith(token.markup)),
    ...test && { directive },
    ...FOREIGN_CODE.test(name) && { isCell: true },
    ...name === "testoutput" && { lines },
  }, test ? "" : token.info);
}

/** The body of MyST's `eval-rst`. Only what Sphinx tests runs unasked. */
function* embeddedRst(
  lines: readonly string[],
  offset: number,
  fences: readonly Fence[],
): Scanned {
  for (const found of new loaded.pythonDocs!.RstScanner(lines).scan()) {
    const line = found.line + offset;
    if (found.kind !== "code") {
      const kind = found.kind === "heading" ? "prose" : found.kind;
      yield { ...found, line, kind };
      continue;
    }
    const block = found as RstBlock;
    yield {
      ...block,
      line,
      places: block.places.map((place) => place + offset),
      offset: block.offset + offset,
      fences,
      optIn: block.directive || block.isParagraph
        ? undefined
        : "a block in eval-rst runs only if a rule or a directive selects it",
    } as RstBlock;
  }
}

/** A line may hold several comments, and text after them. */
function* comments(content: string, line: number): Scanned {
  for (const match of content.matchAll(COMMENT)) {
    yield { kind: "comment", line, text: match[1] ?? match[2] };
  }
  const text = content.replace(COMMENT, "");
  if (text.trim() !== "") yield { kind: "prose", line, text };
}

/** Finds the blocks in lines of Markdown that begin at `offset` in their document. */
export function* scanBlocks(
  lines: readonly string[],
  offset: number,
  fences: readonly Fence[] = [],
): Scanned {
  let level = 0;
  const tokens = blockTokens(lines);
  for (const [at, token] of tokens.entries()) {
    if (BREAKS.test(token.type)) {
      yield { kind: "break", line: offset + 1, text: "" };
    }
    if (token.type.startsWith("heading_")) {
      level = token.nesting > 0 ? Number(token.tag[1]) : 0;
    }
    if (token.map === null) continue;
    const start = offset + token.map[0];
    const line = start + 1;
    const { type, content } = token;
    if (token.level + fences.length > NESTING_LIMIT) {
      const text =
        `blocks are nested past the limit of ${NESTING_LIMIT} levels`;
      return yield { kind: "fault", line, text };
    }
    if (type === "fence") yield* fenced(token, start, fences);
    else if (type === "code_block") {
      const block = codeBlock(linesOf(token), start, fences);
      // In a list, MkDocs takes a fence at any depth for a real one, where CommonMark quotes it.
      const isInDoubt = token.level > 0 && tokens[at - 1].type !== "comment" &&
        /^(```|~~~)\w/.test(block.lines[0]);
      if (!isInDoubt) yield block;
      else {
        for (const inner of scanBlocks(block.lines, start, fences)) {
          if (inner.kind === "code") yield { ...inner, mayBeQuoted: true };
        }
      }
    } else if (type === "pre") yield* preBlocks(content, start, fences);
    else if (type === "comment") yield* comments(content, line);
    else if (type === "unclosed_comment" && HIDES_CHECKS.test(content)) {
      yield {
        kind: "fault",
        line,
        text: "this comment is never closed, and hides the rest of the page",
      };
    } else if (type === "inline") {
      const kind = level > 0
        ? "heading"
        : isWrapper(content)
        ? "break"
        : "prose";
      const table = TABLE.test(content)
        ? codeBlock(content.split("\n").map((row) => row.trim()), start, [])
        : undefined;
      yield { kind, line, text: content, level, table };
      // Outside a code span, $ in a cell is more likely money.
      const spans = table?.lines.map((row) =>
        row.replace(/\|\s*[^`|\s][^|]*/g, "")
      );
      yield* tableBlocks(spans ?? [], line);
      if (TEST_IN_DEFINITION.test(content)) {
        const reason = "its fence opens a definition: put a paragraph above it";
        yield unreadBlock(line, reason);
      }
      if (/<pre[\s>]/i.test(content)) {
        const prose = content.replace(
          CODE_SPAN,
          (span) => span.replace(/</g, "&lt;"),
        );
        yield* preBlocks(prose, start, fences, true);
      }
    }
  }
}
