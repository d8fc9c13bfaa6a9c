/** Follows Ruby's brackets, strings and comments from line to line. */
import type { Outline, Statement } from "../../src/core/adapter/adapter.ts";

/** A variable's sign, a method's dot and a symbol's colon keep a word from being a keyword. */
const TOKEN =
  /\$[^\w\s]|\.{2,3}|::|[.:@$]?[\p{L}\d_]+[?!]?(?::(?!:))?|[.:](?:\[\]=?|[-+*/%<>=&|^~!]+)|&&|\|\||\S/uy;
const HEREDOC = /<<[~-]?(?:(["'`])(.+?)\1|([A-Z_]\w*)|(?<=[~-])(\w+))/y;
const LITERAL = /%[qQwWiIrsx]?[^\w\s]|\/|\?(?:\\.|\S)(?!\w)/y;
/** A method's name may be an operator or a keyword; one that is followed by `=` has no `end`. */
const DEFINITION = /def\s+[^\s(;]+(\s*\([^()]*\)\s*=(?![=~])|\s+=\s)?/y;
const BEFORE_A_VALUE =
  /^([^\p{L}\d_)\]}"]{0,2}|and|or|not|if|elsif|unless|while|until|when|then|else|do|begin)$/u;
const WANTS_MORE = /^([-+*/%&|^<>=,.\\?]|&&|\|\||::|and|or|not)$/;
/** A line that carries on a chain of calls, though the statement could have ended above it. */
export const LINK = /^\s*&?\.(?!\.)/;
const BRACKETS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);

/** Something that is open: code up to a closer, or text up to a delimiter. */
interface Level {
  readonly closer: string;
  readonly text?: { readonly opener: string; readonly interpolates: boolean };
}

/** What a sticky pattern matches at a place in a line. */
function matchAt(pattern: RegExp, line: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(line);
}

export class RubyScanner {
  #nesting: Level[] = [];
  /** What ends each heredoc, or `=begin` comment, that is open. */
  #terminators: string[] = [];
  /** The last token of code; a quote stands for any literal. */
  #last = "";
  /** Whether a `do` would belong to a loop's header. */
  #isInLoopHeader = false;

  /** Takes the next line. Tells whether the statement is still open, and the column of any comment. */
  feed(line: string): { isOpen: boolean; column?: number } {
    const column = this.#takeLine(line);
    const isOpen = this.#nesting.length + this.#terminators.length > 0 ||
      WANTS_MORE.test(this.#last);
    return { isOpen, column };
  }

  #takeLine(line: string): number | undefined {
    if (this.#terminators.length > 0) {
      if (line.trim() === this.#terminators[0]) this.#terminators.shift();
      return undefined;
    }
    if (line.startsWith("=begin")) return void this.#terminators.push("=end");
    if (!WANTS_MORE.test(this.#last)) this.#last = "";
    this.#isInLoopHeader = false;
    for (let at = 0; at < line.length;) {
      const level = this.#nesting.at(-1);
      if (level?.text) at += this.#takeText(line, at, level);
      else if (line[at] === "#") return at;
      else at += this.#takeLiteral(line, at) || this.#takeToken(line, at);
    }
  }

  /** Like the two methods below it, returns how many characters it took. */
  #takeText(line: string, at: number, level: Level): number {
    if (line[at] === "\\") return 2;
    if (level.text?.interpolates && line.startsWith("#{", at)) {
      this.#nesting.push({ closer: "}" });
      this.#last = "{";
      return 2;
    }
    if (line[at] === level.closer) this.#nesting.pop();
    else if (line[at] === level.text?.opener) this.#nesting.push(level);
    this.#last = '"';
    return 1;
  }

  #takeLiteral(line: string, at: number): number {
    // `puts /a/` has a regular expression, and `a / b` a division.
    const mayBeValue = BEFORE_A_VALUE.test(this.#last) ||
      (/^\.?[a-z_]/.test(this.#last) &&
        /^ \S[^\s=]/.test(line.slice(at - 1, at + 2)));
    const heredoc = mayBeValue && matchAt(HEREDOC, line, at);
    const opening = heredoc
      ? heredoc[0]
      : /["'`]/.test(line[at])
      ? line[at]
      : mayBeValue && matchAt(LITERAL, line, at)?.[0];
    if (!opening) return 0;
    this.#last = '"';
    if (heredoc) this.#terminators.push(heredoc[2] ?? heredoc[3] ?? heredoc[4]);
    else if (opening[0] !== "?") {
      const opener = opening[opening.length - 1];
      this.#nesting.push({
        closer: opener === "<" ? ">" : BRACKETS.get(opener) ?? opener,
        text: { opener, interpolates: !/^('|%[qwis])/.test(opening) },
      });
    }
    return opening.length;
  }

  #takeToken(line: string, at: number): number {
    const token = matchAt(TOKEN, line, at)?.[0];
    if (token === undefined) return 1;
    const definition = token === "def" && matchAt(DEFINITION, line, at);
    const closer = BRACKETS.get(token) ??
      ((definition ? !definition[1] : this.#opensBlock(token)) && "end");
    this.#last = definition
      ? (definition[1] ? "=" : '"')
      : /^(\$.|\.\.+|[.:]\W+)$/.test(token)
      ? '"'
      : token;
    if (closer) this.#nesting.push({ closer });
    else if (
      /^([)\]}]|end)$/.test(token) && this.#nesting.pop()?.closer !== token
    ) {
      // irb reports a syntax error at once, whatever is open.
      this.#nesting = [];
    }
    return definition ? definition[0].length : token.length;
  }

  #opensBlock(token: string): boolean {
    if (token === "do" || token === ";") {
      const isBlock = token === "do" && !this.#isInLoopHeader;
      this.#isInLoopHeader = false;
      return isBlock;
    }
    if (!/^(if|unless|while|until|for)$/.test(token)) {
      return /^(class|module|begin|case)$/.test(token);
    }
    // After a value it is a modifier, which has no `end`.
    if (!BEFORE_A_VALUE.test(this.#last)) return false;
    this.#isInLoopHeader = !/^(if|unless)$/.test(token);
    return true;
  }
}

export function outlineOf(lines: readonly string[]): Outline {
  const scanner = new RubyScanner();
  const statements: { from: number; to: number }[] = [];
  const comments: { line: number; column: number }[] = [];
  /** The links of chains, whose values are not seen. A result there gets a warning. */
  const inner: Statement[] = [];
  let wasOpen = false;
  for (const [line, text] of lines.entries()) {
    const last = statements.at(-1);
    const goesOn = wasOpen || LINK.test(text);
    const { isOpen, column } = scanner.feed(text);
    wasOpen = isOpen;
    if (column !== undefined) comments.push({ line, column });
    if (text.slice(0, column).trim() === "") continue;
    if (last && LINK.test(text)) {
      inner.push({ from: last.to - 1, to: line, isBody: true });
    }
    if (last && goesOn) last.to = line + 1;
    else statements.push({ from: line, to: line + 1 });
  }
  return { statements, inner, comments };
}
