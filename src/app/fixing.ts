/** Decides which fixes are made. It is loaded only for a run that fixes. */
import type { BaselineMatch } from "../features/baseline/known_failures.ts";
import { unwritable } from "../core/fix/fix_document.ts";
import { knockOnDoubts } from "../core/fix/knock_on.ts";
import { type Fix, fixFor } from "../core/fix/fix.ts";
import { reread } from "../core/fix/verify.ts";
import { textsOf } from "../core/match/changes.ts";
import { isToday } from "../core/match/kinds.ts";
import { delay } from "../core/os/wait.ts";
import type { Document } from "../core/read/read.ts";
import type { Step } from "../core/read/steps.ts";
import type { FileResult } from "../report/results.ts";
import { hasFailed, type Mismatch } from "../core/judge/outcome.ts";
import type { Plan } from "../core/run/plan.ts";
import type { Ledger } from "./ledger.ts";

export { fixDocument } from "../core/fix/fix_document.ts";
export { noticeOf } from "../core/fix/fix.ts";

/** Leaving a fix that binds an id changes later commands, so the rest is tried again. */
const MOST_RERUNS = 3;

/** Whether what the documents do stays in a sandbox and a scratch folder. */
export function isRepeatable(
  { settings }: Document,
  { workdir }: Plan,
): boolean {
  return settings.sandbox && workdir !== "here";
}

/** The fix for a mismatch, or the reason to leave it. Dropping an entry must not turn the next run red. */
export function fixUnderBaseline(
  mismatch: Mismatch,
  baselineMatch: BaselineMatch | undefined,
  { force, isRerun }: { force: boolean; isRerun: boolean },
): Fix | string {
  if (baselineMatch?.listed.some(({ flaky }) => flaky)) {
    return "the baseline says that it fails only now and then";
  }
  const fix = fixFor(mismatch, { force });
  if (typeof fix === "string" || force) return fix;
  const mayChange = isRerun
    ? fix.varying.some(({ kind, text }) =>
      kind.name === "date" && isToday(text)
    )
    : baselineMatch?.excuse && fix.varying.length > 0;
  return mayChange
    ? "it would record a value that is likely to change, which happens only with --force: list its kind under varies"
    : fix;
}

/** Leaves the fixes that a page cannot hold, and those that may follow from what is left. */
export function leaveUnsound(ledgers: readonly Ledger[], force: boolean): void {
  const leaveUnwritable = (ledger: Ledger) => {
    if (ledger.fixes.length > 0) {
      ledger.leave(unwritable(ledger.document, ledger.fixes));
    }
  };
  ledgers.forEach(leaveUnwritable);
  if (force) return;
  const doubts = knockOnDoubts(
    ledgers.flatMap(({ outcomes }) => outcomes),
    new Set(
      ledgers.flatMap(({ fixes }) => fixes.map(({ step }) => step)),
    ),
  );
  for (
    const ledger of ledgers.filter(({ fixes }) =>
      fixes.some(({ step }) => doubts.has(step))
    )
  ) {
    ledger.leave(doubts);
    leaveUnwritable(ledger);
  }
}

/** Runs the fixed documents, and leaves each fix that does not hold, or under which another command newly fails. */
export async function leaveUnconfirmed(
  all: readonly Ledger[],
  rerun: (documents: Document[]) => Promise<FileResult[]>,
): Promise<void> {
  for (let round = 0; round < MOST_RERUNS; round++) {
    const fixes = all.flatMap(({ fixes }) => fixes);
    if (fixes.length === 0) return;
    // Within one second, the clock and the hashes that depend on it would seem not to vary.
    if (
      round === 0 &&
      fixes.some(({ changes }) => /\d/.test(textsOf(changes, "added").join()))
    ) {
      await delay(1000 - Date.now() % 1000);
    }
    const ledgers = all.filter(({ document, fixes }) =>
      !document.isModule || fixes.length > 0
    );
    const readings = ledgers.map(({ document, fixes }) =>
      reread(document, fixes)
    );
    const files = await rerun(readings.map(({ fixed }) => fixed));
    const left = new Map<Step, string>();
    let binders: Step[] = [];
    ledgers.forEach(({ outcomes, fixes }, at) => {
      const results = new Map(
        files[at]?.commands.map((result) => [result.line, result]),
      );
      const byStep = new Map<Step, Fix>(
        fixes.map((each) => [each.step, each]),
      );
      for (const { step, status } of outcomes) {
        const after = readings[at].counterparts.get(step);
        const result = after && results.get(after.line);
        const fix = byStep.get(step);
        if (fix && after && result?.status !== "passed") {
          left.set(step, "it printed something else in a second run");
        } else if (fix?.captures?.length) binders.push(step);
        else if (
          !fix && status === "passed" && result && hasFailed(result) &&
          !result.baselineMatch?.excuse
        ) {
          for (const binder of binders) {
            left.set(
              binder,
              `with it, line ${step.line} failed in a second run`,
            );
          }
          binders = [];
        }
      }
    });
    const isSettled = !fixes.some(({ step, captures }) =>
      left.has(step) && captures?.length
    );
    for (const ledger of ledgers) ledger.leave(left);
    if (isSettled) return;
  }
  for (const ledger of all) {
    ledger.leave(
      new Map(
        ledger.fixes.map((
          { step },
        ) => [step, "its page printed something else in each run"]),
      ),
    );
  }
}
