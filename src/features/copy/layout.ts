import { join, resolve } from "node:path";
import {
  foldersUp,
  outermost,
  TEMPORARY_FOLDERS,
} from "../../core/os/project_folder.ts";
import { SCRATCH_PREFIX } from "../../core/os/scratch.ts";
import {
  entryPath,
  isInside,
  realPathOf,
  statOf,
} from "../../core/os/text_file.ts";
import type { LargeParts } from "./large_parts.ts";

/** What may follow a path in a script, a config file or a variable. */
const DELIMITERS = String.raw`\s:;,'"()`;

/** Where such a path leads depends on who asks, as with `/dev/stdout`. */
export const DEVICE = /^\/(dev(?!\/shm)|proc)(\/|$)/;

/**
 * Which real paths are copied, and where. A copy keeps each one's whole path under a root of its own.
 * So `..` is private too, and a relative link between two of them needs no change.
 */
export class Layout {
  root = "";
  /** Given if they are linked rather than copied. */
  largeParts: LargeParts | undefined;
  /** What stands before a real path in a link to it. In the sandbox, the path itself leads to the copy. */
  realRoot = "";
  originals: readonly string[] = [];
  /** The starts of our own temporary folders' paths, where TMPDIR is in the project. */
  #scratches: readonly string[] = [];
  /** Finds absolute paths in text. The originals are spelt out, since they may hold spaces. */
  #pathPattern = /$^/g;
  readonly #realFolders = new Map<string, string | undefined>();

  /** In the sandbox, a link may not bring in anything from outside the project. */
  constructor(projects: readonly string[], readonly isSandboxed: boolean) {
    this.add(projects);
  }

  /** Has these copied too. Returns false if none is new. */
  add(paths: readonly string[]): boolean {
    const originals = outermost([...this.originals, ...paths]);
    if (originals.every((path) => this.originals.includes(path))) return false;
    this.originals = originals;
    this.#scratches = TEMPORARY_FOLDERS
      .filter((folder) => originals.some((each) => isInside(folder, each)))
      .map((folder) => join(folder, SCRATCH_PREFIX));
    const spelt = originals.map((path) =>
      `${path.replace(/[^\w/]/g, "\\$&")}(?![^/${DELIMITERS}])|`
    ).join("");
    this.#pathPattern = RegExp(
      `(?<![\\w.~-])(?:${spelt}/(?!/))[^${DELIMITERS}]*`,
      "g",
    );
    return true;
  }

  /** Whether this real path is copied. */
  holds(path: string): boolean {
    return this.originals.some((original) =>
      `${path}/`.startsWith(entryPath(original, ""))
    ) &&
      !this.#scratches.some((start) => path.startsWith(start));
  }

  /** For a folder above the originals, the names in it that lead to one. */
  namesTowards(folder: string): string[] {
    const names = this.originals
      .filter((path) => path !== folder && isInside(path, folder))
      .map((path) => path.slice(join(folder, "/").length).split("/")[0]);
    return [...new Set(names)];
  }

  /** Where the copy of a real path is, or would be. */
  placeOf(path: string): string {
    return path === "/" ? this.root : this.root + path;
  }

  /** The real path of which this is the copy. */
  originalOf(place: string): string {
    return place.slice(this.root.length) || "/";
  }

  /** The place of a path that leads into an original, perhaps through a link, as `/tmp` is on macOS. */
  locate(path: string): string {
    if (!path.startsWith("/") || DEVICE.test(path)) return path;
    if (isInside(path, this.root)) return path;
    const whole = resolve(path);
    // The shortest way in counts, since a link further down is copied as a link.
    for (const folder of foldersUp(whole).reverse()) {
      const real = this.#realFolder(folder);
      if (real === undefined) break;
      const original = join(real, whole.slice(folder.length));
      if (this.holds(real) && this.holds(original)) {
        return this.placeOf(original) + (path.endsWith("/") ? "/" : "");
      }
    }
    return path;
  }

  /** The text, with each path that leads into an original made to lead to its copy. */
  relocate(text: string): string {
    return text.replace(this.#pathPattern, (path) => this.locate(path));
  }

  #realFolder(path: string): string | undefined {
    if (!this.#realFolders.has(path)) {
      this.#realFolders.set(path, statOf(path) && realPathOf(path));
    }
    return this.#realFolders.get(path);
  }
}
