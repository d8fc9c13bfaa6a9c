import type { Splice } from "../../core/model/source.ts";
import { indented, isBlank, joinAdjacent } from "../margins.ts";
import { inSource, losesMarkup, type Suffixed } from "../suffixes.ts";

/** What decides how a block's text is written in the source. */
interface Spelling {
  /** What parts the cells of the tables around it, unless a backslash stands before it. */
  readonly separators: readonly string[];
  readonly hasCallouts: boolean;
}

/** The suffix of a line is its callouts. */
export interface AsciiDocBlock extends Spelling, Suffixed {
  /** The indentation that its lines share. */
  readonly margin: string;
  /** The delimiters of the blocks and tables that it stands in. */
  readonly containers: readonly string[];
  /** What closes it; a paragraph has none. */
  readonly delimiter?: string;
  /** The place of that. */
  readonly end: number;
}

const CALLOUT = /^<(?:\d+|\.|!--(?:\d+|\.)--)>$/;
const COMMENT_MARK = /(?<=^|\s)(?:\/\/|#|--|;;)$/;
/** A line for the preprocessor, which works inside blocks too. */
export const PREPROCESSED = /^(include|ifn?def|ifeval|endif)::[^[]*\[.*\]\s*$/;

/** Where the callout that ends at `end` starts, or -1. */
function calloutBefore(line: string, end: number): number {
  const start = line[end - 1] === ">" ? line.lastIndexOf("<", end - 1) : -1;
  return start !== -1 && CALLOUT.test(line.slice(start, end)) ? start : -1;
}

/** Parts a line's text from its callouts, and the comment mark that may hide them. */
export function decode(
  line: string,
  { separators, hasCallouts }: Spelling,
): [text: string, callouts: string] {
  for (const mark of separators) line = line.replaceAll(`\\${mark}`, mark);
  if (line[0] === "\\" && PREPROCESSED.test(line.slice(1))) {
    line = line.slice(1);
  }
  if (!hasCallouts) return [line, ""];
  const length = line.trimEnd().length;
  let end = length;
  for (let start; (start = calloutBefore(line, end)) !== -1;) {
    if (line[start - 1] === "\\") {
      const unescaped = line.slice(0, start - 1) + line.slice(start, end);
      return [unescaped, line.slice(end, length)];
    }
    end = line[start - 1] === " " ? start - 1 : start;
  }
  if (end === length) return [line, ""];
  const text = line.slice(0, end).replace(COMMENT_MARK, "").trimEnd();
  return [text, line.slice(text.length)];
}

function encode(text: string, { separators, hasCallouts }: Spelling): string {
  for (const mark of separators) text = text.replaceAll(mark, `\\${mark}`);
  const start = hasCallouts ? calloutBefore(text, text.length) : -1;
  if (start !== -1) return `${text.slice(0, start)}\\${text.slice(start)}`;
  return PREPROCESSED.test(text) ? `\\${text}` : text;
}

/** AsciiDoc finds the end of a container, and the cells of a table, before it looks inside them. */
function breaks(container: string, line: string): boolean {
  return /^[,:]/.test(container)
    ? line.includes(container[0])
    : line === container;
}

/** Why these changes cannot be made. `added` are the lines that they would write. */
function obstacleTo(
  changes: readonly Splice[],
  added: readonly string[],
  block: AsciiDocBlock,
): string | undefined {
  const { places, containers, delimiter } = block;
  for (const { from, to } of changes) {
    const first = Math.max(0, from - 1);
    if (to > from && places[to - 1] - places[first] !== to - 1 - first) {
      return "an ifdef or endif line stands among the lines to be changed";
    }
  }
  if (changes.some((change) => losesMarkup(block, change))) {
    return "a callout would be lost: mend that line by hand";
  }
  const broken = containers.find((each) =>
    added.some((line) => breaks(each, line))
  );
  if (broken) {
    return `a line of the output would end the cell or block that ${broken} opens around it`;
  }
  if (!delimiter && added.some(isBlank)) {
    return "a blank line would end the paragraph: put the example between ---- lines";
  }
  if (delimiter && added.includes(delimiter) && !/^[-.]{4}/.test(delimiter)) {
    return `a line of the output would close the block: use ---- in place of ${delimiter}`;
  }
}

export function writeBlock(
  block: AsciiDocBlock,
  changes: readonly Splice[],
): Splice[] | { refusal: string } {
  const joined = joinAdjacent(changes);
  const splices = joined.flatMap((change) => {
    const texts = change.lines.map((text) => encode(text, block));
    return inSource(block, { ...change, lines: indented(block.margin, texts) });
  });
  const added = splices.flatMap(({ lines }) => lines);
  const refusal = obstacleTo(joined, added, block);
  if (refusal) return { refusal };
  let { delimiter } = block;
  if (!delimiter || !added.includes(delimiter)) return splices;
  const taken = new Set(
    added.concat(block.rawLines.map((line) => line.trimEnd())),
  );
  while (taken.has(delimiter)) delimiter += delimiter[0];
  const lengthened = (at: number) => ({
    from: at,
    to: at + 1,
    lines: [delimiter],
  });
  return [lengthened(block.offset - 1), ...splices, lengthened(block.end)];
}
