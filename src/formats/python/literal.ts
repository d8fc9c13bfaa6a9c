/** A line and a column, both from 0. */
interface Position {
  readonly line: number;
  readonly column: number;
}

/** Where one string stands in the source, with its prefix and its quotes. */
export interface Span {
  readonly from: Position;
  to: Position;
}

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

/** Bytes and f-strings are no docstrings. */
const OPENING = /^([ru]?)('''|"""|'|")/i;
const RAW_TOKEN = /[^\n]+|\n/g;
const TOKEN =
  /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[^])|[^\\\n]+|\n/g;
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

/** The value of strings that stand in a row, if it can be a docstring. */
export function literalOf(
  source: readonly string[],
  spans: readonly Span[],
): StringLiteral | undefined {
  const opening = spans[0].from;
  const lines: ValueLine[] = [];
  let [text, first, last] = ["", opening.line, opening.line];
  let [quote, isRaw] = ["", false];
  function endLine(endsInEscape = false): void {
    lines.push({ text, first, last, endsInEscape });
    text = "";
    first = endsInEscape ? last : ++last;
  }
  for (const { from, to } of spans) {
    const written = [
      ...source.slice(from.line, to.line),
      source[to.line].slice(0, to.column),
    ].join("\n").slice(from.column);
    const match = OPENING.exec(written);
    if (!match) return undefined;
    [quote, isRaw, last] = [match[2], /r/i.test(match[1]), from.line];
    const body = written.slice(match[0].length, -quote.length);
    for (const token of body.match(isRaw ? RAW_TOKEN : TOKEN) ?? []) {
      if (token === "\n") endLine();
      else if (isRaw || token[0] !== "\\") text += token;
      else if (token === "\\\n") last++;
      else if (decodeEscape(token) === "\n") endLine(true);
      else text += decodeEscape(token);
    }
  }
  endLine();
  const { line, column } = spans[spans.length - 1].to;
  const closing = { line, column: column - quote.length };
  const isInPieces = spans.length > 1;
  return { lines, quote, isRaw, isInPieces, opening, closing };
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
