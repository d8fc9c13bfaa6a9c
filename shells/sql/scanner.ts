/** Follows a client's input line by line, as the client does to choose its prompt. */
import type { Statement } from "../../src/core/adapter/adapter.ts";

/** What psql and sqlite3 read differently. */
export interface SqlDialect {
  /** Finds the next token. Its groups mark the opening of a `quote`, a client's `command`, and the `end` of a statement. */
  readonly token: RegExp;
  /** A line that needs no semicolon, if nothing is open before it. */
  readonly wholeLine: RegExp;
  /** A statement's words up to the opening of a body, whose own statements end in semicolons. */
  readonly bodyOpening: RegExp;
  /** In psql, comments nest, a semicolon in brackets ends nothing, and data may follow a COPY. */
  readonly isPsql?: boolean;
}

/** A `COPY … FROM stdin`. It ends on `line`, with its semicolon or the whole `\copy` in the columns [from, to). */
interface CopyIn {
  readonly line: number;
  readonly from: number;
  readonly to: number;
}

export const END_OF_DATA = "\\.";

const CLOSERS: Record<string, string> = {
  "/*": "*/",
  "[": "]",
  "e'": "'",
  "E'": "'",
};
/** Backslash commands that send or clear the query buffer. */
const ENDS_QUERY =
  /^\\(g|gx|gset|gexec|gdesc|watch|crosstabview|r|reset|parse|sendpipeline)$/;
const COPY_IN = /^\\?copy\s.*\bfrom\s+p?stdin\b/i;
const END_OF_BODY = /^(;|atomic) end$/;

export class SqlScanner {
  readonly lines: string[] = [];
  readonly comments: { line: number; column: number }[] = [];
  /** The client's own commands, such as `\d fruit`, with their arguments. */
  readonly commands: { line: number; text: string }[] = [];
  /** Each COPY whose data has ended, with the line that ends it. */
  readonly copies: (CopyIn & { lastLine: number })[] = [];
  /** The COPY whose data may still come. */
  copying: CopyIn | undefined;
  /** The last statement's words outside brackets and quotes, in lower case; or a client's command, as `\d`. */
  words: string[] = [];
  readonly #statements: Statement[] = [];
  /** The first line since the last fresh prompt. */
  #from = 0;
  #hasContent = false;
  /** What opened the quote or the comments that are still open. */
  readonly #quotes: string[] = [];
  #brackets = 0;
  #state: "fresh" | "statement" | "body" = "fresh";

  constructor(readonly dialect: SqlDialect, text: string) {
    for (const line of text.split("\n")) this.feed(line);
  }

  /** What the client still waits for the end of, not counting COPY data. */
  get open(): string | undefined {
    const [quote] = this.#quotes;
    if (quote) return `a ${quote === "/*" ? "comment" : "quote"} ${quote}`;
    if (this.#brackets > 0) return "a bracket (";
    if (this.#state === "body") return "a block with no END";
    return this.#state === "fresh"
      ? undefined
      : "a statement with no semicolon";
  }

  /** The lines that are typed at each fresh prompt, so statements that share a line are one. */
  get statements(): Statement[] {
    const rest = { from: this.#from, to: this.lines.length };
    return this.#statements.concat(rest.from < rest.to ? rest : []);
  }

  feed(text: string): void {
    const line = this.lines.push(text) - 1;
    if (this.copying) {
      if (text !== END_OF_DATA) return;
      this.copies.push({ ...this.copying, lastLine: line });
      this.copying = undefined;
    } else if (!this.open && this.dialect.wholeLine.test(text)) {
      // To sqlite3, such a line is a comment.
      if (!text.startsWith("#")) this.#readCommand(text, line, 0);
    } else {
      for (let at = 0; at < text.length;) {
        const quote = this.#quotes.at(-1);
        at = quote
          ? this.#readQuoted(text, at, quote)
          : this.#readToken(text, at, line);
      }
    }
    if (this.open || this.copying) return;
    const to = line + 1;
    if (this.#hasContent) this.#statements.push({ from: this.#from, to });
    [this.#from, this.#hasContent] = [to, false];
  }

  /** Reads the next character or two inside a quote or a comment, and returns the column after them. */
  #readQuoted(text: string, at: number, quote: string): number {
    const next = text.slice(at, at + 2);
    const closer = CLOSERS[quote] ?? quote;
    if ((next[0] === "\\" || next === "''") && /^e/i.test(quote)) return at + 2;
    if (next === "/*" && quote === "/*" && this.dialect.isPsql) {
      this.#quotes.push(next);
      return at + 2;
    }
    if (!text.startsWith(closer, at)) return at + 1;
    this.#quotes.pop();
    return at + closer.length;
  }

  /** Reads the next token, and returns the column after it. */
  #readToken(text: string, at: number, line: number): number {
    this.dialect.token.lastIndex = at;
    const match = this.dialect.token.exec(text);
    if (match === null) return text.length;
    const { 0: token, index: column, groups = {} } = match;
    if (token === "/*" || groups.quote) this.#quotes.push(token);
    if (token.startsWith("--")) this.comments.push({ line, column });
    else if (groups.command) this.#readCommand(token, line, column);
    else if (groups.end) this.#readSemicolon(line, column);
    else if (token !== "/*") this.#readWord(token.toLowerCase());
    return column + token.length;
  }

  #readWord(word: string): void {
    this.#hasContent = true;
    if (this.#state === "fresh") [this.#state, this.words] = ["statement", []];
    if (word === "(") this.#brackets++;
    else if (word === ")") this.#brackets = Math.max(0, this.#brackets - 1);
    else if (this.#brackets === 0 && /^[\w=]/.test(word)) this.words.push(word);
    const opensBody = /^(begin|atomic)$/.test(word) &&
      this.dialect.bodyOpening.test(this.words.join(" "));
    if (opensBody) this.#state = "body";
  }

  #readSemicolon(line: number, column: number): void {
    this.#hasContent = true;
    if (this.#state === "fresh") return;
    if (this.#brackets > 0 && this.dialect.isPsql) return;
    const isInBody = this.#state === "body" &&
      !END_OF_BODY.test(this.words.slice(-2).join(" "));
    if (isInBody) return void this.words.push(";");
    if (this.dialect.isPsql && COPY_IN.test(this.words.join(" "))) {
      this.copying = { line, from: column, to: column + 1 };
    }
    [this.#state, this.#brackets] = ["fresh", 0];
  }

  #readCommand(text: string, line: number, column: number): void {
    const name = /.[^\s\\]*/.exec(text)![0];
    this.#hasContent = true;
    this.commands.push({ line, text });
    if (this.#state === "fresh") this.words = [];
    this.words.push(name);
    if (ENDS_QUERY.test(name)) [this.#state, this.#brackets] = ["fresh", 0];
    if (COPY_IN.test(text)) {
      this.copying = { line, from: column, to: column + text.length };
    }
  }
}

/** Scans a text in one client's dialect. */
export type Scan = (text: string) => SqlScanner;
