import type { Quoted } from "../../src/core/model/strings.ts";

/** Of a string, it captures the prefix and the quote. */
const CODE_TOKEN = /\\.?|[#:()[\]{}]|(\b[bfrtu]{1,2})?('''|"""|["'])/gi;
const TEXT_TOKEN = /\\N\{|\\[^{}]|\\$|["'{}]/g;
/** No string or backslash, and no bracket within another. */
const PLAINLY_CLOSED = /^[^"'\\#([{]*(?:\([^"'\\#()[{]*\)[^"'\\#([{]*){0,9}$/;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** An open bracket or string. The field of an f-string is a bracket directly inside it. */
interface Context {
  readonly opener: string;
  /** Given for a string, in lower case. */
  readonly prefix?: string;
  /** Marks what follows the colon in a field, which is text of the string again. */
  readonly isFormat?: boolean;
}

function isText(context?: Context): context is Context & { prefix: string } {
  return context?.prefix !== undefined;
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
        : this.#takeCode(match);
    }
    const last = this.#contexts.at(-1);
    if (isText(last) && last.opener.length === 1 && !this.#isJoined) {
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
    if (last) return `a ${isText(last) ? "string" : "bracket"} ${last.opener}`;
    return this.#isJoined ? "a line that ends in a backslash" : undefined;
  }

  /** Returns where to go on. */
  #takeText(text: Context, match: RegExpExecArray): number {
    const { 0: token, index, input } = match;
    const { opener, prefix = "", isFormat } = text;
    if (input.startsWith(opener, index)) {
      if (isFormat) return this.#reject("a field is never closed");
      this.#contexts.pop();
      if (!this.isInString) this.onStringEnd?.(index + opener.length);
      return index + opener.length;
    }
    if (token === "\\N{" && prefix.includes("r")) return index + 2;
    if (token === "}" && isFormat) this.#contexts.pop();
    if (token === "{" && /[ft]/.test(prefix)) {
      if (!isFormat && input[index + 1] === "{") return index + 2;
      this.#contexts.push({ opener: token });
    }
    return index + token.length;
  }

  #takeCode(match: RegExpExecArray): number {
    const { 0: token, 1: prefix = "", 2: quote, index } = match;
    const contexts = this.#contexts;
    if (quote) {
      if (!this.isInString) this.onString?.(index);
      contexts.push({ opener: quote, prefix: prefix.toLowerCase() });
    } else if (token === "#") {
      this.commentAt = index;
      return Infinity;
    } else if (token === ":") {
      const outer = contexts.at(-2);
      if (contexts.length === 0) this.colonAt ??= index;
      if (isText(outer)) contexts.splice(-1, 1, { ...outer, isFormat: true });
    } else if ("([{".includes(token)) {
      contexts.push({ opener: token });
    } else if (token in OPENERS && contexts.pop()?.opener !== OPENERS[token]) {
      return this.#reject(`${token} has no match`);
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
