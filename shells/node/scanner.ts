import { matchAt, type Scanner } from "../repl/scanner.ts";

const TOKEN = /\/[/*]|\+\+|--|[\p{L}\d_$]+|\S/uy;
const REGULAR_EXPRESSION = /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\//y;
const BEFORE_A_VALUE = /^([^\p{L}\d_$)\]}"]?|return|typeof|case|await|yield)$/u;
const WANTS_MORE = /^[-+*/%&|^<>=?:,.]$/;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);
/** What ends a string or a comment, or may seem to. */
const ENDS = new Map([
  ["'", /\\.?|'/g],
  ['"', /\\.?|"/g],
  ["`", /\\.?|`|\$\{/g],
  ["/*", /\*\//g],
]);

export class JavaScriptScanner implements Scanner {
  /** The brackets, strings and comments that are open. */
  #nesting: string[] = [];
  /** The last token of code; a quote stands for any literal. */
  #last = "";

  feed(line: string): number | undefined {
    for (let at = 0; at < line.length;) {
      const end = ENDS.get(this.#nesting.at(-1) ?? "");
      if (end) {
        at = this.#skipText(matchAt(end, line, at)) ?? line.length;
        continue;
      }
      const token = matchAt(TOKEN, line, at)?.[0];
      if (token === "//") return at;
      const literal = token === "/" && BEFORE_A_VALUE.test(this.#last) &&
        matchAt(REGULAR_EXPRESSION, line, at)?.[0];
      if (literal) this.#last = '"';
      else if (token) this.#take(token);
      at += (literal || token)?.length ?? 1;
    }
    if (/["']/.test(this.#nesting.at(-1) ?? "") && !line.endsWith("\\")) {
      this.#reject();
    }
  }

  get isOpen(): boolean {
    return this.#nesting.length > 0 || WANTS_MORE.test(this.#last);
  }

  goesOnWith(line: string): boolean {
    return /^\s*(else|catch|finally)\b/.test(line) ||
      (this.#last !== ";" && /^(\s+\S|[.?:|&*]|\{\s*$)/.test(line));
  }

  #take(token: string): void {
    if (token !== "/*") this.#last = token;
    if (CLOSERS.has(token) || ENDS.has(token)) this.#nesting.push(token);
    else if (
      ")]}".includes(token) && CLOSERS.get(this.#nesting.pop() ?? "") !== token
    ) {
      this.#reject();
    }
  }

  #skipText(end: RegExpExecArray | null): number | undefined {
    if (end === null) return undefined;
    if (end[0] === "${") this.#take("{");
    else if (end[0][0] !== "\\" && this.#nesting.pop() !== "/*") {
      this.#last = '"';
    }
    return end.index + end[0].length;
  }

  /** node reports a syntax error at once, whatever is open. */
  #reject(): void {
    this.#nesting = [];
    this.#last = ";";
  }
}
