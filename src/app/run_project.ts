import { Copies } from "../features/copy/copies.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import type { Document } from "../core/read/read.ts";
import { type FileResult, isNewFailure } from "../report/results.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import { checkGroup, planGroup, type PlannedGroup } from "./check_group.ts";
import type { FixOptions } from "./fixing.ts";
import { type Group, groupsOf } from "./groups.ts";
import { noticesOf } from "./notices.ts";
import type { Project } from "./project.ts";

export interface ProjectRunOptions
  extends Omit<FixOptions, "signal" | "onFailure" | "copies" | "epoch"> {
  /** Lets several runs share their copies of the project; the caller closes it. */
  readonly copies?: Copies;
  /** Takes every failure of this run for a known one. */
  readonly updatesBaseline?: boolean;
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
function runsAlone({ documents, plans: [{ workdir }] }: PlannedGroup): boolean {
  const [{ steps, settings }] = documents;
  return workdir === "here" ||
    (workdir === "copy" && settings.workdir === "auto") ||
    steps.some((step) => (step.kind === "run" ? step : step.adapter)?.folder);
}

/** Runs every document, several at a time where they cannot touch the same files. */
export async function runProject(
  project: Project,
  options: ProjectRunOptions,
): Promise<FileResult[]> {
  const { jobs, failFast, force, updatesBaseline, onFile, onNotice } = options;
  const hasBaseline = project.baseline !== undefined || updatesBaseline;
  const { openBaseline } = hasBaseline ? await import("./baseline.ts") : {};
  const baseline = openBaseline?.(project, updatesBaseline, force);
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
  const signal = AbortSignal.any([stop.signal, options.signal ?? []].flat());
  const onFailure = failFast ? () => stop.abort(STOPPED_EARLY) : undefined;
  const pages = project.files.map(({ path }) => path);
  const how = { ...options, ...baseline, copies, pages, signal, onFailure };
  const read: Document[] = [];
  const files: FileResult[] = [];
  const running = new Set<Promise<unknown>>();
  let reported = Promise.resolve();
  let lastAlone = Promise.resolve<FileResult[]>([]);

  async function run(group: PlannedGroup): Promise<FileResult[]> {
    if (signal.aborted) return [];
    let before: ReadonlySet<string> | undefined;
    function onGroup(group: PlannedGroup): void {
      // What the copies lose from now on was made by these documents themselves.
      before ??= new Set(copies.leftovers);
      options.onGroup?.(group);
    }
    const files = await runGroup(group, { ...how, epoch, onGroup });
    if (options.omitsHints) return files;
    const { documents, plans: [{ workdir }] } = group;
    return await Promise.all(files.map(async (file) => {
      const hasFailure = file.commands.some(isNewFailure);
      if (!hasFailure && file.unread.length === 0) return file;
      const document = documents.find(({ path }) => path === file.path)!;
      const { withHints } = await import("../features/adopt/hints.ts");
      const result = withHints(file, document, project.layers[0].folder);
      if (!hasFailure) return result;
      const { withPlaceHint } = await import("./place_hints.ts");
      const site = { document, workdir, leftovers: before ?? copies.leftovers };
      const commands = result.commands.map((each) => withPlaceHint(each, site));
      return { ...result, commands };
    }));
  }

  function start(group: Group | FileResult): Promise<FileResult[]> {
    if (!("documents" in group)) {
      onFailure?.();
      return Promise.resolve([group]);
    }
    read.push(...group.documents);
    const planned = planGroup(group, how);
    if (planned.plans[0].workdir !== "copy") epoch = undefined;
    if (jobs !== undefined || !runsAlone(planned)) return run(planned);
    return lastAlone = lastAlone.then(() => run(planned));
  }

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
      if (signal.aborted) break;
      const results = start(group);
      const slot: Promise<unknown> = results.then(() => running.delete(slot));
      running.add(slot);
      reported = reported.then(() => results).then(async (some) => {
        for (const file of baseline ? some.map(baseline.withKnown) : some) {
          files.push(file);
          await onFile?.(file);
        }
      });
    }
    await reported;
  } finally {
    if (!options.copies) await copies.close();
    await release();
  }
  if (onNotice && !signal.aborted) {
    for (const notice of await noticesOf(project, read)) onNotice(notice);
  }
  const notice = await baseline?.save(files, options.signal?.aborted);
  if (notice) onNotice?.(notice);
  return files;
}
