import type { Position } from "./definitions.ts";

/** A line of a string's value, and where it is written. */
export interface ValueLine {
  readonly text: string;
  /** The source lines that it starts and ends on, from 0. */
  readonly first: number;
  readonly last: number;
  /** Whether a `\n` ends it, in place of the source line's end. */
  readonly endsInEscape: boolean;
}

/** A statement that is only a string. */
export interface StringLiteral {
  readonly lines: readonly ValueLine[];
  readonly quote: string;
  readonly isRaw: boolean;
  /** Whether several strings in a row make it up. */
  readonly isInPieces: boolean;
  readonly opening: Position;
  /** Where its last quotes start. */
  readonly closing: Position;
}

const SPACE = /[ \t\f]*/y;
const OPENING = /([ru]?)('''|"""|'|")/iy;
const TOKEN =
  /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[^]|$)|["']/g;
const ESCAPES: Record<string, string> = {
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

function decodeEscape(escape: string): string {
  if (/^\\[0-7]/.test(escape)) {
    return String.fromCharCode(parseInt(escape.slice(1), 8));
  }
  if (escape.length > 2) {
    return String.fromCodePoint(parseInt(escape.slice(2), 16));
  }
  return ESCAPES[escape[1]] ?? escape;
}

/** Walks through source text, and collects the value of the strings that it passes. */
class Reader {
  readonly value: ValueLine[] = [];
  #text = "";
  #first: number | undefined;
  line: number;
  column: number;

  constructor(readonly source: readonly string[], start: Position) {
    this.line = start.line;
    this.column = start.column;
  }

  get position(): Position {
    return { line: this.line, column: this.column };
  }

  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.column;
    const match = pattern.exec(this.source[this.line] ?? "");
    if (match) this.column = match.index + match[0].length;
    return match;
  }

  /** Passes spaces, joined lines, and if asked also comments and line ends. */
  skipSpace(crossesLines: boolean): void {
    while (this.take(SPACE) && this.line < this.source.length) {
      if (!this.take(crossesLines ? /\\$|#|$/y : /\\$/y)) return;
      this.#nextLine();
    }
  }

  /** Reads from after the opening quotes to after the closing ones. */
  readString(quote: string, isRaw: boolean): void {
    this.#first ??= this.line;
    while (this.line < this.source.length) {
      const line = this.source[this.line];
      const from = this.column;
      const match = this.take(TOKEN);
      this.#text += line.slice(from, match?.index);
      if (match && line.startsWith(quote, match.index)) {
        this.column = match.index + quote.length;
        return;
      }
      if (match === null) {
        this.endLine(this.line + 1);
        this.#nextLine();
      } else if (isRaw || match[0][0] !== "\\") this.#text += match[0];
      else if (match[0] === "\\") this.#nextLine();
      else if (decodeEscape(match[0]) === "\n") this.endLine(this.line);
      else this.#text += decodeEscape(match[0]);
    }
  }

  endLine(next?: number): void {
    this.value.push({
      text: this.#text,
      first: this.#first ?? this.line,
      last: this.line,
      endsInEscape: next === this.line,
    });
    this.#text = "";
    this.#first = next;
  }

  #nextLine(): void {
    this.line++;
    this.column = 0;
  }
}

/** The first statement from `start` on, if it is a docstring. In brackets: the value there, if it is only a string. */
export function docstringAt(
  source: readonly string[],
  start: Position,
  isInBrackets = false,
): StringLiteral | undefined {
  const reader = new Reader(source, start);
  let depth = 0;
  let literal: StringLiteral | undefined;
  for (reader.skipSpace(true); reader.take(/\(/y); reader.skipSpace(true)) {
    depth++;
  }
  const opening = reader.position;
  for (
    let match;
    (match = reader.take(OPENING));
    reader.skipSpace(isInBrackets || depth > 0)
  ) {
    const [, prefix, quote] = match;
    const isRaw = prefix.toLowerCase() === "r";
    reader.readString(quote, isRaw);
    literal = {
      lines: reader.value,
      quote,
      isRaw,
      isInPieces: literal !== undefined,
      opening,
      closing: { line: reader.line, column: reader.column - quote.length },
    };
  }
  while (depth > 0 && reader.take(/\)/y)) reader.skipSpace(--depth > 0);
  const end = isInBrackets ? /[,})]/y : /[;#]|$/y;
  if (!literal || depth > 0 || !reader.take(end)) return undefined;
  reader.line = literal.closing.line;
  reader.endLine();
  return literal;
}

/** A line of text as the literal must spell it, if it can. */
export function spelled(
  text: string,
  { quote, isRaw }: StringLiteral,
): string | undefined {
  if (isRaw) return text.includes(quote) ? undefined : text;
  return text.replaceAll("\\", "\\\\").replace(
    new RegExp(`${quote}+`, "g"),
    (run) => `\\${quote[0]}`.repeat(run.length),
  );
}
