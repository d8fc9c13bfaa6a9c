import type { Outline, Statement } from "../../src/core/adapter/adapter.ts";
import type {
  FolderChange,
  ProgramCall,
} from "../../src/core/model/effects.ts";
import {
  Lexer,
  type LineSource,
  ParseStop,
  type ShellDialect,
  type ShellToken,
} from "./lexer.ts";

/** Whether a shell would run the text, reject it, or wait for more. */
export type ShellSyntax =
  | { readonly kind: "complete" | "invalid" }
  | { readonly kind: "open"; readonly what: string };

/** One program or builtin that a command line names, and when it runs. */
export interface Call extends ProgramCall, Omit<FolderChange, "target"> {
  /** As typed, without the assignments before them. */
  readonly words: string[];
  readonly redirections: {
    readonly operator: string;
    readonly target: string;
  }[];
  /** Given if it defines a function: the calls in that function's body. */
  readonly body?: readonly Call[];
  /** Whether it runs in another process. */
  readonly isApart?: boolean;
  readonly isJob?: boolean;
}

const REDIRECTION = /[<>]/;
const TESTS = ["test", "[", "[[", "!"];
/** Keywords that cannot open a simple command. */
const NO_COMMAND = /^(then|elif|else|fi|do|done|esac|in|\}|\]\]|!)$/;
const CASE_ENDS = [";;", ";&", ";;&", ";|"];
const DECLARES = /^(declare|typeset|local|export|readonly|alias|eval|let)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*(\[.*\])?\+?=/s;
const TEST_OPERATORS = ["&&", "||", "(", ")", "<", ">"];

/** Follows the shell's grammar just far enough to know where a command ends. */
class Parser extends Lexer {
  readonly calls: Call[] = [];
  #ahead: ShellToken | undefined;

  parse(): ShellSyntax {
    try {
      this.#list(undefined, []);
      return { kind: "complete" };
    } catch (error) {
      if (!(error instanceof ParseStop)) throw error;
      // What stands before an open end was still meant to run.
      if (error.open) return { kind: "open", what: error.open };
      this.calls.length = 0;
      return { kind: "invalid" };
    }
  }

  protected substitution(): void {
    const from = this.calls.length;
    this.#list("a substitution $(", [")"]);
    this.#advance();
    this.#mark(from, { isApart: true });
  }

  protected backquoted(commands: string): void {
    for (const call of callsIn(commands, this.dialect)) {
      this.calls.push({ ...call, isApart: true });
    }
  }

  /** Notes facts about each call from `from` on. */
  #mark(from: number, facts: Partial<Call>): void {
    for (const call of this.calls.slice(from)) Object.assign(call, facts);
  }

  #peek(): ShellToken {
    const token = this.#ahead ?? this.readToken();
    this.#ahead = token.kind === "end" ? undefined : token;
    return token;
  }

  #advance(): ShellToken {
    const token = this.#peek();
    this.#ahead = undefined;
    return token;
  }

  #accept(...texts: string[]): boolean {
    if (!texts.includes(this.#peek().text)) return false;
    this.#advance();
    return true;
  }

  #expect(text: string): void {
    if (!this.#accept(text)) throw new ParseStop();
  }

  #word(): string {
    this.assignable = false;
    const { kind, text } = this.#advance();
    if (kind !== "word") throw new ParseStop();
    return text;
  }

  /** Passes line ends; if `open` names something, the input may not end here. */
  #skipLines(open: string | undefined, assignable = true): void {
    while (true) {
      this.assignable = assignable;
      if (this.#peek().kind === "end" && open) this.need(open);
      else if (!this.#accept("\n")) return;
    }
  }

  /** Parses commands up to one of `ends`, which it leaves unread. Returns how many. */
  #list(open: string | undefined, ends: readonly string[]): number {
    for (let count = 0, from = this.calls.length;; count++) {
      this.#skipLines(open);
      const { kind, text } = this.#peek();
      if (kind === "end" || ends.includes(text)) return count;
      this.#mark(from, { isOvertaken: true });
      from = this.calls.length;
      this.#andOrList();
      if (this.#accept("&", "&!", "&|")) {
        this.#mark(from, { isApart: true, isJob: true });
      } else if (
        !this.#accept(";", "\n") && !ends.includes(this.#peek().text)
      ) {
        throw new ParseStop();
      }
    }
  }

  /** Parses at least one command, and returns the keyword that ended them. */
  #body(open: string, ...ends: string[]): string {
    if (this.#list(open, ends) === 0 && this.dialect !== "zsh") {
      throw new ParseStop();
    }
    this.assignable = false;
    return this.#advance().text;
  }

  #andOrList(): void {
    const first = this.calls.length;
    let isOptional = TESTS.includes(this.#peek().text);
    for (let givesUp = false;;) {
      const from = this.calls.length;
      this.#pipeline();
      if (givesUp) this.#mark(from, { isOptional: true });
      const { text } = this.#peek();
      if (!this.#accept("&&", "||")) break;
      this.#skipLines(`a list that ends in ${text}`);
      // `cd build || return` passes the failure on, rather than providing for it.
      givesUp = text === "||" && ["return", "exit"].includes(this.#peek().text);
      isOptional ||= text === "||" && !givesUp;
      if (text === "||" && !givesUp) this.#mark(first, { hasFallback: true });
    }
    if (isOptional) this.#mark(first, { isOptional: true });
  }

  #pipeline(): void {
    let isPrefixed = false;
    while (this.#accept("!", "time")) isPrefixed = true;
    if (isPrefixed && [";", "\n"].includes(this.#peek().text)) return;
    for (let stage = 0;; stage++) {
      const from = this.calls.length;
      this.nested(() => this.#command());
      const goesOn = this.#accept("|", "|&");
      if (goesOn || stage > 0) this.#mark(from, { isApart: true, stage });
      if (!goesOn) return;
      this.#skipLines("a pipeline that ends in |");
    }
  }

  #command(): void {
    if (this.#compound()) return;
    if (this.#accept("function")) {
      const name = this.#word();
      this.assignable = true;
      const opensBody = this.#accept("(") && !this.#accept(")");
      return opensBody ? void this.#compound(true) : this.#functionBody(name);
    }
    if (this.#accept("coproc")) {
      this.calls.push({ words: ["coproc"], redirections: [], isJob: true });
      if (this.#compound()) return;
      this.#word();
      return void (this.#compound() || this.#simpleCommand(1));
    }
    if (NO_COMMAND.test(this.#peek().text)) throw new ParseStop();
    this.#simpleCommand(0);
  }

  #simpleCommand(parts: number): void {
    let name: string | undefined;
    let takesLists = true;
    const call: Call = { words: [], redirections: [] };
    for (let words = parts;; parts++) {
      this.assignable = name === undefined ? takesLists : DECLARES.test(name);
      if (this.#redirection([call])) {
        takesLists &&= words === 0 || this.dialect === "zsh";
        continue;
      }
      words++;
      const { kind, text } = this.#peek();
      if (text === "(" && name !== undefined) {
        this.#advance();
        if (this.dialect === "zsh" && this.#peek().text !== ")") {
          this.#advance();
          this.readUntil(")", "a bracket (");
          continue;
        }
        if (parts > 1) throw new ParseStop();
        this.#expect(")");
        return this.#functionBody(name);
      }
      // In zsh a brace closes a group without a semicolon before it.
      if (kind !== "word" || (this.dialect === "zsh" && text === "}")) break;
      this.#advance();
      if (name === undefined && !ASSIGNMENT.test(text)) name = text;
      if (name !== undefined) call.words.push(text);
    }
    if (parts === 0) throw new ParseStop();
    this.calls.push(call);
  }

  #redirection(calls: readonly Call[]): boolean {
    const { kind, text } = this.#peek();
    if (kind !== "operator" || !REDIRECTION.test(text)) return false;
    this.#advance();
    const target = this.#word();
    for (const call of calls) {
      call.redirections.push({ operator: text, target });
    }
    if (/(?<!<)<<-?$/.test(text)) {
      this.expectHereDocument(target, text.endsWith("-"));
    }
    return true;
  }

  #functionBody(name: string): void {
    this.#skipLines("a function");
    const from = this.calls.length;
    if (!this.#compound()) {
      if (this.dialect !== "zsh") throw new ParseStop();
      this.#command();
    }
    this.calls.push({
      words: [name],
      redirections: [],
      body: this.calls.splice(from),
    });
  }

  /** `hasBracket` says that a `(` has been read already. */
  #compound(hasBracket = false): boolean {
    const from = this.calls.length;
    const text = hasBracket ? "(" : this.#peek().text;
    if (hasBracket) this.#body("a bracket (", ")");
    else if (this.#accept("(")) {
      if (!this.readArithmetic()) this.#body("a bracket (", ")");
    } else if (this.#accept("{")) this.#body("a brace {", "}");
    else if (this.#accept("if")) this.#conditional();
    else if (this.#accept("while", "until")) {
      this.#body(`a ${text} loop`, "do");
      this.#body(`a ${text} loop`, "done");
    } else if (this.#accept("for", "select")) this.#loop(`a ${text} loop`);
    else if (this.#accept("case")) this.#case();
    else if (this.#accept("[[")) this.#test();
    else if (this.dialect === "zsh" && this.#accept("foreach")) {
      this.#body("a foreach loop", "end");
    } else if (this.dialect === "zsh" && this.#accept("repeat")) {
      this.#loop("a repeat loop");
    } else return false;
    if (text === "(") this.#mark(from, { isApart: true });
    else if (text !== "{") this.#mark(from, { isOptional: true });
    if (/^(for|while|until)$/.test(text)) this.#mark(from, { isInLoop: true });
    this.assignable = true;
    while (this.#redirection(this.calls.slice(from))) this.assignable = false;
    return true;
  }

  #conditional(): void {
    const open = "an if statement";
    let keyword: string;
    do {
      this.#body(open, "then");
      keyword = this.#body(open, "elif", "else", "fi");
    } while (keyword === "elif");
    if (keyword === "else") this.#body(open, "fi");
  }

  #loop(open: string): void {
    this.assignable = false;
    if (this.#accept("(")) {
      if (!this.readArithmetic()) throw new ParseStop();
      this.#accept(";");
    } else {
      this.#word();
      if (this.dialect === "zsh" && this.#accept("(")) {
        this.readUntil(")", open);
      } else if (!this.#accept(";")) {
        this.#skipLines(open, false);
        if (this.#accept("in")) {
          while (this.#peek().kind === "word") this.#advance();
          if (!this.#accept(";", "\n")) throw new ParseStop();
        }
      }
    }
    this.#skipLines(open, false);
    if (this.#accept("do")) this.#body(open, "done");
    else if (this.#accept("{")) this.#body(open, "}");
    else if (this.dialect === "zsh") this.#andOrList();
    else throw new ParseStop();
  }

  #case(): void {
    const open = "a case statement";
    this.#word();
    this.#skipLines(open, false);
    this.#expect("in");
    do {
      this.#skipLines(open, false);
      if (this.#peek().text === "esac") break;
      this.#accept("(");
      do this.#word(); while (this.#accept("|"));
      this.#expect(")");
      this.#list(open, ["esac", ...CASE_ENDS]);
    } while (this.#accept(...CASE_ENDS));
    this.#expect("esac");
  }

  /** Finds the `]]`. Whether the words before it make an expression is left to the shell. */
  #test(): void {
    do {
      this.#skipLines("a test [[", false);
      if (this.#accept("=~")) this.readRegularExpression();
    } while (this.#accept(...TEST_OPERATORS) || this.#word() !== "]]");
  }
}

/** Words and simple quotes after a name that is no keyword: most commands, and complete as they stand. */
const PLAIN =
  /^(?!(?:if|then|elif|else|fi|for|foreach|repeat|while|until|do|done|case|esac|in|select|function|time|coproc)\b)[\w./-]+(?: [\w ./=:,+-]*)?$/;

/** Parses some commands. They have no calls if the shell would not run them. */
export function parseCommands(
  text: string,
  dialect: ShellDialect,
): { calls: Call[]; readsStatus?: Parser["readsStatus"] } {
  if (PLAIN.test(text)) {
    return { calls: [{ words: text.trimEnd().split(/ +/), redirections: [] }] };
  }
  const parser = new Parser(text, dialect);
  parser.parse();
  return parser;
}

export function callsIn(text: string, dialect: ShellDialect): Call[] {
  return parseCommands(text, dialect).calls;
}

/** Cuts a script into its top-level commands, and finds its comments. */
export function scanScript(
  lines: readonly string[],
  dialect: ShellDialect,
  isSetup = false,
): Outline {
  const statements: Statement[] = [];
  const inner: Statement[] = [];
  const comments: { line: number; column: number }[] = [];
  for (let from = 0, to = 1; from < lines.length; from = to++) {
    const more = () => to < lines.length ? lines[to++] : undefined;
    const parser = new Parser(lines[from], dialect, more);
    parser.parse();
    if (/^\s*[^\s#]/.test(lines[from])) {
      // Between two statements, the statuses of a pipeline's stages would be lost. But each command of a setup must succeed.
      const above = !isSetup && /pipestatus/i.test(lines[from]) &&
        statements.pop();
      statements.push({ from: above ? above.from : from, to });
    }
    // A definition prints nothing, and what a function's lines print is not recorded.
    if (to > from + 1 && parser.calls.length === 1 && parser.calls[0].body) {
      inner.push({ from, to: to - 1, isBody: true });
    }
    for (const { line, column } of parser.comments) {
      comments.push({ line: from + line, column });
    }
  }
  return { statements, inner, comments };
}

/** Reads one command, taking lines from `more` for as long as it is open. */
export function shellSyntax(
  text: string,
  dialect: ShellDialect,
  more?: LineSource,
): ShellSyntax {
  if (PLAIN.test(text)) return { kind: "complete" };
  return new Parser(text, dialect, more).parse();
}
