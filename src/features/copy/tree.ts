import { dirname, join } from "node:path";
import { causeOf, RehearseError } from "../../core/model/errors.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { removeTree, scratchFolder } from "../../core/os/scratch.ts";
import { entriesOf, realPathOf, statOf } from "../../core/os/text_file.ts";
import { delay, now } from "../../core/os/wait.ts";
import { changesInProject, changesSince, writeStamp } from "./changes.ts";
import { LargeParts } from "./large_parts.ts";
import { Layout } from "./layout.ts";
import { relocatedLink, relocatedText } from "./references.ts";
import {
  entryAt,
  FolderSurvey,
  namesIn,
  type Size,
  type SurveyedEntry,
} from "./survey.ts";
import type { CopyRequest, TakeOptions } from "./request.ts";

/** Blocking calls copy twice as fast, but the pages that are running must be heard in between. */
const MOST_BLOCKING = { ms: 10, bytes: 4 << 20 };

/** Tells a folder from another that took its name, and from itself under another owner. */
function identityOf(place: string): string | undefined {
  try {
    const { isDirectory, ino, uid, gid } = Deno.lstatSync(place);
    return isDirectory ? `${ino} ${uid} ${gid}` : undefined;
  } catch {
    return undefined;
  }
}

function isUnreadable(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied ||
    error instanceof Deno.errors.NotFound;
}

/** The files of one copy. An update rewrites only what has changed, there or in the project. All paths are real ones. */
export class Tree {
  /** As it was when last copied whole. */
  size: Size = { entries: 0, bytes: 0 };
  readonly layout: Layout;
  readonly scratch = scratchFolder();
  readonly #stamps = { copy: join(this.scratch.path, "copied"), project: "" };
  /** Each copied folder's entry, and the identity of its copy. */
  readonly #folders = new Map<
    string,
    { entry: SurveyedEntry; identity?: string }
  >();
  /** The entries whose copies hold the root's name. */
  readonly #relocated = new Set<string>();
  /** The folders that an update has made writable, until it gives them back their modes and times. */
  readonly #open = new Set<string>();
  /** Whether the stamps tell all that has changed. */
  #isKnown = false;
  #signal: AbortSignal | undefined;
  #epoch: symbol | undefined;
  #pausedAt = 0;

  /** `leftovers` collects each path at which a page has made something. */
  constructor(
    projects: readonly string[],
    readonly request: CopyRequest,
    readonly leftovers: Set<string>,
  ) {
    this.layout = new Layout(projects);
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
  async update(
    { signal, epoch, pages = [], commands = "" }: TakeOptions,
  ): Promise<void> {
    const isKnown = this.#isKnown;
    const isSameProject = epoch !== undefined && epoch === this.#epoch;
    [this.#isKnown, this.#signal, this.#epoch] = [false, signal, epoch];
    try {
      const isDone = isKnown &&
        await this.#copyChanges(isSameProject, commands);
      if (!isDone) await this.#copyAll(pages, commands);
    } catch (error) {
      if (error instanceof RehearseError) throw error;
      const [project] = this.layout.originals;
      const cause = signal?.aborted ? "interrupted" : causeOf(error);
      throw new RehearseError(
        `cannot copy the project ${project} to ${
          dirname(this.scratch.path)
        } (see TMPDIR): ${cause}`,
      );
    }
    this.#isKnown = true;
  }

  async #copyAll(pages: readonly string[], commands: string): Promise<void> {
    const { layout } = this;
    // The root itself stays, since a sandbox may have it mounted.
    if (identityOf(layout.root)) {
      Deno.chmodSync(layout.root, 0o700);
      for (const name of namesIn(layout.root)) {
        await removeTree(join(layout.root, name));
      }
    } else await removeTree(layout.root);
    [this.#folders, this.#relocated, this.#open].forEach((all) => all.clear());
    if (this.request.linksLargeParts) {
      layout.largeParts = new LargeParts(pages.map(realPathOf), commands);
    }
    await this.#stampProject();
    const survey = new FolderSurvey(layout, this.request.isSandboxed);
    while (!await this.#list(survey, ["/"]));
    this.size = survey.size;
    await this.#write(survey);
    await writeStamp(this.#stamps.copy);
  }

  /** Returns false if that is not enough. */
  async #copyChanges(
    isSameProject: boolean,
    commands: string,
  ): Promise<boolean> {
    const { layout } = this;
    const [inCopy, inProject] = await Promise.all([
      changesSince(this.#stamps.copy, [layout.root]),
      isSameProject ? [] : this.#changesInProject(),
    ]);
    if (!inCopy.isComplete) return false;
    for (const path of inProject) this.#reread(path);
    const changed = new Set([
      ...inCopy.paths.map((place) => layout.originalOf(place)),
      ...inProject,
      ...this.#relocated,
      ...layout.largeParts?.openNamedIn(commands) ?? [],
    ]);
    this.#relocated.clear();
    const removed = await this.#removeStale(changed);
    const survey = new FolderSurvey(layout, this.request.isSandboxed);
    if (removed.has("/") || !await this.#list(survey, removed)) return false;
    // A move changes the root every time, so that alone calls for no new stamp.
    const isRewritten = [...this.#open].some((folder) => folder !== "/");
    await this.#write(survey);
    if (isRewritten) await writeStamp(this.#stamps.copy);
    return true;
  }

  async #changesInProject(): Promise<string[]> {
    const { layout } = this;
    const stamp = this.#stamps.project;
    // What changes during the search must be newer than the next stamp.
    await this.#stampProject();
    const linked = layout.largeParts?.folders;
    return (await changesInProject(stamp, layout.originals, linked))
      .filter((path) => layout.holds(path))
      // No folder that is searched tells of an original that has gone.
      .concat(layout.originals.filter((path) => !statOf(path)));
  }

  async #stampProject(): Promise<void> {
    const name = this.#stamps.project.endsWith("even") ? "odd" : "even";
    await writeStamp(this.#stamps.project = join(this.scratch.path, name));
  }

  /** Removes from the copy what may differ, and returns the paths to copy again. */
  async #removeStale(changed: ReadonlySet<string>): Promise<Set<string>> {
    const { layout } = this;
    const removed = new Set<string>();
    // Folders come first, so no path is reached through a link that a page put in a folder's place.
    for (const path of [...changed].sort()) {
      if (foldersUp(path).some((each) => removed.has(each))) continue;
      const different = this.#differencesIn(path) ?? [path];
      for (const each of different) {
        removed.add(each);
        if (each === "/") return removed;
        if (!this.#openFolder(dirname(each))) removed.delete(each);
        else await removeTree(layout.placeOf(each));
        this.#folders.delete(each);
      }
    }
    return removed;
  }

  /** Takes note of a change to a real folder, or forgets the folder if another has taken its name. */
  #reread(path: string): void {
    const known = this.#folders.get(path);
    if (!known) return;
    const entry = entryAt(path, this.layout);
    if (entry?.kind === "folder" && entry.inode === known.entry.inode) {
      known.entry = entry;
    } else this.#folders.delete(path);
  }

  /** What only one of a folder and its copy holds. Undefined unless the copy is the folder that we made. */
  #differencesIn(folder: string): string[] | undefined {
    const known = this.#folders.get(folder);
    const place = this.layout.placeOf(folder);
    if (!known || identityOf(place) !== known.identity) return undefined;
    this.#openFolder(folder);
    const extra = new Set(namesIn(place));
    const missing = known.entry.names.filter((name) => !extra.delete(name));
    extra.forEach((name) => this.leftovers.add(join(folder, name)));
    return [...missing, ...extra].map((name) => join(folder, name));
  }

  /** Returns false if the folder was left out of the copy. */
  #openFolder(folder: string): boolean {
    if (!this.#folders.has(folder)) return false;
    if (!this.#open.has(folder)) {
      Deno.chmodSync(this.layout.placeOf(folder), 0o700);
    }
    this.#open.add(folder);
    return true;
  }

  /** Returns false if it found more originals, which it has not listed yet. */
  async #list(survey: FolderSurvey, paths: Iterable<string>): Promise<boolean> {
    const { originals } = this.layout;
    for (const path of paths) {
      for (const _ of survey.list(path)) {
        if (this.#isPauseDue()) await this.#pause();
      }
    }
    return this.layout.originals === originals;
  }

  async #write({ entries }: FolderSurvey): Promise<void> {
    for (const [path, entry] of entries) {
      try {
        await this.#writeEntry(path, entry);
      } catch (error) {
        if (!isUnreadable(error)) throw error;
      }
      if (this.#isPauseDue()) await this.#pause();
    }
    for (const folder of this.#open) {
      const { entry } = this.#folders.get(folder) ?? {};
      if (!entry) continue;
      const place = this.layout.placeOf(folder);
      Deno.utimeSync(place, entry.mtime, entry.mtime);
      // We own the copy, whoever owns the project.
      Deno.chmodSync(place, entry.mode | 0o500);
    }
    this.#open.clear();
  }

  async #writeEntry(path: string, entry: SurveyedEntry): Promise<void> {
    const { layout } = this;
    const { kind, mode, mtime, bytes } = entry;
    const place = layout.placeOf(path);
    if (kind === "folder") {
      Deno.mkdirSync(place, { mode: 0o700, recursive: true });
      this.#folders.set(path, { entry, identity: identityOf(place) });
      this.#open.add(path);
      return;
    }
    if (kind === "large") {
      return Deno.symlinkSync(layout.realRoot + path, place);
    }
    if (kind === "alternates") {
      return Deno.writeTextFileSync(
        place,
        `${layout.realRoot}${entry.target}\n`,
      );
    }
    if (kind === "link") {
      const text = relocatedLink(path, entry.target, layout);
      if (text.startsWith(layout.root)) this.#relocated.add(path);
      return Deno.symlinkSync(text, place);
    }
    const text = kind === "referrer" ? relocatedText(path, layout) : undefined;
    if (text?.includes(layout.root)) this.#relocated.add(path);
    if (text !== undefined) Deno.writeTextFileSync(place, text);
    else if (bytes > MOST_BLOCKING.bytes) await Deno.copyFile(path, place);
    else Deno.copyFileSync(path, place);
    if (text !== undefined || !(mode & 0o400)) {
      Deno.chmodSync(place, mode | 0o400);
    }
    Deno.utimeSync(place, mtime, mtime);
  }

  #isPauseDue(): boolean {
    return now() - this.#pausedAt > MOST_BLOCKING.ms;
  }

  async #pause(): Promise<void> {
    await delay(0);
    this.#pausedAt = now();
    this.#signal?.throwIfAborted();
  }
}
