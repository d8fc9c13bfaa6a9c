/** The blocks of one docstring. */
import { type Block, plainBlock } from "../../core/model/blocks.ts";
import type { Source } from "../../core/model/source.ts";
import { alignExamples, isPrompt } from "../examples.ts";
import {
  cutMargin,
  indentOf,
  isBlank,
  range,
  sharedIndent,
} from "../margins.ts";
import { languageOf } from "../markdown/info.ts";
import type { RstBlock } from "../rst/blocks.ts";
import { RstScanner } from "../rst/scanner.ts";
import {
  isPlainCode,
  type SphinxBlock,
  testLanguage,
} from "../sphinx/directive.ts";
import { mystFence } from "../sphinx/myst.ts";
import type { StringLiteral, ValueLine } from "./literal.ts";
import type { DocstringBlock } from "./write.ts";

const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
/** What makes a docstring worth reading as reStructuredText. */
const RST_CODE =
  /^\s*(\.\. +(test|doctest *:|code|sourcecode|ipython|jupyter-)|\$ |\|.*>>> )/i;

/** Whether a docstring with this line may hold a block. */
export function mayOpenBlock(line: string): boolean {
  return isPrompt(line) || FENCE.test(line) || RST_CODE.test(line);
}

/** A fence or a directive. Its numbers are places among the docstring's lines. */
interface Region {
  readonly from: number;
  readonly to: number;
  readonly block: SphinxBlock & Partial<RstBlock>;
}

/** Whether its prompts are examples, which are found as doctest finds them. Nothing else in a `doctest` runs. */
function holdsExamples({ block }: Region): boolean {
  return block.directive?.name === "doctest" ||
    (!block.unread && !isPlainCode(block) &&
      block.lines.some(isPrompt));
}

/** Python 3.13 removes a docstring's indentation, so lines may stand level with a prompt on its first line. */
function levelled(
  { lines, opening }: StringLiteral,
  source: Source,
): readonly ValueLine[] {
  if (!isPrompt(lines[0].text)) return lines;
  const column = Math.min(
    sharedIndent(lines.slice(1).map(({ text }) => text)),
    indentOf(source.lines[opening.line]),
  );
  const end = lines.findIndex(({ text }, at) => at > 0 && isPrompt(text));
  return lines.map((line, at) =>
    at === 0 || (end !== -1 && at >= end)
      ? line
      : { ...line, text: cutMargin(line.text, column)[1] }
  );
}

/** The places of the lines that open and close fences, in turn. */
function fenceLines(texts: readonly string[]): number[] {
  if (!texts.some((text) => FENCE.test(text))) return [];
  const places: number[] = [];
  let fence: string | undefined;
  let isInExample = false;
  for (const [at, text] of texts.entries()) {
    const [, marker, info] = FENCE.exec(text) ?? [];
    const isUnderline = marker?.[0] === "~" && isBlank(info) &&
      /[^\s:]$/.test(texts[at - 1] ?? "");
    const isFence: boolean = marker !== undefined &&
      (fence
        ? marker.startsWith(fence) && isBlank(info)
        : !isInExample && !isUnderline);
    if (isFence) fence = fence ? undefined : marker;
    if (isFence) places.push(at);
    isInExample = !isFence && !isBlank(text) && (isInExample || isPrompt(text));
  }
  return places;
}

function fenced(texts: readonly string[], open: number, close: number): Region {
  const info = FENCE.exec(texts[open])?.[2].trim() ?? "";
  const column = sharedIndent(texts.slice(open, close));
  const body = texts.slice(open + 1, close).map((text) =>
    cutMargin(text, column)[1]
  );
  const { directive, from = 0, to = body.length } = mystFence(info, body) ?? {};
  const test = directive && testLanguage(directive.name);
  const places = range(open + 1 + from, open + 1 + to);
  return {
    from: open,
    to: close + 1,
    block: {
      ...plainBlock(open + 1, body.slice(from, to), places),
      language: test ?? languageOf(info),
      info,
      offset: open + 1 + from,
      margins: [cutMargin(texts[open], column)[0]],
      ...test ? { directive } : {
        optIn: "a fence in a docstring runs only if a rule selects it",
      },
    },
  };
}

/** The code blocks that Sphinx finds, after it has removed the indentation of all lines but the first. */
function rstRegions(texts: readonly string[], column: number): Region[] {
  if (!texts.some((text) => RST_CODE.test(text))) return [];
  const [first, ...rest] = texts;
  const margin = " ".repeat(Math.min(sharedIndent(rest), column));
  const blocks = new RstScanner([margin + first.trimStart(), ...rest]).scan();
  return blocks.flatMap((found) => {
    if (found.kind !== "code" || found.included !== undefined) return [];
    const block = found as RstBlock;
    const { line, offset = line, places, directive } = block;
    const reason =
      "in a docstring, rehearse reads only >>>, fences and Sphinx's test directives";
    return {
      from: line - 1,
      to: offset + places.length,
      block: directive ? block : { ...block, markup: { reason } },
    };
  });
}

function exampleBlock(
  run: readonly ValueLine[],
  literal: StringLiteral,
  around: SphinxBlock | undefined,
): DocstringBlock {
  const written = alignExamples(run.map(({ text }) => text))
    .map((line, at) => Object.assign({}, run[at], line));
  const lines = written.map(({ text }) => text);
  // Under another directive, a prompt is for doctest or pytest-doctestplus.
  const directive = around?.directive?.name === "doctest"
    ? { ...around.directive, line: literal.lines[around.line - 1].first + 1 }
    : undefined;
  return {
    ...plainBlock(run[0].first + 1, lines, run.map(({ first }) => first)),
    language: "pycon",
    info: "pycon",
    directive,
    isParagraph: around?.isParagraph,
    literal,
    written,
  };
}

/** A region's block, at its true place in the file. */
function placed(
  { block }: Region,
  lines: readonly ValueLine[],
  literal: StringLiteral,
): DocstringBlock {
  const { margins: [margin] = [""], offset = block.line } = block;
  const writtenAt = (at: number) => ({ ...lines[at], margin });
  return {
    ...block,
    line: lines[block.line - 1].first + 1,
    places: block.places.map((at) => lines[at].first),
    literal,
    written: block.places.map(writtenAt),
    above: writtenAt(Math.max(0, offset - 1)),
  };
}

/** Cuts a docstring into paragraphs, runs of examples and other blocks. A blank line or a fence ends a run. */
export function docstringBlocks(
  literal: StringLiteral,
  source: Source,
): Block[] {
  const lines = levelled(literal, source);
  const texts = lines.map(({ text }) => text);
  const fences = fenceLines(texts);
  const regionAt: (Region | undefined)[] = texts.map(() => undefined);
  const column = indentOf(source.lines[literal.opening.line]);
  const regions = [
    ...fences.flatMap((close, at) =>
      at % 2 === 1 ? fenced(texts, fences[at - 1], close) : []
    ),
    ...rstRegions(texts, column),
  ];
  // Where two overlap, the outer one quotes the inner.
  for (const region of regions.sort((a, b) => a.from - b.from)) {
    if (regionAt[region.from]) continue;
    regionAt.fill(region, region.from, region.to);
  }

  const blocks: Block[] = [];
  const whole = new Set(regions.filter((region) => !holdsExamples(region)));
  const isFence = new Set(fences);
  let start = 0;
  function endRun(end: number, next: number): void {
    const run = lines.slice(start, end);
    if (run.length > 0 && isPrompt(run[0].text)) {
      blocks.push(exampleBlock(run, literal, regionAt[start]?.block));
    } else if (run.length > 0) {
      const text = run.map(({ text }) => text.trim()).join("\n");
      blocks.push({ kind: "prose", line: run[0].first + 1, text });
    }
    start = next;
  }
  for (let at = 0; at < texts.length; at++) {
    const text = texts[at];
    const region = regionAt[at];
    const isInExample = start < at && isPrompt(texts[start]);
    const above = at > 0 ? regionAt[at - 1] : undefined;
    const isEdge = region !== above &&
      (region?.block.directive || above?.block.directive);
    if (region && whole.has(region) && (!isInExample || isEdge)) {
      endRun(at, at + 1);
      if (at === region.from) blocks.push(placed(region, lines, literal));
    } else if (isFence.has(at) || isBlank(text)) endRun(at, at + 1);
    else if (isEdge || (!isInExample && isPrompt(text))) endRun(at, at);
  }
  endRun(lines.length, lines.length);
  return blocks;
}

export function isInDocstring(block: Block): block is DocstringBlock {
  return block.kind === "code" && "literal" in block;
}
