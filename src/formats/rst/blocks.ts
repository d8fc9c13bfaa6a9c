import type { Splice } from "../../core/model/source.ts";
import { alignExamples, isPrompt, TAB_REFUSAL } from "../examples.ts";
import {
  cutMargin,
  indented,
  indentOf,
  isBlank,
  range,
  sharedIndent,
} from "../margins.ts";
import { type SphinxBlock, whitespaceRefusal } from "../sphinx/directive.ts";

export interface RstBlock extends SphinxBlock {
  /** For each line, the indentation of a line that is added below it. */
  readonly margins: readonly string[];
  readonly holdsExamples: boolean;
  /** The place of its first line, or where that would go. */
  readonly offset: number;
  /** Whether it is a directive with no body, which would need a blank line above one. */
  readonly lacksBody?: boolean;
}

/** Indented lines of a document. */
export interface Body {
  /** Where its block opens, from 1. */
  readonly line: number;
  /** The place of its first line, from 0. */
  readonly from: number;
  readonly lines: readonly string[];
  /** The indentation of the options above it, which counts as its own does. */
  readonly column?: number;
  /** Whether it is neither a transcript nor to be dedented further. */
  readonly isVerbatim?: boolean;
}

export function codeBlock(body: Body, language: string): RstBlock {
  const shared = sharedIndent(body.lines);
  const column = Math.min(shared, body.column ?? Infinity);
  const cut = (column: number) =>
    body.lines.map((line) => cutMargin(line, column)[1]);
  const textColumn = body.isVerbatim ? column : shared;
  const outermost = body.lines.filter((line) =>
    !isBlank(line) && indentOf(line) === shared
  );
  const [margin] = cutMargin(outermost[0] ?? "", textColumn);
  // A prompt that is only found further in belongs to something else, such as a docstring that is shown.
  const holdsExamples = !body.isVerbatim && outermost.some(isPrompt) &&
    !/^\s*\$ /.test(body.lines[0]);
  const examples = holdsExamples
    ? alignExamples(body.lines, margin)
    : undefined;
  return {
    kind: "code",
    line: body.line,
    language,
    info: language,
    lines: examples?.map(({ text }) => text) ?? cut(textColumn),
    rawLines: cut(column),
    places: range(body.from, body.from + body.lines.length),
    margins: body.lines.map((_, at) => examples?.[at].margin ?? margin),
    holdsExamples,
    offset: body.from,
  };
}

export function writeBlock(
  block: RstBlock,
  changes: readonly Splice[],
): Splice[] | { refusal: string } {
  const { offset, margins, holdsExamples, lines, directive, lacksBody } = block;
  const refusal = block.refusal ?? whitespaceRefusal(block, changes);
  if (refusal) return { refusal };
  const growth = changes.reduce(
    (sum, { from, to, lines }) => sum + lines.length - (to - from),
    0,
  );
  if (lines.length + growth === 0 && directive?.name !== "testoutput") {
    return {
      refusal: "reStructuredText has no empty block: remove it by hand",
    };
  }
  const hasTab = ({ lines }: Splice) =>
    lines.some((line) => line.includes("\t"));
  if (holdsExamples && changes.some(hasTab)) return { refusal: TAB_REFUSAL };
  return changes.map(({ from, to, lines }) => ({
    from: offset + from,
    to: offset + to,
    lines: indented(
      margins[Math.max(0, from - 1)],
      lacksBody ? ["", ...lines] : lines,
    ),
  }));
}
