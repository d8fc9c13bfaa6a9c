import type { Block, CodeBlock, Format } from "../model/blocks.ts";
import type { Source } from "../model/source.ts";
import { withMarks } from "./marks.ts";
import { listingMarks } from "./marks/doctestplus.ts";
import { type Definition, findDefinitions } from "./python/definitions.ts";
import {
  docstringBlocks,
  isInDocstring,
  mayOpenBlock,
} from "./python/docstring.ts";
import { docstringAt, type Literal } from "./python/literal.ts";
import { type DocstringBlock, writeDocstring } from "./python/write.ts";
import { arrangeTests } from "./sphinx/groups.ts";

const LISTING = /\b__doctest_(skip|requires)__\b/;

/** The doctest driver answers this call by importing the file, and choosing the names that examples see. */
function prelude(
  path: string,
  { opening }: Literal,
  isShared = false,
  session?: string,
): CodeBlock {
  const text = `enter_docstring(${JSON.stringify(path)}${
    isShared ? ", True" : ""
  })`;
  return {
    kind: "code",
    line: opening.line + 1,
    language: "python",
    info: "python",
    lines: [],
    rawLines: [],
    places: [],
    implied: {
      ...session && { session },
      script: { kind: "setup", adapter: "python", text, isPrelude: true },
    },
  };
}

/** Whether the block may need its module. */
function mayBePython(block: Block): block is DocstringBlock {
  return isInDocstring(block) && !block.markup && !block.implied?.unread &&
    /^(|py\w*)$/.test(block.language);
}

/**
 * Gives Sphinx's directives their meaning. As on a page that autodoc makes of the module, the
 * docstrings that hold one share the names of their group.
 */
function asSphinxPage(blocks: Block[], path: string): Block[] {
  const shared = new Set(
    blocks.filter(isInDocstring).filter(({ directive }) => directive)
      .map(({ literal }) => literal),
  );
  if (shared.size === 0) return blocks;
  const entered = new Map<string | undefined, Literal>();
  return arrangeTests(
    blocks.filter((block) => block.kind !== "code" || isInDocstring(block)),
  ).flatMap((block) => {
    if (!mayBePython(block)) return block;
    const { literal, implied: { session } = {} } = block;
    if (entered.get(session) === literal) return block;
    entered.set(session, literal);
    return [prelude(path, literal, shared.has(literal), session), block];
  });
}

function asUnread(block: DocstringBlock, reason: string): DocstringBlock {
  return block.optIn || block.markup
    ? { ...block, markup: { reason } }
    : { ...block, directive: undefined, implied: { unread: reason } };
}

/** doctest sees only what an import leaves in the module. */
function asImported(
  block: DocstringBlock,
  { names, line, isLocal, isConditional }: Definition,
  isRepeated: boolean,
): DocstringBlock {
  if (isLocal) {
    return asUnread(
      block,
      "like doctest, rehearse reads no docstring inside a function",
    );
  }
  const unless = `not is_defined("${names.join(".")}", ${line})`;
  return (isConditional || isRepeated) && mayBePython(block)
    ? { ...block, implied: { unless } }
    : block;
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
    const { names, line, body } = definition;
    if (names.length > 0) {
      const text = names[names.length - 1];
      blocks.push({ kind: "heading", line, text, level: names.length });
    }
    const literal = docstringAt(source.lines, body);
    for (const { first, text } of literal?.lines ?? []) {
      documentation[first] = text;
    }
    if (!literal?.lines.some(({ text }) => mayOpenBlock(text))) continue;
    const isRepeated = counts.get(names.join(".")) !== 1;
    const marks = hasListing ? listingMarks(names) : undefined;
    const own = docstringBlocks(literal, source).map((block) =>
      isInDocstring(block)
        ? asImported({ ...block, marks }, definition, isRepeated)
        : block
    );
    if (own.some(mayBePython)) blocks.push(prelude(path, literal));
    for (const block of own) blocks.push(block);
  }
  return asSphinxPage(withMarks(blocks, documentation), path);
}

/** The examples in a Python file's docstrings. Each class and function is a heading. */
export const format: Format = {
  scan,
  write: (block, changes, source) =>
    writeDocstring(block as DocstringBlock, changes, source),
};
