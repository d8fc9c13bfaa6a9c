/** The commands that must not run. These need no proof. */
import { hasFailed } from "../judge/outcome.ts";
import { escapeRegExp } from "../match/kinds.ts";
import { isExample, type Step } from "../read/steps.ts";
import type { CommandResult } from "../report/results.ts";
import { type Risk, risksOf } from "../report/risks.ts";
import type { Offer } from "./offer.ts";
import { callsOf, keyOf, NOT_TO_RUN, type Page } from "./page.ts";

const REMOTE = /:\/\/(?!localhost\b|127\.0\.0\.1\b)|\w@[\w.-]+:/;
const LOCAL = /\b(localhost|127\.0\.0\.1)\b/;

/** Whether a command that is marked `network` may well stay on this machine, as `git clone ../other` does. */
function mayBeLocal(step: Step): boolean {
  const words = callsOf(step).flatMap(({ words }) => words);
  return !words.some((word) => REMOTE.test(word)) &&
    (words[0] === "git" || words.some((word) => LOCAL.test(word)));
}

/** The mark that keeps a step from running. In a sandboxed copy, deleting harms nothing, and a local command may be tried. */
function markOf(step: Step): Risk | undefined {
  const { sandbox, workdir } = step.scope.settings;
  const isConfined = sandbox && (workdir === "copy" || workdir === "temp");
  return risksOf(step).find(({ kind }) =>
    !isConfined ||
    !(kind === "deletes" || (kind === "network" && mayBeLocal(step)))
  );
}

/** Why a command that has been run is not to be run again, if it is not. */
export function reasonToStop(result: CommandResult): string | undefined {
  const { step, problem, exitCode } = result;
  if (!isExample(step)) return undefined;
  if (problem?.kind === "timeout" || problem?.kind === "output-limit") {
    return "it does not end";
  }
  return hasFailed(result) && exitCode !== 0 &&
      risksOf(step).some(({ kind }) => kind === "network")
    ? 'marked "network"'
    : undefined;
}

/** The skips for these steps: those that are marked, and those that `stopped` has a reason for. */
export function skipsFor(
  page: Pick<Page, "samples">,
  steps: readonly Step[],
  stopped: ReadonlyMap<string, string>,
): Offer[] {
  return steps.flatMap((step): Offer[] => {
    const sample = page.samples.get(step.scope.block);
    if (!sample || step.skipReason || step.kind === "file") return [];
    const directive = { skip: true };
    if (new RegExp(NOT_TO_RUN).test(sample.block.info ?? "")) {
      const selections = [{ sample, directive, sign: { info: NOT_TO_RUN } }];
      return [{ why: "marked as not to be run", targets: [step], selections }];
    }
    const mark = markOf(step);
    const why = mark ? `marked "${mark.kind}"` : stopped.get(keyOf(step));
    if (!why) return [];
    // Only commands can be selected one by one.
    const command = step.kind === "command" ? step : undefined;
    const end = step.adapter?.isShell ? "( |$)" : "\\(";
    const sign = command && {
      tag: sample.block.language,
      ...mark && { command: `\\b${escapeRegExp(mark.name)}${end}` },
    };
    return [{
      why,
      targets: [step],
      selections: [{ sample, command, directive, sign }],
    }];
  });
}
