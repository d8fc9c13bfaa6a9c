import {
  isFault,
  parseBlock,
  parseFile,
  TYPESCRIPT_TAG,
} from "../../shells/node/syntax.ts";
import {
  type Block,
  type CodeBlock,
  type ExampleGroup,
  type Format,
  plainBlock,
} from "../core/model/blocks.ts";
import { dedent, type Source, type Splice } from "../core/model/source.ts";
import {
  type CommentLine,
  defaultNameIn,
  docCommentsIn,
  promptsIn,
  shifted,
} from "./jsdoc/comments.ts";
import { isBlank } from "./margins.ts";
import { unreadBlock } from "./unread.ts";

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$/;
/** A fence may open beside the tag or the end of its caption, and in a quote. */
const BEFORE_FENCE = /^(?:\s*@[a-z]+)?(?:.*<\/caption>)?((?:\s*> ?)*)/i;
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

/** Code as it stands in a comment, with the words after its fence's marks. */
interface Snippet {
  readonly opening: CommentLine;
  readonly info: string;
  readonly body: CommentLine[];
}

/** What stands under one tag, or above the first. */
interface Section {
  readonly tag?: string;
  /** Its text outside fences, which begins with the rest of the tag's line. */
  readonly lines: CommentLine[];
  readonly fences: Snippet[];
}

function sectionsOf(lines: readonly CommentLine[]): Section[] {
  const sections: Section[] = [{ lines: [], fences: [] }];
  /** The fence that is open. In a quote, it ends with the quote. */
  let open: { marker: string; quote: RegExp; body: CommentLine[] } | undefined;
  for (const line of lines) {
    if (open?.quote.test(line.text)) {
      const inner = shifted(line, open.quote);
      const [, marker, info] = FENCE.exec(inner.text) ?? [];
      if (marker?.startsWith(open.marker) && isBlank(info)) open = undefined;
      else open.body.push(inner);
      continue;
    }
    const tag = TAG.exec(line.text)?.[1];
    if (tag) sections.push({ tag, lines: [], fences: [] });
    const section = sections[sections.length - 1];
    const opening = shifted(line, BEFORE_FENCE);
    const [, marker, info] = FENCE.exec(opening.text) ?? [];
    const depth = BEFORE_FENCE.exec(line.text)?.[1].match(/>/g)?.length ?? 0;
    open = marker
      ? { marker, quote: RegExp(`^(\\s*> ?){${depth}}`), body: [] }
      : undefined;
    if (open) section.fences.push({ opening, info, body: open.body });
    else section.lines.push(shifted(line, TAG));
  }
  return sections;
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

/** The code of an `@example` that has no fence: all below its header and its title. */
function bareCodeIn(all: readonly CommentLine[], ownTag: string): Snippet[] {
  const [header = "", info = ""] =
    HEADER.exec(all.map(({ text }) => text).join("\n")) ?? [];
  const taken = header.split("\n");
  const [last, ...rest] = all.slice(taken.length - 1);
  const opening = shifted(last, taken[taken.length - 1].length);
  const lines = hasTitle([opening, ...rest], ownTag)
    ? rest
    : [opening, ...rest];
  const hasText = ({ text }: CommentLine) => !isBlank(text);
  const body = lines.slice(
    lines.findIndex(hasText),
    lines.findLastIndex(hasText) + 1,
  );
  return body.length > 0 ? [{ opening, info, body }] : [];
}

function blockOf({ opening, info, body }: Snippet, ownTag: string): JsDocBlock {
  // Code on the tag's own line shares no margin with the rest.
  const later = body.filter((line) => line !== opening);
  const texts = dedent(later.map(({ text }) => text));
  const written = [
    ...body[0] === opening ? [shifted(opening, /^\s*/)] : [],
    ...later.map((line, at) =>
      shifted(line, line.text.length - texts[at].length)
    ),
  ];
  const lines = written.map(({ text }) => text);
  return {
    ...plainBlock(opening.at + 1, lines, written.map(({ at }) => at)),
    language: /^[\w+-]*/.exec(info)?.[0].toLowerCase() || ownTag,
    info,
    written,
    opening,
  };
}

/** The code of a section: its fences, or all of an `@example` that has none. */
function codeIn({ tag, lines, fences }: Section, ownTag: string): CodeBlock[] {
  const isExample = tag === "example";
  const isBare = isExample && fences.length === 0;
  const roles = { paste: "node" };
  return (isBare ? bareCodeIn(lines, ownTag) : fences).map((snippet) => {
    const block = blockOf(snippet, ownTag);
    const { language } = block;
    if (IGNORED.test(` ${snippet.info}`)) {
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
  const syntax = parseFile(lines.join("\n"), path);
  if (isFault(syntax)) {
    const text = `this file cannot be parsed: ${syntax.message}`;
    return [{ blocks: [{ kind: "fault", line: syntax.line + 1, text }] }];
  }
  const ownTag = /\.[cm]?ts$/i.test(path) ? "ts" : "js";
  const names = JSON.stringify([path, defaultNameIn(syntax) ?? []].flat());
  // The driver answers this call by importing the file, and making a scope with its exports.
  const text = `await __rehearse_driver.enter(${names.slice(1, -1)})`;
  const setup = { adapter: "node", text, title: "importing the module" };
  function groupOf(section: Section): ExampleGroup {
    const code = codeIn(section, ownTag);
    const mayRun = code.some(({ implied }) => !implied?.guard?.skip);
    return {
      setup: mayRun ? { ...setup, line: code[0].line } : undefined,
      blocks: code.flatMap((block) => [...directivesIn(block), block]),
    };
  }
  const groups = docCommentsIn(syntax).flatMap(({ lines, subject: text }) => {
    const heading: Block = { kind: "heading", line: lines[0].at + 1, text };
    return [{ blocks: [heading] }, ...sectionsOf(lines).map(groupOf)];
  });
  const why = "it stands in a // comment; write it as an @example";
  const blocks = promptsIn(syntax).map((at) => unreadBlock(at + 1, why));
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
      shifted(opening, /^\s*/),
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
