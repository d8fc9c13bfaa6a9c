import type { Block } from "../../core/model/blocks.ts";
import { isPrompt } from "../examples.ts";
import {
  expandTabs,
  indentOf,
  isBlank,
  marginOf,
  sharedIndent,
} from "../margins.ts";
import { testLanguage } from "../sphinx/directive.ts";
import { takeComments } from "../sphinx/groups.ts";
import {
  FOREIGN_CODE,
  includeBlock,
  isInclude,
  tableBlocks,
  unreadBlock,
} from "../unread.ts";
import { codeBlock, type RstBlock } from "./blocks.ts";

const ENUMERATOR = "(?:\\d+|#|[a-zA-Z]|[ivxlcdm]+|[IVXLCDM]+)";
const LIST_MARKER = new RegExp(
  `(?:[-*+•‣⁃]|${ENUMERATOR}[.)]|\\(${ENUMERATOR}\\))(?:[ \\t]+|$)`,
  "y",
);
/** A field's name or a footnote's label: what follows is indented as far as its author likes. */
const LABEL = /(?::[^:\s][^:]*:|\.\. +\[[^\]\s]+\])(?:[ \t]+|$)/y;
const DIRECTIVE = /\.\.[ \t]+(\w+(?:[-.+:]\w+)*) ?::(?:[ \t]+|$)/y;
const OPTION = /^\s*:([\w-]+):(?:\s(.*))?$/;
const ADORNMENT = /^([!-/:-@[-`{-~])\1*\s*$/;

const CODE = /^(code|code-block|code-tab|sourcecode)$/;
const SIMPLE_BORDER = /^=+( +=+)+$/;
const MISSPELT_TEST = /^\s*(test(?:setup|code|output))(?: ?:$|::\S)/;
/** Directives whose content is not reStructuredText. */
const OPAQUE = /^(raw|math|csv-table|graphviz|digraph|graph|mermaid|uml|plot)$/;

/**
 * Finds the blocks of a document. Since nesting is only indentation, it keeps no stack: it
 * passes over whatever opens a container, and reads on at the column that follows.
 */
export class RstScanner {
  readonly #blocks: Block[] = [];
  /** The source, but with spaces in place of the markers that have been passed. */
  readonly #lines: string[];
  readonly #titleStyles: string[] = [];
  #highlight = "";
  #isInSimpleTable = false;
  #at = 0;

  constructor(lines: readonly string[]) {
    this.#lines = [...lines];
  }

  scan(): Block[] {
    while ((this.#at = this.#nextText(this.#at)) < this.#lines.length) {
      if (!this.#readTitle()) this.#readBodyElement();
    }
    return this.#blocks;
  }

  #nextText(at: number): number {
    while (at < this.#lines.length && isBlank(this.#lines[at])) at++;
    return at;
  }

  /** The end of the lines from `from` on that are indented beyond `column`. */
  #indentedEnd(from: number, column: number): number {
    for (let end = from;;) {
      const next = this.#nextText(end);
      if (indentOf(this.#lines[next] ?? "") <= column) return end;
      end = next + 1;
    }
  }

  /** The first line from `from` on that is blank, or fails the test. */
  #runEnd(from: number, test: (line: string) => boolean): number {
    while (!isBlank(this.#lines[from] ?? "") && test(this.#lines[from])) from++;
    return from;
  }

  #readTitle(): boolean {
    const hasOverline = ADORNMENT.test(this.#lines[this.#at]);
    const at = this.#at + Number(hasOverline);
    const text = this.#lines[at] ?? "";
    const underline = this.#lines[at + 1]?.trimEnd() ?? "";
    const isTitle = ADORNMENT.test(underline) && !isPrompt(text) &&
      !isPrompt(underline) &&
      (hasOverline
        ? !isBlank(text) && this.#lines[this.#at].trimEnd() === underline
        : /^(?!\.\.\s|[-*+]\s)\S/.test(text)) &&
      underline.length >= Math.min(4, text.trim().length);
    if (!isTitle) return false;
    const style = `${hasOverline}${underline[0]}`;
    if (!this.#titleStyles.includes(style)) this.#titleStyles.push(style);
    const level = this.#titleStyles.indexOf(style) + 1;
    this.#blocks.push({
      kind: "heading",
      line: at + 1,
      text: text.trim(),
      level,
    });
    this.#at = at + 2;
    return true;
  }

  #readBodyElement(): void {
    const line = this.#lines[this.#at];
    let start = line.search(/\S/);
    /** Where the last label starts, unless a list's marker has fixed the column since. */
    let label: number | undefined;
    const matchAt = (pattern: RegExp) => {
      pattern.lastIndex = start;
      return pattern.exec(line);
    };
    for (;;) {
      const directive = matchAt(DIRECTIVE);
      const name = directive?.[1].toLowerCase() ?? "";
      const isContainer = name !== "rehearse" && name !== "highlight" &&
        !testLanguage(name) && !isInclude(name) && name !== "parsed-literal" &&
        ![CODE, FOREIGN_CODE, OPAQUE].some((set) => set.test(name));
      const item = matchAt(LIST_MARKER);
      const marker = isContainer ? item ?? directive ?? matchAt(LABEL) : null;
      if (marker === null) break;
      label = item ? undefined : start;
      start += marker[0].length;
    }
    const margin = line.slice(0, start).replace(/\S/g, " ");
    const text = line.slice(start);
    this.#lines[this.#at] = margin + text;
    const directive = matchAt(DIRECTIVE);
    if (isBlank(text)) this.#at++;
    else if (isPrompt(text)) this.#readExamples(this.#lines.length, true);
    else if (directive && directive[1].toLowerCase() !== "rehearse") {
      const argument = text.slice(directive[0].length).trim();
      this.#readDirective(directive[1].toLowerCase(), argument);
    } else if (/^\.\.(\s|$|rehearse\s*:)/i.test(text)) {
      this.#readComment(text.slice(2));
    } else {
      this.#readParagraph(
        label === undefined ? undefined : indentOf(margin.slice(0, label)),
      );
    }
  }

  #readExamples(limit: number, isParagraph = false): void {
    const from = this.#at;
    const column = indentOf(this.#lines[from]);
    const end = this.#runEnd(from + 1, (line) => indentOf(line) >= column);
    this.#at = Math.min(end, limit);
    const lines = this.#lines.slice(from, this.#at);
    const block = codeBlock({ line: from + 1, from, lines }, "pycon");
    this.#blocks.push({ ...block, isParagraph } as RstBlock);
  }

  /** doctest runs an example wherever it stands. */
  #readOnlyExamples(end: number): void {
    while (this.#at < end) {
      if (isPrompt(this.#lines[this.#at])) this.#readExamples(end);
      else this.#at++;
    }
  }

  #readComment(first: string): void {
    const start = this.#at++;
    if (isBlank(first) && isBlank(this.#lines[this.#at] ?? "")) return;
    const end = this.#indentedEnd(this.#at, indentOf(this.#lines[start]));
    const text = [first, ...this.#lines.slice(this.#at, end)].join("\n");
    // Targets and substitutions are not comments.
    if (!/^\s+[_|]/.test(first)) {
      this.#blocks.push({ kind: "comment", line: start + 1, text });
    }
    const name = MISSPELT_TEST.exec(first.trimEnd())?.[1];
    if (name) {
      const reason = `this is a comment, for Sphinx too: write ".. ${name}::"`;
      this.#blocks.push(unreadBlock(start + 1, reason));
    }
    if (/^\s*rehearse\s*:/i.test(text)) this.#at = end;
    else this.#readOnlyExamples(end);
  }

  #readDirective(name: string, argument: string): void {
    const line = ++this.#at;
    const end = this.#indentedEnd(line, indentOf(this.#lines[line - 1]));
    const column = sharedIndent(this.#lines.slice(line, end));
    const options = new Map<string, string>();
    for (let match; this.#at < end;) {
      if (!(match = OPTION.exec(this.#lines[this.#at]))) break;
      const indent = indentOf(this.#lines[this.#at++]);
      const last = this.#runEnd(this.#at, (line) => indentOf(line) > indent);
      const value = [match[2] ?? "", ...this.#lines.slice(this.#at, last)];
      options.set(
        match[1].toLowerCase(),
        value.map((v) => v.trim()).join(" ").trim(),
      );
      this.#at = last;
    }
    if (name === "highlight") this.#highlight = argument.toLowerCase();
    const from = Math.min(this.#nextText(this.#at), end);
    const test = testLanguage(name);
    const isVerbatim = test !== undefined && name !== "doctest";
    const lines = this.#lines.slice(from, end).map((line) =>
      isVerbatim
        ? marginOf(line) + expandTabs(line).slice(indentOf(line))
        : line
    );
    if (isInclude(name)) this.#blocks.push(includeBlock(line, argument));
    if (name === "csv-table") {
      const rows = lines.map((row) => isPrompt(row) ? "" : row);
      this.#blocks.push(...tableBlocks(rows, from + 1));
    }
    const isForeign = (FOREIGN_CODE.test(name) || name === "parsed-literal") &&
      !lines.some(isPrompt);
    if (!CODE.test(name) && !test && !isForeign) {
      return this.#readOnlyExamples(end);
    }
    const language = CODE.test(name)
      ? argument.toLowerCase().split(/\s/)[0] || this.#highlight
      : test ?? "";
    const info = [...options].map(([name, value]) => ` :${name}: ${value}`);
    const bodyMargin = end > line
      ? marginOf(this.#lines[line])
      : `${marginOf(this.#lines[line - 1])}   `;
    const isCramped = from < end && from === this.#at;
    const read = codeBlock({ line, from, lines, column, isVerbatim }, language);
    const block: RstBlock = {
      ...read,
      ...name === "code-tab" && !lines.some(isPrompt) &&
        { optIn: "a code-tab runs only if a rule or a directive selects it" },
      info: `${argument}${info.join("")}`.trim(),
      ...lines.length === 0 && { lacksBody: true, margins: [bodyMargin] },
      ...test && { directive: { name, argument, options, isCramped } },
      ...(isForeign &&
        { unread: `rehearse does not read ${name} directives` }),
    };
    this.#blocks.push(block);
    this.#at = end;
  }

  #readParagraph(labelColumn: number | undefined): void {
    const start = this.#at;
    const second = this.#lines[start + 1] ?? "";
    const hangs = labelColumn !== undefined && !isBlank(second) &&
      indentOf(second) > labelColumn && !OPTION.test(second);
    const column = indentOf(hangs ? second : this.#lines[start]);
    this.#at = this.#runEnd(
      start + 1,
      (line) => indentOf(line) === column && !isPrompt(line),
    );
    const text = this.#lines.slice(start, this.#at).map((line) => line.trim())
      .join("\n");
    this.#countTable(text.split("\n"), start + 1);
    const from = this.#nextText(this.#at);
    // One line with indented text straight below it is a term and its definition.
    const isTerm = from === start + 1;
    const literal = /(?<!\\)::$/.test(text) && !isTerm
      ? this.#readLiteral(from, column, hangs ? undefined : labelColumn)
      : undefined;
    // A directive for a literal block can only stand above the paragraph that opens it.
    const comments = literal ? takeComments(this.#blocks) : [];
    if (text !== "::") {
      this.#blocks.push({ kind: "prose", line: start + 1, text });
    }
    for (const comment of comments) this.#blocks.push(comment);
    if (literal) this.#blocks.push(literal);
  }

  /** Blank lines may cut a simple table into several paragraphs; the last ends in its border. */
  #countTable(rows: readonly string[], line: number): void {
    const isSimple = this.#isInSimpleTable || SIMPLE_BORDER.test(rows[0]);
    const isClosed = SIMPLE_BORDER.test(rows[rows.length - 1]) &&
      isBlank(this.#lines[this.#at] ?? "");
    this.#isInSimpleTable = isSimple && !isClosed;
    if (isSimple || rows[0].startsWith("+-")) {
      this.#blocks.push(...tableBlocks(rows, line));
    }
  }

  #readLiteral(
    from: number,
    paragraphColumn: number,
    labelColumn: number | undefined,
  ): RstBlock | undefined {
    const first = expandTabs(this.#lines[from] ?? "");
    const column = labelColumn === undefined
      ? paragraphColumn
      : Math.max(labelColumn, indentOf(first) - 1);
    let end = this.#indentedEnd(from, column);
    const isQuoted = end === from && first.startsWith("$", column) &&
      indentOf(first) === column;
    if (isQuoted) end = this.#runEnd(from, (line) => indentOf(line) >= column);
    if (end === from) return undefined;
    this.#at = end;
    const lines = this.#lines.slice(from, end);
    return {
      ...codeBlock({ line: from + 1, from, lines }, this.#highlight),
      ...(isQuoted &&
        {
          refusal: "a literal block holds other lines only if it is indented",
        }),
    };
  }
}
