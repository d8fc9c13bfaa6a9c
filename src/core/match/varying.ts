import type { Bindings } from "./bindings.ts";
import {
  type Capture,
  type Folders,
  type Kind,
  meet,
  partsOf,
  realAt,
  type Value,
} from "./kinds.ts";
import {
  lineTest,
  literal,
  type Pattern,
  patternOf,
  piecesOf,
} from "./wildcards.ts";

/** What lets a line of the page differ from the output, besides its wildcards. */
export interface MatchContext {
  readonly kinds: readonly Kind[];
  readonly bindings: Bindings;
  readonly folders?: Folders;
}

/** What stands between two wildcards. It begins and ends with text, which may be empty. */
type Piece = readonly (string | Value)[];

/** Marks a value in a pattern's shape. */
const VALUE = "\0";

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** Where the piece ends if it begins here, or -1. A value takes all that it can, and gives nothing back. */
function endOf(
  piece: Piece,
  line: string,
  at: number,
  bindings: Bindings,
  captures: Capture[],
): number {
  for (const part of piece) {
    const real = typeof part !== "string" && realAt(part.kind, line, at);
    const capture = real && meet(part, real);
    if (capture) {
      if (!bindings.allows(capture)) return -1;
      captures.push(capture);
      at += capture.real.length + (capture.rest?.length ?? 0);
      continue;
    }
    const text = typeof part === "string" ? part : part.text;
    if (!line.startsWith(text, at)) return -1;
    at += text.length;
  }
  return at;
}

/** Gives each piece its leftmost place. Between words, a wildcard that stands for nothing has one space, not two. */
function read(
  pieces: readonly Piece[],
  line: string,
  bindings: Bindings,
  isWords: boolean,
): Capture[] | undefined {
  const captures: Capture[] = [];
  let from = 0;
  for (const [index, piece] of pieces.entries()) {
    const start = String(piece[0]);
    const count = captures.length;
    let at = isWords && start[0] === " " && line[from - 1] === " "
      ? from - 1
      : from;
    for (;; at++) {
      if (index > 0) at = at > line.length ? -1 : line.indexOf(start, at);
      if (at === -1) return undefined;
      from = endOf(piece, line, at, bindings, captures);
      if (index < pieces.length - 1 ? from !== -1 : from === line.length) break;
      if (index === 0) return undefined;
      captures.length = count;
    }
  }
  return captures;
}

/** A line of the page whose values may vary. With `isWords` it is a whole output, squeezed into one line. */
export function varyingPattern(
  text: string,
  { kinds, bindings }: MatchContext,
  { isLiteral = false, isWords = false } = {},
): Pattern {
  const parse = (text: string) =>
    (isLiteral ? [text] : piecesOf(text)).map((piece) =>
      partsOf(piece, kinds, "shown")
    );
  const pieces = parse(text);
  const values = pieces.flat().filter((part) => typeof part !== "string");
  if (values.length === 0 && !isWords) {
    return (isLiteral ? literal : patternOf)(text);
  }
  const squeezed = isWords ? pieces : parse(squeeze(text));
  // A varying value reads greedily, and may swallow text that the piece after a wildcard needs. So the line is also tried as plain text.
  const fitsAsText = pieces.length > 1 &&
    !values.some(({ kind }) => kind.isId) && lineTest(text);

  function captures(line: string): Capture[] | undefined {
    const captures = read(pieces, line, bindings, isWords);
    if (captures || (fitsAsText && fitsAsText(line))) return captures ?? [];
    if (!/ {2}|\t/.test(text) && !line.includes("  ")) return undefined;
    // A value of another width moves the padding of columns.
    const moved = read(squeezed, squeeze(line), bindings, isWords);
    const isResized = moved?.some(({ shown, real }) =>
      shown.length !== real.length
    );
    return isResized || text.includes("\t") ? moved : undefined;
  }

  const shapeOf = (part: string | Value) => {
    if (typeof part === "string") return part;
    const isParticular = part.kind.meet || bindings.isBound(part);
    return (VALUE + (isParticular ? part.text : part.kind.name)).replace(
      /\s/g,
      VALUE,
    );
  };
  return {
    text,
    kind: "loose",
    fits: (line) => captures(line) !== undefined,
    captures,
    shape: () => pieces.map((piece) => piece.map(shapeOf).join("")).join(VALUE),
  };
}
