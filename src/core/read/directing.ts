/** What directives, rules and other tools' marks do to a block's steps: skip them, guard them, or make them wait. */
import { listOf, type Settings } from "../config/settings.ts";
import { search } from "../match/user_pattern.ts";
import type { CodeBlock, SkipMark } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { rulesFor } from "./commands.ts";
import { type BlockContext, blockContextOf, faultAt } from "./context.ts";
import {
  type CommandStep,
  type Condition,
  type Draft,
  runsText,
  type Step,
} from "./steps.ts";
import { pasteReader } from "./transcripts.ts";

/** One for each mark, so that it is evaluated once. */
const markConditions = new WeakMap<SkipMark, Condition | undefined>();

function conditionOf(
  kind: Condition["kind"],
  text: string | undefined,
  { line, scope, adapter }: Pick<Step, "line" | "scope" | "adapter">,
  reason?: string,
): Condition | undefined {
  if (text && adapter) return { kind, line, scope, text, adapter, reason };
}

function setConditions(
  step: Draft,
  ...lists: (readonly (Condition | undefined)[] | undefined)[]
) {
  const all = lists.flat().filter((each) => each !== undefined);
  if (all.length > 0) step.conditions = all;
}

/** Skips the steps that other tools' marks cover, or gives them the conditions that decide. */
function addMarks(
  steps: readonly Draft[],
  marks: readonly SkipMark[],
  scope: BlockContext,
): void {
  const byLine = Map.groupBy(marks, ({ line }) => line);
  // Above a shell block, a condition goes to the language that can test one.
  const adapter = [...scope.adapters.values()].find(({ test }) => test);
  for (const step of steps.filter(runsText)) {
    const { line } = step;
    const own = [undefined, line].flatMap((at) => byLine.get(at) ?? []);
    step.skipReason ||= own.find(({ condition }) => !condition)?.reason;
    if (step.skipReason) continue;
    const tester = step.adapter?.test ? step : { line, scope, adapter };
    const added = own.map((mark) => {
      const condition = markConditions.get(mark) ??
        conditionOf("unless", mark.condition, tester, mark.reason);
      markConditions.set(mark, condition);
      return condition;
    });
    setConditions(step, step.conditions, added);
  }
}

/** Whether a directive or a mark skips all of the block, whatever a run finds. */
export function isSkipped({ marks }: CodeBlock, { guard }: Directive) {
  return guard?.skip ??
    marks?.some(({ condition, line }) => !condition && !line);
}

function skipPatternIn(step: Step, patterns: Settings["skip"]) {
  // No pattern is meant for the setup that a format writes.
  if (!runsText(step) || "title" in step) return undefined;
  return patterns.find((source) =>
    typeof source === "string" &&
    search(new RegExp(source, "m"), step.text, "skip")
  );
}

/** Gives commands their `retry`, and the last one its `background`. */
function addWaiting(
  steps: readonly Draft[],
  { retry, background }: Directive["waiting"] = {},
  place: string,
): void {
  const last = background ? steps.at(-1) : undefined;
  for (const step of retry ? steps : []) {
    if (step.kind === "command" && step !== last) step.retry = retry;
  }
  if (!last) return;
  if (last.kind !== "command" || !last.adapter.semantics?.shell) {
    const cause = "background needs a block that ends in a shell command";
    throw faultAt(place, cause);
  }
  last.staysRunning = true;
}

/** Puts a command under the rules that select it by `command`. */
function redirect(
  step: Draft<CommandStep>,
  own: BlockContext,
  ofBlock: Directive,
): void {
  /** What the command's rules say, and its block's do not. */
  function added<Value>(part: (directive: Directive) => Value) {
    const value = part(own.directive);
    return value === part(ofBlock) ? undefined : value;
  }
  const { comment, tolerance, match } = step.rules;
  step.rules = {
    ...rulesFor(own, step.adapter),
    comment,
    tolerance,
    // A pasted statement with no result has nothing to match.
    ...match !== step.scope.settings.match && { match },
  };
  const session = added(({ session }) => session) ?? step.scope.session;
  const scope = step.scope = { ...own, session };
  step.showsFile = added(({ roles }) => roles?.file);
  const tester = { line: step.line, scope, adapter: own.shell };
  const test = added(({ guard }) => guard?.if);
  setConditions(step, [conditionOf("if", test, tester)]);
  if (own.directive.guard?.skip) return;
  const background = added(({ waiting }) => waiting?.background);
  addWaiting([step], { ...own.directive.waiting, background }, own.entry.place);
}

/** Applies the rules that select the step by its text. Returns the context whose `skip` holds for it. */
function underOwnRules(step: Draft, block: CodeBlock, scope: BlockContext) {
  const { page: { rules }, around } = scope.entry;
  const isSelected = rules?.length && around && runsText(step) &&
    rules.some((rule) =>
      rule.isForCommands && rule.apply(block, around, step.text)
    );
  if (!isSelected) return scope;
  const own = blockContextOf(scope.entry, step.text);
  if (step.kind === "command") redirect(step, own, scope.directive);
  // A program or a script runs whole, so one forbidden command skips all of it.
  else if (!own.directive.guard?.skip) return scope;
  else step.scope = { ...step.scope, rules: own.rules };
  return own;
}

/** Skips the step if its directive says so, or if a skip pattern matches it. */
function addSkip(step: Draft, { directive: { guard } }: BlockContext): void {
  const { skip: patterns } = step.scope.settings;
  if (guard?.skip) step.skipReason = guard.reason ?? "marked skip";
  if (step.skipReason || patterns.length === 0) return;
  const pattern = skipPatternIn(step, patterns);
  if (pattern === undefined) return;
  step.skipReason = `matches the skip pattern ${pattern}`;
}

export function applyDirectives(
  steps: readonly Draft[],
  block: CodeBlock,
  scope: BlockContext,
): void {
  const { guard = {}, waiting } = scope.directive;
  const { place, written } = scope.entry;
  // `skip="too slow"` reads like a reason, and would otherwise let the block run.
  const isChecked = written && !guard.skip && written.guard?.skip !== false;
  for (const pattern of isChecked ? listOf(written.options?.skip) : []) {
    if (steps.some((step) => skipPatternIn(step, [pattern]))) continue;
    const cause =
      `skip=${pattern} matches no command of its block; to skip all of it, write skip reason="..."`;
    throw faultAt(place, cause);
  }
  if (waiting && !guard.skip) addWaiting(steps, waiting, place);
  steps.forEach((step) => addSkip(step, underOwnRules(step, block, scope)));
  if (block.marks && guard.skip !== false) addMarks(steps, block.marks, scope);
  pasteReader?.cutSkipped(steps);
  if (!guard.if && !guard.unless) return;
  const { line } = block;
  const running = steps.filter(({ skipReason }) => !skipReason);
  const { adapter } = running[0] ?? {};
  const shared = [
    conditionOf("if", guard.if, { line, scope, adapter: scope.shell }),
    conditionOf("unless", guard.unless, { line, scope, adapter }),
  ];
  for (const step of running) setConditions(step, shared, step.conditions);
}
