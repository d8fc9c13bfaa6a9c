import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../../core/model/errors.ts";
import { findProgram, runHelper } from "../../core/os/program.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { removeTree, scratchFolder } from "../../core/os/scratch.ts";
import { entriesOf, realPathOf, statOf } from "../../core/os/text_file.ts";
import { delay, now } from "../../core/os/wait.ts";
import { changesSince, writeStamp } from "./changes.ts";
import { LargeParts } from "./large_parts.ts";
import { Layout } from "./layout.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";
import {
  type CopiedEntry,
  type CopiedFolder,
  entryAt,
  namesIn,
  survey,
} from "./survey.ts";

/** Blocking calls copy twice as fast, but the pages that are running must be heard in between. */
const MOST_BLOCKING = { ms: 10, bytes: 4 << 20 };
const LN = findProgram("ln", { PATH: "/bin" }) ?? "ln";
const MOST_ARGUMENTS = 1000;

/** Tells a folder from another that took its name, and from itself under another owner. */
function identityOf(place: string): string | undefined {
  try {
    const { isDirectory, ino, uid, gid } = Deno.lstatSync(place);
    return isDirectory ? `${ino} ${uid} ${gid}` : undefined;
  } catch {
    return undefined;
  }
}

function passOverUnreadable(error: unknown): void {
  const { PermissionDenied, NotFound } = Deno.errors;
  if (error instanceof PermissionDenied || error instanceof NotFound) return;
  throw error;
}

/** The files of one copy. An update rewrites only what has changed, there or in the project. All paths are real ones. */
export class Tree {
  /** As it was when last copied whole. */
  bytes = 0;
  readonly layout: Layout;
  readonly scratch = scratchFolder();
  readonly #copyStamp = join(this.scratch.path, "copied");
  readonly #projectStamp = join(this.scratch.path, "read");
  /** Each copied folder's entry, and the identity of its copy. */
  readonly #folders = new Map<string, CopiedFolder & { identity?: string }>();
  /** The entries whose copies hold the root's name. */
  readonly #relocated = new Set<string>();
  /** The folders that an update has made writable, until it gives them back their modes and times. */
  readonly #open = new Set<string>();
  /** Whether the stamps tell all that has changed. */
  #isKnown = false;
  /** Those of the last update. */
  #options: TakeOptions = {};
  #pausedAt = 0;

  /** `leftovers` collects each path at which a page has made something. */
  constructor(
    readonly request: CopyRequest,
    readonly leftovers: Set<string>,
  ) {
    this.layout = new Layout(request.folders, request.isSandboxed);
    this.move();
    if (request.isSandboxed && request.linksLargeParts) {
      this.layout.realRoot = join(this.scratch.path, "real");
      Deno.symlinkSync("/", this.layout.realRoot);
    }
  }

  /** Gives the root a new name. The next update rewrites what holds the old one. */
  move(): void {
    const { layout } = this;
    const root = join(this.scratch.path, crypto.randomUUID().slice(0, 8));
    if (identityOf(layout.root)) Deno.renameSync(layout.root, root);
    else this.#isKnown = false;
    layout.root = root;
  }

  /** Removes the project's folders side by side, which is quicker than one walk. */
  async remove(): Promise<void> {
    const top = this.layout.placeOf(this.layout.originals[0]);
    // A page may have put a link to real files in the place of a folder above them.
    const parts = realPathOf(top) === top ? entriesOf(top) : [];
    await Promise.all(
      parts.filter(({ isDirectory }) => isDirectory).map(({ name }) =>
        removeTree(join(top, name))
      ),
    );
    await this.scratch.remove();
  }

  /** Makes the copy what the project is now. */
  async update(options: TakeOptions): Promise<void> {
    const { epoch, signal } = options;
    const isKnown = this.#isKnown;
    const isSameProject = epoch !== undefined && epoch === this.#options.epoch;
    [this.#isKnown, this.#options] = [false, options];
    try {
      const isDone = isKnown && await this.#copyChanges(isSameProject);
      if (!isDone) await this.#copyAll();
    } catch (error) {
      if (error instanceof RehearseError) throw error;
      const [project] = this.layout.originals;
      const cause = signal?.aborted ? "interrupted" : causeOf(error);
      const temporary = dirname(this.scratch.path);
      throw new RehearseError(
        `cannot copy the project ${project} to ${temporary} (see TMPDIR): ${cause}`,
      );
    }
    this.#isKnown = true;
  }

  async #copyAll(): Promise<void> {
    const { layout } = this;
    const { pages = [], commands = "" } = this.#options;
    // The root itself stays, since a sandbox may have it mounted.
    if (identityOf(layout.root)) {
      Deno.chmodSync(layout.root, 0o700);
      for (const name of namesIn(layout.root)) {
        await removeTree(join(layout.root, name));
      }
    } else await removeTree(layout.root);
    [this.#folders, this.#relocated, this.#open].forEach((all) => all.clear());
    await writeStamp(this.#projectStamp);
    if (this.request.linksLargeParts) {
      layout.largeParts = new LargeParts(layout.originals, pages, commands);
    }
    const { entries, needed, bytes } = await survey(["/"], layout, this.#pace);
    if (layout.add(needed)) return await this.#copyAll();
    this.bytes = bytes;
    await this.#write(entries);
  }

  /** Returns false if that is not enough. */
  async #copyChanges(isSameProject: boolean): Promise<boolean> {
    const { layout } = this;
    const [inCopy, inProject] = await Promise.all([
      changesSince(this.#copyStamp, [layout.root]),
      isSameProject ? [] : this.#changesInProject(),
    ]);
    if (!inCopy.isComplete) return false;
    for (const path of inProject) this.#reread(path);
    const changed = new Set([
      ...inCopy.paths.map((place) => layout.originalOf(place)),
      ...inProject,
      ...this.#relocated,
      ...layout.largeParts?.openNamedIn(this.#options.commands ?? "") ?? [],
    ]);
    this.#relocated.clear();
    const removed = await this.#removeStale(changed);
    if (removed.has("/")) return false;
    const { entries, needed } = await survey(removed, layout, this.#pace);
    if (layout.add(needed)) return false;
    await this.#write(entries);
    return true;
  }

  async #changesInProject(): Promise<string[]> {
    const { layout, layout: { originals, largeParts } } = this;
    const old = `${this.#projectStamp}.old`;
    // What changes during the search must be newer than the next stamp.
    Deno.renameSync(this.#projectStamp, old);
    await writeStamp(this.#projectStamp);
    const { paths } = await changesSince(old, originals, largeParts?.folders);
    return paths.filter((path) => layout.holds(path))
      // No folder that is searched tells of an original that has gone.
      .concat(originals.filter((path) => !statOf(path)));
  }

  /** Takes note of a change to a real folder, or forgets the folder if another has taken its name. */
  #reread(path: string): void {
    const known = this.#folders.get(path);
    const entry = known && entryAt(path, this.layout);
    if (entry?.kind === "folder" && entry.info?.ino === known?.info?.ino) {
      this.#folders.set(path, { ...known, ...entry });
    } else this.#folders.delete(path);
  }

  /** Removes from the copy what may differ, and returns the paths to copy again. */
  async #removeStale(changed: ReadonlySet<string>): Promise<Set<string>> {
    const removed = new Set<string>();
    // Folders come first, so no path is reached through a link that a page put in a folder's place.
    for (const inner of [...changed].sort()) {
      // What is no copied folder is replaced whole, whatever has changed in it.
      const path = foldersUp(inner).findLast((each) =>
        !this.#folders.has(each)
      ) ?? inner;
      if (removed.has(path)) continue;
      for (const each of this.#differencesIn(path) ?? [path]) {
        removed.add(each);
        if (each === "/") return removed;
        this.#folders.delete(each);
        this.#openFolder(dirname(each));
        await removeTree(this.layout.placeOf(each));
      }
    }
    return removed;
  }

  /** What only one of a folder and its copy holds. Undefined unless the copy is the folder that we made. */
  #differencesIn(folder: string): string[] | undefined {
    const known = this.#folders.get(folder);
    const place = this.layout.placeOf(folder);
    if (!known || identityOf(place) !== known.identity) return undefined;
    this.#openFolder(folder);
    const extra = new Set(namesIn(place));
    const missing = known.names.filter((name) => !extra.delete(name));
    extra.forEach((name) => this.leftovers.add(join(folder, name)));
    return [...missing, ...extra].map((name) => join(folder, name));
  }

  #openFolder(folder: string): void {
    if (this.#open.has(folder)) return;
    Deno.chmodSync(this.layout.placeOf(folder), 0o700);
    this.#open.add(folder);
  }

  async #write(entries: ReadonlyMap<string, CopiedEntry>): Promise<void> {
    const writeEntries = async () => {
      for (const [path, entry] of entries) {
        await this.#writeEntry(path, entry).catch(passOverUnreadable);
        await this.#pace();
      }
    };
    await Promise.all([this.#linkMany(entries), writeEntries()]);
    for (const folder of this.#open) {
      const { mtime = new Date(), mode = 0o755 } =
        this.#folders.get(folder)?.info ?? {};
      const place = this.layout.placeOf(folder);
      Deno.utimeSync(place, mtime!, mtime!);
      // We own the copy, whoever owns the project.
      Deno.chmodSync(place, mode! & 0o7777 | 0o500);
    }
    // A move changes the root every time, so that alone calls for no new stamp.
    this.#open.delete("/");
    if (this.#open.size + entries.size > 0) await writeStamp(this.#copyStamp);
    this.#open.clear();
  }

  /** `ln` makes the links of a folder such as node_modules, while we copy the files. */
  async #linkMany(entries: ReadonlyMap<string, CopiedEntry>): Promise<void> {
    const { layout } = this;
    for (const [path, entry] of entries) {
      if (entry.kind !== "folder" || !entry.linked) continue;
      const [place, real] = [layout.placeOf(path), layout.realRoot + path];
      const targets = [...entry.linked].map((name) => `${real}/${name}`);
      Deno.mkdirSync(place, { mode: 0o700, recursive: true });
      while (targets.length > 0) {
        const some = targets.splice(-MOST_ARGUMENTS);
        const { success, output } = await runHelper([LN, "-s", ...some, place]);
        if (!success) throw new Error(output);
      }
    }
  }

  async #writeEntry(path: string, entry: CopiedEntry): Promise<void> {
    const place = this.layout.placeOf(path);
    if (entry.kind === "folder") {
      Deno.mkdirSync(place, { mode: 0o700, recursive: true });
      this.#folders.set(path, { ...entry, identity: identityOf(place) });
      return void this.#open.add(path);
    }
    this.#folders.delete(path);
    if (entry.text?.includes(this.layout.root)) this.#relocated.add(path);
    if (entry.kind === "link") return Deno.symlinkSync(entry.text, place);
    if (entry.kind === "file") {
      const { text, info: { mode, mtime, size } } = entry;
      if (text !== undefined) Deno.writeTextFileSync(place, text);
      else if (size > MOST_BLOCKING.bytes) await Deno.copyFile(path, place);
      else Deno.copyFileSync(path, place);
      if (text !== undefined || !(mode! & 0o400)) {
        Deno.chmodSync(place, mode! & 0o7777 | 0o400);
      }
      return Deno.utimeSync(place, mtime!, mtime!);
    }
    Deno.mkdirSync(`${place}/info`, { recursive: true });
    Deno.mkdirSync(`${place}/pack`);
    Deno.writeTextFileSync(`${place}/info/alternates`, `${entry.text}\n`);
  }

  /** Gives other work a turn, if it is due. */
  readonly #pace = async (): Promise<void> => {
    if (now() - this.#pausedAt < MOST_BLOCKING.ms) return;
    await delay(0);
    this.#pausedAt = now();
    this.#options.signal?.throwIfAborted();
  };
}
