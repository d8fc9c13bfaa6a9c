import { basename, dirname, join } from "node:path";
import { causeOf, RehearseError } from "../../core/model/errors.ts";
import { entriesOf, statOf } from "../../core/os/text_file.ts";
import { delay, now } from "../../core/os/wait.ts";
import { Ignored } from "../../core/os/ignored.ts";

/** An editor saves in several steps, which are over after so long a pause. */
const QUIET_MS = 20;
/** A file that has come or gone may be a step of a slower save, such as a draft that is yet to be renamed. */
const DRAFT_MS = 200;
const MOST_PAUSES = 15;
/** How often folders that keep coming and going are listed. */
const MOST_TRIES = 3;
/** Deno queues so many events, and drops the rest. */
const QUEUE_LENGTH = 16;

const PASSED_OVER = /^(\.git|\.hg|\.jj|node_modules|__pycache__|\.DS_Store)$/;
/** The swap files, locks and backups of vim, Emacs, Kate and JetBrains' editors. */
const EDITORS_OWN =
  /^(\..*\.sw[a-x]|4913|\.#.*|#.*#|.*~|.*\.kate-swp|.*___jb_\w+___)$/;

/** What to watch. Paths are real ones. */
export interface Territory {
  /** All that git does not ignore in these. */
  readonly folders: readonly string[];
  /** And these, wherever they are, and whether or not they exist. */
  readonly files: readonly string[];
}

export interface FileChange {
  readonly path: string;
  readonly isNew: boolean;
}

interface Listing {
  /** Each file has a stamp, which changes when it does. */
  readonly stamps: Map<string, string | undefined>;
  readonly folders: Map<string, number | null | undefined>;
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

function list({ folders, files }: Territory): Listing {
  const listing: Listing = {
    stamps: new Map(),
    folders: new Map(),
    ignored: new Set(),
  };
  function walk(folder: string, ignored: Ignored): void {
    listing.folders.set(folder, statOf(folder)?.ino);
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
    listing.folders.set(folder, statOf(folder)?.ino);
  }
  return listing;
}

/**
 * Tells which files have changed. Folders are watched rather than files, which outlasts a save by renaming;
 * and one by one, so that an ignored folder costs nothing. Events only say where to look.
 */
export class WatchedFiles {
  #territory: Territory = { folders: [], files: [] };
  #listing: Listing = list(this.#territory);
  #watcher: Deno.FsWatcher | undefined;
  #events: string[] = [];
  #mayLackEvents = false;
  #wake = () => {};

  /** Watches this from now on. What is new to it is taken as it stands. */
  cover(territory: Territory): void {
    if (JSON.stringify(territory) === JSON.stringify(this.#territory)) return;
    const { stamps } = this.#listing;
    this.#territory = territory;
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

  /** The changes since the last call: those that events have told of, or with `isThorough` all. */
  changes(isThorough = false): FileChange[] {
    const events = this.#events.splice(0);
    const { stamps, folders } = this.#listing;
    const isUnlisted = (path: string) =>
      folders.has(path) ||
      (!stamps.has(path) && statOf(path));
    if (isThorough || this.#mayLackEvents || events.some(isUnlisted)) {
      this.#mayLackEvents = false;
      this.#relist();
      const after = this.#listing.stamps;
      return [...new Set([...stamps.keys(), ...after.keys()])]
        .filter((path) => stamps.get(path) !== after.get(path))
        .map((path) => ({ path, isNew: stamps.get(path) === undefined }));
    }
    return [...new Set(events)].flatMap((path) => {
      const [before, stamp] = [stamps.get(path), stampOf(path)];
      if (!stamps.has(path) || stamp === before) return [];
      stamps.set(path, stamp);
      return { path, isNew: before === undefined };
    });
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  /** Lists again after each new watch, since a file may have come before its folder was watched. */
  #relist(): void {
    for (let tries = 1;; tries++) {
      const before = this.#listing.folders;
      const { folders } = this.#listing = list(this.#territory);
      const isWatched = this.#watcher && folders.size === before.size &&
        [...folders].every(([path, id]) => before.get(path) === id);
      if (isWatched) return;
      this.close();
      try {
        this.#watcher = Deno.watchFs([...folders.keys()], { recursive: false });
        this.#listen(this.#watcher);
        if (tries >= MOST_TRIES) return;
      } catch (error) {
        if ([...folders.keys()].every(statOf) && tries >= MOST_TRIES) {
          throw new RehearseError(
            `cannot watch ${folders.size} folders: ${causeOf(error)}`,
          );
        }
      }
    }
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    let [burst, lastAt] = [0, 0];
    for await (const { kind, paths } of watcher) {
      burst = now() - lastAt < QUIET_MS ? burst + 1 : 1;
      lastAt = now();
      this.#mayLackEvents ||= burst >= QUEUE_LENGTH;
      if (kind === "access") continue;
      this.#events.push(
        ...paths.filter((path) =>
          !isPassedOver(basename(path)) && !this.#listing.ignored.has(path)
        ),
      );
      if (this.#events.length > 0 || this.#mayLackEvents) this.#wake();
    }
  }
}
