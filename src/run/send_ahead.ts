import type { CommandStep } from "../read/steps.ts";
import type { Ending } from "../model/ending.ts";
import type { Interpreter } from "../session/interpreter.ts";
import type { Plan } from "./plan.ts";
import type { Seat } from "./seat.ts";

type Action = Plan["actions"][number];

const MOST_AHEAD = 1024;

/** Whether `next` is certain to run after `step`, in the same interpreter, if that is still alive. */
function followsOn(
  step: CommandStep,
  next: Action,
  seat: Seat,
): next is CommandStep {
  if (next.kind !== "command" || next.skipReason) return false;
  const { adapter } = step.transcript;
  return next.transcript.adapter === adapter &&
    next.scope.session === step.scope.session &&
    (next.scope === step.scope || next.scope.requires.length === 0) &&
    !seat.needsCare(next.text);
}

/**
 * Gives the interpreter a command and, to save a round trip each,
 * those that follow on from it. Returns their endings, the first one last.
 */
export function sendAhead(
  seat: Seat,
  interpreter: Interpreter,
  first: CommandStep,
  following: Iterable<Action>,
): Promise<Ending>[] {
  const run = ({ text, scope }: CommandStep) =>
    interpreter.run(text, scope.settings.timeout * 1000);
  const endings = [run(first)];
  let step = first;
  if (!interpreter.canQueue(first.text)) return endings;
  for (const next of following) {
    if (!followsOn(step, next, seat) || !interpreter.canQueue(next.text)) break;
    endings.push(run(step = next));
  }
  return endings.reverse();
}

/** The actions that may be sent with the one at `index`. Lazy, since the first often cannot. */
export function* actionsAfter(
  actions: Plan["actions"],
  index: number,
): Generator<Action> {
  const end = Math.min(actions.length, index + MOST_AHEAD);
  for (let at = index + 1; at < end; at++) yield actions[at];
}
