import { because } from "../model/cause.ts";
import type { Ending } from "../model/ending.ts";
import { shellQuote } from "../os/quote.ts";
import type { ScriptStep, Step, TestStep } from "../read/steps.ts";
import { type Outcome, uncompared } from "./outcome.ts";
import type { SessionState } from "./session_state.ts";

/** More than one command, under no trap of its own. */
const MAY_HIDE_FAILURE = /^(?![^]*\btrap\b)[^]*(;|\bdo\b|\bthen\b)/;
const END_OF_TRAP =
  'trap - ERR; echo "status ${__rehearse_failed-}"; unset __rehearse_failed';

export function midwayFailure(status: string): string {
  return `a command in the middle failed with status ${status}`;
}

/** What an ending means for a step that has only to succeed. */
export function scriptOutcome(
  step: Step,
  ending: Ending,
  what: string,
): Outcome {
  const { cause, exitCode } = ending;
  if (!cause && (exitCode === 0 || step.scope.settings.ignoresScriptStatus)) {
    return { step, status: "passed" };
  }
  if (cause?.kind === "interrupted") return uncompared(step, "error", ending);
  const reason = `${what} failed: ${
    cause?.reason ?? `exit status ${exitCode}`
  }`;
  return uncompared(step, "error", {
    ...ending,
    cause: {
      ...because(reason),
      ...cause?.kind === "timed-out" && { kind: cause.kind },
    },
  });
}

/** Whether a block's condition is true, or the outcome that says why it could not be tested. */
export async function runTest(
  step: TestStep,
  seat: SessionState,
): Promise<boolean | Outcome> {
  const timeoutMs = step.scope.settings.timeout * 1000;
  if (step.kind === "if") {
    const status = await seat.query(
      `( eval ${shellQuote(step.text)} ) >/dev/null; echo $?`,
      timeoutMs,
    );
    // 130 is an interrupt, which some shells survive to report.
    if (status && status !== "130\n") return status === "0\n";
    return {
      step,
      status: "error",
      cause: because(
        `the condition gave no answer within ${timeoutMs / 1000} s`,
      ),
    };
  }
  const ending = await seat.run({
    text: step.adapter.test?.(step.text) ?? step.text,
    timeoutMs,
  });
  return ending.cause || Number(ending.exitCode) > 1
    ? scriptOutcome(step, ending, "the condition")
    : ending.exitCode === 0;
}

/** Runs a setup or teardown, part by part. `what` names it in the report. */
export async function runScript(
  step: ScriptStep,
  seat: SessionState,
  what: string,
): Promise<Outcome> {
  const { notation, conduct } = step.adapter;
  const { timeout, ignoresScriptStatus, "exit-codes": mode } =
    step.scope.settings;
  const run = (text: string) => seat.run({ text, timeoutMs: timeout * 1000 });
  const isFailure = ({ kind, exitCode }: Ending) =>
    kind !== "finished" || (exitCode !== 0 && !ignoresScriptStatus);
  const trap = mode !== "ignore" && MAY_HIDE_FAILURE.test(step.text) &&
    conduct?.shell?.onFailure("__rehearse_failed=$?");
  if (trap) await run(trap);
  const { ending, hasLostFolder } = await seat.watch(step, async () => {
    const [first = "", ...rest] = notation.splitScript(step.text);
    let ending = await run(first);
    for (const part of rest) if (!isFailure(ending)) ending = await run(part);
    return ending;
  });
  const status = trap && !ending.ended &&
    /status (\d+)/.exec((await run(END_OF_TRAP)).output)?.[1];
  const isInWrongFolder = hasLostFolder && !ignoresScriptStatus;
  if (isInWrongFolder) seat.markWrongFolder(step.line, step);
  if (isFailure(ending)) return scriptOutcome(step, ending, what);
  const fault = isInWrongFolder
    ? "it did not change folder"
    : status && midwayFailure(status);
  if (!fault) return { step, status: "passed" };
  return isInWrongFolder || mode === "strict"
    ? scriptOutcome(step, { ...ending, cause: because(fault) }, what)
    : { step, status: "passed", warning: `${what}: ${fault}` };
}
