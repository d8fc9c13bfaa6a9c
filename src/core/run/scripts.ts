/** Runs the steps that are no examples. Each comes with its `text` as it runs, with the real value of each id. */
import type { Outcome, Skip } from "../judge/outcome.ts";
import { checksStatus, isStrict } from "../match/observation.ts";
import type { Ending } from "../model/ending.ts";
import type { Problem } from "../model/problem.ts";
import { shellQuote } from "../os/quote.ts";
import { type Condition, scriptName, type ScriptStep } from "../read/steps.ts";
import { scriptOutcome } from "./commands.ts";
import type { SessionState } from "./session_state.ts";

/** More than one command, under no trap of its own. */
const MAY_HIDE_FAILURE = /^(?![^]*\btrap\b)[^]*(;|\bdo\b|\bthen\b)/;
const END_OF_TRAP =
  'trap - ERR; echo "status ${__rehearse_failed-}"; unset __rehearse_failed';

export function midwayWarning(status: string): string {
  return `a command in the middle failed with status ${status}`;
}

/** Whether a condition is true, or the outcome that says why it could not be tested. */
export async function evaluate(
  step: Condition,
  text: string,
  session: SessionState,
): Promise<boolean | Outcome> {
  const ms = step.scope.settings.timeout * 1000;
  if (step.kind === "if") {
    const status = await session.query(
      `( eval ${shellQuote(text)} ) >/dev/null; echo $?`,
      ms,
    );
    // 130 is an interrupt, which some shells survive to report.
    return status && status !== "130\n"
      ? status === "0\n"
      : { step, status: "error", problem: { kind: "timeout", ms } };
  }
  const ending = await session.run({
    text: step.adapter.test?.(text) ?? text,
    timeoutMs: ms,
  });
  return ending.problem || Number(ending.exitCode) > 1
    ? scriptOutcome(step, ending)
    : ending.exitCode === 0;
}

/** Why the condition's steps are skipped, if they are. `holds` is undefined if it could not be tested. */
export function skipUnder(
  { kind, text, reason }: Condition,
  holds: boolean | undefined,
): Skip | undefined {
  if (holds === (kind === "if")) return undefined;
  const own = `the condition ${text}`;
  return holds === undefined
    ? { reason: `${reason ? `${reason}, which` : own} could not be tested` }
    : { reason: reason ?? `${own} ${holds ? "holds" : "does not hold"}` };
}

/** Runs a setup or teardown, part by part. */
export async function runScript(
  step: ScriptStep,
  text: string,
  session: SessionState,
): Promise<Outcome> {
  const { notation, semantics } = step.adapter;
  const { settings } = step.scope;
  const run = (text: string) =>
    session.run({
      text,
      timeoutMs: settings.timeout * 1000,
      options: settings,
    });
  const isFailure = ({ kind, exitCode }: Ending) =>
    kind !== "finished" || (exitCode !== 0 && !step.mayFail);
  const trap = checksStatus(settings) && MAY_HIDE_FAILURE.test(text) &&
    semantics?.shell?.onFailure("__rehearse_failed=$?");
  if (trap) await run(trap);
  const { ending, hasLostFolder } = await session.watch(step, async () => {
    const [first = "", ...rest] = notation.splitScript?.(text) ??
      [text];
    let ending = await run(first);
    for (const part of rest) if (!isFailure(ending)) ending = await run(part);
    return ending;
  });
  const status = trap && !ending.ended &&
    /status (\d+)/.exec((await run(END_OF_TRAP)).output)?.[1];
  const failed = (problem?: Problem) =>
    scriptOutcome(step, { ...ending, problem });
  const isInWrongFolder = hasLostFolder && !step.mayFail;
  if (isInWrongFolder) session.markWrongFolder(step.line, step);
  if (isFailure(ending)) return failed(ending.problem);
  if (isInWrongFolder) return failed({ kind: "wrong-folder" });
  if (!status) return { step, status: "passed" };
  return isStrict(settings)
    ? failed({ kind: "midway-failure", exitCode: Number(status) })
    : {
      step,
      status: "passed",
      warning: `${scriptName(step)}: ${midwayWarning(status)}`,
    };
}
