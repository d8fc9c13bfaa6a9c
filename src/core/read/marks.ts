import type { CodeBlock, SkipMark } from "../model/blocks.ts";
import type { Guard } from "../model/directive.ts";
import type { BlockContext } from "./context.ts";
import { type Condition, runsText, type Step } from "./steps.ts";

/** One for each mark, so that it is evaluated once. */
const conditions = new WeakMap<SkipMark, Condition>();

function conditionOf(
  mark: SkipMark,
  step: Step,
  scope: BlockContext,
): Condition[] {
  // Above a shell block, a condition goes to the language that can test one.
  const adapter = step.adapter?.test
    ? step.adapter
    : [...scope.adapters.values()].find(({ test }) => test);
  if (!adapter || !mark.condition) return [];
  const condition = conditions.get(mark) ?? {
    kind: "unless",
    line: step.line,
    scope: adapter === step.adapter ? step.scope : scope,
    text: mark.condition,
    adapter,
    reason: mark.reason,
  };
  conditions.set(mark, condition);
  return [condition];
}

/** Whether a mark skips all of the block, whatever a run finds. */
export function isMarkedOff({ marks = [] }: CodeBlock, guard: Guard): boolean {
  return guard.skip !== false &&
    marks.some(({ condition, line }) => !condition && !line);
}

/** Skips the steps that other tools' marks cover, or gives them the conditions that decide. */
export function underMarks(
  steps: Step[],
  { marks }: CodeBlock,
  { skip }: Guard,
  scope: BlockContext,
): Step[] {
  if (!marks || skip === false) return steps;
  const byLine = Map.groupBy(marks, ({ line }) => line);
  return steps.map((step) => {
    const own = [undefined, step.line].flatMap((at) => byLine.get(at) ?? []);
    if (own.length === 0 || step.skipReason || !runsText(step)) {
      return step;
    }
    const certain = own.find(({ condition }) => !condition);
    return certain ? { ...step, skipReason: certain.reason } : {
      ...step,
      conditions: [
        ...step.conditions ?? [],
        ...own.flatMap((mark) => conditionOf(mark, step, scope)),
      ],
    };
  });
}
