import { hasFailed, type Outcome } from "../core/judge/outcome.ts";
import { ifOurs } from "../core/model/errors.ts";
import { type Document, isChapter, stepsToRun } from "../core/read/read.ts";
import type { Step } from "../core/read/steps.ts";
import { DocumentRun, type OutcomeLists } from "../core/run/document_run.ts";
import { type Plan, planFor } from "../core/run/plan.ts";
import { SessionPool } from "../core/run/session_pool.ts";
import { Workspace } from "../core/run/workspace.ts";
import type {
  BaselineMatch,
  KnownFailures,
} from "../features/baseline/known_failures.ts";
import type { FileResult } from "../report/results.ts";
import { FileRecord } from "./file_record.ts";
import type { Group } from "./groups.ts";
import { hostFor, type HostOptions } from "./hosts.ts";

/** A group, with what is to be done for each of its documents. */
export interface PlannedGroup extends Group {
  readonly plans: readonly Plan[];
  readonly known?: KnownFailures;
}

/** One outcome as `onResult` gets it, before anything is written. */
export interface StreamedOutcome {
  readonly document: Document;
  readonly outcome: Outcome;
  readonly baselineMatch?: BaselineMatch;
  /** Whether it is reported, rather than run for the sake of a later step. */
  readonly isWanted: boolean;
  /** Whether it fails the run, unless it is fixed. */
  readonly isFailure: boolean;
  /** Its interpreters, which are still alive. */
  readonly pool: SessionPool;
}

export interface GroupCheckOptions extends HostOptions {
  readonly signal: AbortSignal;
  readonly onStep?: (path: string, step: Step) => void;
  /** Under `--diff`, the fixed texts by their real paths, for `source=` blocks to be compared with. */
  readonly drafts?: Map<string, string>;
  /** Hears of each group once its folder is ready. */
  readonly onGroup?: (group: PlannedGroup) => void;
  /** The next command waits for this. To stop the run, abort `signal`. */
  readonly onResult?: (result: StreamedOutcome) => void | Promise<void>;
  /** Called at a failure that is not known. */
  readonly onFailure?: () => void;
  /** Holds documents against a baseline, whose code a run without one need not load. */
  readonly knownFailuresOf?: (documents: readonly Document[]) => KnownFailures;
}

const loadProblems = () => import("../report/problems.ts");

export function planGroup(
  group: Group,
  { knownFailuresOf, onFailure, onResult }: GroupCheckOptions,
): PlannedGroup {
  const { documents } = group;
  const known = knownFailuresOf?.(documents);
  const groupSteps = documents.flatMap(({ steps }) => steps);
  const plans = documents.map((document, at) => {
    const { steps, settings, profile, selection } = document;
    // A later chapter needs all of this one.
    const isWhole = isChapter(document) && at < documents.length - 1;
    return planFor(isWhole ? steps : stepsToRun(document), settings, {
      groupSteps: isChapter(document) ? groupSteps : steps,
      isStepwise: Boolean(onFailure ?? onResult),
      profile,
      leftOut: known?.leftOut,
      callers: new Set(
        [...!isWhole && selection?.callers || []].map((at) => steps[at]),
      ),
    });
  });
  return { ...group, plans, known };
}

/** Runs documents one after another in one pool of sessions, and leaves nothing behind. */
export async function checkGroup(
  group: PlannedGroup,
  options: GroupCheckOptions,
): Promise<FileResult[]> {
  const { documents, unreported, plans, known } = group;
  const { signal, onGroup, onResult, onFailure } = options;
  const records = documents.map((each, at) =>
    new FileRecord(each, plans[at].idle)
  );
  const reported = records.filter(({ document }) => !unreported?.has(document));
  const hasSteps = documents.some(({ steps }) => steps.length > 0);
  const host = await hostFor(hasSteps ? documents : [], plans[0], options)
    .catch(ifOurs((message) => message));
  if (typeof host === "string") {
    if (signal.aborted) return [];
    onFailure?.();
    for (const record of reported) record.addFault(host);
    return reported.map((record) => record.toResult());
  }
  onGroup?.(group);
  const workspace = new Workspace(documents[0], plans[0].workdir, host);
  const pool = new SessionPool(workspace, documents);
  /** An earlier chapter that was not named has no report, so the last page warns of the first failure in one. */
  let earlierFailure: string | undefined;

  /** Holds each outcome against the baseline, and passes it on. The run waits for this. */
  async function follow(lists: OutcomeLists, record: FileRecord) {
    const { document } = record;
    const isReported = !unreported?.has(document);
    for await (const some of lists) {
      for (const outcome of Array.isArray(some) ? some : [some]) {
        const baselineMatch = known?.matchOf(outcome, document.path);
        const isNew = hasFailed(outcome) && !baselineMatch?.excuse;
        const isWanted = isReported && record.wants(outcome.step);
        const isFailure = isWanted && isNew;
        const explanation = outcome.problem &&
          (await loadProblems()).explain(outcome, document.spellDirective);
        if (isReported) record.add(outcome, baselineMatch, explanation);
        else if (isNew) {
          earlierFailure ??= `${document.path}:${outcome.step.line}`;
        }
        if (onResult) {
          const facts = { baselineMatch, isWanted, isFailure };
          await onResult({ document, outcome, pool, ...facts });
        }
        if (isFailure) onFailure?.();
      }
    }
  }

  const runs = documents.map(({ path }, at) =>
    new DocumentRun(path, plans[at], pool, options)
  );
  const areChapters = isChapter(documents[0]);
  try {
    for (const [at, run] of runs.entries()) {
      await follow(run.run(), records[at]);
      if (areChapters) continue;
      // A module's cleanups need its names, which the next module replaces.
      await follow(run.tearDown(), records[at]);
      await pool.dropBrokenSessions();
    }
    for (const [at, run] of areChapters ? runs.entries() : []) {
      await follow(run.tearDown(), records[at]);
    }
  } finally {
    await pool.close().finally(() => host.close());
  }
  if (earlierFailure) {
    const message = `${earlierFailure} failed in an earlier page of its folder`;
    reported.at(-1)?.warnings.push({ line: 1, message });
  }
  for (const message of pool.faults) reported[0]?.addFault(message);
  return reported.map((record) => record.toResult());
}
