/** Runs fixed documents again, to find the fixes that recorded a random or passing value. */
import type { Proposals } from "../core/fix/proposals.ts";
import { reread } from "../core/fix/verify.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { textsOf } from "../core/match/changes.ts";
import { delay } from "../core/os/wait.ts";
import { type Document, isChapter } from "../core/read/read.ts";
import type { Step } from "../core/read/steps.ts";
import { risksIn, risksOf } from "../guess/risks.ts";
import type { FileResult } from "../report/results.ts";
import type { PlannedGroup } from "./result_stream.ts";

export type Rerun = (documents: Document[]) => Promise<FileResult[]>;

/** If a fix that binds an id is left, later commands get another value for that id, so they are run once more. */
const MOST_RERUNS = 3;

function isHarmless({ steps, settings }: Document): boolean {
  return steps.every((step) => {
    const { adapter, skipReason, conditions = [] } = step;
    if (skipReason) return true;
    if ((step.kind === "run" ? step : adapter)?.folder) return false;
    const setup = adapter && settings.setup[adapter.name];
    return settings.sandbox ||
      ([step, ...conditions].flatMap(risksOf).length === 0 &&
        !(setup && risksIn(setup, adapter.isShell).length > 0));
  });
}

/** The documents that a second run needs: the modules that have a fix, or the chapters up to the last that has one. */
function neededOf(all: readonly Proposals[]): Proposals[] {
  const hasFix = ({ accepted }: Proposals) =>
    accepted.some(({ step }) => step.kind !== "source");
  return all.slice(0, all.findLastIndex(hasFix) + 1).filter((each) =>
    isChapter(each.document) || hasFix(each)
  );
}

/** Why each fix of one document fails the second run. `hasPassed` holds the steps that passed the first. */
function disagreements(
  { document, accepted }: Proposals,
  counterparts: ReadonlyMap<Step, Step>,
  file: FileResult | undefined,
  hasPassed: ReadonlySet<Step>,
): Map<Step, string> {
  const results = new Map(file?.commands.map((each) => [each.step, each]));
  const fixes = new Map(accepted.map((fix) => [fix.step as Step, fix]));
  const reasons = new Map<Step, string>();
  let binders: Step[] = [];
  for (const step of document.steps) {
    const after = counterparts.get(step);
    const result = after && results.get(after);
    const fix = fixes.get(step);
    if (fix && after && result?.status !== "passed") {
      reasons.set(
        step,
        result && hasFailed(result)
          ? "it printed something else in a second run (list what changes under varies, or write ... in its place)"
          : "a second run did not reach it",
      );
    } else if (fix?.captures?.length) binders.push(step);
    else if (
      hasPassed.has(step) && result && hasFailed(result) &&
      !result.baselineMatch?.excuse
    ) {
      for (const binder of binders) {
        reasons.set(
          binder,
          `with it, line ${step.line} failed in a second run`,
        );
      }
      binders = [];
    }
  }
  return reasons;
}

function leave(proposals: Proposals, step: Step, secondRunDiffers: string) {
  const evidence = proposals.evidence.get(step);
  if (evidence) proposals.decide(step, { ...evidence, secondRunDiffers });
}

/** Leaves each fix that does not hold in a second run. There is none where it could reach real files or another machine. */
export async function leaveUnconfirmed(
  all: readonly Proposals[],
  { plans }: PlannedGroup,
  hasPassed: ReadonlySet<Step>,
  rerun: Rerun,
): Promise<void> {
  if (
    plans[0].workdir === "here" ||
    !neededOf(all).every(({ document }) => isHarmless(document))
  ) return;
  // Within one second, the clock and the hashes that depend on it would seem not to vary.
  const addsDigit = all.flatMap(({ accepted }) => accepted).some((fix) =>
    /\d/.test(textsOf(fix.changes, "added").join())
  );
  if (addsDigit) await delay(1000 - Date.now() % 1000);
  for (let round = 0; round < MOST_RERUNS; round++) {
    const needed = neededOf(all);
    if (needed.length === 0) return;
    const readings = needed.map(({ document, accepted }) =>
      reread(document, accepted)
    );
    const files = await rerun(readings.map(({ fixed }) => fixed));
    let isSettled = true;
    needed.forEach((proposals, at) => {
      const { counterparts } = readings[at];
      const found = disagreements(
        proposals,
        counterparts,
        files[at],
        hasPassed,
      );
      for (const [step, reason] of found) {
        if (proposals.possible.get(step)?.captures?.length) isSettled = false;
        leave(proposals, step, reason);
      }
    });
    if (isSettled) return;
  }
  for (const proposals of all) {
    for (const { step } of proposals.accepted) {
      leave(proposals, step, "its page printed something else in each run");
    }
  }
}
