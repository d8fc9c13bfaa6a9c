import type { Block, CodeBlock, Format } from "../core/model/blocks.ts";
import type { Source } from "../core/model/source.ts";
import { withMarks } from "./marks.ts";
import { listingMarks } from "./marks/doctestplus.ts";
import { underLabels } from "./marks/labels.ts";
import { findDefinitions } from "./python/definitions.ts";
import {
  docstringBlocks,
  isInDocstring,
  mayOpenBlock,
} from "./python/docstring.ts";
import { docstringAt, type Literal } from "./python/literal.ts";
import { type Assigned, findOtherStrings } from "./python/strings.ts";
import { type DocstringBlock, writeDocstring } from "./python/write.ts";
import { arrangeTests } from "./sphinx/groups.ts";
import { unreadBlock } from "./unread.ts";

const MAY_HOLD_EXAMPLE = />>>|```|~~~|\.\. |\$ /;
const LISTING = /\b__doctest_(skip|requires)__\b/;
const LOCAL = "like doctest, rehearse reads no docstring inside a function";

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
      script: {
        kind: "setup",
        adapter: "python",
        text,
        isPrelude: true,
        isShared,
      },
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
    blocks.filter((block) =>
      block.kind !== "code" || !block.implied?.script?.isPrelude
    ).map((block) =>
      isInDocstring(block) && !shared.has(block.literal)
        ? { ...block, isParagraph: false }
        : block
    ),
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

/** A definition or an assignment, and its docstring if it has one. */
type Documented = Omit<Assigned, "literal"> & { readonly literal?: Literal };

/** doctest sees only what an import leaves in the module: this expression is true if that lacks the docstring. */
function absenceTest(
  { names, line, isConditional, literal, ...rest }: Documented,
  isRepeated: boolean,
  isStub: boolean,
): string | undefined {
  const name = JSON.stringify(names.join("."));
  if ("owner" in rest) {
    const text = literal?.lines.find(({ text }) => mayOpenBlock(text))?.text;
    return isConditional && rest.owner !== undefined
      ? `not is_documented("${rest.owner}", ${JSON.stringify(text?.trim())})`
      : undefined;
  }
  if (isStub) return isConditional ? `imported(${name}) is None` : undefined;
  return isConditional || isRepeated
    ? `not is_defined(${name}, ${line})`
    : undefined;
}

function scan(source: Source, path: string): Block[] {
  const { lines } = source;
  if (!lines.some((line) => MAY_HOLD_EXAMPLE.test(line))) return [];
  const found = findDefinitions(lines);
  if (!Array.isArray(found)) {
    const { line, text } = found;
    return [{ kind: "fault", line, text: `this is not valid Python: ${text}` }];
  }
  const definitions: Documented[] = found.map((definition) => ({
    ...definition,
    literal: docstringAt(lines, definition.body),
  }));
  const others = findOtherStrings(
    lines,
    definitions.flatMap(({ literal }) => literal ?? []),
  );
  const blocks: Block[] = [];
  /** The text of the docstrings, each line in its place. */
  const documentation = lines.map(() => "");
  const hasListing = lines.some((line) => LISTING.test(line));
  const counts = new Map<string, number>();
  for (const { names } of definitions) {
    counts.set(names.join("."), (counts.get(names.join(".")) ?? 0) + 1);
  }
  for (
    const each of [...definitions, ...others].sort((a, b) => a.line - b.line)
  ) {
    if ("reason" in each) {
      blocks.push(unreadBlock(each.line, each.reason));
      continue;
    }
    const { names, line, literal, isLocal } = each;
    if (names.length > 0) {
      const text = names[names.length - 1];
      blocks.push({ kind: "heading", line, text, level: names.length });
    }
    for (const { first, text } of literal?.lines ?? []) {
      documentation[first] = text;
    }
    if (!literal?.lines.some(({ text }) => mayOpenBlock(text))) continue;
    const isRepeated = counts.get(names.join(".")) !== 1;
    const unless = absenceTest(each, isRepeated, /\.pyi$/i.test(path));
    const marks = hasListing
      ? listingMarks(each.owner ?? names.join("."))
      : undefined;
    const own = docstringBlocks(literal, source).map((block): Block => {
      if (!isInDocstring(block)) return block;
      if (isLocal) return asUnread(block, LOCAL);
      const isTested = unless && mayBePython(block);
      const labels = block.directive ? "" : block.info ?? "";
      return underLabels({
        ...block,
        marks,
        ...isTested && { implied: { unless } },
      }, labels);
    });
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
