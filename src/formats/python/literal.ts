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
const ESCAPE =
  /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[\\'"abtnvfr]|$)/g;

/** `code` is what follows the backslash. */
function decodeEscape(_: string, code: string): string {
  if (/^\d/.test(code)) return String.fromCharCode(parseInt(code, 8));
  if (code.length > 1) return String.fromCodePoint(parseInt(code.slice(1), 16));
  return /\w/.test(code) ? "\x07\b\t\n\v\f\r"["abtnvfr".indexOf(code)] : code;
}

/** A backslash that no other escapes joins the next line to its own. */
const JOINS = /(?<!\\)(\\\\)*\\$/;

/** The value of strings that stand in a row, if it can be a docstring. */
export function literalOf(
  source: readonly string[],
  spans: readonly Span[],
): StringLiteral | undefined {
  const opening = spans[0].from;
  const lines: ValueLine[] = [];
  let [text, first, quote, isRaw] = ["", opening.line, "", false];
  function endLine(last: number, endsInEscape = false): void {
    lines.push({ text, first, last, endsInEscape });
    text = "";
    first = endsInEscape ? last : last + 1;
  }
  for (const { from, to } of spans) {
    const match = OPENING.exec(source[from.line].slice(from.column));
    if (!match) return undefined;
    quote = match[2];
    isRaw = /r/i.test(match[1]);
    for (let at = from.line; at <= to.line; at++) {
      const written = source[at].slice(
        at === from.line ? from.column + match[0].length : 0,
        at === to.line ? to.column - quote.length : undefined,
      );
      const hasEscapes = !isRaw && written.includes("\\");
      if (!hasEscapes) text += written;
      else {
        written.replace(ESCAPE, decodeEscape).split("\n").forEach((part, n) => {
          if (n > 0) endLine(at, true);
          text += part;
        });
      }
      if (at < to.line && !(hasEscapes && JOINS.test(written))) endLine(at);
    }
  }
  const { line, column } = spans[spans.length - 1].to;
  endLine(line);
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
