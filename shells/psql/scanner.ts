import type { StatementScanner } from "../sql/statements.ts";

const TOKEN =
  /--|\/\*|[eE]?'|"|\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$|\\[;:]?|[();]|[\w\u0080-\uffff][\w$\u0080-\uffff]*|\S/g;
/** Backslash commands that send or clear the query buffer. */
const ENDS_QUERY =
  /^(g|gx|gset|gexec|gdesc|watch|crosstabview|r|reset|parse|sendpipeline)$/;
const TAKES_WHOLE_LINE = /^(!|copy|h|help|[se][fv]\+?)$/;
const ARGUMENTS = /^(?:'(?:\\.|[^'\\])*'|"[^"]*"|`[^`]*`|[^\\])*/;
const ROUTINE = /^create (or replace )?(function|procedure) /;
const COPY_IN = /\bfrom\s+p?stdin\b/i;

export const END_OF_DATA = "\\.";

export interface MetaCommand {
  readonly name: string;
  /** The text after the name, as typed. */
  readonly argument: string;
}

/** A `COPY … FROM stdin` that is followed by rows of data. */
interface CopyWithData {
  /** The line on which the statement ends. */
  readonly line: number;
  /** The columns [from, to) of its semicolon, or of the whole `\copy`. */
  readonly from: number;
  readonly to: number;
  /** The line that ends the data. */
  readonly lastLine: number;
}

/** Follows psql's input line by line, as psql does to choose its prompt. */
export class SqlScanner implements StatementScanner {
  /** Whether anything but space and comments has been seen. */
  hasContent = false;
  /** How many rows of COPY data have come, while more may. */
  copiedRows: number | undefined;
  readonly copies: CopyWithData[] = [];
  /** The backslash commands seen, without the backslash. */
  readonly metaCommands: MetaCommand[] = [];
  /** The lines again, with input taken away from `\!`, which would eat what follows. */
  readonly lines: string[] = [];
  commentAt: number | undefined;
  words: string[] = [];
  #copy: Omit<CopyWithData, "lastLine"> | undefined;
  #closer = "";
  #hasEscapes = false;
  #commentDepth = 0;
  #brackets = 0;
  #blocks = 0;
  #isInStatement = false;

  feed(line: string): void {
    this.lines.push(line);
    this.commentAt = undefined;
    if (this.copiedRows !== undefined) {
      if (line === END_OF_DATA && this.#copy && this.copiedRows > 0) {
        this.copies.push({ ...this.#copy, lastLine: this.lines.length - 1 });
      }
      this.copiedRows = line === END_OF_DATA ? undefined : this.copiedRows + 1;
      return;
    }
    // A variable alone is a stored query, with its own semicolon. These words need none.
    if (
      this.open === undefined && /^\s*:\w+\s*$|^(help|exit|quit)\s*$/.test(line)
    ) {
      this.hasContent = true;
      return;
    }
    for (let at = 0; at < line.length;) {
      if (this.#commentDepth > 0) at = this.#readComment(line, at);
      else if (this.#closer) at = this.#readQuoted(line, at);
      else at = this.#readToken(line, at);
    }
  }

  /** What is open, not counting COPY data. */
  get open(): string | undefined {
    if (this.#commentDepth > 0) return "a comment /*";
    if (this.#closer) return `a quote ${this.#closer}`;
    if (this.#brackets > 0) return "a bracket (";
    if (this.#blocks > 0) return "a BEGIN ATOMIC block";
    return this.#isInStatement ? "a statement with no semicolon" : undefined;
  }

  #readComment(line: string, from: number): number {
    const match = /\/\*|\*\//.exec(line.slice(from));
    if (match === null) return line.length;
    this.#commentDepth += match[0] === "/*" ? 1 : -1;
    return from + match.index + 2;
  }

  #readQuoted(line: string, from: number): number {
    for (let at = from; at < line.length; at++) {
      if (
        this.#hasEscapes && (line[at] === "\\" || line.startsWith("''", at))
      ) at++;
      else if (line.startsWith(this.#closer, at)) {
        const end = at + this.#closer.length;
        this.#closer = "";
        return end;
      }
    }
    return line.length;
  }

  #readToken(line: string, from: number): number {
    TOKEN.lastIndex = from;
    const text = TOKEN.exec(line)?.[0];
    const end = TOKEN.lastIndex;
    if (text === "--") this.commentAt = end - 2;
    if (text === undefined || text === "--") return line.length;
    if (text === "/*") {
      this.#commentDepth = 1;
      return end;
    }
    this.hasContent = true;
    if (text === "\\") return this.#readMetaCommand(line, end);
    if (!this.#isInStatement && text !== ";") this.words = [];
    const wasInStatement = this.#isInStatement;
    this.#isInStatement = true;
    if (/^([eE]?'|"|\$.*\$)$/.test(text)) {
      this.#hasEscapes = /^e/i.test(text);
      this.#closer = this.#hasEscapes ? "'" : text;
    } else if (text === "(") this.#brackets++;
    else if (text === ")") this.#brackets = Math.max(0, this.#brackets - 1);
    else if (text === ";" && this.#brackets + this.#blocks === 0) {
      if (wasInStatement && /^copy .*from stdin\b/.test(this.words.join(" "))) {
        this.#startCopy(end - 1, end);
      }
      this.#isInStatement = false;
    } else if (/^\w/.test(text) && this.#brackets === 0) {
      this.#readWord(text.toLowerCase());
    }
    return end;
  }

  #startCopy(from: number, to: number): void {
    this.#copy = { line: this.lines.length - 1, from, to };
    this.copiedRows = 0;
  }

  #readWord(word: string): void {
    this.words.push(word);
    if (!ROUTINE.test(this.words.slice(0, 5).join(" "))) return;
    if (word === "begin" || (word === "case" && this.#blocks > 0)) {
      this.#blocks++;
    } else if (word === "end" && this.#blocks > 0) this.#blocks--;
  }

  #readMetaCommand(line: string, from: number): number {
    const name = /^[^\s\\]*/.exec(line.slice(from))?.[0] ?? "";
    const end = from + name.length;
    const argument = TAKES_WHOLE_LINE.test(name)
      ? line.slice(end)
      : ARGUMENTS.exec(line.slice(end))?.[0] ?? "";
    this.metaCommands.push({ name, argument: argument.trim() });
    if (!this.#isInStatement) this.words = [];
    this.words.push(`\\${name}`);
    if (ENDS_QUERY.test(name)) {
      this.#isInStatement = false;
      this.#brackets = this.#blocks = 0;
    }
    if (name === "copy" && COPY_IN.test(line)) {
      this.#startCopy(from - 1, line.length);
    }
    if (name === "!") {
      this.lines[this.lines.length - 1] = `${
        line.slice(0, end)
      } exec </dev/null;${line.slice(end)}`;
    }
    const next = end + argument.length;
    return line.startsWith("\\\\", next) ? next + 2 : next;
  }
}

export function scanSql(text?: string): SqlScanner {
  const scanner = new SqlScanner();
  for (const line of text?.split("\n") ?? []) scanner.feed(line);
  return scanner;
}
