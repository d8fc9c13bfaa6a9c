import { dirname, join } from "node:path";
import { ifOurs } from "../../core/model/errors.ts";
import {
  CONFIGS,
  isTooWide,
  outermost,
  projectOf,
} from "../../core/os/project_folder.ts";
import { realPathOf, statOf } from "../../core/os/text_file.ts";
import { STOPPED_EARLY } from "../../core/run/document_run.ts";
import {
  openProject,
  type Project,
  type ProjectRequest,
} from "../../app/project.ts";
import type { ProjectRunOptions } from "../../app/run_project.ts";
import { LATE_WRITE_MS, OwnWrites } from "./own_writes.ts";
import { WatchedPage } from "./pages.ts";
import { WatchedFiles } from "./watched_files.ts";

/** After so many runs in a row, a pause shows whether it is the user who keeps saving. */
const RUNS_BEFORE_PAUSE = 3;
const PAUSE_MS = 800;

/** Tells when a project is to be checked again, and stops a run that a save outdates. Pages are known by their real paths. */
export class Watcher {
  readonly #files = new WatchedFiles();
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
    readonly signal: AbortSignal,
  ) {
    this.#project = project;
  }

  /** Yields at the start and after each save, until the signal aborts. `onError` hears of a fault that a later save may mend. */
  async *rounds(onError: (message: string) => void) {
    const { signal } = this;
    await this.#take(this.#project);
    this.#saved.clear();
    if (this.#pages.size > 0) yield this.#round();
    while (!signal.aborted) {
      const fault = await this.#catchUp().catch(ifOurs((message) => message));
      if (fault) onError(fault);
      if (fault || this.#saved.size === 0) {
        this.#writes.streak = 0;
        await this.#awaitSave(signal);
      } else yield this.#round();
      const isRestarting = this.#saved.size > 0 && !signal.aborted;
      if (isRestarting && this.#writes.streak >= RUNS_BEFORE_PAUSE) {
        await this.#pause();
      }
    }
  }

  /** Makes a round's run. Unless that is stopped, it also gives the files that changed meanwhile, and are taken to be written by the pages. */
  async during<Result>(
    run: (
      options: Pick<ProjectRunOptions, "onGroup"> & { signal: AbortSignal },
    ) => Promise<Result>,
  ): Promise<{ result: Result; presumed: string[] } | undefined> {
    const saved = [...this.#saved];
    this.#saved.clear();
    const [outdated, ended] = [new AbortController(), new AbortController()];
    const stop = () => outdated.abort(STOPPED_EARLY);
    let isInPlace = false;
    this.signal.addEventListener("abort", stop);
    if (this.signal.aborted) stop();
    const running = run({
      signal: outdated.signal,
      onGroup: ({ plans }) => isInPlace ||= plans[0].workdir === "here",
    }).finally(() => ended.abort());
    // The last look comes after the run has ended, and so finds writes whose events are still on their way.
    for (let hasEnded = false; !hasEnded;) {
      await this.#files.wait(ended.signal);
      hasEnded = ended.signal.aborted;
      await this.#noteSavesInRun(isInPlace);
      if (this.#saved.size > 0) stop();
    }
    const result = await running;
    this.signal.removeEventListener("abort", stop);
    const presumed = this.#writes.endRun();
    if (!outdated.signal.aborted) return { result, presumed };
    saved.forEach((path) => this.#saved.add(path));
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
    const named = this.request.paths.map(realPathOf)
      .filter((path) => statOf(path)?.isDirectory);
    const places = new Set([...paths.map(dirname), ...named]);
    if (places.size === 0) places.add(Deno.cwd());
    const roots = [...places].map((folder) => projectOf(folder));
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
  #round(): { project: Project; saved: string[] } {
    const saved = [...this.#saved];
    const units = new Set(saved.map((path) => this.#pages.get(path)?.unit));
    const isFirst = ({ unit }: WatchedPage) => Number(units.has(unit));
    const files = [...this.#pages.values()]
      .sort((a, b) => isFirst(b) - isFirst(a)).map(({ found }) => found);
    return { project: { ...this.#project, files }, saved };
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

  /** Runs nothing for a moment. A change meanwhile is surely no page's own, and so ends the streak. */
  async #pause(): Promise<void> {
    const over = AbortSignal.timeout(LATE_WRITE_MS + PAUSE_MS);
    while (this.#writes.streak > 0 && !over.aborted) {
      await this.#awaitSave(over);
    }
  }

  async #noteSavesInRun(isInPlace: boolean): Promise<void> {
    for (const path of this.#files.changes()) {
      const page = this.#pages.get(path);
      if (await page?.look(this.#project) === false) continue;
      const isInput = Boolean(page) || this.#configs.includes(path);
      if (this.#writes.isOwn(path, isInPlace && !isInput)) {
        this.#mayHaveNewPage ||= this.#writes.streak === 0;
      } else this.#saved.add(path);
    }
  }
}
