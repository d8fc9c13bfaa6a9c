import { basename, dirname, join, relative } from "node:path";
import { ifOurs } from "../../core/model/errors.ts";
import { Copies } from "../copy/copies.ts";
import {
  CONFIGS,
  isTooWide,
  outermost,
  projectOf,
} from "../../core/os/project_folder.ts";
import { realPathOf, statOf } from "../../core/os/text_file.ts";
import { delay } from "../../core/os/wait.ts";
import type { FileResult } from "../../report/results.ts";
import { STOPPED_EARLY } from "../../core/run/document_run.ts";
import {
  openProject,
  type Project,
  type ProjectRequest,
} from "../../app/project.ts";
import type { ProjectRunOptions } from "../../app/run_project.ts";
import { runWithBaseline } from "../../app/run_with_baseline.ts";
import { LATE_WRITE_MS, OwnWrites } from "./own_writes.ts";
import { Page } from "./pages.ts";
import { Recordings } from "./recordings.ts";
import { type FileChange, WatchedFiles } from "./watched_files.ts";

/** After so many runs in a row, a pause shows whether it is the user who keeps saving. */
const RUNS_BEFORE_PAUSE = 3;
const PAUSE_MS = 800;

/** What one round of checks came to. */
export interface Round {
  readonly files: readonly FileResult[];
  /** Whether any command ran, rather than being judged from its last run. */
  readonly hasRun: boolean;
  /** Files that changed during it, and that are taken to be written by the pages. */
  readonly presumed: readonly string[];
}

/** Hears of one round. */
export interface RoundListener
  extends Pick<ProjectRunOptions, "onStep" | "onFile" | "onNotice"> {
  /** With no round, a save or the signal has stopped it. */
  onEnd(round?: Round): Promise<void>;
}

export interface WatchOptions
  extends Pick<ProjectRunOptions, "jobs" | "failFast"> {
  readonly signal: AbortSignal;
  /** `saved` is empty for the first round. */
  onRound(project: Project, saved: readonly string[]): RoundListener;
  /** Hears of a fault that a later save may mend. */
  onError(message: string): void;
}

/** Checks a project, and again after each save, until the signal aborts. Pages are known by their real paths. */
export class Watcher {
  readonly #files = new WatchedFiles();
  readonly #copies = new Copies();
  readonly #writes = new OwnWrites();
  readonly #recordings = new Recordings((group) => {
    this.#hasRun = true;
    this.#writes.onRun(group);
  });
  #pages = new Map<string, Page>();
  /** The pages that the next round checks. */
  readonly #due = new Set<string>();
  /** The files whose saves led to that round. */
  readonly #saved = new Set<string>();
  /** Saved files that are no known pages, for which the project must be opened again. */
  readonly #others = new Set<string>();
  /** Whether a file has come during a run, which may be a new page. */
  #hasNewFile = false;
  #configs: readonly string[] = [];
  #hasRun = false;
  #project: Project;

  constructor(
    project: Project,
    readonly request: ProjectRequest,
    readonly options: WatchOptions,
  ) {
    this.#project = project;
  }

  async run(): Promise<void> {
    const { signal, onError } = this.options;
    try {
      await this.#take(this.#project);
      while (!signal.aborted) {
        const isSound = await this.#catchUp().then(
          () => true,
          ifOurs((message) => void onError(message)),
        );
        if (!isSound || this.#due.size === 0) {
          this.#writes.streak = 0;
          await this.#awaitSave(signal);
        } else await this.#round();
      }
    } finally {
      this.#files.close();
      await this.#copies.close();
    }
  }

  /** Watches this project's files. Its new pages are due. */
  async #take(project: Project): Promise<void> {
    const known = this.#pages;
    this.#project = project;
    this.#pages = new Map(project.files.map((found) => {
      const path = realPathOf(found.path);
      return [path, known.get(path) ?? new Page(found)];
    }));
    const paths = [...this.#pages.keys()];
    const places = [
      ...paths.map(dirname),
      ...this.request.paths.map(realPathOf).filter((path) =>
        statOf(path)?.isDirectory
      ),
    ];
    const roots = [...new Set(places.length > 0 ? places : [Deno.cwd()])].map((
      folder,
    ) => projectOf(folder));
    const { config } = this.request;
    const configs = typeof config === "string"
      ? [config]
      : project.layers.flatMap(({ folder }) =>
        CONFIGS.map((name) => join(folder, name))
      );
    this.#configs = [...configs, project.baseline ?? []].flat().map(realPathOf);
    this.#files.cover({
      folders: outermost(roots.filter((folder) => !isTooWide(folder))),
      files: [...paths, ...this.#configs],
    });
    for (const [path, page] of this.#pages) {
      if (known.has(path)) continue;
      await page.look(project);
      this.#due.add(path);
    }
    for (const [path, { found }] of known) {
      if (this.#pages.has(path)) continue;
      this.#due.delete(path);
      this.#recordings.forget(found.path);
    }
  }

  /** Makes every page due if a file has been saved that they may all depend on. */
  async #catchUp(): Promise<void> {
    if (this.#others.size === 0 && !this.#hasNewFile) return;
    this.#hasNewFile = false;
    const known = this.#pages;
    await this.#take(await openProject(this.request));
    const isOnlyPage = (path: string) => {
      const page = known.get(path) ?? this.#pages.get(path);
      return page !== undefined && !page.isModule;
    };
    if (![...this.#others].every(isOnlyPage)) {
      this.#recordings.forget();
      for (const [path, page] of this.#pages) {
        await page.look(this.#project);
        this.#due.add(path);
      }
    }
    this.#others.clear();
  }

  /** Takes note of a save. Tells whether it outdates what a run of that page, or of any, has done. */
  async #note(
    { path }: FileChange,
    isIdle: boolean,
  ): Promise<"none" | "page" | "all"> {
    const page = this.#pages.get(path);
    const edit = await page?.look(this.#project) ?? "code";
    if (edit === "nothing" && !isIdle) return "none";
    this.#saved.add(path);
    if (edit === "code" || !statOf(path)) this.#others.add(path);
    if (!page) return "all";
    // This is how a user asks for a run.
    if (edit === "nothing") this.#recordings.forget(page.found.path);
    this.#due.add(path);
    const readers = [...this.#pages].filter(([, other]) =>
      other.mentions(basename(path))
    );
    for (const [reader, { found }] of readers) {
      this.#recordings.forget(found.path);
      this.#due.add(reader);
    }
    if (edit === "code" || readers.length > 0) return "all";
    return edit === "commands" ? "page" : "none";
  }

  async #awaitSave(signal: AbortSignal): Promise<void> {
    for (let saves: FileChange[] = []; saves.length === 0 && !signal.aborted;) {
      await this.#files.wait(signal);
      saves = this.#files.changes().filter((change) =>
        this.#writes.isSave(change)
      );
      for (const save of saves) await this.#note(save, true);
    }
  }

  /** Runs nothing for a moment. A change meanwhile is surely no page's own. */
  async #pause(): Promise<void> {
    for (const ms of [LATE_WRITE_MS, PAUSE_MS]) {
      const over = new AbortController();
      const timer = delay(ms).then(() => over.abort());
      await this.#awaitSave(over.signal);
      if (ms === LATE_WRITE_MS) await timer;
    }
  }

  async #round(): Promise<void> {
    const { signal, jobs, failFast, onRound, onError } = this.options;
    const due = new Set(this.#due);
    const files = [...this.#pages].flatMap(([path, { found }]) =>
      due.has(path) ? found : []
    );
    const project = {
      ...this.#project,
      files,
      isWhole: this.#project.isWhole && due.size === this.#pages.size,
    };
    const listener = onRound(
      project,
      [...this.#saved].map((path) => relative(".", path)),
    );
    this.#due.clear();
    this.#saved.clear();
    this.#hasRun = false;
    const [outdated, ended] = [new AbortController(), new AbortController()];
    const stop = () => outdated.abort(STOPPED_EARLY);
    let hasWritten = false;

    const hear = async (changes: readonly FileChange[]) => {
      for (const change of changes) {
        const page = this.#pages.get(change.path);
        const isInput = Boolean(page) || this.#configs.includes(change.path);
        const kind = isInput && !this.#hasRun
          ? "saved"
          : this.#writes.duringRun(change, isInput);
        if (kind === "own") {
          hasWritten ||= this.#hasRun;
          this.#hasNewFile ||= change.isNew && this.#writes.streak === 0;
          await page?.look(project);
          continue;
        }
        const reach = await this.#note(change, false);
        if (
          kind === "saved" &&
          (reach === "all" || (reach === "page" && due.has(change.path)))
        ) stop();
      }
    };

    signal.addEventListener("abort", stop);
    const running = runWithBaseline(project, {
      jobs,
      failFast,
      signal: outdated.signal,
      copies: this.#copies,
      recorder: this.#recordings,
      onNotice: listener.onNotice,
      onStep: (path, step) => {
        this.#writes.onStep(path, step);
        listener.onStep?.(path, step);
      },
      onFile: (file) => {
        this.#writes.onStep(file.path);
        if (!outdated.signal.aborted) listener.onFile?.(file);
      },
    }).catch(ifOurs((message) => void onError(message))).finally(() =>
      ended.abort()
    );
    for (
      await this.#files.wait(ended.signal);
      !ended.signal.aborted;
      await this.#files.wait(ended.signal)
    ) {
      await hear(this.#files.changes());
    }
    const results = await running;
    // The events of the last writes may still be on their way.
    if (this.#hasRun && !signal.aborted) await hear(this.#files.changes(true));
    signal.removeEventListener("abort", stop);
    const isComplete = !outdated.signal.aborted;
    const presumed = this.#writes.onEnd(isComplete);
    if (!isComplete) due.forEach((path) => this.#due.add(path));
    if (this.#hasRun) this.#writes.streak++;
    // Output that was recorded before a file changed may be stale.
    if (presumed.length > 0) this.#recordings.forget();
    for (const [path, { found }] of hasWritten ? this.#pages : []) {
      if (!due.has(path)) this.#recordings.forget(found.path);
    }
    await listener.onEnd(
      isComplete && results
        ? {
          files: results,
          hasRun: this.#hasRun,
          presumed: presumed.map((path) => relative(".", path)),
        }
        : undefined,
    );
    const isRestarted = this.#due.size + this.#others.size > 0;
    if (
      isRestarted && !signal.aborted &&
      this.#writes.streak >= RUNS_BEFORE_PAUSE
    ) await this.#pause();
  }
}
