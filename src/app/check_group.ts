import { hasFailed } from "../core/judge/outcome.ts";
import { ifOurs } from "../core/model/errors.ts";
import { type Document, isChapter, stepsToRun } from "../core/read/read.ts";
import { planFor } from "../core/run/plan.ts";
import { SessionPool } from "../core/run/session_pool.ts";
import { Workspace } from "../core/run/workspace.ts";
import type { KnownFailures } from "../features/baseline/known_failures.ts";
import type { FileResult } from "../report/results.ts";
import { FileRecord } from "./file_record.ts";
import type { Group } from "./groups.ts";
import { hostFor, type HostOptions } from "./hosts.ts";
import {
  type PlannedGroup,
  resultsOf,
  type StreamedOutcome,
  type StreamOptions,
} from "./result_stream.ts";

export interface GroupCheckOptions
  extends StreamOptions, Omit<HostOptions, "signal"> {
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
  const { documents, unreported, plans } = group;
  const { signal, onGroup, onResult, onFailure } = options;
  const records = new Map(
    documents.map((each, at) => [each, new FileRecord(each, plans[at].idle)]),
  );
  for (const document of unreported ?? []) records.delete(document);
  const reported = [...records.values()];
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
  /** An earlier chapter that was not named has no report, so the last page warns of the first failure in one. */
  let earlierFailure: string | undefined;
  const workspace = new Workspace(documents[0], plans[0].workdir, host);
  const pool = new SessionPool(workspace, documents);
  try {
    for await (const results of resultsOf(group, pool, options)) {
      for (const result of results) {
        const { document, outcome, baselineMatch } = result;
        const explanation = outcome.problem &&
          (await loadProblems()).explain(outcome, document.spellDirective);
        const record = records.get(document);
        if (record) record.add(result, explanation);
        else if (hasFailed(outcome) && !baselineMatch?.excuse) {
          earlierFailure ??= `${document.path}:${outcome.step.line}`;
        }
        if (onResult) await onResult(result);
        if (result.isFailure) onFailure?.();
      }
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
