import { declaredEncoding } from "../../../shells/python/encoding.ts";
import type { Source, Splice } from "../../core/model/source.ts";
import { TAB_REFUSAL } from "../examples.ts";
import {
  indented,
  indentOf,
  isBlank,
  joinAdjacent,
  marginOf,
} from "../margins.ts";
import type { RstBlock } from "../rst/blocks.ts";
import { type SphinxBlock, whitespaceRefusal } from "../sphinx/directive.ts";
import { spelled, type StringLiteral, type ValueLine } from "./literal.ts";

/** A run of examples in a docstring, or the body of a fence or a directive. */
export interface DocstringBlock
  extends SphinxBlock, Pick<RstBlock, "lacksBody" | "margins"> {
  readonly literal: StringLiteral;
  readonly written: readonly ValueLine[];
  /** The line above a body, which a change to its first line needs. */
  readonly above?: ValueLine;
}

function isUtf8({ lines }: Source): boolean {
  return /^utf-?8/i.test(declaredEncoding(lines.slice(0, 2).join("\n")));
}

function obstacleTo(
  { from, to, lines }: Splice,
  { literal, written, above, margins }: DocstringBlock,
  source: Source,
): string | undefined {
  if (literal.quote.length === 1 || literal.isInPieces) {
    return "only a docstring in one pair of triple quotes can be rewritten";
  }
  const touched = [written[from - 1] ?? above, ...written.slice(from, to)];
  if (touched.some(({ endsInEscape }) => endsInEscape)) {
    return 'a \\n in the docstring breaks this example: write \\\\n, or open it with r"""';
  }
  const isOutdented = ({ text }: ValueLine, at: number) =>
    !isBlank(text) && indentOf(text) < indentOf(margins[from - 1 + at] ?? "");
  if (!above && touched.some(isOutdented)) {
    return "a line under this example is indented less than its prompt: indent it, or put a blank line above it";
  }
  if (lines.some((line) => line.includes("\t"))) return TAB_REFUSAL;
  if (lines.some((line) => spelled(line, literal) === undefined)) {
    return `a raw docstring cannot hold ${literal.quote}`;
  }
  if (!isUtf8(source) && lines.some((line) => /\P{ASCII}/u.test(line))) {
    return "the output is not ASCII, and the file declares an encoding other than UTF-8";
  }
}

function inSource(
  { from, to, lines: added }: Splice,
  { literal, written, above: top, margins, lacksBody }: DocstringBlock,
  source: Source,
): Splice {
  const above = written[from - 1] ?? top;
  const lines = indented(
    margins[from - 1] ?? margins[0],
    [...lacksBody ? [""] : [], ...added].map((line) =>
      spelled(line, literal) ?? line
    ),
  );
  const end = (written[to - 1] ?? top).last + 1;
  const { line, column } = literal.closing;
  if (end <= line) return { from: above.last + 1, to: end, lines };
  // The closing quotes stay on the last line, unless its end would run into them.
  const closing = source.lines[line].slice(column);
  const last = lines.at(-1);
  if (last && !last.endsWith(literal.quote[0]) && !last.endsWith("\\")) {
    lines[lines.length - 1] += closing;
  } else lines.push(marginOf(source.lines[literal.opening.line]) + closing);
  return from < to ? { from: above.last + 1, to: end, lines } : {
    from: line,
    to: end,
    lines: [source.lines[line].slice(0, column), ...lines],
  };
}

export function writeDocstring(
  block: DocstringBlock,
  changes: readonly Splice[],
  source: Source,
): Splice[] | { refusal: string } {
  const joined = joinAdjacent(changes);
  const refusal = block.refusal ?? whitespaceRefusal(block, changes) ??
    joined.map((change) => obstacleTo(change, block, source)).find(Boolean);
  return refusal
    ? { refusal }
    : joined.map((change) => inSource(change, block, source));
}
