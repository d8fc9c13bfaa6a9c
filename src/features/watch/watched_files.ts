import { basename, dirname, join } from "node:path";
import { causeOf, RehearseError } from "../../core/model/errors.ts";
import { entriesOf, statOf } from "../../core/os/text_file.ts";
import { delay } from "../../core/os/wait.ts";
import { Ignored } from "../../core/os/ignored.ts";
import { folderEvents } from "./folder_events.ts";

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

/** What to watch. Paths are real ones. */
export interface WatchTargets {
  /** All that git does not ignore in these. */
  readonly folders: readonly string[];
  /** And these, wherever they are, and whether or not they exist. */
  readonly files: readonly string[];
}

interface Listing {
  /** Each file has a stamp, which changes when it does. */
  readonly stamps: Map<string, string | undefined>;
  readonly folders: Set<string>;
  readonly ignored: Set<string>;
}

/** The report may be sent to a file of the project. */
const REPORTS = ["/dev/fd/1", "/dev/fd/2"].map(statOf);

function stampOf(path: string): string | undefined {
  const info = statOf(path);
  if (
    REPORTS.some((report) =>
      info?.ino === report?.ino && info?.dev === report?.dev && info
    )
  ) return "report";
  return info && [info.ino, info.size, info.mode, info.mtime?.getTime()].join();
}

function isPassedOver(name: string): boolean {
  return PASSED_OVER.test(name) || EDITORS_OWN.test(name);
}

/** git lists no such folder, though it would list a file that is put there. */
function holdsNoFile(folder: string): boolean {
  try {
    for (const { name, isDirectory } of Deno.readDirSync(folder)) {
      if (!isDirectory || !holdsNoFile(join(folder, name))) return false;
    }
    return true;
  } catch {
    return false;
  }
}

function list({ folders, files }: WatchTargets): Listing {
  const listing: Listing = {
    stamps: new Map(),
    folders: new Set(),
    ignored: new Set(),
  };
  function walk(folder: string, ignored: Ignored): void {
    listing.folders.add(folder);
    for (const { name, isDirectory } of entriesOf(folder)) {
      const path = join(folder, name);
      if (isPassedOver(name)) continue;
      if (
        ignored.has(path, isDirectory) && !(isDirectory && holdsNoFile(path))
      ) {
        listing.ignored.add(path);
      } else if (isDirectory) walk(path, ignored.inside(path));
      else listing.stamps.set(path, stampOf(path));
    }
  }
  for (const folder of folders) {
    if (statOf(folder)) walk(folder, Ignored.in(folder));
  }
  for (const path of files) {
    let folder = dirname(path);
    while (!statOf(folder)) folder = dirname(folder);
    listing.stamps.set(path, stampOf(path));
    listing.folders.add(folder);
  }
  return listing;
}

/**
 * Tells which files have changed. Folders are watched rather than files, which outlasts a save by renaming;
 * and one by one, so that an ignored folder costs nothing. Events only say when to look.
 */
export class WatchedFiles {
  #targets: WatchTargets = { folders: [], files: [] };
  #listing: Listing = list(this.#targets);
  readonly #watcher = folderEvents((path) => this.#hear(path));
  #events: string[] = [];
  #wake = () => {};

  /** Watches this from now on. What is new to it is taken as it stands. */
  cover(targets: WatchTargets): void {
    if (JSON.stringify(targets) === JSON.stringify(this.#targets)) return;
    const { stamps } = this.#listing;
    this.#targets = targets;
    this.#relist();
    for (const [path, stamp] of stamps) {
      if (this.#listing.stamps.has(path)) this.#listing.stamps.set(path, stamp);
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
        this.#events.some((path) =>
          !this.#listing.stamps.get(path) !== !statOf(path)
        );
      if (signal.aborted || (isQuiet && !mayBeMidway())) return;
      seen = this.#events.length;
      await delay(QUIET_MS);
    }
  }

  /** The files that have come, gone or changed since the last call. */
  changes(): string[] {
    this.#events = [];
    const before = this.#listing.stamps;
    this.#relist();
    const after = this.#listing.stamps;
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path));
  }

  close(): void {
    this.#watcher.close();
  }

  /**
   * Lists again after a new watch, since a file may have come before its folder was watched. A folder
   * that was made anew looks like the old one, so those that are known are watched again first.
   */
  #relist(): void {
    for (let tries = 1;; tries++) {
      const watched = this.#listing.folders;
      const folders = [...watched].filter(statOf);
      try {
        if (folders.length > 0) this.#watcher.watch(folders);
      } catch (error) {
        if (!folders.every(statOf)) continue;
        throw new RehearseError(
          `cannot watch ${folders.length} folders: ${causeOf(error)}`,
        );
      }
      if (tries > MOST_TRIES) return;
      this.#listing = list(this.#targets);
      if ([...this.#listing.folders].every((path) => watched.has(path))) return;
    }
  }

  /** With no path, events have been lost. */
  #hear(path = ""): void {
    const { folders, stamps, ignored } = this.#listing;
    const isWatched = folders.has(dirname(path)) || folders.has(path) ||
      stamps.has(path);
    const isIgnored = isPassedOver(basename(path)) || ignored.has(path);
    if (path && (!isWatched || isIgnored)) return;
    this.#events.push(path);
    this.#wake();
  }
}
