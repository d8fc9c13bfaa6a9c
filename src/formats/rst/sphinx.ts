import type { Block } from "../../model/blocks.ts";
import type { RstBlock } from "./blocks.ts";
import { takeComments } from "./scanner.ts";

/** Sphinx's `doctest_default_flags`. */
const DEFAULT_FLAGS = [
  "ELLIPSIS",
  "IGNORE_EXCEPTION_DETAIL",
  "DONT_ACCEPT_TRUE_FOR_1",
];
const DEFAULT_GROUP = "default";
const EVERY_GROUP = "*";
const VERSION_CLAUSE = /^(~=|[=!]==?|[<>]=?)\s*(\d+(?:\.\d+)*)(\.\*)?$/;

/** A block that Sphinx's doctest builder takes, with the comments above it. */
interface Test {
  readonly block: RstBlock;
  readonly comments: readonly Block[];
  readonly name: string;
  readonly groups: readonly string[];
  /** For a `testcode`, the `testoutput` blocks that follow it in each group. */
  readonly outputs: Map<string, Test[]>;
}

/** A clause of `:pyversion:`, as Python. */
function versionTest(clause: string): string {
  const [, operator, version, wildcard] = VERSION_CLAUSE.exec(clause.trim()) ??
    [];
  if (!operator) return "True";
  const parts = version.split(".").map(Number);
  const compare = (operator: string, parts: readonly number[]) =>
    `sys.version_info[:${parts.length}] ${operator} (${parts.join(", ")},)`;
  const whole = wildcard ? parts : [...parts, 0, 0].slice(0, 3);
  return operator === "~="
    ? `${compare(">=", whole)} and ${compare("==", parts.slice(0, -1))}`
    : compare(operator.slice(0, 2), whole);
}

/** The expressions that each skip a block if true. */
function conditionsOf({ directive }: RstBlock): string[] {
  const skipif = directive?.options.get("skipif");
  const versions = directive?.name === "doctest"
    ? directive.options.get("pyversion")?.split(",")
    : undefined;
  return [
    ...skipif ? [skipif] : [],
    ...versions ? [`not (${versions.map(versionTest).join(" and ")})`] : [],
  ];
}

function anyOf(conditions: readonly string[]): string | undefined {
  return conditions.length > 1
    ? `(${conditions.join(") or (")})`
    : conditions[0];
}

function flagsOf({ directive }: RstBlock): string[] {
  const own = directive?.options.get("options")?.match(/[^\s,]+/g) ?? [];
  return [...DEFAULT_FLAGS, ...own];
}

function inGroup(
  block: RstBlock,
  group: string,
  implied: RstBlock["implied"],
): RstBlock {
  return {
    ...block,
    implied: {
      ...(group !== DEFAULT_GROUP && { session: group }),
      unless: anyOf(conditionsOf(block)),
      ...implied,
    },
  };
}

/** A `testcode` and its output: the last `testoutput` that is not skipped, or else nothing. */
function codeWithOutput(
  { block, comments, outputs }: Test,
  group: string,
): Block[] {
  const none: RstBlock = {
    ...block,
    language: "text",
    lines: [],
    rawLines: [],
    places: [],
    directive: undefined,
    refusal: "no testoutput directive follows it",
  };
  const all = [{ block: none, comments: [] }, ...outputs.get(group) ?? []];
  const choices = all.slice(
    all.findLastIndex(({ block }) => conditionsOf(block).length === 0),
  );
  return choices.flatMap(({ block: output, comments: above }, at) => [
    ...comments,
    inGroup(block, group, {
      paste: "python",
      showsValues: false,
      unless: anyOf([
        ...conditionsOf(block),
        ...conditionsOf(output),
        ...choices.slice(at + 1).flatMap(({ block }) => conditionsOf(block))
          .map((test) => `not (${test})`),
      ]),
      options: {
        "doctest-flags": [...flagsOf(output), "+DONT_ACCEPT_BLANKLINE"],
      },
    }),
    ...above,
    {
      ...output,
      implied: { output: true },
    },
  ]);
}

function blocksOf(test: Test, group: string): Block[] {
  const { block, comments, name } = test;
  if (name === "testcode") return codeWithOutput(test, group);
  if (name === "") return [...comments, block];
  const kind = name === "testsetup" ? "setup" : "teardown";
  return [
    ...comments,
    inGroup(
      block,
      group,
      name === "doctest"
        ? { options: { "doctest-flags": flagsOf(block) } }
        : { script: { kind, adapter: "python" } },
    ),
  ];
}

function testOf(block: Block, above: Block[]): Test | undefined {
  if (block.kind !== "code") return undefined;
  const { directive, holdsExamples } = block as RstBlock;
  const own = /^(doctest$|test)/.test(directive?.name ?? "")
    ? directive
    : undefined;
  if (!own && !holdsExamples) return undefined;
  return {
    block: block as RstBlock,
    comments: takeComments(above),
    name: own?.name ?? "",
    groups: (own?.argument || DEFAULT_GROUP).split(",").map((name) =>
      name.trim()
    ),
    outputs: new Map(),
  };
}

function isScript({ name }: Test): boolean {
  return name === "testsetup" || name === "testcleanup";
}

/**
 * Gives Sphinx's test directives their meaning. A group is a session, whose setups and cleanups
 * come before its first block, and a `testoutput` comes straight after its `testcode`.
 */
export function arrangeTests(blocks: readonly Block[]): Block[] {
  /** Each test, after the blocks between it and the one before. */
  const tests: [above: Block[], Test][] = [];
  let rest: Block[] = [];
  for (const block of blocks) {
    const test = testOf(block, rest);
    if (test) tests.push([rest, test]);
    if (test) rest = [];
    else rest.push(block);
  }
  const named = new Set(tests.flatMap(([, { groups }]) => groups));
  named.delete(EVERY_GROUP);
  const isShared = ({ groups }: Test) => groups.includes(EVERY_GROUP);
  const groupsOf = (test: Test) =>
    !isShared(test)
      ? test.groups
      : named.size > 0
      ? [...named]
      : [DEFAULT_GROUP];

  const scripts = new Map<string, Test[]>();
  const latest = new Map<string, Test>();
  const paired = new Set<Test>();
  for (const [, test] of tests) {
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
    const isFirst = (test: Test) => isShared(test) && test.name === "testsetup";
    return [...own.filter(isFirst), ...own.filter((test) => !isFirst(test))]
      .flatMap((script) => blocksOf(script, group));
  };
  return tests.flatMap(([above, test]) => {
    if (paired.has(test) || (isScript(test) && isShared(test))) return above;
    if (test.name === "testoutput") {
      const implied = { unread: "no testcode of its group comes before it" };
      return [...above, { ...test.block, language: "output", implied }];
    }
    // The paragraph above a block stays next to it, since rules select by it.
    const paragraph = above.at(-1)?.kind === "prose" ? above.splice(-1) : [];
    return [
      ...above,
      ...groupsOf(test).flatMap(takeScripts),
      ...paragraph,
      ...isScript(test)
        ? []
        : groupsOf(test).flatMap((group) => blocksOf(test, group)),
    ];
  }).concat(rest);
}

function append<Item>(
  lists: Map<string, Item[]>,
  key: string,
  item: Item,
): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
