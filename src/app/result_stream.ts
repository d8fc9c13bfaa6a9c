/** The one stream of a group's results. The report, fixing and `--debug` each consume it. */
import {
  hasFailed,
  type Mismatch,
  type Outcome,
} from "../core/judge/outcome.ts";
import { type Document, isChapter } from "../core/read/read.ts";
import { isExample, type Step } from "../core/read/steps.ts";
import { DocumentRun } from "../core/run/document_run.ts";
import type { Plan } from "../core/run/plan.ts";
import type { SessionPool } from "../core/run/session_pool.ts";
import type {
  BaselineMatch,
  KnownFailures,
} from "../features/baseline/known_failures.ts";
import type { Group } from "./groups.ts";

/** A group, with what is to be done for each of its documents. */
export interface PlannedGroup extends Group {
  readonly plans: readonly Plan[];
  readonly known?: KnownFailures;
}

/** One outcome as a consumer gets it, before anything is written. */
export interface StreamedOutcome {
  readonly document: Document;
  readonly outcome: Outcome | Mismatch;
  readonly baselineMatch?: BaselineMatch;
  /** Whether it is reported, rather than run for the sake of a later step. */
  readonly isWanted: boolean;
  /** Whether it fails the run, unless it is fixed. */
  readonly isFailure: boolean;
  /** Its interpreters, which are still alive. */
  readonly pool: SessionPool;
}

export interface StreamOptions {
  readonly signal: AbortSignal;
  readonly onStep?: (path: string, step: Step) => void;
  /** Under `--diff`, the fixed texts by their real paths, for `source=` blocks to be compared with. */
  readonly drafts?: Map<string, string>;
}

/** Under `PATH:LINE`, only the chosen examples count, and the preparations that they depend on. */
function wantedTest({ selection, steps }: Document): (step: Step) => boolean {
  if (!selection) return () => true;
  const chosen = new Set([...selection.chosen].map((at) => steps[at]));
  return (step) =>
    isExample(step)
      ? chosen.has(step)
      : step.kind !== "teardown" && !step.skipReason;
}

/** Runs the documents in order, and then their teardowns. The run waits for its consumer. */
export async function* resultsOf(
  { documents, unreported, plans, known }: PlannedGroup,
  pool: SessionPool,
  { signal, onStep, drafts }: StreamOptions,
): AsyncGenerator<StreamedOutcome[]> {
  const runs = documents.map((document, at) => {
    const { path } = document;
    const counts = wantedTest(document);
    const run = new DocumentRun(plans[at], pool, {
      signal,
      drafts,
      onStep: (step) => onStep?.(path, step),
    });
    function resultOf(outcome: Outcome | Mismatch): StreamedOutcome {
      const baselineMatch = known?.matchOf(outcome, path);
      const isWanted = !unreported?.has(document) && counts(outcome.step);
      const isFailure = isWanted && hasFailed(outcome) &&
        !baselineMatch?.excuse;
      return { document, outcome, baselineMatch, isWanted, isFailure, pool };
    }
    return { document, run, resultOf };
  });
  for (const { document, run, resultOf } of runs) {
    for await (const some of run.run()) yield some.map(resultOf);
    if (isChapter(document)) continue;
    // A module's cleanups need its names, which the next module replaces.
    for await (const some of run.tearDown()) yield some.map(resultOf);
    await pool.dropBrokenSessions();
  }
  for (const { document, run, resultOf } of runs) {
    if (!isChapter(document)) continue;
    for await (const some of run.tearDown()) yield some.map(resultOf);
  }
}
