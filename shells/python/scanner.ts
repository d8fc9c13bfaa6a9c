import type { Quoted } from "../../src/core/model/strings.ts";

const CODE_TOKEN =
  /\\.?|(?<!\w)(?:[ft]r?|r[ft])(?:'''|"""|["'])|'''|"""|["'#:()[\]{}]/gi;
const TEXT_TOKEN = /\\N\{|\\[^{}]|\\$|["'{}]/g;
/** No string or backslash, and no bracket within another. */
const PLAINLY_CLOSED = /^[^"'\\#([{]*(?:\([^"'\\#()[{]*\)[^"'\\#([{]*){0,9}$/;
const SIGNS = "#:()[]{}";
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

interface Text {
  /** A `format` is what follows the colon in an f-string's field. */
  readonly kind: "string" | "format";
  readonly quote: string;
  readonly prefix: string;
}

type Context =
  | Text
  | { readonly kind: "bracket"; readonly opener: string }
  | { readonly kind: "field"; readonly text: Text };

function isText(context: Context | undefined): context is Text {
  return context?.kind === "string" || context?.kind === "format";
}

/** Follows brackets and strings from line to line. The fields of f-strings and t-strings are code. */
export class PythonScanner {
  #contexts: Context[] = [];
  #isJoined = false;
  /** Whether the last logical line ends in a colon, and so asks for a body. */
  endsInColon = false;
  /** The column of the last line's comment, if it has one. */
  commentAt: number | undefined;
  /** The column of the last line's first colon outside brackets. */
  colonAt: number | undefined;
  /** What Python would reject at once in the last line, whatever else is open. */
  mistake: string | undefined;

  /** Hears the column of each string's prefix or quote, but not of those in an f-string's fields. */
  onString?: (column: number) => void;
  /** Hears the column after each such string. */
  onStringEnd?: (column: number) => void;

  feed(line: string): void {
    this.#isJoined = false;
    this.commentAt = this.colonAt = this.mistake = undefined;
    for (let at = 0; at < line.length;) {
      const context = this.#contexts.at(-1);
      const pattern = isText(context) ? TEXT_TOKEN : CODE_TOKEN;
      pattern.lastIndex = at;
      const match = pattern.exec(line);
      if (match === null) break;
      this.#isJoined = match[0] === "\\";
      at = isText(context)
        ? this.#takeText(context, match)
        : this.#takeCode(context, match);
    }
    const last = this.#contexts.at(-1);
    if (isText(last) && last.quote.length === 1 && !this.#isJoined) {
      this.#reject("a string is never closed");
    }
    const code = line.slice(0, this.commentAt).trimEnd();
    if (code) this.endsInColon = code.endsWith(":");
  }

  /** True in an f-string's fields too. */
  get isInString(): boolean {
    return this.#contexts.some(isText);
  }

  get open(): string | undefined {
    const last = this.#contexts.at(-1);
    if (isText(last)) return `a string ${last.quote}`;
    if (last) return `a bracket ${last.kind === "field" ? "{" : last.opener}`;
    return this.#isJoined ? "a line that ends in a backslash" : undefined;
  }

  /** Returns where to go on. */
  #takeText(text: Text, match: RegExpExecArray): number {
    const { 0: token, index, input } = match;
    if (input.startsWith(text.quote, index)) {
      if (text.kind === "format") {
        return this.#reject("a field is never closed");
      }
      this.#contexts.pop();
      const end = index + text.quote.length;
      if (this.onStringEnd && !this.isInString) this.onStringEnd(end);
      return end;
    }
    const isRaw = text.prefix.includes("r");
    if (token === "\\N{" && isRaw) return index + 2;
    if (token === "}" && text.kind === "format") this.#contexts.pop();
    if (token === "{" && text.prefix !== "") {
      if (text.kind === "string" && input[index + 1] === "{") return index + 2;
      this.#contexts.push({ kind: "field", text });
    }
    return index + token.length;
  }

  #takeCode(context: Context | undefined, match: RegExpExecArray): number {
    const { 0: token, index } = match;
    const string = !SIGNS.includes(token) && /^(\w*)(["']+)$/.exec(token);
    if (string) {
      const prefix = string[1].toLowerCase();
      if (this.onString && !this.isInString) {
        const before = match.input.slice(Math.max(0, index - 2), index);
        this.onString(index - (/\b[bru]{1,2}$/i.exec(before)?.[0].length ?? 0));
      }
      this.#contexts.push({ kind: "string", prefix, quote: string[2] });
    } else if (token === "#") {
      this.commentAt = index;
      return Infinity;
    } else if (token === ":" && context === undefined) {
      this.colonAt ??= index;
    } else if (token === ":" && context?.kind === "field") {
      this.#contexts.splice(-1, 1, { ...context.text, kind: "format" });
    } else if ("([{".includes(token)) {
      this.#contexts.push({ kind: "bracket", opener: token });
    } else if (token in OPENERS) {
      const opener = context?.kind === "bracket"
        ? context.opener
        : context && "{";
      if (opener !== OPENERS[token]) {
        return this.#reject(`${token} has no match`);
      }
      this.#contexts.pop();
    }
    return index + token.length;
  }

  #reject(mistake: string): number {
    this.mistake = mistake;
    this.#contexts = [];
    return Infinity;
  }
}

/** What a command leaves open, if anything. */
export function openIn(command: string): string | undefined {
  if (PLAINLY_CLOSED.test(command)) return undefined;
  const scanner = new PythonScanner();
  for (const line of command.split("\n")) scanner.feed(line);
  return scanner.open;
}

/** The strings and comments of Python code. A string that is never closed ends with its line. */
export function quotedInPython(text: string): Quoted[] {
  const found: { from: number; to: number }[] = [];
  const scanner = new PythonScanner();
  let [start, end] = [0, -1];
  scanner.onString = (column) => found.push({ from: start + column, to: end });
  scanner.onStringEnd = (column) => found[found.length - 1].to = start + column;
  for (const line of text.split("\n")) {
    [start, end] = [end + 1, end + 1 + line.length];
    if (scanner.isInString) found[found.length - 1].to = end;
    scanner.feed(line);
    const { commentAt, isInString } = scanner;
    if (commentAt !== undefined && !isInString) {
      found.push({ from: start + commentAt, to: end });
    }
  }
  return found;
}
