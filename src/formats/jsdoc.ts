import {
  isFault,
  parseBlock,
  TYPESCRIPT_TAG,
} from "../../shells/node/syntax.ts";
import {
  type Block,
  type CodeBlock,
  type ExampleGroup,
  type Format,
  type GroupSetup,
  plainBlock,
} from "../core/model/blocks.ts";
import { dedent, type Source, type Splice } from "../core/model/source.ts";
import { type CommentLine, docCommentsIn } from "./jsdoc/comments.ts";
import { isBlank } from "./margins.ts";
import { unreadBlock } from "./unread.ts";

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$/;
const QUOTE_MARKS = /^(\s*> ?)*/;
const TAG = /^\s*@([a-zA-Z]+)/;
/** What JSDoc takes off the start of an example, on any number of lines: a caption, and a `{@lang xml}`. */
const HEADER = /^(?:\s*<caption>.*?<\/caption>)?(?:\s*\{@lang\s+(\S+?)\})?/is;
const MAY_HOLD_EXAMPLE = /@example\b|```|~~~|^\s*\/\/+\s*> /;
const DIRECTIVE = /^\s*\/\/\s*(rehearse:.*)$/;
const JAVASCRIPT_TAG = /^([cm]?js|javascript)$/;
/** Deno's and doctest runners' words for a fence that must not run. */
const IGNORED = /\s(ignore|no-eval)\b/;

interface JsDocBlock extends CodeBlock {
  /** Each of its lines as it stands in the comment, after the line that opens it. */
  readonly written: readonly CommentLine[];
  readonly opening: CommentLine;
}

/** What stands under one tag, or above the first. */
interface Section {
  readonly tag?: string;
  /** Its text outside fences, which begins with the rest of the tag's line. */
  readonly lines: CommentLine[];
  /** Each begins with its opening line. */
  readonly fences: CommentLine[][];
}

/** The line, with the start of its text taken for margin. */
function shifted(line: CommentLine, width: number): CommentLine {
  const { before, text } = line;
  return {
    ...line,
    before: before + text.slice(0, width),
    text: text.slice(width),
  };
}

/** The lines of the fence that opens at `start`, and the place after it. In a quote, it ends with the quote. */
function fenceAt(
  lines: readonly CommentLine[],
  start: number,
  first: CommentLine,
): { fence: CommentLine[]; end: number } | undefined {
  const quote = QUOTE_MARKS.exec(first.text)?.[0] ?? "";
  const opening = shifted(first, quote.length);
  const marker = FENCE.exec(opening.text)?.[1];
  if (!marker) return undefined;
  const marks = RegExp(`^(\\s*> ?){${quote.split(">").length - 1}}`);
  const fence = [opening];
  for (let at = start + 1; at < lines.length; at++) {
    const width = marks.exec(lines[at].text)?.[0].length;
    if (width === undefined) return { fence, end: at };
    const line = shifted(lines[at], width);
    const [, closing, info] = FENCE.exec(line.text) ?? [];
    if (closing?.startsWith(marker) && isBlank(info)) {
      return { fence, end: at + 1 };
    }
    fence.push(line);
  }
  return { fence, end: lines.length };
}

function sectionsOf(lines: readonly CommentLine[]): Section[] {
  const sections: Section[] = [{ lines: [], fences: [] }];
  for (let at = 0; at < lines.length;) {
    // A fence may open beside the tag, or beside the end of its caption.
    const [head = "", tag] = TAG.exec(lines[at].text) ?? [];
    if (tag) sections.push({ tag, lines: [], fences: [] });
    const line = shifted(lines[at], head.length);
    const caption = /^.*<\/caption>/i.exec(line.text)?.[0] ?? "";
    const found = fenceAt(lines, at, shifted(line, caption.length));
    const section = sections[sections.length - 1];
    if (found) section.fences.push(found.fence);
    else section.lines.push(line);
    at = found?.end ?? at + 1;
  }
  return sections;
}

/** The lines of an example from the end of its header on, and the language that this names. */
function belowHeader(
  lines: readonly CommentLine[],
): { lines: readonly CommentLine[]; language?: string } {
  const [header = "", language] =
    HEADER.exec(lines.map(({ text }) => text).join("\n")) ?? [];
  const taken = header.split("\n");
  const [last, ...rest] = lines.slice(taken.length - 1);
  return {
    lines: last ? [shifted(last, taken[taken.length - 1].length), ...rest] : [],
    language,
  };
}

/** The lines without the margin that they share. Code on the tag's own line has none. */
function dedented(
  lines: readonly CommentLine[],
  opening: CommentLine,
): CommentLine[] {
  const later = lines.filter(({ at }) => at !== opening.at);
  const texts = dedent(later.map(({ text }) => text));
  return [
    ...lines.slice(0, lines.length - later.length)
      .map((line) => shifted(line, line.text.search(/\S|$/))),
    ...later.map((line, at) =>
      shifted(line, line.text.length - texts[at].length)
    ),
  ];
}

function codeBlock(
  opening: CommentLine,
  body: readonly CommentLine[],
  info: string,
  ownTag: string,
): JsDocBlock {
  const written = dedented(body, opening);
  const lines = written.map(({ text }) => text);
  return {
    ...plainBlock(opening.at + 1, lines, written.map(({ at }) => at)),
    language: /^[\w+-]*/.exec(info)?.[0].toLowerCase() || ownTag,
    info,
    written,
    opening,
  };
}

/** Whether the words beside `@example` are its title, as in TSDoc, and no code. */
function hasTitle(lines: readonly CommentLine[], tag: string): boolean {
  const [first, ...rest] = lines.map(({ text }) => text.trim());
  if (!/^\p{L}[^=;({[]*$/u.test(first) || rest.every(isBlank)) return false;
  const syntax = parseBlock(first, tag);
  // A word with a capital is code if the next line goes on from it.
  return isFault(syntax)
    ? !syntax.isOpen
    : /^\p{Lu}\p{Ll}+$/u.test(first) && !/^(\??\.|\/\/ ?[=-]>)/.test(rest[0]);
}

/** The code of a section: its fences, or all of an `@example` that has none. */
function codeIn(section: Section, ownTag: string): CodeBlock[] {
  const { tag, fences } = section;
  const { lines, language = "" } = belowHeader(section.lines);
  const isExample = tag === "example";
  const start = isExample && fences.length === 0 && hasTitle(lines, ownTag)
    ? 1
    : 0;
  const hasText = ({ text }: CommentLine, at: number) =>
    at >= start && !isBlank(text);
  const blocks = fences.length > 0 || !isExample || !lines.some(hasText)
    ? fences.map(([opening, ...body]) =>
      codeBlock(opening, body, FENCE.exec(opening.text)?.[2] ?? "", ownTag)
    )
    : [codeBlock(
      lines[0],
      lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1),
      language,
      ownTag,
    )];
  const roles = { paste: "node" };
  return blocks.map((block) => {
    const { language, info = "" } = block;
    if (IGNORED.test(` ${info}`)) {
      const guard = { skip: true, reason: "its fence says not to run it" };
      return { ...block, implied: { roles, guard } };
    }
    if (language === "output" || language === "error") return block;
    return isExample &&
        (JAVASCRIPT_TAG.test(language) || TYPESCRIPT_TAG.test(language))
      ? { ...block, implied: { roles } }
      : { ...block, optIn: "only JavaScript under @example runs by itself" };
  });
}

/** The driver answers this call by importing the file, and making a scope with its exports. */
function setupOf(line: number, path: string, defaultName?: string): GroupSetup {
  const names = [path, ...defaultName ? [defaultName] : []];
  const text = `await __rehearse_driver.enter(${
    JSON.stringify(names).slice(1, -1)
  })`;
  return { line, adapter: "node", text, title: "importing the module" };
}

function directivesIn({ lines, places }: CodeBlock): Block[] {
  const end = lines.findIndex((line) => !DIRECTIVE.test(line));
  return lines.slice(0, end === -1 ? undefined : end).map((line, at) => ({
    kind: "comment",
    line: places[at] + 1,
    text: line.replace(DIRECTIVE, "$1"),
  }));
}

function scan({ lines }: Source, path: string): ExampleGroup[] {
  if (!lines.some((line) => MAY_HOLD_EXAMPLE.test(line))) return [];
  const found = docCommentsIn(lines, path);
  if (isFault(found)) {
    const text = `this file cannot be parsed: ${found.message}`;
    return [{ blocks: [{ kind: "fault", line: found.line + 1, text }] }];
  }
  const { comments, prompted, defaultName } = found;
  const ownTag = /\.[cm]?ts$/i.test(path) ? "ts" : "js";
  function groupOf(section: Section): ExampleGroup {
    const code = codeIn(section, ownTag);
    const mayRun = code.some(({ implied }) => !implied?.guard?.skip);
    return {
      setup: mayRun ? setupOf(code[0].line, path, defaultName) : undefined,
      blocks: code.flatMap((block) => [...directivesIn(block), block]),
    };
  }
  const groups = comments.flatMap(({ lines, subject: text = "" }) => {
    const heading: Block = { kind: "heading", line: lines[0].at + 1, text };
    return [{ blocks: [heading] }, ...sectionsOf(lines).map(groupOf)];
  });
  const why = "it stands in a // comment; write it as an @example";
  const blocks = prompted.map((at) => unreadBlock(at + 1, why));
  return [...groups, { blocks }];
}

/** The margin for a line of its own in the comment that this line is in. */
function marginLike({ before }: CommentLine): string {
  const [head] = before.split(/(?<=\/\*\*)/);
  return before.includes("/**")
    ? `${head.slice(0, -3).replace(/\S/g, " ")} *${
      " ".repeat(before.length - head.length + 1)
    }`
    : before.replace(/[^\s*>].*/, (header) => " ".repeat(header.length));
}

function write(
  block: CodeBlock,
  changes: readonly Splice[],
): ReturnType<Format["write"]> {
  const { written, opening } = block as JsDocBlock;
  const added = changes.flatMap(({ lines }) => lines);
  if (added.some((line) => line.includes("*/"))) {
    return { refusal: "its output holds */, which would end the comment" };
  }
  const margin = marginLike(
    written.findLast(({ text }) => !isBlank(text)) ??
      shifted(opening, opening.text.search(/\S/)),
  );
  return changes.map(({ from, to, lines }) => {
    // A line goes in by rewriting the one above it, which may close the comment.
    const old = to > from
      ? written.slice(from, to)
      : [written[from - 1] ?? opening];
    const [first, last] = [old[0], old[old.length - 1]];
    const texts = to > from ? lines : [first.text, ...lines];
    const keepsMargin = to === from || !isBlank(first.text);
    const marked = texts.map((text, at) =>
      at === 0 && keepsMargin
        ? first.before + text
        : text === ""
        ? margin.trimEnd()
        : margin + text
    );
    if (last.after) marked.push((marked.pop() ?? first.before) + last.after);
    return { from: first.at, to: last.at + 1, lines: marked };
  });
}

/** The examples in the doc comments of JavaScript and TypeScript. Each comment is a heading. */
export const format: Format = { scan, write };
