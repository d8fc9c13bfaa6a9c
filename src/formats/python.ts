import type { Block, CodeBlock, Format } from "../model/blocks.ts";
import type { Source } from "../model/source.ts";
import { alignExamples, isPrompt } from "./examples.ts";
import { cutMargin, indentOf, isBlank, sharedIndent } from "./margins.ts";
import { withMarks } from "./marks.ts";
import { listingMarks } from "./marks/doctestplus.ts";
import { type Definition, findDefinitions } from "./python/definitions.ts";
import { docstringAt, type Literal, type ValueLine } from "./python/literal.ts";
import { type DocstringBlock, writeDocstring } from "./python/write.ts";

const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
const LISTING = /\b__doctest_(skip|requires)__\b/;

/** Python 3.13 removes a docstring's indentation, so lines may stand level with a prompt on its first line. */
function levelled(
  { lines, opening }: Literal,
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

function exampleBlock(
  run: readonly ValueLine[],
  literal: Literal,
  implied: CodeBlock["implied"],
): DocstringBlock {
  const written = alignExamples(run.map(({ text }) => text))
    .map((line, at) => ({ ...run[at], ...line }));
  const lines = written.map(({ text }) => text);
  return {
    kind: "code",
    line: run[0].first + 1,
    language: "pycon",
    info: "pycon",
    lines,
    rawLines: lines,
    places: run.map(({ first }) => first),
    implied,
    literal,
    written,
  };
}

/** Cuts a docstring into paragraphs and runs of examples. A blank line or a closing fence ends both. */
function* docstringBlocks(
  literal: Literal,
  implied: CodeBlock["implied"],
  source: Source,
): Generator<Block> {
  const runs: ValueLine[][] = [[]];
  let fence: string | undefined;
  for (const line of levelled(literal, source)) {
    const run = runs[runs.length - 1];
    const isInExample = run.length > 0 && isPrompt(run[0].text);
    const [, marker, info] = FENCE.exec(line.text) ?? [];
    const isFence = marker !== undefined &&
      (fence ? marker.startsWith(fence) && isBlank(info) : !isInExample);
    if (isFence) fence = fence ? undefined : marker;
    if (isFence || isBlank(line.text)) runs.push([]);
    else if (!isInExample && isPrompt(line.text)) runs.push([line]);
    else run.push(line);
  }
  for (const run of runs.filter((run) => run.length > 0)) {
    yield isPrompt(run[0].text) ? exampleBlock(run, literal, implied) : {
      kind: "prose",
      line: run[0].first + 1,
      text: run.map(({ text }) => text.trim()).join("\n"),
    };
  }
}

/** The doctest driver answers this call by importing the file, and copying its globals. */
function setupBlock(path: string, { opening }: Literal): CodeBlock {
  const text = `enter_docstring(${JSON.stringify(path)})`;
  return {
    kind: "code",
    line: opening.line + 1,
    language: "python",
    info: "python",
    lines: [],
    rawLines: [],
    places: [],
    implied: {
      script: { kind: "setup", adapter: "python", text, isPrelude: true },
    },
  };
}

/** doctest sees only what an import leaves in the module. */
function impliedBy(
  { names, line, isLocal, isConditional }: Definition,
  isRepeated: boolean,
): CodeBlock["implied"] {
  if (isLocal) {
    return {
      unread: "like doctest, rehearse reads no docstring inside a function",
    };
  }
  return isConditional || isRepeated
    ? {
      unless: `not is_defined("${names.join(".")}", ${line})`,
    }
    : undefined;
}

function scan(source: Source, path: string): Block[] {
  const definitions = findDefinitions(source.lines);
  if (!Array.isArray(definitions)) {
    const { line, text } = definitions;
    return [{ kind: "fault", line, text: `this is not valid Python: ${text}` }];
  }
  const blocks: Block[] = [];
  /** The text of the docstrings, each line in its place. */
  const documentation = source.lines.map(() => "");
  const hasListing = source.lines.some((line) => LISTING.test(line));
  const counts = new Map<string, number>();
  for (const { names } of definitions) {
    counts.set(names.join("."), (counts.get(names.join(".")) ?? 0) + 1);
  }
  for (const definition of definitions) {
    const { names, line, body, isLocal } = definition;
    if (names.length > 0) {
      const text = names[names.length - 1];
      blocks.push({ kind: "heading", line, text, level: names.length });
    }
    const literal = docstringAt(source.lines, body);
    for (const { first, text } of literal?.lines ?? []) {
      documentation[first] = text;
    }
    if (!literal?.lines.some(({ text }) => isPrompt(text))) continue;
    if (!isLocal) blocks.push(setupBlock(path, literal));
    const implied = impliedBy(definition, counts.get(names.join(".")) !== 1);
    const marks = hasListing ? listingMarks(names) : undefined;
    for (const block of docstringBlocks(literal, implied, source)) {
      blocks.push(block.kind === "code" ? { ...block, marks } : block);
    }
  }
  return withMarks(blocks, documentation);
}

/** The examples in a Python file's docstrings. Each class and function is a heading. */
export const format: Format = {
  scan,
  write: (block, changes, source) =>
    writeDocstring(block as DocstringBlock, changes, source),
};
