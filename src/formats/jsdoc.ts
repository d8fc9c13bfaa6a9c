import {
  isFault,
  parseBlock,
  TYPESCRIPT_TAG,
} from "../../shells/node/syntax.ts";
import type { Block, CodeBlock, Format } from "../core/model/blocks.ts";
import { dedent, type Source, type Splice } from "../core/model/source.ts";
import { type CommentLine, docCommentsIn } from "./jsdoc/comments.ts";
import { isBlank } from "./margins.ts";

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$/;
const TAG = /^\s*@([a-zA-Z]+)(\s*<caption>.*<\/caption>)?/;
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

function sectionsOf(lines: readonly CommentLine[]): Section[] {
  const sections: Section[] = [{ lines: [], fences: [] }];
  let fence: string | undefined;
  for (let line of lines) {
    const tag = !fence && TAG.exec(line.text);
    if (tag) {
      sections.push({ tag: tag[1], lines: [], fences: [] });
      line = shifted(line, tag[0].length);
    }
    const { lines, fences } = sections[sections.length - 1];
    const [, marker, info] = FENCE.exec(line.text) ?? [];
    if (!fence && marker) {
      fence = marker;
      fences.push([line]);
    } else if (!fence) lines.push(line);
    else if (marker?.startsWith(fence) && isBlank(info)) fence = undefined;
    else fences[fences.length - 1].push(line);
  }
  return sections;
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
    kind: "code",
    line: opening.at + 1,
    language: /^[\w+-]*/.exec(info)?.[0].toLowerCase() || ownTag,
    info,
    lines,
    rawLines: lines,
    places: written.map(({ at }) => at),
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
function codeIn({ tag, lines, fences }: Section, ownTag: string): CodeBlock[] {
  const isExample = tag === "example";
  const start = isExample && hasTitle(lines, ownTag) ? 1 : 0;
  const hasText = ({ text }: CommentLine, at: number) =>
    at >= start && !isBlank(text);
  const blocks = fences.length > 0 || !isExample || !lines.some(hasText)
    ? fences.map(([opening, ...body]) =>
      codeBlock(opening, body, FENCE.exec(opening.text)?.[2] ?? "", ownTag)
    )
    : [codeBlock(
      lines[0],
      lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1),
      "",
      ownTag,
    )];
  return blocks.map((block) => {
    const { language, info = "" } = block;
    if (IGNORED.test(` ${info}`)) {
      return {
        ...block,
        implied: {
          paste: "node",
          skip: true,
          reason: "its fence says not to run it",
        },
      };
    }
    if (language === "output" || language === "error") return block;
    return isExample &&
        (JAVASCRIPT_TAG.test(language) || TYPESCRIPT_TAG.test(language))
      ? { ...block, implied: { paste: "node" } }
      : { ...block, optIn: "only JavaScript under @example runs by itself" };
  });
}

/** The driver answers this call by importing the file, and making a scope with its exports. */
function prelude(line: number, path: string, defaultName?: string): CodeBlock {
  const names = [path, ...defaultName ? [defaultName] : []];
  const text = `await __rehearse_driver.enter(${
    JSON.stringify(names).slice(1, -1)
  })`;
  return {
    kind: "code",
    line,
    language: "js",
    lines: [],
    rawLines: [],
    places: [],
    implied: {
      script: { kind: "setup", adapter: "node", text, isPrelude: true },
    },
  };
}

function directivesIn({ lines, places }: CodeBlock): Block[] {
  const end = lines.findIndex((line) => !DIRECTIVE.test(line));
  return lines.slice(0, end === -1 ? undefined : end).map((line, at) => ({
    kind: "comment",
    line: places[at] + 1,
    text: line.replace(DIRECTIVE, "$1"),
  }));
}

function scan({ lines }: Source, path: string): Block[] {
  if (!lines.some((line) => /@example\b|```|~~~/.test(line))) return [];
  const found = docCommentsIn(lines, path);
  if (isFault(found)) {
    const text = `this file cannot be parsed: ${found.message}`;
    return [{ kind: "fault", line: found.line + 1, text }];
  }
  const ownTag = /\.[cm]?ts$/i.test(path) ? "ts" : "js";
  return found.comments.flatMap(({ lines, subject = "" }): Block[] => [
    { kind: "heading", line: lines[0].at + 1, text: subject, level: 1 },
    ...sectionsOf(lines).flatMap((section) => {
      const blocks = codeIn(section, ownTag);
      return [
        ...blocks.filter(({ implied }) => !implied?.skip).slice(0, 1)
          .map(() => prelude(blocks[0].line, path, found.defaultName)),
        ...blocks.flatMap((block) => [...directivesIn(block), block]),
      ];
    }),
  ]);
}

/** The margin for a line of its own in the comment that this line is in. */
function marginLike({ before }: CommentLine): string {
  const [head] = before.split(/(?<=\/\*\*)/);
  return before.includes("/**")
    ? `${head.slice(0, -3).replace(/\S/g, " ")} *${
      " ".repeat(before.length - head.length + 1)
    }`
    : before.replace(/@.*/, (tag) => " ".repeat(tag.length));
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
