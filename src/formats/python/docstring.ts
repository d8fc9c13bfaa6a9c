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
export function mayOpenBlock({ text }: ValueLine): boolean {
  return isPrompt(text) || FENCE.test(text) || RST_CODE.test(text);
}

/** A fence or a directive. Its numbers are places among the docstring's lines. */
interface Region {
  readonly from: number;
  readonly to: number;
  readonly block: SphinxBlock & Partial<RstBlock>;
  /** Whether it is one block. In any other, the prompts are examples, which are found as doctest finds them. */
  readonly isWhole: boolean;
}

function regionOf(from: number, to: number, block: Region["block"]): Region {
  const isWhole = block.directive?.name !== "doctest" &&
    (!!block.unread || isPlainCode(block) || !block.lines.some(isPrompt));
  return { from, to, block, isWhole };
}

/** Python 3.13 removes a docstring's indentation, so lines may stand level with a prompt on its first line. */
function levelled(texts: readonly string[], indent: number): string[] {
  const column = Math.min(sharedIndent(texts.slice(1)), indent);
  const end = texts.findIndex((text, at) => at > 0 && isPrompt(text));
  return texts.map((text, at) =>
    at > 0 && (end === -1 || at < end) ? cutMargin(text, column)[1] : text
  );
}

/** The places of the lines that open and close fences, in turn. */
function fenceLines(texts: readonly string[]): number[] {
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
  return regionOf(open, close + 1, {
    ...plainBlock(open + 1, body.slice(from, to), places),
    language: test ?? languageOf(info),
    info,
    offset: open + 1 + from,
    margins: [cutMargin(texts[open], column)[0]],
    ...test ? { directive } : {
      optIn: "a fence in a docstring runs only if a rule selects it",
    },
  });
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
    const marked = directive ? block : { ...block, markup: { reason } };
    return regionOf(line - 1, offset + places.length, marked);
  });
}

/** For each line, the fence or directive that it is part of. Where two overlap, the outer one quotes the inner. */
function regionsOf(
  texts: readonly string[],
  fences: readonly number[],
  column: number,
) {
  const regions = fences.flatMap((close, at) =>
    at % 2 === 1 ? fenced(texts, fences[at - 1], close) : []
  ).concat(rstRegions(texts, column));
  const regionAt = new Array<Region | undefined>(texts.length);
  for (const region of regions.sort((a, b) => a.from - b.from)) {
    if (!regionAt[region.from]) regionAt.fill(region, region.from, region.to);
  }
  return regionAt;
}

function exampleBlock(
  texts: readonly string[],
  written: readonly ValueLine[],
  literal: StringLiteral,
  around: SphinxBlock | undefined,
): DocstringBlock {
  const aligned = alignExamples(texts);
  const lines = aligned.map(({ text }) => text);
  return {
    kind: "code",
    line: written[0].first + 1,
    language: "pycon",
    info: "pycon",
    lines,
    rawLines: lines,
    places: written.map(({ first }) => first),
    // Under another directive, a prompt is for doctest or pytest-doctestplus.
    directive: around?.directive?.name === "doctest"
      ? { ...around.directive, line: literal.lines[around.line - 1].first + 1 }
      : undefined,
    isParagraph: around?.isParagraph,
    literal,
    written,
    margins: aligned.map(({ margin }) => margin),
  };
}

/** A region's block, at its true place in the file. */
function placed({ block }: Region, literal: StringLiteral): DocstringBlock {
  const { line, places, offset = line, margins = [""] } = block;
  const { lines } = literal;
  return {
    ...block,
    line: lines[line - 1].first + 1,
    places: places.map((at) => lines[at].first),
    literal,
    written: places.map((at) => lines[at]),
    above: lines[Math.max(0, offset - 1)],
    margins: margins.slice(0, 1),
  };
}

/** Cuts a docstring into paragraphs, runs of examples and other blocks. A blank line or a fence ends a run. */
export function docstringBlocks(
  literal: StringLiteral,
  source: Source,
): Block[] {
  const { lines, opening } = literal;
  const column = indentOf(source.lines[opening.line]);
  let texts = lines.map(({ text }) => text);
  if (isPrompt(texts[0])) texts = levelled(texts, column);
  const mayHaveRegions = /```|~~~|\.\. |[$|]/.test(texts.join(""));
  const fences = mayHaveRegions ? fenceLines(texts) : [];
  const regionAt = mayHaveRegions ? regionsOf(texts, fences, column) : [];
  for (const at of fences) texts[at] = "";

  function endsRun(at: number, isExample: boolean): boolean {
    const region = regionAt[at];
    const above = regionAt[at - 1];
    if (isBlank(texts[at] ?? "")) return true;
    if (
      region !== above && (region?.block.directive || above?.block.directive)
    ) return true;
    return !isExample && (isPrompt(texts[at]) || region?.isWhole === true);
  }

  const blocks: Block[] = [];
  for (let at = 0, end = 1; at < texts.length; at = end++) {
    const region = regionAt[at];
    if (region?.isWhole && at === region.from) {
      blocks.push(placed(region, literal));
    }
    if (region?.isWhole || isBlank(texts[at])) continue;
    const isExample = isPrompt(texts[at]);
    while (!endsRun(end, isExample)) end++;
    const run = texts.slice(at, end);
    if (isExample) {
      blocks.push(
        exampleBlock(run, lines.slice(at, end), literal, region?.block),
      );
    } else {
      const text = run.map((text) => text.trim()).join("\n");
      blocks.push({ kind: "prose", line: lines[at].first + 1, text });
    }
  }
  return blocks;
}

export function isInDocstring(block: Block): block is DocstringBlock {
  return block.kind === "code" && "literal" in block;
}
