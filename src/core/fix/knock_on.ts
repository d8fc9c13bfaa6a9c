/** Finds output that may only follow from what went wrong above it. */
import { commentsStart } from "../match/observation.ts";
import {
  isExample,
  isolatedPartOf,
  sessionKey,
  sessionKeyOf,
  type Step,
} from "../read/steps.ts";
import { hasFailed, type Outcome } from "../judge/outcome.ts";

function isEmptyPlace(step: Step): boolean {
  return isExample(step) &&
    commentsStart(step.expected, step.rules) === 0;
}

/**
 * Why each fix is in doubt, if it is: a failure is left above it in its interpreter, or a
 * command that may write files was skipped there. `proposed` are the steps that would be fixed.
 */
export function knockOnDoubts(
  outcomes: readonly Pick<Outcome, "step" | "status">[],
  proposed: ReadonlySet<Step>,
): Map<Step, string> {
  const doubts = new Map<Step, string>();
  const suspects = new Map<string, string>();
  const keyOf = (step: Step) =>
    sessionKeyOf(step) +
    isolatedPartOf(step.scope);
  for (const { step, status } of outcomes) {
    if (step.kind === "source") continue;
    // Each docstring starts afresh.
    if (step.kind === "setup" && step.isPrelude) suspects.delete(keyOf(step));
    const suspect = suspects.get(keyOf(step));
    if (suspect && proposed.has(step) && !isEmptyPlace(step)) {
      doubts.set(
        step,
        `its output may follow from ${suspect}, so it is recorded only with --force`,
      );
    }
    const isLeft = hasFailed({ status }) && !proposed.has(step);
    const isMissed = status === "skipped" && step.effects?.mayWrite !== false;
    const own = isLeft
      ? `the failure on line ${step.line}`
      : isMissed && `skipping line ${step.line}`;
    const cause = suspect ?? own;
    if (!cause) continue;
    suspects.set(keyOf(step), cause);
    if (step.kind === "command" && step.handOver) {
      suspects.set(
        sessionKey(step.handOver.guest, step.handOver.guestSession) +
          isolatedPartOf(step.scope),
        cause,
      );
    }
  }
  return doubts;
}
