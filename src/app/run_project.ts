import { holdWatchdog } from "../os/watchdog.ts";
import type { Document } from "../read/read.ts";
import type { FileResult } from "../report/results.ts";
import { STOPPED_EARLY } from "../run/document_run.ts";
import { type Plan, planFor } from "../run/plan.ts";
import { checkDocument, type DocumentCheckOptions } from "./check_document.ts";
import { tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";

export interface ProjectRunOptions
  extends Omit<DocumentCheckOptions, "signal" | "onFailure"> {
  readonly jobs?: number;
  readonly failFast?: boolean;
  readonly signal?: AbortSignal;
  /** Called for each document, in the order of the files. */
  readonly onFile?: (file: FileResult) => void;
}

/** Where setups are confined, some blocks stay in a real folder unless a private one is asked for. */
function sharesFolder({ settings }: Document, { workdir }: Plan): boolean {
  return workdir === "here" ||
    (settings.confinesSetups === true && settings.workdir === "auto");
}

/** Runs every document, several at a time where they cannot touch the same files. */
export async function runProject(
  project: Project,
  options: ProjectRunOptions,
): Promise<FileResult[]> {
  const { jobs, failFast, signal, onFile } = options;
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  const onFailure = failFast ? () => stop.abort(STOPPED_EARLY) : undefined;

  const run = async (document: Document, plan: Plan) =>
    stop.signal.aborted ? undefined : await checkDocument(document, plan, {
      ...options,
      signal: stop.signal,
      onFailure,
    });
  const files: FileResult[] = [];
  const running = new Set<Promise<unknown>>();
  let reported: Promise<void> = Promise.resolve();
  let lastShared: Promise<FileResult | undefined> = Promise.resolve(undefined);

  function start(
    loaded: Document | FileResult,
  ): Promise<FileResult | undefined> {
    if (!("steps" in loaded)) {
      onFailure?.();
      return Promise.resolve(loaded);
    }
    const plan = planFor(loaded.steps, loaded.settings, failFast);
    if (jobs !== undefined || !sharesFolder(loaded, plan)) {
      return run(loaded, plan);
    }
    return lastShared = lastShared.then(() => run(loaded, plan));
  }

  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt);
  const release = holdWatchdog();
  try {
    // Later documents are read while those before them run.
    for (const found of project.files) {
      if (running.size >= (jobs ?? navigator.hardwareConcurrency)) {
        await Promise.race(running);
      }
      if (stop.signal.aborted) break;
      const result = start(await tryToLoad(found, project));
      const slot: Promise<unknown> = result.then(() => running.delete(slot));
      running.add(slot);
      reported = reported.then(() => result).then((file) => {
        if (file === undefined) return;
        files.push(file);
        onFile?.(file);
      });
    }
    await reported;
  } finally {
    signal?.removeEventListener("abort", interrupt);
    await release();
  }
  return files;
}
