import type { Entry } from "../features/baseline/entry.ts";
import {
  type BaselineMatch,
  KnownFailures,
} from "../features/baseline/known_failures.ts";
import type { Fix } from "../core/fix/fix.ts";
import { ifOurs } from "../core/model/errors.ts";
import type { Host } from "../core/os/host.ts";
import { type Document, stepsToRun } from "../core/read/read.ts";
import type { Step } from "../core/read/steps.ts";
import type { FileResult } from "../report/results.ts";
import { DocumentRun } from "../core/run/document_run.ts";
import {
  hasFailed,
  type Mismatch,
  type Outcome,
} from "../core/judge/outcome.ts";
import { type Plan, planFor } from "../core/run/plan.ts";
import { SessionPool } from "../core/run/session_pool.ts";
import { Workspace } from "../core/run/workspace.ts";
import type { Group } from "./groups.ts";
import { type FixOptions, Ledger } from "./ledger.ts";
import type { Reviewer } from "../features/review/review.ts";
import { hostFor, type HostOptions } from "./sandboxed.ts";

/** One outcome as a consumer gets it, before anything is written. */
export interface Result {
  readonly document: Document;
  readonly outcome: Outcome | Mismatch;
  readonly baselineMatch?: BaselineMatch;
  /** In a run that fixes: the change that would mend it, or the reason to leave it. */
  readonly fix?: Fix | string;
  /** Whether it is reported, rather than run for the sake of a later step. */
  readonly isWanted: boolean;
  /** Whether it fails the run, unless it is fixed. */
  readonly isFailure: boolean;
  /** Its interpreters, which are still alive. */
  readonly pool: SessionPool;
}

/** An outcome, with the place of its document in the group. */
export type Placed = readonly [at: number, outcome: Outcome | Mismatch];

export interface GroupCheckOptions extends FixOptions, HostOptions {
  readonly signal: AbortSignal;
  /** Hears of each group as it starts. */
  readonly onGroup?: (group: PlannedGroup) => void;
  readonly onStep?: (path: string, step: Step) => void;
  /** The next command waits for this. To stop the run, abort `signal`. */
  readonly onResult?: (result: Result) => void | Promise<void>;
  /** In a run that fixes, chooses the fixes to make. */
  readonly reviewer?: Reviewer;
  /** Called at a failure that will not be fixed. */
  readonly onFailure?: () => void;
  /** The failures of a document for which `onFailure` is not called either. */
  readonly knownIn?: (path: string) => readonly Entry[];
  /** Takes every failure of this run for a known one. */
  readonly updatesBaseline?: boolean;
}

/** A group, with what is to be done for each of its documents. */
export interface PlannedGroup extends Group {
  readonly plans: readonly Plan[];
  readonly known?: KnownFailures;
}

export function planGroup(
  group: Group,
  { knownIn, updatesBaseline, onFailure, onResult }: GroupCheckOptions,
): PlannedGroup {
  const { documents } = group;
  const known = knownIn &&
    new KnownFailures(documents, knownIn, updatesBaseline);
  const groupSteps = documents.flatMap(({ steps }) => steps);
  const plans = documents.map((document, at) => {
    const { steps, settings, isModule, profile } = document;
    // A later chapter needs all of this one.
    const isWhole = !isModule && at < documents.length - 1;
    return planFor(isWhole ? steps : stepsToRun(document), settings, {
      groupSteps: isModule ? steps : groupSteps,
      isStepwise: Boolean(onFailure ?? onResult),
      profile,
      leftOut: known?.leftOut,
    });
  });
  return { ...group, plans, known };
}

/** Runs documents one after another in one pool of sessions, fixes them if asked, and leaves nothing behind. */
export async function checkGroup(
  group: PlannedGroup,
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const { documents, unreported, plans } = group;
  options.onGroup?.(group);
  const hasSteps = documents.some(({ steps }) => steps.length > 0);
  const host = await hostFor(hasSteps ? documents : [], plans[0], options)
    .catch(
      ifOurs((message) => message),
    );
  if (typeof host === "string") {
    if (options.signal.aborted) return [];
    options.onFailure?.();
    return documents.filter((document) => !unreported?.has(document)).map(
      ({ path, unread }) => ({
        path,
        commands: [],
        unread,
        error: `${path}: ${host}`,
      }),
    );
  }
  const ledgers = await runOn(host, group, options).finally(() => host.close());
  const { fix, force = false, signal, knownIn, copies } = options;
  if (fix) {
    const { isRepeatable, leaveUnconfirmed, leaveUnsound } = await import(
      "./fixing.ts"
    );
    leaveUnsound(ledgers, force);
    for (const ledger of ledgers) {
      ledger.fixes = ledger.fixes.filter(({ step }) => ledger.isWanted(step));
    }
    if (!force && isRepeatable(documents[0], plans[0])) {
      const again = { signal, knownIn, copies };
      await leaveUnconfirmed(
        ledgers,
        (documents) => checkGroup(planGroup({ documents }, again), again),
      );
    }
  }
  return await closed(ledgers, group, options);
}

async function closed(
  ledgers: readonly Ledger[],
  { unreported }: PlannedGroup,
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const files: FileResult[] = [];
  for (const ledger of ledgers) {
    if (!unreported?.has(ledger.document)) {
      await options.reviewer?.review(ledger);
      files.push(await ledger.close(options));
    }
  }
  return files;
}

/** Runs the documents in order, and then their teardowns. Yields each outcome with the place of its document. */
async function* outcomesOf(
  { documents, plans }: PlannedGroup,
  pool: SessionPool,
  { signal, onStep }: GroupCheckOptions,
): AsyncGenerator<Placed> {
  const runs = documents.map(({ path }, at) =>
    new DocumentRun(plans[at], pool, {
      signal,
      onStep: (step) => onStep?.(path, step),
    })
  );
  for (const [at, run] of runs.entries()) {
    for await (const outcome of run.run()) yield [at, outcome];
    if (!documents[at].isModule) continue;
    // A module's cleanups need its names, which the next module replaces.
    for await (const outcome of run.tearDown()) yield [at, outcome];
    await pool.dropBrokenSessions();
  }
  for (const [at, run] of runs.entries()) {
    if (documents[at].isModule) continue;
    for await (const outcome of run.tearDown()) yield [at, outcome];
  }
}

async function runOn(
  host: Host,
  group: PlannedGroup,
  options: GroupCheckOptions,
): Promise<Ledger[]> {
  const { documents, unreported, plans } = group;
  const pool = new SessionPool(
    new Workspace(documents[0], plans[0].workdir, host),
    documents,
  );
  const outcomes = outcomesOf(group, pool, options);
  const ledgers = await consume(
    outcomes,
    group,
    options,
    pool,
  ).finally(() => pool.close());
  const shown = ledgers.find(({ document }) => !unreported?.has(document));
  for (const message of pool.faults) shown?.addFault(message);
  return ledgers;
}

/** Holds each outcome against the baseline, finds its fix, and keeps it for the report. */
async function consume(
  outcomes: AsyncIterable<Placed>,
  group: PlannedGroup,
  options: GroupCheckOptions,
  pool: SessionPool,
): Promise<Ledger[]> {
  const { documents, unreported, plans, known } = group;
  const { force = false, onFailure, onResult } = options;
  const fixer = options.fix && await import("./fixing.ts");
  const ledgers = documents.map((document, at) =>
    new Ledger(document, plans[at].idle)
  );
  const isShown = ({ document }: Ledger) => !unreported?.has(document);
  const warnedOf = new Set<Ledger>();
  for await (const [at, outcome] of outcomes) {
    const ledger = ledgers[at];
    const { document } = ledger;
    const baselineMatch = known?.matchOf(outcome, document.path);
    const fix = fixer && isShown(ledger) && "seen" in outcome
      ? fixer.fixUnderBaseline(outcome, baselineMatch, {
        force,
        isRerun: fixer.isRepeatable(documents[0], plans[0]),
      })
      : undefined;
    ledger.add(outcome, fix, baselineMatch);
    if (
      fixer && options.reviewer && typeof fix === "string" &&
      "seen" in outcome
    ) {
      const forced = fixer.fixUnderBaseline(outcome, baselineMatch, {
        force: true,
        isRerun: false,
      });
      if (typeof forced === "object") {
        ledger.doubtful.set(outcome.step, forced);
      }
    }
    const isNew = hasFailed(outcome) && !baselineMatch?.excuse;
    const isWanted = isShown(ledger) && ledger.isWanted(outcome.step);
    const isFailure = isNew && isWanted;
    if (onResult) {
      await onResult({
        document,
        outcome,
        baselineMatch,
        fix,
        isWanted,
        isFailure,
        pool,
      });
    }
    if (typeof fix === "object" && isWanted) {
      fix.captures?.forEach((capture) => pool.judge.bindings.bind(capture));
    } else if (isFailure) onFailure?.();
    else if (isNew && !isShown(ledger) && !warnedOf.has(ledger)) {
      warnedOf.add(ledger);
      const message =
        `${document.path}:${outcome.step.line} failed in an earlier page of its folder`;
      ledgers.slice(at).find(isShown)?.warnings.push({ line: 1, message });
    }
  }
  return ledgers;
}
