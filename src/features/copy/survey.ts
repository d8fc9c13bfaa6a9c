/** Lists what is to be copied before any of it is, so that a project that is too large is refused quickly. */
import { join } from "node:path";
import { RehearseError } from "../../core/model/errors.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { entryPath, isInside } from "../../core/os/text_file.ts";
import { borrowedObjects, isGitLock } from "./git.ts";
import type { Layout } from "./layout.ts";
import {
  mayRefer,
  mayRunRehearse,
  neededByFile,
  neededByLink,
} from "./references.ts";

export interface Size {
  entries: number;
  bytes: number;
}

export const LIMIT: Readonly<Size> = { entries: 250_000, bytes: 4 * 2 ** 30 };
const LIMIT_IN_WORDS = { entries: "250,000 files", bytes: "4 GiB" };

/** A real file, folder or link. */
export interface SurveyedEntry {
  /**
   * A `referrer` is a file that may hold paths. What is `large` becomes a link to the real thing, and
   * `alternates` is the file that lends git the real objects.
   */
  readonly kind:
    | "folder"
    | "file"
    | "referrer"
    | "link"
    | "large"
    | "alternates";
  readonly inode: number;
  readonly mode: number;
  readonly mtime: Date;
  readonly bytes: number;
  /** What a link says, or the real path that is linked or lent. */
  readonly target: string;
  /** What a folder holds. */
  readonly names: readonly string[];
}

/** For an entry that is not copied from a real one, such as a folder above the project. */
const MADE_UP = {
  kind: "folder",
  inode: -1,
  mode: 0o755,
  mtime: new Date(),
  bytes: 0,
  target: "",
} as const;

/** Undefined for what is left out: what is gone or cannot be read, git's locks, our own hook, sockets, named pipes and devices. */
export function entryAt(
  path: string,
  layout: Layout,
): SurveyedEntry | undefined {
  if (!layout.holds(path)) {
    const names = layout.namesTowards(path);
    return names.length > 0 ? { ...MADE_UP, names } : undefined;
  }
  const { largeParts } = layout;
  if (isGitLock(path) || largeParts?.isLeftOut(path)) return undefined;
  const borrowed = largeParts && borrowedObjects(path);
  if (borrowed) {
    const { store, names } = borrowed;
    if (names) return { ...MADE_UP, names };
    return path === join(store, "info/alternates")
      ? { ...MADE_UP, kind: "alternates", target: store, names: [] }
      : undefined;
  }
  let info: Deno.FileInfo;
  let target = "";
  let names: string[] = [];
  try {
    info = Deno.lstatSync(path);
    if (largeParts?.isLinked(path, info.isDirectory)) {
      return { ...MADE_UP, kind: "large", target: path, names: [] };
    }
    if (info.isSymlink) target = Deno.readLinkSync(path);
    if (info.isDirectory) names = namesIn(path);
  } catch {
    return undefined;
  }
  const { isDirectory, isSymlink, isFile, size } = info;
  const kind = isDirectory
    ? "folder"
    : isSymlink
    ? "link"
    : isFile && (mayRefer(path, size) ? "referrer" : "file");
  if (
    !kind || ((kind === "referrer" || kind === "link") && mayRunRehearse(path))
  ) return undefined;
  return {
    kind,
    inode: info.ino!,
    mode: info.mode! & 0o7777,
    mtime: info.mtime!,
    bytes: isFile ? size : 0,
    target,
    names,
  };
}

export function namesIn(folder: string): string[] {
  return Array.from(Deno.readDirSync(folder), ({ name }) => name);
}

export class TooLargeError extends RehearseError {}

/** One listing of some real paths and all that is below them. */
export class FolderSurvey {
  /** By real path. A folder comes before what it holds. */
  readonly entries = new Map<string, SurveyedEntry>();
  readonly size: Size = { entries: 0, bytes: 0 };
  /** The folders that were listed only as the way to an original. */
  readonly #above = new Set<string>();

  constructor(readonly layout: Layout, readonly isSandboxed: boolean) {}

  /** Lists a path, and adds to the layout what links and git need. It yields after each entry. */
  *list(path: string): Generator<void> {
    const { layout, entries } = this;
    // A second listing adds only the way to the new originals, and those.
    if (entries.has(path) && !this.#above.delete(path)) return;
    if (!layout.holds(path)) this.#above.add(path);
    else if (layout.originals.includes(path)) layout.largeParts?.search(path);
    const entry = entryAt(path, layout);
    if (!entry) return;
    entries.set(path, entry);
    this.#count(entry);
    const needed = entry.kind === "link"
      ? neededByLink(path, entry.target, layout, this.isSandboxed)
      : entry.kind === "referrer"
      ? neededByFile(path, layout)
      : [];
    needed.forEach((original) => layout.add(original));
    yield;
    for (const name of entry.names) yield* this.list(entryPath(path, name));
  }

  #count({ bytes }: SurveyedEntry): void {
    this.size.entries++;
    this.size.bytes += bytes;
    if (this.size.bytes > LIMIT.bytes) throw this.#refusal("bytes");
    if (this.size.entries > LIMIT.entries) throw this.#refusal("entries");
  }

  #refusal(measure: keyof Size): TooLargeError {
    const [project] = this.layout.originals;
    const shares = new Map<string, number>();
    for (const [path, { bytes }] of this.entries) {
      const part = foldersUp(path).findLast((folder) =>
        this.layout.holds(folder) && !isInside(project, folder)
      ) ?? project;
      const share = measure === "bytes" ? bytes : 1;
      shares.set(part, (shares.get(part) ?? 0) + share);
    }
    const [[largest]] = [...shares].sort(([, a], [, b]) => b - a);
    return new TooLargeError(
      `cannot copy the project ${project}: it is over the limit of ${
        LIMIT_IN_WORDS[measure]
      }, and the largest part seen is ${largest}. Move out what no page needs, run in a fresh clone, or set workdir to temp or here`,
    );
  }
}
