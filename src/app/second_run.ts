/** Runs fixed documents again, to find the fixes that recorded a random or passing value. */
import { reasonToLeave } from "../core/fix/decision.ts";
import type { Proposals } from "../core/fix/proposals.ts";
import { reread } from "../core/fix/verify.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { delay } from "../core/os/wait.ts";
import { type Document, isChapter } from "../core/read/read.ts";
import { risksOfGroup } from "../guess/risks.ts";
import type { CommandResult } from "../report/results.ts";
import {
  checkGroup,
  type GroupCheckOptions,
  planGroup,
  type PlannedGroup,
} from "./check_group.ts";

function areHarmless(documents: readonly Document[]): boolean {
  const leavesFolder = documents.flatMap(({ steps }) => steps).some((step) =>
    !step.skipReason && (step.kind === "run" ? step : step.adapter)?.folder
  );
  const exposed = documents.filter(({ settings }) => !settings.sandbox);
  return !leavesFolder && risksOfGroup(exposed).length === 0;
}

/** The documents that a second run needs: the modules that have a fix, or the chapters up to the last that has one. */
function neededOf(all: readonly Proposals[]): Proposals[] {
  const hasFix = ({ accepted }: Proposals) =>
    accepted.some(({ step }) => step.kind !== "source");
  return all.slice(0, all.findLastIndex(hasFix) + 1).filter((each) =>
    isChapter(each.document) || hasFix(each)
  );
}

function disagreement(result: CommandResult | undefined): string | undefined {
  if (result?.status === "passed") return undefined;
  return result && hasFailed(result)
    ? "it printed something else in a second run (list what changes under varies, or write ... in its place)"
    : "a second run did not reach it";
}

/** Leaves each fix that does not hold in a second run. There is none where it could reach real files or another machine. */
export async function leaveUnconfirmed(
  all: readonly Proposals[],
  { plans }: PlannedGroup,
  options: GroupCheckOptions,
): Promise<void> {
  // The fixed page is about to run, so no new line of it may read as a command.
  for (const proposals of all) proposals.dropUnsound();
  const needed = neededOf(all);
  if (needed.length === 0 || plans[0].workdir === "here") return;
  if (!areHarmless(needed.map(({ document }) => document))) return;
  // Within one second, the clock and the hashes that depend on it would seem not to vary.
  const addsDigit = needed.flatMap(({ accepted }) => accepted)
    .some(({ added }) => /\d/.test(added.join()));
  if (addsDigit) await delay(1000 - Date.now() % 1000);
  const readings = needed.map(({ document, accepted }) =>
    reread(document, accepted)
  );
  const documents = readings.map(({ fixed }) => fixed);
  const files = await checkGroup(planGroup({ documents }, options), options);
  const results = new Map(
    files.flatMap(({ commands }) => commands).map((each) => [each.step, each]),
  );
  /** Both runs gave later commands the ids of a fix. If it is left, a plain run will give them others. */
  let lostIds: string | undefined;
  for (const [at, { byStep }] of needed.entries()) {
    for (const [step, after] of readings[at].counterparts) {
      const { fix, evidence: first, refusal } = byStep.get(step) ?? {};
      if (!fix || !first || refusal) continue;
      const secondRunDiffers = lostIds ??
        disagreement(results.get(after));
      const evidence = { ...first, secondRunDiffers };
      byStep.set(step, { fix, evidence, refusal: reasonToLeave(evidence) });
      if (secondRunDiffers && fix.captures.some(({ kind }) => kind.isId)) {
        lostIds ??=
          `it may depend on an id in the output of line ${step.line}, which is not fixed`;
      }
    }
  }
}
