import type { Settings } from "../config/settings.ts";
import type { Ending } from "../model/ending.ts";
import type { Interpreter } from "../session/interpreter.ts";
import type { Seat } from "./seat.ts";

export interface ScriptResult {
  /** The ending of the first part that failed. */
  readonly failure?: Ending;
  /** A failure in the middle of a part, which its status hides. */
  readonly warning?: string;
}

/** More than one command, under no trap of its own. */
const MAY_HIDE_FAILURE = /^(?![^]*\btrap\b)[^]*(;|\bdo\b|\bthen\b)/;
const REPORT = "rehearse: status ";

export function midwayFailure(status: string): string {
  return `a command in the middle failed with status ${status}`;
}

/** Runs a setup or teardown, part by part. */
export async function runScript(
  seat: Seat,
  interpreter: Interpreter,
  script: string,
  settings: Settings,
): Promise<ScriptResult> {
  const { notation, conduct } = seat.adapter;
  const run = (text: string) => interpreter.run(text, settings.timeout * 1000);
  const isChecked = settings.compat === undefined;
  const trap = isChecked && settings["exit-codes"] !== "ignore" &&
    MAY_HIDE_FAILURE.test(script) &&
    conduct?.shell?.onFailure("__rehearse_failed=$?");
  const parts = notation.splitScript(script);
  if (trap) await run(trap);
  const { ending, hasMisstepped } = await seat.watch(script, async () => {
    let ending = await run(parts[0] ?? "");
    for (const part of parts.slice(1)) {
      if (ending.kind !== "finished" || (isChecked && ending.exitCode)) break;
      ending = await run(part);
    }
    return ending;
  });
  const status = trap && !ending.ended &&
    /rehearse: status (\d+)/.exec(
      (await run(
        `trap - ERR; echo "${REPORT}\${__rehearse_failed-}"; unset __rehearse_failed`,
      )).output,
    )?.[1];
  if (ending.kind !== "finished" || (isChecked && ending.exitCode)) {
    return { failure: ending };
  }
  if (hasMisstepped && isChecked) {
    return { failure: { ...ending, reason: "it did not change folder" } };
  }
  if (!status) return {};
  return settings["exit-codes"] === "strict"
    ? { failure: { ...ending, reason: midwayFailure(status) } }
    : { warning: midwayFailure(status) };
}
