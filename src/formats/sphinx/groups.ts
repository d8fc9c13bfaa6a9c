import { type Block, plainBlock } from "../../core/model/blocks.ts";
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

/** A block that Sphinx's doctest builder takes, with the comments above it. */
interface Test {
  readonly block: SphinxBlock;
  /** The blocks between the test before it and its comments. */
  above: Block[];
  readonly comments: readonly Block[];
  readonly name: string;
  readonly groups: readonly string[];
  /** For a `testcode`, the `testoutput` blocks that follow it in each group. */
  readonly outputs: Map<string, Test[]>;
}

function anyOf(conditions: readonly string[]): string | undefined {
  return conditions.length > 1
    ? `(${conditions.join(") or (")})`
    : conditions[0];
}

function inGroup(
  block: SphinxBlock,
  group: string,
  flags: readonly string[],
  implied?: SphinxBlock["implied"],
): SphinxBlock {
  return {
    ...block,
    implied: {
      ...(group !== DEFAULT_GROUP && { session: group }),
      guard: { unless: anyOf(conditionsOf(block)) },
      options: { "doctest-flags": flags },
      ...implied,
    },
  };
}

/**
 * Under Sphinx a class belongs to no module. A page that shows one of its classes as
 * `__main__.Pear`, and none as `<class 'Pear'>`, is tested by doctest or pytest, and keeps the name that those give.
 */
function flagsFor(tests: readonly Test[]): string[] {
  const text = tests.flatMap(({ block }) => block.lines).join("\n");
  const namesAt = (pattern: RegExp) =>
    [...text.matchAll(pattern)].map(([, name]) => name);
  const classes = new Set(namesAt(/^[>.]{3} +class +(\w+)/gm));
  const showsModule = namesAt(/<(?:class ')?\w[\w.]*\.(\w+)/g)
    .some((name) => classes.has(name)) ||
    /^(?![>.]{3} ).*\b__main__\.\w/m.test(text) ||
    tests.some(({ block }) =>
      block.isParagraph &&
      block.lines.some((line) => /^(?![>.]{3} ).*\b__main__\b/.test(line))
    );
  const showsNone = namesAt(/<class '(\w+)'>/g)
    .some((name) => classes.has(name));
  return showsModule && !showsNone
    ? DEFAULT_FLAGS
    : [...DEFAULT_FLAGS, NO_MODULE_NAME];
}

/** A `testcode` and its output: the last `testoutput` that is not skipped, or else nothing. */
function codeWithOutput(
  { block, comments, outputs }: Test,
  group: string,
  flags: readonly string[],
): Block[] {
  const none: SphinxBlock = {
    ...block,
    ...plainBlock(block.line),
    language: "text",
    directive: undefined,
    refusal: "no testoutput directive follows it: add an empty one",
  };
  const all = [{ block: none, comments: [] }, ...outputs.get(group) ?? []];
  const isOwn = (test: string) => test !== block.implied?.guard?.unless;
  const conditions = all.map(({ block }) => conditionsOf(block).filter(isOwn));
  const first = conditions.findLastIndex(({ length }) => length === 0);
  return all.flatMap(({ block: output, comments: above }, at) => {
    if (at < first) {
      return at > 0
        ? unreadOutput(all[at], "a later testoutput replaces it")
        : [];
    }
    const own = [...flags, ...ownFlags(output.directive)];
    const unless = anyOf([
      ...conditionsOf(block),
      ...conditions[at],
      ...conditions.slice(at + 1).flat().map((test) => `not (${test})`),
    ]);
    return [
      ...comments,
      inGroup({ ...block, isPlainCode: true }, group, [
        ...own,
        "+DONT_ACCEPT_BLANKLINE",
      ], {
        roles: { paste: "python" },
        guard: { unless },
      }),
      ...above,
      { ...output, implied: { roles: { output: true } } },
    ];
  });
}

function blocksOf(
  test: Test,
  group: string,
  flags: readonly string[],
): Block[] {
  const { block, comments, name } = test;
  if (name === "testcode") return codeWithOutput(test, group, flags);
  if (name === "" && !block.isParagraph) return [...comments, block];
  const stage = name === "testsetup" ? "setup" : "teardown";
  return [
    ...comments,
    isScript(test)
      ? inGroup({ ...block, isPlainCode: isPlainCode(block) }, group, flags, {
        roles: { script: { stage, adapter: "python", endsSession: true } },
      })
      : inGroup(block, group, [...flags, ...ownFlags(block.directive)]),
  ];
}

/** Removes the comments at the end of the list, and returns them. */
export function takeComments(blocks: Block[]): Block[] {
  return blocks.splice(
    blocks.findLastIndex(({ kind }) => kind !== "comment") + 1,
  );
}

/** Takes the test's comments from the end of `blocks`. */
function testOf(block: SphinxBlock, blocks: Block[]): Test | undefined {
  const { directive, lines, unread } = block;
  if (!directive && (unread || !lines.some(isPrompt))) return undefined;
  const { name = "", argument } = directive ?? {};
  return {
    block,
    above: [],
    comments: takeComments(blocks),
    name: name === "testcode" && !isPlainCode(block) ? "doctest" : name,
    groups: (argument || DEFAULT_GROUP).split(",").map((each) => each.trim()),
    outputs: new Map(),
  };
}

function isShared({ groups }: Test): boolean {
  return groups.includes(EVERY_GROUP);
}

function unreadOutput({ block }: Pick<Test, "block">, unread: string): Block {
  return { ...block, language: "output", unread };
}

function isScript({ name }: Test): boolean {
  return name === "testsetup" || name === "testcleanup";
}

/**
 * Gives Sphinx's test directives their meaning. A group is a session, whose setups and cleanups
 * come before its first block, and a `testoutput` comes straight after its `testcode`.
 */
export function arrangeTests(blocks: Block[]): Block[] {
  if (!blocks.some((block) => (block as SphinxBlock).directive)) return blocks;
  const own: Test[] = [];
  /** The tests of every group, which come after each group's own, as its scripts do. */
  const last: Test[] = [];
  const rest: Block[] = [];
  for (const block of blocks) {
    const text = block.kind === "code" && faultIn(block);
    if (text) {
      const line = (block as SphinxBlock).directive?.line ?? block.line;
      return [{ kind: "fault", line, text }];
    }
    const test = block.kind === "code" && testOf(block, rest);
    if (!test) rest.push(block);
    else if (isShared(test) && !isScript(test)) last.push(test);
    else own.push({ ...test, above: rest.splice(0) });
  }
  if (last.length > 0) last[0].above = rest.splice(0);
  const all = [...own, ...last];
  const flags = flagsFor(all);
  const named = new Set(all.flatMap(({ groups }) => groups));
  named.delete(EVERY_GROUP);
  const groupsOf = (test: Test) =>
    !isShared(test)
      ? test.groups
      : named.size > 0
      ? [...named]
      : [DEFAULT_GROUP];

  const scripts = new Map<string, Test[]>();
  const latest = new Map<string, Test>();
  const paired = new Set<Test>();
  for (const test of all) {
    // For Sphinx, prompts in a code-block or a comment are no test.
    if (test.name === "" && !test.block.isParagraph) continue;
    for (const group of groupsOf(test)) {
      const code = latest.get(group);
      if (isScript(test)) append(scripts, group, test);
      else if (test.name !== "testoutput") latest.set(group, test);
      else if (code?.name === "testcode") {
        append(code.outputs, group, test);
        paired.add(test);
      }
    }
  }

  const takeScripts = (group: string) => {
    const own = scripts.get(group) ?? [];
    scripts.delete(group);
    return own.toSorted((a, b) => Number(isShared(a)) - Number(isShared(b)))
      .flatMap((script) => blocksOf(script, group, flags));
  };
  return all.flatMap((test) => {
    const { above } = test;
    if (paired.has(test) || (isScript(test) && isShared(test))) return above;
    if (test.name === "testoutput") {
      const reason = "no testcode of its group comes before it";
      return [...above, unreadOutput(test, reason)];
    }
    // The paragraph above a block stays next to it, since rules select by it.
    const paragraph = above.at(-1)?.kind === "prose" ? above.splice(-1) : [];
    return [
      ...above,
      ...groupsOf(test).flatMap(takeScripts),
      ...paragraph,
      ...isScript(test)
        ? []
        : groupsOf(test).flatMap((group) => blocksOf(test, group, flags)),
    ];
  }).concat(rest);
}

function append(byGroup: Map<string, Test[]>, group: string, test: Test): void {
  if (!byGroup.get(group)?.push(test)) byGroup.set(group, [test]);
}
