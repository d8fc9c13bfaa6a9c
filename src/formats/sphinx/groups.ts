import { type Block, plainBlock } from "../../core/model/blocks.ts";
import type { Roles } from "../../core/model/directive.ts";
import { NO_MODULE_NAME } from "../../../shells/python/flags.ts";
import { isPrompt } from "../examples.ts";
import {
  conditionsOf,
  faultIn,
  isPlainCode,
  ownFlags,
  type SphinxBlock,
} from "./directive.ts";

/** Sphinx's `doctest_default_flags`. */
const DEFAULT_FLAGS = [
  "ELLIPSIS",
  "IGNORE_EXCEPTION_DETAIL",
  "DONT_ACCEPT_TRUE_FOR_1",
];
const DEFAULT_GROUP = "default";
const EVERY_GROUP = "*";
const MAIN = /^(?![>.]{3} ).*\b__main__\b/;
const IN_MAIN = /^(?![>.]{3} ).*\b__main__\.\w/;

/** A block that Sphinx's doctest builder takes, in one of its groups. */
interface Test {
  readonly block: SphinxBlock;
  /** Those directly above it. */
  readonly comments: readonly Block[];
  readonly name: string;
  readonly group: string;
  readonly flags: readonly string[];
  /** For a `testcode`, the `testoutput` blocks that follow it. */
  readonly outputs: Test[];
}

function inGroup(
  { block, group, flags }: Test,
  moreFlags: readonly string[],
  conditions = conditionsOf(block),
  roles?: Roles,
): SphinxBlock {
  const unless = conditions.length > 1
    ? `(${conditions.join(") or (")})`
    : conditions[0];
  const implied = {
    ...group !== DEFAULT_GROUP && { session: group },
    roles,
    guard: { unless },
    options: { "doctest-flags": [...flags, ...moreFlags] },
  };
  return { ...block, implied, isPlainCode: isPlainCode(block) };
}

/**
 * Under Sphinx a class belongs to no module. A page that shows one of its classes as
 * `__main__.Pear`, and none as `<class 'Pear'>`, is tested by doctest or pytest, and keeps the name that those give.
 */
function flagsFor(blocks: readonly SphinxBlock[]): string[] {
  const text = blocks.flatMap(({ lines }) => lines).join("\n");
  const namesAt = (pattern: RegExp) =>
    [...text.matchAll(pattern)].map(([, name]) => name);
  const classes = new Set(namesAt(/^[>.]{3} +class +(\w+)/gm));
  const showsClass = (pattern: RegExp) =>
    namesAt(pattern).some((name) => classes.has(name));
  const showsMain = ({ isParagraph, lines }: SphinxBlock) =>
    lines.some((line) => (isParagraph ? MAIN : IN_MAIN).test(line));
  const hasModule = !showsClass(/<class '(\w+)'>/g) &&
    (showsClass(/<(?:class ')?\w[\w.]*\.(\w+)/g) || blocks.some(showsMain));
  return hasModule ? DEFAULT_FLAGS : [...DEFAULT_FLAGS, NO_MODULE_NAME];
}

/** A `testcode` and its output: the last `testoutput` that is not skipped, or else nothing. */
function codeWithOutput(test: Test): Block[] {
  const { block, comments, outputs } = test;
  const none: SphinxBlock = {
    ...block,
    ...plainBlock(block.line),
    language: "text",
    directive: undefined,
    refusal: "no testoutput directive follows it: add an empty one",
  };
  const all = [{ block: none, comments: [] }, ...outputs];
  const isOwn = (test: string) => test !== block.implied?.guard?.unless;
  const conditions = all.map(({ block }) => conditionsOf(block).filter(isOwn));
  const first = conditions.findLastIndex(({ length }) => length === 0);
  return all.flatMap(({ block: output, comments: above }, at) => {
    if (at < first) {
      return at > 0 ? asUnread(output, "a later testoutput replaces it") : [];
    }
    const flags = [...ownFlags(output.directive), "+DONT_ACCEPT_BLANKLINE"];
    const later = conditions.slice(at + 1).flat().map((it) => `not (${it})`);
    const unless = [...conditionsOf(block), ...conditions[at], ...later];
    return [
      ...comments,
      inGroup(test, flags, unless, { paste: "python" }),
      ...above,
      { ...output, implied: { roles: { output: true } } },
    ];
  });
}

function blocksOf(test: Test): Block[] {
  const { block, comments, name } = test;
  if (name === "testcode") return codeWithOutput(test);
  if (name === "") return [...comments, block];
  if (!isScript(test)) {
    return [...comments, inGroup(test, ownFlags(block.directive))];
  }
  const stage = name === "testsetup" ? "setup" : "teardown";
  const script = { stage, adapter: "python", endsSession: true } as const;
  return [...comments, inGroup(test, [], conditionsOf(block), { script })];
}

/** Removes the comments at the end of the list, and returns them. */
export function takeComments(blocks: Block[]): Block[] {
  return blocks.splice(
    blocks.findLastIndex(({ kind }) => kind !== "comment") + 1,
  );
}

/** Empty for prompts in a code-block or a comment, which are no test for Sphinx. */
function nameOf(block: SphinxBlock): string {
  const name = block.directive?.name ?? (block.isParagraph ? "doctest" : "");
  return name === "testcode" && !isPlainCode(block) ? "doctest" : name;
}

function groupsOf({ directive }: SphinxBlock): string[] {
  return (directive?.argument || DEFAULT_GROUP).trim().split(/\s*,\s*/);
}

function isShared({ block }: Test): boolean {
  return groupsOf(block).includes(EVERY_GROUP);
}

function isScript({ name }: Test): boolean {
  return name === "testsetup" || name === "testcleanup";
}

function asUnread(output: SphinxBlock, unread: string): Block {
  return { ...output, language: "output", unread };
}

/** Cuts a page after each test, which it repeats for each of its groups. The tests of every group come last. */
function partsOf(blocks: Block[], taken: readonly SphinxBlock[]) {
  const [isTaken, flags] = [new Set<Block>(taken), flagsFor(taken)];
  const named = new Set(taken.flatMap(groupsOf));
  named.delete(EVERY_GROUP);
  if (named.size === 0) named.add(DEFAULT_GROUP);
  const parts: { above: Block[]; tests: Test[] }[] = [];
  const last: Test[][] = [];
  const rest: Block[] = [];
  for (const block of blocks) {
    if (block.kind !== "code" || !isTaken.has(block)) {
      rest.push(block);
      continue;
    }
    const [own, comments] = [groupsOf(block), takeComments(rest)];
    const tests = (own.includes(EVERY_GROUP) ? [...named] : own).map((
      group,
    ) => ({ block, comments, name: nameOf(block), group, flags, outputs: [] }));
    if (isShared(tests[0]) && !isScript(tests[0])) last.push(tests);
    else parts.push({ above: rest.splice(0), tests });
  }
  for (const tests of [...last, []]) {
    parts.push({ above: rest.splice(0), tests });
  }
  return parts;
}

/**
 * Gives Sphinx's test directives their meaning. A group is a session, whose setups and cleanups
 * come before its first block, and a `testoutput` comes straight after its `testcode`.
 */
export function arrangeTests(blocks: Block[]): Block[] {
  const code: SphinxBlock[] = blocks.filter((block) => block.kind === "code");
  if (!code.some(({ directive }) => directive)) return blocks;
  for (const block of code) {
    const [text, line] = [faultIn(block), block.directive?.line ?? block.line];
    if (text) return [{ kind: "fault", line, text }];
  }
  const parts = partsOf(
    blocks,
    code.filter(({ directive, unread, lines }) =>
      directive || (!unread && lines.some(isPrompt))
    ),
  );
  const all = parts.flatMap(({ tests }) => tests);
  const latest = new Map<string, Test>();
  const paired = new Set<Block>();
  for (const test of all.filter((test) => test.name && !isScript(test))) {
    const code = latest.get(test.group);
    if (test.name !== "testoutput") latest.set(test.group, test);
    else if (code?.name === "testcode") {
      code.outputs.push(test);
      paired.add(test.block);
    }
  }
  const scripts = Map.groupBy(
    all.filter(isScript).sort((a, b) =>
      Number(isShared(a)) - Number(isShared(b))
    ),
    ({ group }) => group,
  );
  return parts.flatMap(({ above, tests }) => {
    const [test] = tests;
    if (!test || paired.has(test.block) || (isScript(test) && isShared(test))) {
      return above;
    }
    if (test.name === "testoutput") {
      const reason = "no testcode of its group comes before it";
      return [...above, asUnread(test.block, reason)];
    }
    const due = tests.flatMap(({ group }) =>
      scripts.get(group)?.splice(0) ?? []
    );
    // The paragraph above a block stays next to it, since rules select by it.
    const paragraph = above.at(-1)?.kind === "prose" ? above.splice(-1) : [];
    const own = isScript(test) ? [] : tests.flatMap(blocksOf);
    return [...above, ...due.flatMap(blocksOf), ...paragraph, ...own];
  });
}
