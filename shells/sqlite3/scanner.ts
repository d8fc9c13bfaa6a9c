import type { StatementScanner } from "../sql/statements.ts";

const TOKEN = /--|\/\*|[\w$\u0080-\uffff]+|\S/g;
const QUOTE = /^['"`]$/;
const CLOSERS = new Map([["/*", "*/"], ["[", "]"]]);
const TRIGGER = /^(explain (query plan )?)?create (temp(orary)? )?trigger\b/;
/** Alone on a line, these stand for a semicolon. */
const TERMINATOR = /^\s*(go|\/)\s*$/i;

/** Follows sqlite3's input by the rules of `sqlite3_complete`. */
class SqliteScanner implements StatementScanner {
  hasContent = false;
  commentAt: number | undefined;
  words: string[] = [];
  #closer = "";
  #brackets = 0;
  #isInStatement = false;
  /** The last two tokens: a trigger ends only at `; END ;`. */
  #recent = ["", ""];

  get open(): string | undefined {
    if (this.#closer === "*/") return "a comment /*";
    if (this.#closer) return `a quote ${this.#closer}`;
    return this.#isInStatement ? "a statement with no semicolon" : undefined;
  }

  feed(line: string): void {
    this.commentAt = undefined;
    if (this.open === undefined && /^[.#]/.test(line)) {
      if (line[0] === "#") return;
      this.hasContent = true;
      this.words = [line.split(/\s/)[0]];
      return;
    }
    if (!this.#closer && TERMINATOR.test(line)) return this.#readToken(";");
    for (let at = 0; at < line.length;) {
      if (this.#closer) {
        const end = line.indexOf(this.#closer, at);
        if (end === -1) return;
        at = end + this.#closer.length;
        this.#closer = "";
      }
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(line);
      if (token?.[0] === "--") this.commentAt = token.index;
      if (token === null || token[0] === "--") return;
      at = TOKEN.lastIndex;
      this.#closer = CLOSERS.get(token[0]) ?? QUOTE.exec(token[0])?.[0] ?? "";
      if (token[0] !== "/*") this.#readToken(token[0].toLowerCase());
    }
  }

  #readToken(token: string): void {
    this.hasContent = true;
    if (token === ";") {
      this.#isInStatement &&= TRIGGER.test(this.words.slice(0, 6).join(" ")) &&
        this.#recent.join("") !== ";end";
      this.#brackets = 0;
    } else if (!this.#isInStatement) {
      this.#isInStatement = true;
      this.words = [];
    }
    if (token === "(") this.#brackets++;
    else if (token === ")") this.#brackets--;
    else if (this.#brackets === 0 && /^[\w=]/.test(token)) {
      this.words.push(token);
    }
    this.#recent = [this.#recent[1], token];
  }
}

export function scanSqlite(text?: string): StatementScanner {
  const scanner = new SqliteScanner();
  for (const line of text?.split("\n") ?? []) scanner.feed(line);
  return scanner;
}
