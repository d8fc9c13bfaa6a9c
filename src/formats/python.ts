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
  const file = JSON.stringify(path);
  const text = `enter_docstring(${file}${isShared ? ", True" : ""})`;
  const [line, title] = [opening.line + 1, "importing the module"];
  return { line, adapter: "python", session, text, title, isShared };
}

/** Whether the block may need its module. */
function mayBePython(block: Block): block is DocstringBlock {
  return isInDocstring(block) && !block.markup && !block.unread &&
    /^(|py\w*)$/.test(block.language);
}

/**
 * Makes a group of each docstring that needs its module, once for each of its sessions. As on a page
 * that autodoc makes of the module, the docstrings that hold one of Sphinx's directives share their names.
 */
function groupsIn(blocks: Block[], path: string): ExampleGroup[] {
  const code = blocks.filter(isInDocstring);
  const docstrings = new Set(
    code.filter(mayBePython).map(({ literal }) => literal),
  );
  const shared = new Set(
    code.filter(({ directive }) => directive).map(({ literal }) => literal),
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

  function enter({ literal, implied }: DocstringBlock): void {
    const session = implied?.session;
    if (!docstrings.has(literal) || entered.get(session) === literal) return;
    entered.set(session, literal);
    const setup = setupOf(path, literal, shared.has(literal), session);
    groups.push({ setup, blocks: [] });
  }

  // Under Sphinx, only a Python block says which session is entered.
  const enters = shared.size === 0 ? isInDocstring : mayBePython;
  for (const block of arranged) {
    if (enters(block)) enter(block);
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
    const text = literal?.lines.find(mayOpenBlock)?.text;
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
  const text = lines.join("\n");
  if (!MAY_HOLD_EXAMPLE.test(text)) return [];
  const statements = statementsIn(lines);
  if ("mistake" in statements) {
    const text = `this is not valid Python: ${statements.mistake}`;
    return [{ blocks: [{ kind: "fault", line: statements.line, text }] }];
  }
  const found = documentedIn(statements, lines);
  const blocks: Block[] = [];
  /** The lines on which the docstrings that need their module open. */
  const starts: number[] = [];
  /** The text of the docstrings, each line in its place. */
  const documentation = new Array<string>(lines.length).fill("");
  const hasListing = LISTING.test(text);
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
    const [name, level] = [names.join("."), names.length];
    if (level > 0) {
      blocks.push({ kind: "heading", line, text: names[level - 1], level });
    }
    literal?.lines.forEach(({ first, text }) => documentation[first] = text);
    if (!literal?.lines.some(mayOpenBlock)) continue;
    const isRepeated = namesakes.get(name)?.length !== 1;
    const unless = absenceTest(each, isRepeated, /\.pyi$/i.test(path));
    const marks = hasListing ? listingMarks(each.owner ?? name) : undefined;
    const own = docstringBlocks(literal, source).map((block): Block => {
      if (!isInDocstring(block)) return block;
      if (isLocal) return asUnread(block, LOCAL);
      if (marks) Object.assign(block, { marks });
      if (unless && mayBePython(block)) {
        Object.assign(block, { implied: { guard: { unless } } });
      }
      return block.directive ? block : underLabels(block, block.info ?? "");
    });
    if (own.some(mayBePython)) starts.push(literal.opening.line + 1);
    for (const block of own) blocks.push(block);
  }
  return groupsIn(withMarks(blocks, documentation, starts), path);
}

/** The examples in a Python file's docstrings. Each class and function is a heading. */
export const format: Format = {
  scan,
  write: (block, changes, source) =>
    writeDocstring(block as DocstringBlock, changes, source),
};
