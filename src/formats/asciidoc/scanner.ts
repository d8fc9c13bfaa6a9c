import {
  type Block,
  plainBlock,
  type TextBlock,
} from "../../core/model/blocks.ts";
import { cutMargin, isBlank, range, sharedIndent } from "../margins.ts";
import { substitutionsOf, whyAltered } from "./substitutions.ts";
import { type AsciiDocBlock, decode, PREPROCESSED } from "./verbatim.ts";

const DELIMITER = /^(?:([-.=*_+/])\1{3,}|--|[|,:!]={3,}|```(?!`).*)$/;
const ATTRIBUTES = /^\[(?:[\p{L}\p{N}_.#%{,"'].*|\[.*\])?\]$/u;
const ATTRIBUTE_ENTRY = /^:(!?\w[^:]*):(?:\s+(.*))?$/;
const BLOCK_TITLE = /^\.(\.?[^\s.].*)$/;
const HEADING = /^(={1,6}|#{1,6})\s+(\S.*)$/;
const UNDERLINES = "=-~^+";
/** A directive that is a little off must not let its block run. */
const LINE_COMMENT = /^\/\/(?!\/)|^\s*\/{2,}(?=\s*rehearse\s*:)/i;
const LIST_ITEM =
  /^\s*(?:-|\*+|\.+|•|\d+\.|[a-zA-Z]\.|[IVXivx]+\)|<(?:\d+|\.)>)\s/;
const TERM = /\S(?:::|;;)(?:\s|$)/;
const TABLE = /^[|,:!]/;
/** What opens a cell at the start of a line, as in `2+a|`. */
const CELL = /^[\d.*+<^>]*[adehlms]?[|!](?!===)/;
const VERBATIM_STYLE = /^(source|listing|literal)$/;
const OPAQUE_STYLE = /^(comment|pass|verse|stem|latexmath|asciimath)$/;

/** Keeps the time in line with a page that opens containers and never closes them. */
const DEEPEST_CONTAINERS = 20;

/** What the lines above a block say about it. */
class Preamble {
  style = "";
  language = "";
  info: string[] = [];
}

function separatorOf(delimiter: string, attributes: string): string {
  return /^[|!]/.test(delimiter) && !/\bformat=["']?[cdt]sv/.test(attributes)
    ? /\bseparator=["']?([^"',\s]+)/.exec(attributes)?.[1] ?? delimiter[0]
    : "";
}

/** Why the preprocessor or a table may make other text of these lines. */
function whyRewritten(
  lines: readonly string[],
  separators: readonly string[],
): string | undefined {
  const count = (pattern: RegExp) =>
    lines.filter((line) => pattern.test(line)).length;
  if (count(/^include::.*\]$/) > 0) return "it includes another file";
  // With one condition, all of its lines are what some reader sees.
  if (count(/^if(n?def|eval)::.*\]$/) > 1) {
    return "conditions choose among its lines";
  }
  const cut = separators.find((mark) =>
    lines.some((line) => line.replaceAll(`\\${mark}`, "").includes(mark))
  );
  return cut && `a ${cut} in it ends its table's cell: write \\${cut}`;
}

/** Finds the blocks of a document. Containers add no prefix to their lines, so it only notes which are open. */
export class AsciiDocScanner {
  readonly #blocks: Block[] = [];
  readonly #source: readonly string[];
  readonly #lines: readonly string[];
  /** A table's `separator` parts its cells. It is empty unless a backslash can escape it. */
  readonly #containers: { delimiter: string; separator: string }[] = [];
  readonly #attributes = new Set<string>();
  #preamble = new Preamble();
  #sourceLanguage = "";
  /** Whether a list's term still waits for its text, which may be indented. */
  #awaitsText = false;
  #at = 0;

  constructor(lines: readonly string[]) {
    this.#source = lines;
    this.#lines = lines.map((line) => line.trimEnd());
  }

  scan(): Block[] {
    while (this.#at < this.#lines.length) {
      const line = this.#lines[this.#at];
      if (this.#readPreamble(line)) this.#at++;
      // A comment block leaves the attributes above it to the next block.
      else if (/^\/{4,}$/.test(line)) this.#readDelimited(line);
      else {
        this.#readBlock(line);
        this.#preamble = new Preamble();
      }
    }
    return this.#blocks;
  }

  #addText(kind: TextBlock["kind"], at: number, text: string, level?: number) {
    this.#blocks.push({ kind, line: at + 1, text, level });
  }

  /** Takes a line that may stand above a block without being one. */
  #readPreamble(line: string): boolean {
    const preamble = this.#preamble;
    const entry = ATTRIBUTE_ENTRY.exec(line);
    const title = BLOCK_TITLE.exec(line);
    if (entry) this.#attributes.add(entry[1].toLowerCase());
    if (LINE_COMMENT.test(line)) {
      this.#addText("comment", this.#at, line.replace(LINE_COMMENT, ""));
    } else if (ATTRIBUTES.test(line)) {
      if (line.startsWith("[[")) return true;
      const [style, language] = line.slice(1, -1).split(",").map((text) =>
        text.includes("=") ? "" : text.replace(/["']/g, "").trim().toLowerCase()
      );
      const named = /\blanguage=["']?([\w+#-]+)/.exec(line)?.[1].toLowerCase();
      preamble.style = style.split(/[#.%]/)[0] ||
        (language ? "source" : preamble.style);
      preamble.language = named || language || preamble.language;
      preamble.info.push(line.slice(1, -1));
    } else if (title) preamble.info.push(`title="${title[1]}"`);
    else if (entry?.[1] === "source-language") {
      this.#sourceLanguage = entry[2]?.toLowerCase() ?? "";
    } else if (line === "+") this.#awaitsText = false;
    else return line === "" || entry !== null || PREPROCESSED.test(line);
    return true;
  }

  #readBlock(line: string): void {
    const { style } = this.#preamble;
    const awaitsText = this.#awaitsText;
    this.#awaitsText = false;
    const start = this.#at;
    if (DELIMITER.test(line)) return this.#readDelimited(line);
    if (this.#readHeading(line)) return;
    const container = this.#containers.at(-1)?.delimiter ?? "";
    const isStyled = VERBATIM_STYLE.test(style);
    // An indented command such as `$ ssh host:: x` reads as a term to AsciiDoc too.
    const isItem = LIST_ITEM.test(line) || TERM.test(line);
    const isInTable = TABLE.test(container);
    const isLiteral = isStyled ||
      (/^\s/.test(line) && style === "" && !isItem && !awaitsText &&
        !isInTable);
    const endsIt = (line: string) =>
      line === "" || line === "+" || line === container ||
      (isInTable && CELL.test(line)) ||
      (!isStyled && (DELIMITER.test(line) || ATTRIBUTES.test(line))) ||
      (isItem && !isStyled && LIST_ITEM.test(line));
    do this.#at++; while (!endsIt(this.#lines[this.#at] ?? ""));
    // Comments at the end belong to the next block.
    while (LINE_COMMENT.test(this.#lines[this.#at - 1])) this.#at--;
    if (isLiteral) return this.#addCode(start, this.#at);
    const text = this.#lines.slice(start, this.#at).join("\n");
    this.#awaitsText = /(::|;;)$/.test(text);
    this.#addText(style === "comment" ? "comment" : "prose", start, text);
    if (isInTable) this.#noteCellText(start, this.#at);
  }

  /** Whether the text of a cell is a literal block depends on the style of its column, which is not followed. */
  #noteCellText(from: number, to: number): void {
    const places = range(from, to).filter((at) =>
      this.#lines[at].replace(CELL, "") !== ""
    );
    const isLiteral = /^\S*l[|!]/.test(this.#lines[from]) ||
      /^\s/.test(this.#lines[places[0]] ?? "");
    if (!isLiteral || places.length === 0) return;
    const lines = places.map((at) => this.#lines[at].replace(CELL, "").trim());
    const block = plainBlock(places[0] + 1, lines, places);
    const reason = "in a table, only a block between ---- lines is read";
    this.#blocks.push({ ...block, markup: { reason } });
  }

  #readHeading(line: string): boolean {
    const { style } = this.#preamble;
    if (this.#containers.length > 0 && !/^(discrete|float)$/.test(style)) {
      return false;
    }
    const [, marks, title] = HEADING.exec(line) ?? [];
    const below = this.#lines[this.#at + 1] ?? "";
    const isUnderlined = /^([-=~^+])\1+$/.test(below) && !/^[\s.]/.test(line) &&
      /[\p{L}\p{N}]/u.test(line) && !LIST_ITEM.test(line) &&
      Math.abs(below.length - line.length) < 2;
    if (!marks && !isUnderlined) return false;
    const text = title?.replace(/\s[=#]+$/, "") ?? line;
    const level = marks?.length ?? UNDERLINES.indexOf(below[0]) + 1;
    this.#addText("heading", this.#at, text, level);
    this.#at += marks ? 1 : 2;
    return true;
  }

  #readDelimited(line: string): void {
    const { style } = this.#preamble;
    const open = this.#at++;
    if (line === this.#containers.at(-1)?.delimiter) {
      return void this.#containers.pop();
    }
    const isCode = /^(----|\.|`)/.test(line) ||
      (line === "--" && VERBATIM_STYLE.test(style));
    const isOpaque = /^[/+]/.test(line) ||
      (/^[-_]/.test(line) && OPAQUE_STYLE.test(style));
    if (!isCode && !isOpaque) {
      const separator = separatorOf(line, this.#preamble.info.join(" "));
      return void this.#containers.push({ delimiter: line, separator });
    }
    const delimiter = line.startsWith("`") ? "```" : line;
    const close = this.#lines.indexOf(delimiter, this.#at);
    this.#at = close === -1 ? Infinity : close + 1;
    if (close === -1) {
      const text =
        `this block is never closed by ${delimiter}, and hides the rest of the page`;
      return this.#addText("fault", open, text);
    }
    const fenceInfo = line.slice(delimiter.length).trim();
    if (fenceInfo) {
      this.#preamble.language = fenceInfo.split(/[\s,]/)[0].toLowerCase();
      this.#preamble.info.push(fenceInfo);
    }
    if (isCode) return this.#addCode(open + 1, close, delimiter);
    const kind = line[0] === "/" || style === "comment" ? "comment" : "prose";
    this.#addText(kind, open, this.#source.slice(open + 1, close).join("\n"));
  }

  #addCode(offset: number, end: number, delimiter?: string): void {
    const { style, language } = this.#preamble;
    const info = this.#preamble.info.join(" ");
    const places = range(offset, end).filter((at) =>
      !PREPROCESSED.test(this.#lines[at]) ||
      this.#lines[at].startsWith("include")
    );
    const open = this.#containers.slice(-DEEPEST_CONTAINERS);
    const separators = open.flatMap(({ separator }) => separator || []);
    const isMade = substitutionsOf(info);
    const hasCallouts = isMade("callouts") && isMade("specialcharacters");
    const spelling = { separators, hasCallouts };
    const decoded = places.map((at) => decode(this.#source[at], spelling));
    const rawLines = decoded.map(([text]) => text);
    const column = sharedIndent(rawLines);
    const lines = rawLines.map((line) => cutMargin(line, column)[1]);
    const [margin] = cutMargin(
      rawLines.find((line) => !isBlank(line)) ?? "",
      column,
    );
    const isSource = style === "source" ||
      (style === "" && /^[-`]/.test(delimiter ?? ""));
    const reason = whyRewritten(this.#lines.slice(offset, end), separators) ??
      whyAltered(rawLines.join("\n"), isMade, this.#attributes);
    const block: AsciiDocBlock = {
      ...plainBlock(delimiter ? offset : offset + 1, lines, places),
      ...delimiter && { rawLines, delimiter },
      ...reason && { markup: { reason } },
      ...spelling,
      language: language || (isSource ? this.#sourceLanguage : ""),
      info,
      margin,
      offset,
      end,
      suffixes: decoded.map(([, callouts]) => callouts),
      containers: open.map(({ delimiter }) => delimiter),
    };
    this.#blocks.push(block);
  }
}
