import { because } from "../model/cause.ts";
import type { Ending } from "../model/ending.ts";
import type { ScriptStep } from "../read/steps.ts";
import { type Outcome, uncompared } from "./outcome.ts";
import type { Seat } from "./seat.ts";

/** More than one command, under no trap of its own. */
const MAY_HIDE_FAILURE = /^(?![^]*\btrap\b)[^]*(;|\bdo\b|\bthen\b)/;
const END_OF_TRAP =
  'trap - ERR; echo "status ${__rehearse_failed-}"; unset __rehearse_failed';

export function midwayFailure(status: string): string {
  return `a command in the middle failed with status ${status}`;
}

/** Runs a setup or teardown, part by part. `what` names it in the report. */
export async function runScript(
  step: ScriptStep,
  seat: Seat,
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
  const { ending, hasMisstepped } = await seat.watch(step.text, async () => {
    const [first = "", ...rest] = notation.splitScript(step.text);
    let ending = await run(first);
    for (const part of rest) if (!isFailure(ending)) ending = await run(part);
    return ending;
  });
  const status = trap && !ending.ended &&
    /status (\d+)/.exec((await run(END_OF_TRAP)).output)?.[1];
  const isAstray = hasMisstepped && !ignoresScriptStatus;
  if (isAstray) seat.goAstray(step.line, "failed");
  if (ending.cause?.kind === "interrupted") {
    return uncompared(step, "error", ending);
  }
  const fault = isFailure(ending)
    ? ending.cause?.reason ?? `exit status ${ending.exitCode}`
    : isAstray
    ? "it did not change folder"
    : status && mode === "strict" && midwayFailure(status);
  return fault
    ? uncompared(step, "error", {
      ...ending,
      cause: because(`${what} failed: ${fault}`),
    })
    : {
      step,
      status: "passed",
      warning: status ? `${what}: ${midwayFailure(status)}` : undefined,
    };
}
