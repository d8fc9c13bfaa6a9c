import { dirname, join, relative } from "node:path";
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
import type { Found } from "../../app/find_files.ts";
import { LATE_WRITE_MS, OwnWrites } from "./own_writes.ts";
import { WatchedPage } from "./pages.ts";
import { WatchedFiles } from "./watched_files.ts";

/** After so many runs in a row, a pause shows whether it is the user who keeps saving. */
const RUNS_BEFORE_PAUSE = 3;
const PAUSE_MS = 800;

/** What one round of checks came to. */
export interface Round {
  readonly files: readonly FileResult[];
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
  #pages = new Map<string, WatchedPage>();
  /** The files whose saves call for a run. Any page may read any file, so every page runs. */
  readonly #saved = new Set<string>();
  /** Whether a file that was taken for the pages' own may be a new page. */
  #mayHaveNewPage = false;
  #configs: readonly string[] = [];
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
      this.#saved.clear();
      if (this.#pages.size > 0) await this.#round();
      while (!signal.aborted) {
        const isSound = await this.#catchUp().then(
          () => true,
          ifOurs((message) => void onError(message)),
        );
        if (isSound && this.#saved.size > 0) await this.#round();
        else {
          this.#writes.streak = 0;
          await this.#awaitSave(signal);
        }
      }
    } finally {
      await this.#copies.close();
    }
  }

  /** Watches this project's files. A new page calls for a run. */
  async #take(project: Project): Promise<void> {
    const known = this.#pages;
    this.#project = project;
    this.#pages = new Map(project.files.map((found) => {
      const path = realPathOf(found.path);
      return [path, known.get(path) ?? new WatchedPage(found)];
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
    this.#files.cover(
      outermost(roots.filter((folder) => !isTooWide(folder))),
      [...paths, ...this.#configs],
    );
    for (const [path, page] of this.#pages) {
      if (known.has(path)) continue;
      await page.look(project);
      this.#saved.add(path);
    }
  }

  /** Opens the project again, since a save may have changed its config or its list of pages. */
  async #catchUp(): Promise<void> {
    if (this.#saved.size === 0 && !this.#mayHaveNewPage) return;
    this.#mayHaveNewPage = false;
    await this.#take(await openProject(this.request));
  }

  /** The saved pages come first. Modules share an interpreter, so they keep their order. */
  #filesInOrder(): Found[] {
    const saved = new Set(
      [...this.#saved].map((path) => this.#pages.get(path)?.unit),
    );
    const isFirst = ({ unit }: WatchedPage) => saved.has(unit);
    return [...this.#pages.values()]
      .sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)))
      .map(({ found }) => found);
  }

  async #awaitSave(signal: AbortSignal): Promise<void> {
    for (let saves: string[] = []; saves.length === 0 && !signal.aborted;) {
      await this.#files.wait(signal);
      saves = this.#files.changes().filter((path) => this.#writes.isSave(path));
      for (const path of saves) {
        await this.#pages.get(path)?.look(this.#project);
        this.#saved.add(path);
      }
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
    const project = { ...this.#project, files: this.#filesInOrder() };
    const saved = [...this.#saved];
    const listener = onRound(
      project,
      saved.map((path) => relative(".", path)),
    );
    this.#saved.clear();
    const [outdated, ended] = [new AbortController(), new AbortController()];
    const stop = () => outdated.abort(STOPPED_EARLY);
    let isInPlace = false;

    const hear = async () => {
      for (const path of this.#files.changes()) {
        const page = this.#pages.get(path);
        if (await page?.look(project) === false) continue;
        const isInput = Boolean(page) || this.#configs.includes(path);
        if (this.#writes.isOwn(path, isInPlace && !isInput)) {
          this.#mayHaveNewPage ||= this.#writes.streak === 0;
        } else {
          this.#saved.add(path);
          stop();
        }
      }
    };

    signal.addEventListener("abort", stop);
    const running = runWithBaseline(project, {
      jobs,
      failFast,
      signal: outdated.signal,
      copies: this.#copies,
      onGroup: ({ plans }) => isInPlace ||= plans[0].workdir === "here",
      onNotice: listener.onNotice,
      onStep: listener.onStep,
      onFile: (file) => {
        if (!outdated.signal.aborted) return listener.onFile?.(file);
      },
    }).catch(ifOurs((message) => void onError(message))).finally(() =>
      ended.abort()
    );
    // The last look comes after the run has ended, and so finds writes whose events are still on their way.
    for (let hasEnded = false; !hasEnded;) {
      await this.#files.wait(ended.signal);
      hasEnded = ended.signal.aborted;
      await hear();
    }
    const results = await running;
    signal.removeEventListener("abort", stop);
    const isComplete = !outdated.signal.aborted;
    const presumed = this.#writes.endRun();
    if (!isComplete) saved.forEach((path) => this.#saved.add(path));
    await listener.onEnd(
      isComplete && results
        ? {
          files: results,
          presumed: presumed.map((path) => relative(".", path)),
        }
        : undefined,
    );
    if (
      this.#saved.size > 0 && !signal.aborted &&
      this.#writes.streak >= RUNS_BEFORE_PAUSE
    ) await this.#pause();
  }
}
