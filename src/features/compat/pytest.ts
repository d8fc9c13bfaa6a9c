/** `compat: pytest`: each docstring, and each page, is one test of the project's own pytest. */
import { inPytest, pytestCall } from "../../../shells/python/pytest.ts";
import type { Block } from "../../core/model/blocks.ts";
import type { Profile, ReadContext } from "../../core/read/context.ts";
import { isGuestSession, type Step } from "../../core/read/steps.ts";
import {
  isPlainCode,
  type SphinxBlock,
} from "../../formats/sphinx/directive.ts";

const PYTHON = "python";

/** pytest knows none of Sphinx's directives: it finds the prompts in them, and nothing else. */
function withoutSphinx(block: Block): Block | [] {
  if (block.kind !== "code") return block;
  const { directive, isParagraph }: SphinxBlock = block;
  if (block.implied?.roles?.output) return [];
  if (!directive && !isParagraph) return block;
  const { guard, options } = block.implied ?? {};
  // Of what the markup implies, only Sphinx's part has flags.
  const plain = { ...block, implied: options ? undefined : { guard } };
  return isPlainCode(block)
    ? { ...plain, unread: `pytest does not run a ${directive?.name}` }
    : { ...plain, isPlainCode: false };
}

function isInPytest({ adapter, scope }: Step): boolean {
  return adapter?.name === PYTHON && !isGuestSession(scope.session);
}

/** The dotted name of the step's docstring, within its module. */
function docstringNameOf({ scope: { group, headings } }: Step): string {
  return group ? headings.map(({ text }) => text).join(".") : "";
}

/** The steps that run in pytest, in each of their sessions. */
function bySession(steps: readonly Step[]): Step[][] {
  const own = steps.filter((step) => isInPytest(step) && !step.skipReason);
  return [...Map.groupBy(own, ({ scope }) => scope.session).values()];
}

/** One of the driver's calls, at the place of the docstring or page that this step opens. */
function callStep(
  { line, scope, adapter }: Step,
  { path, settings: own }: ReadContext,
  verb: "enter" | "verdict" | "close",
  test: readonly unknown[] = [],
): Step {
  const settings = { ...own, "doctest-flags": [] };
  return {
    kind: verb === "enter" ? "setup" : "teardown",
    line: scope.group?.line ?? line,
    scope: { ...scope, settings, requires: [], rules: [] },
    adapter: adapter!,
    text: pytestCall(verb, path, ...test),
    title: `pytest's ${verb === "enter" ? "collection or setup" : "teardown"}`,
    guardsItself: true,
  };
}

/** The steps of a docstring or a page, with the calls that make a test of them in each of its sessions. */
function asTest(steps: Step[], context: ReadContext): Step[] {
  const all = [...steps];
  for (const own of bySession(steps)) {
    // The driver knows a docstring by its name, and by its first and last commands.
    const commands = own.flatMap((step) =>
      step.kind === "command" && step.opening && step.scope.group
        ? step.text.split("\n")[0]
        : []
    );
    commands.splice(1, commands.length - 2);
    const [first] = own;
    const test = [docstringNameOf(first), commands];
    all.splice(all.indexOf(first), 0, callStep(first, context, "enter", test));
    all.push(callStep(first, context, "verdict", test));
  }
  return all;
}

function asTests(steps: readonly Step[], context: ReadContext): Step[] {
  if (context.settings.skip.includes(true)) return [...steps];
  // Sphinx's groups have moved some blocks, and repeated others.
  const once = new Map(
    steps.filter((step) => !("guardsItself" in step))
      .map((step) => [`${step.line} ${step.kind} ${step.text}`, step]),
  );
  const inOrder = [...once.values()].sort((a, b) =>
    a.scope.block - b.scope.block
  );
  const groups = Map.groupBy(inOrder, ({ scope }) => scope.group?.line);
  // pytest runs a module's docstrings in the order of their names.
  const tests = [...groups.values()].sort(([a], [b]) =>
    docstringNameOf(a) < docstringNameOf(b) ? -1 : 1
  ).flatMap((group) => asTest(group, context));
  const closings = bySession(tests).map(([{ scope, ...first }]) =>
    callStep(
      { ...first, scope: { ...scope, group: undefined } },
      context,
      "close",
    )
  );
  return tests.concat(closings);
}

/** `top` is the config's folder, and `cwd` that option if the user has set it. */
export function pytestProfile(top: string, cwd: string | undefined): Profile {
  return {
    adapter: (adapter, settings) =>
      adapter.name === PYTHON ? inPytest(adapter, settings, top, cwd) : adapter,
    blocks: (blocks) => blocks.flatMap(withoutSphinx),
    steps: asTests,
    // A page with another interpreter needs a folder of its own, and so gets its own pytest.
    sharedFolder: (steps, { isolate }) =>
      isolate === "document" && steps.every(isInPytest)
        ? cwd ?? top
        : undefined,
  };
}
