/** The commands that must not run. These need no proof. */
import { hasFailed } from "../../core/judge/outcome.ts";
import { escapeRegExp } from "../../core/match/kinds.ts";
import { isExample, isolatedPartOf, type Step } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import { type Risk, risksOf } from "../../guess/risks.ts";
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

export const NEVER_ENDS = "it does not end";

export function neverEnds({ step, problem }: CommandResult): boolean {
  return isExample(step) &&
    (problem?.kind === "timeout" || problem?.kind === "output-limit");
}

const HISTORY =
  /^(branch|describe|log|reflog|remote|rev-list|rev-parse|shortlog|show|status|tag)$/;

export function asksHistory(step: Step): boolean {
  return callsOf(step).some(({ words: [program, verb = ""] }) =>
    program === "git" && HISTORY.test(verb)
  );
}

/** The commands that ask git about the project's own repository, and so fare otherwise with each commit. */
export function onOwnRepository(
  { results, project }: Pick<Page, "results" | "project">,
): CommandResult[] {
  const parts = Map.groupBy(results, ({ step }) => isolatedPartOf(step.scope));
  return [...parts.values()].flatMap((part) => {
    let [hasMade, hasMoved] = [false, !project.kindOf(".git")];
    return part.filter(({ step, status, exitCode }) => {
      if (status === "skipped" || step.scope.settings.isolate === "folder") {
        return false;
      }
      const lines = callsOf(step).map(({ words }) => words.join(" "));
      const has = (pattern: RegExp) => lines.some((line) => pattern.test(line));
      hasMade ||= !exitCode && has(/^git (.* )?(init|clone)\b/);
      hasMoved ||= !exitCode && has(/^(cd|pushd|git -C) /);
      return !(hasMade && hasMoved) &&
        has(/^git (?!(config|help|init|clone|version|--version|--help)\b)/);
    });
  });
}

/** The commands that a page's last run shows to depend on more than the project's files, each with the reason. */
export function unsteadyIn(page: Page): Map<CommandResult, string> {
  // These might have been local.
  const remote = page.results.filter((result) =>
    hasFailed(result) && result.exitCode !== 0 &&
    risksOf(result.step).some(({ kind }) => kind === "network")
  );
  return new Map([
    ...onOwnRepository(page).filter(({ isCompared }) => !isCompared).map((
      each,
    ) => [each, "it depends on this repository's history"] as const),
    ...remote.map((each) => [each, 'marked "network"'] as const),
  ]);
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
      const selections = [{
        sample,
        directive,
        sign: { info: NOT_TO_RUN },
        isForced: true,
      }];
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
      selections: [{
        sample,
        command,
        directive,
        sign,
        isForced: Boolean(mark) || why === NEVER_ENDS,
      }],
    }];
  });
}
