import { basename, dirname, join } from "node:path";
import { causeOf, RehearseError } from "../../core/model/errors.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { entriesOf, statOf } from "../../core/os/text_file.ts";
import { delay } from "../../core/os/wait.ts";
import { Ignored } from "../../core/os/ignored.ts";
import { inotify, recursiveWatcher } from "./folder_events.ts";

/** An editor saves in several steps, which are over after so long a pause. */
const QUIET_MS = 20;
/** A file that has come or gone may be a step of a slower save, such as a draft that is yet to be renamed. */
const DRAFT_MS = 200;
const MOST_PAUSES = 15;
/** How often folders that keep coming and going are listed. */
const MOST_TRIES = 3;

const PASSED_OVER = /^(\.git|\.hg|\.jj|node_modules|__pycache__|\.DS_Store)$/;
/** The swap files, locks and backups of vim, Emacs, Kate and JetBrains' editors. */
const EDITORS_OWN =
  /^(\..*\.sw[a-x]|4913|\.#.*|#.*#|.*~|.*\.kate-swp|.*___jb_\w+___)$/;

/** The report may be sent to a file of the project. */
const REPORTS = ["/dev/fd/1", "/dev/fd/2"].flatMap((path) =>
  statOf(path) ?? []
);

/** Changes when the file does. */
function stampOf(path: string): string | undefined {
  const info = statOf(path);
  if (!info) return undefined;
  return REPORTS.some(({ ino, dev }) => ino === info.ino && dev === info.dev)
    ? "report"
    : [info.ino, info.size, info.mode, info.mtime?.getTime()].join();
}

function isPassedOver(name: string): boolean {
  return PASSED_OVER.test(name) || EDITORS_OWN.test(name);
}

/** git lists no such folder, though it would list a file that is put there. */
function holdsNoFile(folder: string): boolean {
  return entriesOf(folder).every(({ name, isDirectory }) =>
    isDirectory && holdsNoFile(join(folder, name))
  );
}

/**
 * Tells which files have changed. Folders are watched rather than files, which outlasts a save by renaming;
 * and one by one, so that an ignored folder costs nothing. Events only say when to look. Paths are real ones.
 */
export class WatchedFiles {
  #targets: Record<"folders" | "files", readonly string[]> = {
    folders: [],
    files: [],
  };
  #stamps = new Map<string, string | undefined>();
  /** The folders and the ignored entries that the last listing met. */
  readonly #folders = new Set<string>();
  readonly #ignored = new Set<string>();
  readonly #watch = (Deno.build.os === "linux" ? inotify : recursiveWatcher)(
    (path) => this.#hear(path),
  );
  #hasNewFolder = false;
  #events: string[] = [];
  #wake = () => {};

  /** Watches all that git does not ignore in the folders, and the files, whether or not they exist. What is new to it is taken as it stands. */
  cover(folders: readonly string[], files: readonly string[]): void {
    const targets = { folders, files };
    if (JSON.stringify(targets) === JSON.stringify(this.#targets)) return;
    this.#targets = targets;
    for (const [path, stamp] of this.#relist()) {
      if (this.#stamps.has(path)) this.#stamps.set(path, stamp);
    }
  }

  /** Waits until something has happened and has paused, or until the signal aborts. */
  async wait(signal: AbortSignal): Promise<void> {
    if (this.#events.length === 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        signal.addEventListener("abort", this.#wake = () => resolve());
      });
      signal.removeEventListener("abort", this.#wake);
    }
    for (let pauses = 0, seen = 0; pauses < MOST_PAUSES; pauses++) {
      const isQuiet = seen === this.#events.length;
      const mayBeMidway = () =>
        pauses * QUIET_MS < DRAFT_MS &&
        this.#events.some((path) => !this.#stamps.get(path) !== !statOf(path));
      if (signal.aborted || (isQuiet && !mayBeMidway())) return;
      seen = this.#events.length;
      await delay(QUIET_MS);
    }
  }

  /** The files that have come, gone or changed since the last call. */
  changes(): string[] {
    this.#events = [];
    const [before, after] = [this.#relist(), this.#stamps];
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path));
  }

  /** Returns the old stamps. It lists again after a new watch, since git may have been asked before a file came. */
  #relist(): ReadonlyMap<string, string | undefined> {
    const before = this.#stamps;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      [this.#stamps, this.#hasNewFolder] = [new Map(), false];
      [this.#folders, this.#ignored].forEach((all) => all.clear());
      for (const folder of this.#targets.folders.filter(statOf)) {
        this.#walk(folder, Ignored.in(folder));
      }
      for (const path of this.#targets.files) {
        this.#enter(foldersUp(dirname(path)).find(statOf)!);
        this.#stamps.set(path, stampOf(path));
      }
      if (!this.#hasNewFolder) break;
    }
    return before;
  }

  #walk(folder: string, ignored: Ignored): void {
    this.#enter(folder);
    for (const { name, isDirectory } of entriesOf(folder)) {
      const path = join(folder, name);
      if (isPassedOver(name)) continue;
      const isEmpty = () => isDirectory && holdsNoFile(path);
      if (ignored.has(path, isDirectory) && !isEmpty()) this.#ignored.add(path);
      else if (isDirectory) this.#walk(path, ignored.inside(path));
      else this.#stamps.set(path, stampOf(path));
    }
  }

  /** A folder that was made anew looks like the old one, so each is watched again. */
  #enter(folder: string): void {
    this.#folders.add(folder);
    try {
      if (this.#watch(folder)) this.#hasNewFolder = true;
    } catch (error) {
      // One that has gone, or cannot be entered, has nothing to watch.
      if (!statOf(`${folder}/.`)) return;
      throw new RehearseError(`cannot watch ${folder}: ${causeOf(error)}`);
    }
  }

  /** With no path, events have been lost. */
  #hear(path = ""): void {
    const isWatched = this.#folders.has(dirname(path)) ||
      this.#folders.has(path);
    const isIgnored = isPassedOver(basename(path)) || this.#ignored.has(path);
    if (path && !this.#stamps.has(path) && (!isWatched || isIgnored)) return;
    this.#events.push(path);
    this.#wake();
  }
}
