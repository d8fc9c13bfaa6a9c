import { hasFailed } from "../core/judge/outcome.ts";
import { ifOurs } from "../core/model/errors.ts";
import type { Host } from "../core/os/host.ts";
import { isChapter, stepsToRun } from "../core/read/read.ts";
import { planFor } from "../core/run/plan.ts";
import { SessionPool } from "../core/run/session_pool.ts";
import { Workspace } from "../core/run/workspace.ts";
import type { Entry } from "../features/baseline/entry.ts";
import { KnownFailures } from "../features/baseline/known_failures.ts";
import type { FileResult } from "../report/results.ts";
import { FileRecord } from "./file_record.ts";
import type { Fixer, FixOptions } from "./fixing.ts";
import type { Group } from "./groups.ts";
import {
  type PlannedGroup,
  resultsOf,
  type StreamedOutcome,
  type StreamOptions,
} from "./result_stream.ts";
import { hostFor, type HostOptions } from "./hosts.ts";

export interface GroupCheckOptions
  extends StreamOptions, FixOptions, Omit<HostOptions, "signal"> {
  /** Hears of each group as it starts. */
  readonly onGroup?: (group: PlannedGroup) => void;
  /** The next command waits for this. To stop the run, abort `signal`. */
  readonly onResult?: (result: StreamedOutcome) => void | Promise<void>;
  /** Called at a failure that is not known, and will not be fixed. */
  readonly onFailure?: () => void;
  /** The baseline's entries for a document. */
  readonly knownIn?: (path: string) => readonly Entry[];
  /** Takes every failure of this run for a known one. */
  readonly updatesBaseline?: boolean;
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
    const { steps, settings, profile } = document;
    // A later chapter needs all of this one.
    const isWhole = isChapter(document) && at < documents.length - 1;
    return planFor(isWhole ? steps : stepsToRun(document), settings, {
      groupSteps: isChapter(document) ? groupSteps : steps,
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
  const fixer = options.fix &&
    new (await import("./fixing.ts")).Fixer(group, options);
  const records = await runOn(host, group, options, fixer)
    .finally(() => host.close());
  // A second run fixes nothing, and nobody hears of its results.
  const again = {
    ...options,
    fix: undefined,
    onResult: undefined,
    onFailure: undefined,
  };
  await fixer?.confirm((documents) =>
    checkGroup(planGroup({ documents }, again), again)
  );
  const files: FileResult[] = [];
  for (const record of records) {
    const file = record.toResult();
    files.push(await fixer?.apply(record.document, file) ?? file);
  }
  return files;
}

/** Hands each result to its consumers. Returns the records of the documents that are reported. */
async function runOn(
  host: Host,
  group: PlannedGroup,
  options: GroupCheckOptions,
  fixer: Fixer | undefined,
): Promise<FileRecord[]> {
  const { documents, unreported, plans } = group;
  const { onResult, onFailure } = options;
  const records = new Map(
    documents.map((document, at) => [
      document,
      new FileRecord(document, plans[at].idle),
    ]),
  );
  for (const document of unreported ?? []) records.delete(document);
  const warned = new Set<string>();

  /** An earlier chapter is not reported, so the next one that is warns of its first failure. */
  function warnOf({ document, outcome, baselineMatch }: StreamedOutcome): void {
    const { path } = document;
    if (!hasFailed(outcome) || baselineMatch?.excuse || warned.has(path)) {
      return;
    }
    warned.add(path);
    const next = documents.slice(documents.indexOf(document))
      .map((each) => records.get(each)).find(Boolean);
    const message =
      `${path}:${outcome.step.line} failed in an earlier page of its folder`;
    next?.warnings.push({ line: 1, message });
  }

  const pool = new SessionPool(
    new Workspace(documents[0], plans[0].workdir, host),
    documents,
  );
  try {
    for await (const result of resultsOf(group, pool, options)) {
      const record = records.get(result.document);
      if (record) record.add(result);
      else warnOf(result);
      const isFixed = fixer?.add(result);
      if (onResult) await onResult(result);
      if (result.isFailure && !isFixed) onFailure?.();
    }
  } finally {
    await pool.close();
  }
  const reported = [...records.values()];
  for (const message of pool.faults) reported[0]?.addFault(message);
  return reported;
}
