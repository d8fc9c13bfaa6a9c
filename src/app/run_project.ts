import type { Step } from "../read/steps.ts";
import { RehearseError } from "../model/errors.ts";
import { holdWatchdog } from "../os/watchdog.ts";
import { runDocument, STOPPED_EARLY } from "../run/document_run.ts";
import type { Found } from "./find_files.ts";
import { type Document, loadDocument } from "./load.ts";
import { type Plan, planFor } from "../run/plan.ts";
import type { Project } from "./project.ts";
import type { FileResult } from "../report/results.ts";

export interface ProjectRunOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
  readonly jobs?: number;
  readonly failFast?: boolean;
  readonly signal?: AbortSignal;
  readonly onStep?: (path: string, step: Step) => void;
  /** Called for each document, in the order of the files. */
  readonly onFile?: (file: FileResult) => void;
}

/** Reads a document, or says why it cannot be run. */
export async function tryToLoad(
  { path, fault }: Found,
  project: Project,
): Promise<Document | FileResult> {
  if (fault) {
    return { path, commands: [], unread: [], error: `${path}: ${fault}` };
  }
  try {
    return await loadDocument(path, project);
  } catch (error) {
    if (!(error instanceof RehearseError)) throw error;
    return { path, commands: [], unread: [], error: error.message };
  }
}

/** Under `compat`, some blocks stay in a real folder unless a private one is asked for. */
function sharesFolder({ settings }: Document, { workdir }: Plan): boolean {
  return workdir === "here" ||
    (settings.compat !== undefined && settings.workdir === "auto");
}

/** Runs every document, several at a time where they cannot touch the same files. */
export async function runProject(
  project: Project,
  options: ProjectRunOptions,
): Promise<FileResult[]> {
  const { fix, force = false, jobs, failFast, signal, onStep, onFile } =
    options;
  const stop = new AbortController();
  const interrupt = () => stop.abort();
  const onFailure = failFast ? () => stop.abort(STOPPED_EARLY) : undefined;

  async function run(
    document: Document,
    plan: Plan,
  ): Promise<FileResult | undefined> {
    if (stop.signal.aborted) return undefined;
    const { proposals, ...file } = await runDocument(document, plan, {
      signal: stop.signal,
      fix: fix && { force },
      onFailure,
      onStep,
    });
    if (fix === undefined || proposals.length === 0) return file;
    const { fixDocument } = await import("../fix/fix_document.ts");
    return await fixDocument(document, file, proposals, fix);
  }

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
    const plan = planFor(loaded.steps, loaded.settings);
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
