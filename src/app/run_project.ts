import { Copies } from "../features/copy/copies.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import type { Document } from "../core/read/read.ts";
import type { FileResult } from "../report/results.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Plan } from "../core/run/plan.ts";
import { checkGroup, planGroup } from "./check_group.ts";
import type { FixOptions } from "./fixing.ts";
import { type Group, groupsOf } from "./groups.ts";
import { hinted, withPlaceHints } from "./hints.ts";
import { Notices } from "./notices.ts";
import type { Project } from "./project.ts";

export interface ProjectRunOptions
  extends Omit<FixOptions, "signal" | "onFailure" | "copies" | "epoch"> {
  /** Lets several runs share their copies of the project; the caller closes it. */
  readonly copies?: Copies;
  readonly jobs?: number;
  /** For a run whose hints nobody reads. */
  readonly omitsHints?: boolean;
  readonly failFast?: boolean;
  readonly signal?: AbortSignal;
  /** Called for each document, in the order of the files; those that share a stage come together. */
  readonly onFile?: (file: FileResult) => void | Promise<void>;
  /** Hears of doubts about the config. */
  readonly onNotice?: (message: string) => void;
}

/** A page in a real folder must run alone. So does one in the default copy, since pages may share a port or a server. */
function runsAlone({ steps, settings }: Document, { workdir }: Plan): boolean {
  return workdir === "here" ||
    (workdir === "copy" && settings.workdir === "auto") ||
    steps.some((step) => (step.kind === "run" ? step : step.adapter)?.folder);
}

/** Runs every document, several at a time where they cannot touch the same files. */
export async function runProject(
  project: Project,
  options: ProjectRunOptions,
): Promise<FileResult[]> {
  const { jobs, failFast, signal, onFile, onNotice } = options;
  if (project.layers.some(({ options }) => options.sandbox)) {
    // Before any page runs, also those that are outside the sandbox.
    await (await import("../features/sandbox/sandbox.ts")).requireSandbox();
  }
  const runGroup = options.fix
    ? (await import("./fixing.ts")).fixGroup
    : checkGroup;
  const copies = options.copies ?? new Copies();
  // During a run, only a fix or a page outside a copy changes the project.
  let epoch = options.fix ? undefined : Symbol();
  const stop = new AbortController();
  const interrupt = () => stop.abort(signal?.reason);
  const onFailure = failFast ? () => stop.abort(STOPPED_EARLY) : undefined;
  const pages = project.files.map(({ path }) => path);
  const notices = new Notices(project);
  const files: FileResult[] = [];
  const running = new Set<Promise<unknown>>();
  let reported = Promise.resolve();
  let lastShared = Promise.resolve<FileResult[]>([]);

  function start(group: Group | FileResult): Promise<FileResult[]> {
    if (!("documents" in group)) {
      onFailure?.();
      return Promise.resolve([group]);
    }
    const { documents } = group;
    documents.forEach((document) => notices.add(document));
    const how = { ...options, copies, pages, signal: stop.signal, onFailure };
    const planned = planGroup(group, how);
    if (planned.plans[0].workdir !== "copy") epoch = undefined;
    const run = async () => {
      if (stop.signal.aborted) return [];
      let before: ReadonlySet<string> | undefined;
      const files = await runGroup(planned, {
        ...how,
        epoch,
        onGroup(group) {
          // What the copies lose from now on was made by these documents themselves.
          before ??= new Set(copies.leftovers);
          options.onGroup?.(group);
        },
      });
      if (options.omitsHints) return files;
      const { workdir } = planned.plans[0];
      return await Promise.all(files.map(async (file) => {
        const document = documents.find(({ path }) => path === file.path)!;
        return withPlaceHints(await hinted(file, document, project), {
          document,
          workdir,
          leftovers: before ?? copies.leftovers,
        });
      }));
    };
    return jobs === undefined && runsAlone(documents[0], planned.plans[0])
      ? lastShared = lastShared.then(run)
      : run();
  }

  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt);
  const release = holdWatchdog();
  try {
    // Later documents are read while those before them run.
    let groups = groupsOf(project, Boolean(options.fix), jobs);
    if (options.fix) {
      const { withSourcesLast } = await import("./source_order.ts");
      groups = withSourcesLast(groups, project, () => reported);
    }
    for await (const group of groups) {
      if (running.size >= (jobs ?? navigator.hardwareConcurrency)) {
        await Promise.race(running);
      }
      if (stop.signal.aborted) break;
      const results = start(group);
      const slot: Promise<unknown> = results.then(() => running.delete(slot));
      running.add(slot);
      reported = reported.then(() => results).then(async (some) => {
        for (const file of some) {
          files.push(file);
          await onFile?.(file);
        }
      });
    }
    await reported;
  } finally {
    signal?.removeEventListener("abort", interrupt);
    if (!options.copies) await copies.close();
    await release();
  }
  if (onNotice && !stop.signal.aborted) {
    for (const notice of await notices.all()) onNotice(notice);
  }
  return files;
}
