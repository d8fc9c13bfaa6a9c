import { type Capture, escapeRegExp } from "./kinds.ts";

export const WILDCARD = "...";

/** One line of a page, as matching, diffing and fixing all read it. */
export interface Pattern {
  readonly text: string;
  /** A `literal` fits only its own text. A `gap` fits no one line, but stands for any number. */
  readonly kind: "literal" | "loose" | "gap";
  fits(line: string): boolean;
  /** If it holds values that vary: those that they meet in a line that fits. */
  captures?(line: string): Capture[] | undefined;
  /** A text that is equal for patterns that fit the same lines. It has a NUL for each wildcard and varying value. */
  shape?(): string;
}

export function isGap(line: string): boolean {
  return line.trim() === WILDCARD;
}

export function hasWildcard(line: string): boolean {
  return line.includes(WILDCARD);
}

/** What stands around the wildcards. */
export function piecesOf(line: string): string[] {
  return line.split(WILDCARD);
}

/** Rewrites the other spellings of the wildcard in a line. */
export function wildcardSpeller(
  spellings: readonly string[] = [],
): (line: string) => string {
  const any = [WILDCARD, ...spellings].sort((a, b) => b.length - a.length);
  const pattern = RegExp(any.map(escapeRegExp).join("|"), "g");
  return (line) => line.replace(pattern, WILDCARD);
}

/** The leftmost place for each piece is always a right one, so nothing is tried twice. */
export function holdsPieces(text: string, pieces: readonly string[]): boolean {
  const last = pieces[pieces.length - 1];
  if (!text.startsWith(pieces[0]) || !text.endsWith(last)) return false;
  let from = pieces[0].length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const at = text.indexOf(pieces[index], from);
    if (at === -1) return false;
    from = at + pieces[index].length;
  }
  return from <= text.length - last.length;
}

/** Tests text against a pattern in which `...` stands for anything. */
export function lineTest(pattern: string): (line: string) => boolean {
  if (!hasWildcard(pattern)) return (line) => line === pattern;
  // A tab after a wildcard has no known width.
  const hasTab = pattern.includes("\t");
  const even = (text: string) => hasTab ? text.replace(/[ \t]+/g, " ") : text;
  const pieces = piecesOf(even(pattern));
  return (line) => holdsPieces(even(line), pieces);
}

export function literal(text: string): Pattern {
  return { text, kind: "literal", fits: (line) => line === text };
}

export function patternOf(text: string): Pattern {
  if (!hasWildcard(text)) return literal(text);
  return isGap(text)
    ? { text, kind: "gap", fits: () => false }
    : { text, kind: "loose", fits: lineTest(text) };
}
