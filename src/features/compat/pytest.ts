/** `compat: pytest`: each docstring, and each page, is one test of the project's own pytest. */
import { doctestVariant } from "../../../shells/python/doctest.ts";
import { pytestCall, pytestDriver } from "../../../shells/python/pytest.ts";
import { pytestRules } from "../../../shells/python/pytest_rules.ts";
import type { ResolvedAdapter } from "../../core/adapter/adapter.ts";
import type { Settings } from "../../core/config/settings.ts";
import type { Block } from "../../core/model/blocks.ts";
import type { Profile, ReadContext } from "../../core/read/context.ts";
import {
  isGuestSession,
  type ScriptStep,
  type Step,
} from "../../core/read/steps.ts";
import type { Driver } from "../../core/session/driver.ts";
import {
  isPlainCode,
  type SphinxBlock,
} from "../../formats/sphinx/directive.ts";

const PYTHON = "python";

function inPytest(
  python: ResolvedAdapter,
  { workdir, timeout }: Settings,
  top: string,
  cwd: string | undefined,
): ResolvedAdapter {
  const pytest = pytestDriver({
    start: cwd ?? top,
    // An empty working folder must keep the examples out of the real project.
    staysInFolder: (hasCopy) =>
      Boolean(cwd) || (!hasCopy && workdir !== "here"),
    timeout,
  });
  // A REPL that the page's shell opens, or an adapter that extends this one, is no test.
  const driver: Driver = (context) => {
    const { name, isHandedOver } = context.adapter;
    return (name === PYTHON && !isHandedOver ? pytest : python.driver!)(
      context,
    );
  };
  return {
    ...python,
    driver,
    onTerminal: undefined,
    // pytest imports every module before it runs one.
    "startup-timeout": (python["startup-timeout"] ?? 0) + 10 * timeout,
    allowsBanner: true,
    notation: {
      ...doctestVariant.notation ?? python.notation,
      ignoresOutput: undefined,
    },
    rulesFor: pytestRules,
  };
}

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

/** One of the driver's calls, at the place of the docstring or page that this step opens. */
function callStep(
  kind: ScriptStep["kind"],
  text: string,
  { line, scope, adapter }: Step,
  { settings }: ReadContext,
): ScriptStep {
  return {
    kind,
    line: scope.group?.line ?? line,
    scope: {
      ...scope,
      settings: { ...settings, "doctest-flags": [] },
      requires: [],
      rules: [],
    },
    adapter: adapter!,
    text,
    title: kind === "setup"
      ? "pytest's collection or setup"
      : "pytest's teardown",
    guardsItself: true,
  };
}

/** The steps of a docstring or a page, with the calls that make a test of them in each of its sessions. */
function asTest(steps: Step[], context: ReadContext): Step[] {
  const sessions = Map.groupBy(
    steps.filter((step) => isInPytest(step) && !step.skipReason),
    ({ scope }) => scope.session,
  );
  for (const own of sessions.values()) {
    // The driver knows a docstring by its name, and by its first and last commands.
    const commands = own.flatMap((step) =>
      step.kind === "command" && step.opening && step.scope.group
        ? step.text.split("\n")[0]
        : []
    );
    commands.splice(1, commands.length - 2);
    const test = [context.path, docstringNameOf(own[0]), commands];
    steps = [
      ...steps.toSpliced(
        steps.indexOf(own[0]),
        0,
        callStep("setup", pytestCall("enter", ...test), own[0], context),
      ),
      callStep("teardown", pytestCall("verdict", ...test), own[0], context),
    ];
  }
  return steps;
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
  const firsts = new Map(
    tests.filter((step) => "guardsItself" in step).reverse()
      .map((step) => [step.scope.session, step]),
  );
  const closings = [...firsts.values()].map((step) =>
    callStep("teardown", pytestCall("close", context.path), step, context)
  );
  return tests.concat(
    closings.map((step) => ({
      ...step,
      scope: { ...step.scope, group: undefined },
    })),
  );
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
