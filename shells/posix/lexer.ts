import type { Effects } from "../../src/core/model/effects.ts";

export interface HereDocument {
  readonly delimiter: string;
  readonly stripsTabs: boolean;
}

/** Gives a command's next line, if it has one. */
export type LineSource = (inside?: HereDocument) => string | undefined;

export interface ShellToken {
  readonly kind: "word" | "operator" | "end";
  /** As typed, so a quoted word is never a keyword. */
  readonly text: string;
}

/** Ends a parse: with `open` if the input ran out inside something, else at a syntax error. */
export class ParseStop {
  constructor(readonly open?: string) {}
}

/** sh is parsed as bash, which it is on some systems. */
export type ShellDialect = "bash" | "zsh" | "sh";

const OPERATOR =
  /\n|&&|\|\||;;&|;;|;&|\|&|&>>|&>|(?:\d*|\{\w+\})(?:<<<|<<-|<<|<&|<>|>>|>&|>\||[<>](?!\())|[;&|()]/y;
const ZSH_OPERATOR = /&[!|]|;\|/y;
const ORDINARY = /[^ \t\n;&|()<>\\'"`$[]+/y;
const ASSIGNMENT_START = /^[A-Za-z_]\w*(\[.*\])?\+?=$/;

/** After a `$`. */
const STATUS = /\{?(?:\?|status\b|(pipestatus)\b)/iy;

/** Nesting past this is left for the shell to judge. */
const DEEPEST = 100;

/** Cuts shell text into tokens, asking for lines only while something is open. */
export abstract class Lexer {
  /** Where each comment begins. */
  readonly comments: { line: number; column: number }[] = [];
  readsStatus: Effects["readsStatus"];
  /** Whether the next word may be an assignment, with a subscript or a list. */
  protected assignable = true;
  readonly #lines: string[];
  #row = 0;
  #column = 0;
  #depth = 0;
  #pending: (HereDocument & { joinsLines: boolean })[] = [];

  constructor(
    text: string,
    protected readonly dialect: ShellDialect,
    readonly more?: LineSource,
  ) {
    this.#lines = text.split("\n").map((line) => `${line}\n`);
  }

  /** Parses the commands in `$(…)`, through the closing bracket. */
  protected abstract substitution(): void;

  protected abstract backquoted(commands: string): void;

  protected nested(parse: () => void): void {
    if (++this.#depth > DEEPEST) throw new ParseStop();
    parse();
    this.#depth--;
  }

  /** Makes sure that there is more input, since `what` is open. */
  protected need(what: string, inside?: HereDocument): void {
    if (this.#peek() !== "") return;
    const line = this.more?.(inside);
    if (line === undefined) throw new ParseStop(what);
    this.#lines.push(`${line}\n`);
  }

  protected expectHereDocument(word: string, stripsTabs: boolean): void {
    const delimiter = word.replace(/\\(.)|'([^']*)'|"([^"]*)"/g, "$1$2$3");
    this.#pending.push({
      delimiter,
      stripsTabs,
      joinsLines: delimiter === word,
    });
  }

  protected readToken(): ShellToken {
    this.#skipBlanks();
    if (this.#peek() === "") return { kind: "end", text: "" };
    if (this.#peek() === "#") {
      this.comments.push({ line: this.#row, column: this.#column });
      this.#column = this.#lines[this.#row].length - 1;
    }
    const operator = (this.dialect === "zsh" && this.#take(ZSH_OPERATOR)) ||
      this.#take(OPERATOR);
    if (operator === "\n") this.#readHereDocuments();
    if (operator) return { kind: "operator", text: operator };
    return { kind: "word", text: this.#readWord() };
  }

  /** After one `(`: reads `(…))` if that is what follows. */
  protected readArithmetic(): boolean {
    if (this.#peek() !== "(") return false;
    const [row, column] = [this.#row, this.#column++];
    this.readUntil(")", "an arithmetic expression ((");
    if (this.#take(/\)/y)) return true;
    [this.#row, this.#column] = [row, column];
    return false;
  }

  /** Reads through the closing bracket that matches one already read. */
  protected readUntil(close: string, what: string): void {
    const open = { ")": "(", "]": "[" }[close];
    this.nested(() => {
      for (let depth = 1; depth > 0;) {
        const character = this.#next(what);
        if (character === close) depth--;
        else if (character === open) depth++;
        else if (close === "}" && /[<>]/.test(character) && this.#take(/\(/y)) {
          this.#substitute();
        } else this.#readQuoted(character);
      }
    });
  }

  /** Reads the pattern after `=~`, where brackets and bars are ordinary. */
  protected readRegularExpression(): void {
    this.#skipBlanks();
    if (/[\n;&<>)]/.test(this.#peek())) throw new ParseStop();
    while (!/[ \t\n;&<>)]/.test(this.#peek())) {
      const character = this.#next("a test [[");
      if (character === "(") this.readUntil(")", "a bracket (");
      else this.#readQuoted(character);
    }
  }

  #peek(): string {
    if (this.#column === this.#lines[this.#row]?.length) {
      this.#row++;
      this.#column = 0;
    }
    return this.#lines[this.#row]?.[this.#column] ?? "";
  }

  #next(what: string): string {
    this.need(what);
    return this.#lines[this.#row][this.#column++];
  }

  #take(pattern: RegExp): string {
    if (this.#peek() === "") return "";
    pattern.lastIndex = this.#column;
    const text = pattern.exec(this.#lines[this.#row])?.[0] ?? "";
    this.#column += text.length;
    return text;
  }

  #joinsLine(): boolean {
    if (!this.#take(/\\\n/y)) return false;
    this.need("a line that ends in a backslash");
    return true;
  }

  #skipBlanks(): void {
    do this.#take(/[ \t]+/y); while (this.#joinsLine());
  }

  #readWord(): string {
    let word = "";
    while (true) {
      word += this.#take(ORDINARY);
      if (this.#joinsLine()) continue;
      const [row, column, character] = [this.#row, this.#column, this.#peek()];
      if (this.#take(/[<>]\(/y)) this.#substitute();
      else if (character === "(") {
        if (!this.#readBracketInWord(word)) return word;
      } else if (/[ \t\n;&|)<>]/.test(character)) return word;
      else {
        this.#column++;
        const isSubscript = character === "[" && this.assignable &&
          this.dialect !== "zsh" && /^[A-Za-z_]\w*$/.test(word);
        if (isSubscript) this.readUntil("]", "a subscript [");
        else this.#readQuoted(character);
      }
      word += this.#lines[row].slice(
        column,
        row === this.#row ? this.#column : undefined,
      );
    }
  }

  /** Reads an array's values or a pattern's group, if the bracket after `word` opens one. */
  #readBracketInWord(word: string): boolean {
    if (this.assignable && ASSIGNMENT_START.test(word)) {
      this.#column++;
      this.nested(() => this.#readArray());
      return true;
    }
    const isPattern = this.dialect === "zsh"
      ? this.#lines[this.#row][this.#column + 1] !== ")"
      : /[?*+@!]$/.test(word);
    if (!isPattern) return false;
    this.#column++;
    this.readUntil(")", "a bracket (");
    return true;
  }

  #readArray(): void {
    this.assignable = false;
    while (true) {
      this.need("an array (");
      const { kind, text } = this.readToken();
      if (kind === "word" || text === "\n") continue;
      if (text !== ")") throw new ParseStop();
      this.assignable = true;
      return;
    }
  }

  /** Reads the rest of whatever quotation or expansion this character opens. */
  #readQuoted(character: string): void {
    if (character === "'") {
      while (this.#next("a single quote") !== "'");
    } else if (character === '"') this.nested(() => this.#readDoubleQuoted());
    else if (character === "$" && this.#take(/'/y)) {
      this.#readEscaped("'", "a quote $'");
    } else this.#readExpansion(character);
  }

  #readDoubleQuoted(): void {
    let character: string;
    while ((character = this.#next("a double quote")) !== '"') {
      this.#readExpansion(character);
    }
  }

  #readEscaped(close: string, what: string): string {
    for (let text = "";;) {
      const character = this.#next(what);
      if (character === close) return text;
      text += character === "\\" ? this.#next(what) : character;
    }
  }

  #noteStatus(line: string, column: number): void {
    STATUS.lastIndex = column;
    const match = STATUS.exec(line);
    if (match?.[1]) this.readsStatus = "stages";
    else if (match) this.readsStatus ??= "status";
  }

  #readExpansion(character: string): void {
    if (character === "$") {
      this.#noteStatus(this.#lines[this.#row], this.#column);
    }
    if (character === "\\") this.#next("a line that ends in a backslash");
    else if (character === "`") {
      this.backquoted(this.#readEscaped("`", "a backquote"));
    } else if (character !== "$" || this.#take(/\$/y)) return;
    else if (this.#take(/\{/y)) this.readUntil("}", "an expansion ${");
    else if (this.#take(/\[/y)) this.readUntil("]", "an expansion $[");
    else if (this.#take(/\(/y)) this.#substitute();
  }

  #substitute(): void {
    if (this.#peek() === "(") return this.readUntil(")", "an expansion $((");
    const [pending, assignable] = [this.#pending, this.assignable];
    this.#pending = [];
    this.nested(() => this.substitution());
    this.#pending = [...pending, ...this.#pending];
    this.assignable = assignable;
  }

  #readHereDocuments(): void {
    for (const document of this.#pending.splice(0)) {
      const what = `a here-document (it ends at ${document.delimiter})`;
      let isJoined = false;
      while (true) {
        this.need(what, document);
        const line = this.#take(/[^\n]*\n/y).slice(0, -1);
        if (!isJoined && endsHereDocument(line, document)) break;
        for (
          const { index } of document.joinsLines ? line.matchAll(/\$/g) : []
        ) this.#noteStatus(line, index + 1);
        isJoined = document.joinsLines && /(?<!\\)(\\\\)*\\$/.test(line);
      }
    }
  }
}

export function endsHereDocument(
  line: string,
  document: HereDocument,
): boolean {
  const text = document.stripsTabs ? line.replace(/^\t+/, "") : line;
  return text === document.delimiter;
}
