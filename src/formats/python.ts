import type {
  Block,
  ExampleGroup,
  Format,
  GroupSetup,
} from "../core/model/blocks.ts";
import type { Source } from "../core/model/source.ts";
import { withMarks } from "./marks.ts";
import { listingMarks } from "./marks/doctestplus.ts";
import { underLabels } from "./marks/labels.ts";
import {
  docstringBlocks,
  isInDocstring,
  mayOpenBlock,
} from "./python/docstring.ts";
import { type Documented, documentedIn } from "./python/documented.ts";
import type { StringLiteral } from "./python/literal.ts";
import { statementsIn } from "./python/statements.ts";
import { type DocstringBlock, writeDocstring } from "./python/write.ts";
import { arrangeTests } from "./sphinx/groups.ts";

const MAY_HOLD_EXAMPLE = />>>|```|~~~|\.\. |\$ /;
const LISTING = /\b__doctest_(skip|requires)__\b/;
const LOCAL = "like doctest, rehearse reads no docstring inside a function";

/** The doctest driver answers this call by importing the file, and choosing the names that examples see. */
function setupOf(
  path: string,
  { opening }: StringLiteral,
  isShared: boolean,
  session?: string,
): GroupSetup {
  return {
    line: opening.line + 1,
    adapter: "python",
    session,
    text: `enter_docstring(${JSON.stringify(path)}${isShared ? ", True" : ""})`,
    title: "importing the module",
    isShared,
  };
}

/** Whether the block may need its module. */
function mayBePython(block: Block): block is DocstringBlock {
  return isInDocstring(block) && !block.markup && !block.unread &&
    /^(|py\w*)$/.test(block.language);
}

/**
 * Makes a group of each of these docstrings, once for each of its sessions. As on a page that
 * autodoc makes of the module, the docstrings that hold one of Sphinx's directives share their names.
 */
function groupsIn(
  blocks: Block[],
  docstrings: ReadonlySet<StringLiteral>,
  path: string,
): ExampleGroup[] {
  const shared = new Set(
    blocks.filter(isInDocstring).filter(({ directive }) => directive)
      .map(({ literal }) => literal),
  );
  const arranged = shared.size === 0 ? blocks : arrangeTests(
    blocks.map((block) =>
      isInDocstring(block) && !shared.has(block.literal)
        ? { ...block, isParagraph: false }
        : block
    ),
  );
  const groups: { setup?: GroupSetup; blocks: Block[] }[] = [{ blocks: [] }];
  const entered = new Map<string | undefined, StringLiteral>();
  for (const block of arranged) {
    if (isInDocstring(block) && docstrings.has(block.literal)) {
      const { literal, implied: { session } = {} } = block;
      // Under Sphinx, only a Python block says which session is entered.
      const enters = shared.size === 0 || mayBePython(block);
      if (enters && entered.get(session) !== literal) {
        entered.set(session, literal);
        const setup = setupOf(path, literal, shared.has(literal), session);
        groups.push({ setup, blocks: [] });
      }
    }
    groups[groups.length - 1].blocks.push(block);
  }
  return groups;
}

function asUnread(block: DocstringBlock, reason: string): DocstringBlock {
  return block.optIn || block.markup
    ? { ...block, markup: { reason } }
    : { ...block, directive: undefined, unread: reason };
}

/** doctest sees only what an import leaves in the module: this expression is true if that lacks the docstring. */
function absenceTest(
  { kind, names, line, isConditional, literal, owner }: Documented,
  isRepeated: boolean,
  isStub: boolean,
): string | undefined {
  const name = JSON.stringify(names.join("."));
  if (kind === "assignment") {
    const text = literal?.lines.find(({ text }) => mayOpenBlock(text))?.text;
    return isConditional && owner !== undefined
      ? `not is_documented("${owner}", ${JSON.stringify(text?.trim())})`
      : undefined;
  }
  if (isStub) return isConditional ? `imported(${name}) is None` : undefined;
  return isConditional || isRepeated
    ? `not is_defined(${name}, ${line})`
    : undefined;
}

function scan(source: Source, path: string): ExampleGroup[] {
  const { lines } = source;
  if (!lines.some((line) => MAY_HOLD_EXAMPLE.test(line))) return [];
  const statements = statementsIn(lines);
  if (!Array.isArray(statements)) {
    const text = `this is not valid Python: ${statements.text}`;
    return [{ blocks: [{ kind: "fault", line: statements.line, text }] }];
  }
  const found = documentedIn(statements, lines);
  const blocks: Block[] = [];
  /** Those that need their module. */
  const docstrings = new Set<StringLiteral>();
  /** The text of the docstrings, each line in its place. */
  const documentation = lines.map(() => "");
  const hasListing = lines.some((line) => LISTING.test(line));
  const namesakes = Map.groupBy(
    found,
    (each) => each.kind === "definition" && each.names.join("."),
  );
  for (const each of found) {
    if (each.kind === "code") {
      blocks.push(each);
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
    const isRepeated = namesakes.get(names.join("."))?.length !== 1;
    const unless = absenceTest(each, isRepeated, /\.pyi$/i.test(path));
    const marks = hasListing
      ? listingMarks(each.owner ?? names.join("."))
      : undefined;
    const own = docstringBlocks(literal, source).map((block): Block => {
      if (!isInDocstring(block)) return block;
      if (isLocal) return asUnread(block, LOCAL);
      const isTested = unless && mayBePython(block);
      const labels = block.directive ? "" : block.info ?? "";
      const implied = isTested && { implied: { guard: { unless } } };
      return underLabels(
        marks || implied ? { ...block, marks, ...implied } : block,
        labels,
      );
    });
    if (own.some(mayBePython)) docstrings.add(literal);
    for (const block of own) blocks.push(block);
  }
  const starts = [...docstrings].map(({ opening }) => opening.line + 1);
  return groupsIn(withMarks(blocks, documentation, starts), docstrings, path);
}

/** The examples in a Python file's docstrings. Each class and function is a heading. */
export const format: Format = {
  scan,
  write: (block, changes, source) =>
    writeDocstring(block as DocstringBlock, changes, source),
};
