/** Finds what is large and not tracked by git, which `workdir: auto` links rather than copies. */
import { basename, dirname, join } from "node:path";
import { escapeRegExp } from "../../core/match/kinds.ts";
import { askGit } from "../../core/os/git.ts";
import {
  foldersUp,
  isProject,
  isTooWide,
} from "../../core/os/project_folder.ts";
import {
  entriesOf,
  entryPath,
  realPathOf,
  statOf,
} from "../../core/os/text_file.ts";
import { isGitFolder } from "./git.ts";

const MOST = { files: 2000, bytes: 50_000_000 };
/** So many links take longer to make than a process does to start. */
const MANY_LINKS = 100;

/** Inside a large folder, these hold the scripts, workspace links and editable installs that must lead to the copy. */
function leadsToProject(folder: string): boolean {
  const [, venv] =
    /^(.*)\/lib(\/python[^/]*(\/site-packages)?)?$/.exec(folder) ?? [];
  return /\/(\.?bin|@[^/]+)$/.test(folder) ||
    Boolean(venv && statOf(join(venv, "pyvenv.cfg"))) ||
    // `uv run` rewrites the record of the project's own install.
    (folder.endsWith(".dist-info") &&
      Boolean(statOf(join(folder, "direct_url.json"))));
}

function isIgnored(folder: string): boolean {
  return basename(folder) === "node_modules" ||
    askGit(dirname(folder), "check-ignore", "-q", folder) !== undefined;
}

/**
 * The large parts of a project. A large folder is still a folder in the copy, and the folders in it are
 * links. So `rm -rf build/*` removes only links.
 */
export class LargeParts {
  readonly folders = new Set<string>();
  readonly #files = new Set<string>();
  /** The folders beside a page that stands straight in a home or in /tmp. They are no part of its project. */
  readonly leftOut = new Set<string>();
  /** What git tracks and what the pages are, with the folders above them. */
  readonly #needed = new Set<string>();

  constructor(
    tops: readonly string[],
    pages: readonly string[],
    commands: string,
  ) {
    pages.forEach((path) => this.#need(realPathOf(path)));
    tops.forEach((top) => this.#search(top));
    this.openNamedIn(commands);
  }

  get isEmpty(): boolean {
    return this.folders.size + this.#files.size === 0;
  }

  isLinked(path: string, isFolder: boolean): boolean {
    return isFolder
      ? this.folders.has(dirname(path)) && !this.folders.has(path)
      : this.#files.has(path);
  }

  /** The names of the linked folders in a folder, if they are many. */
  manyLinksIn(folder: string): Set<string> | undefined {
    const names = (this.folders.has(folder) ? entriesOf(folder) : [])
      .filter(({ isDirectory }) => isDirectory).map(({ name }) => name)
      .filter((name) => !this.folders.has(entryPath(folder, name)));
    return names.length > MANY_LINKS ? new Set(names) : undefined;
  }

  /** Whether the copy has this folder with all that is in it, other than large parts. */
  copiesWhole(folder: string): boolean {
    return !foldersUp(folder).some((each) =>
      this.folders.has(each) || this.leftOut.has(each)
    );
  }

  #search(top: string): void {
    // In a repository only what is untracked needs to be weighed.
    if (!statOf(join(top, ".git")) && !this.#isLarge(top)) return;
    if (isTooWide(top) && !isProject(top)) {
      for (const { name, isDirectory } of entriesOf(top)) {
        const path = join(top, name);
        if (isDirectory && !this.#needed.has(path)) this.leftOut.add(path);
      }
    }
    const tracked = askGit(top, "ls-files", "-z", "--recurse-submodules");
    tracked?.match(/[^\0]*[^\0/]/g)?.forEach((name) =>
      this.#need(entryPath(top, name))
    );
    if (tracked !== undefined) this.#need(top);
    this.#visit(top);
  }

  /**
   * Makes each linked folder that the commands name a folder of the copy's own, and returns those. Through a
   * link, `rm -rf target/debug/` would delete real files, and after `cd target/debug`, `../..` would be the real project.
   */
  openNamedIn(commands: string): string[] {
    const opened: string[] = [];
    const unquoted = commands.replace(/["']/g, "");
    // The loop also meets the folders that it adds.
    for (const folder of this.folders) {
      const parent = escapeRegExp(basename(folder));
      const way = String.raw`\b(?:cd|pushd) +(?:\./)?|${parent}/`;
      const pattern = String.raw`(?<=${way})(\*(?=/)|[^/*\s;&|)]+)`;
      const names = new Set(unquoted.match(RegExp(pattern, "g")));
      for (const { name, isDirectory } of names.size ? entriesOf(folder) : []) {
        const path = entryPath(folder, name);
        const isNamed = names.has(name) || names.has("*");
        if (!isDirectory || !isNamed || this.folders.has(path)) continue;
        this.#link(path);
        opened.push(path);
      }
    }
    return opened;
  }

  #need(path: string): void {
    for (; !this.#needed.has(path); path = dirname(path)) {
      this.#needed.add(path);
    }
  }

  #visit(folder: string): void {
    if (this.leftOut.has(folder)) return;
    if (isGitFolder(folder)) return this.#visit(join(folder, "lfs"));
    const isNeeded = this.#needed.has(folder);
    if (!isNeeded && !this.#isLarge(folder)) return;
    // An ignored folder is a tool's own. Any other may be small but for one part, such as its node_modules.
    if (!isNeeded && isIgnored(folder)) return this.#link(folder);
    const entries = entriesOf(folder);
    for (const { name, isDirectory } of entries) {
      if (isDirectory) this.#visit(entryPath(folder, name));
    }
    this.#linkLargestFiles(folder, entries);
    if (!isNeeded && this.#isLarge(folder)) this.#link(folder);
  }

  #link(folder: string): void {
    const entries = entriesOf(folder);
    this.folders.add(folder);
    this.#linkLargestFiles(folder, entries);
    for (const { name, isDirectory } of entries) {
      const path = entryPath(folder, name);
      if (isDirectory && leadsToProject(path)) this.#link(path);
    }
  }

  /** A write goes through a link, so the smallest of a folder's untracked files are copied, up to the limit. */
  #linkLargestFiles(folder: string, entries: readonly Deno.DirEntry[]): void {
    const files = entries.filter(({ isFile }) => isFile)
      .map(({ name }) => entryPath(folder, name))
      .filter((path) => !this.#needed.has(path))
      .map((path) => ({ path, bytes: statOf(path)?.size ?? 0 }))
      .sort((a, b) => a.bytes - b.bytes);
    let total = 0;
    files.forEach(({ path, bytes }, at) => {
      total += bytes;
      if (at >= MOST.files || total > MOST.bytes) this.#files.add(path);
    });
  }

  /** Whether what is not linked yet is over the limit. It stops counting there. */
  #isLarge(top: string): boolean {
    const [folders, files] = [[top], [] as string[]];
    for (const folder of folders) {
      for (const { name, isDirectory, isFile } of entriesOf(folder)) {
        const path = entryPath(folder, name);
        if (this.folders.has(path) || this.#files.has(path)) continue;
        if (name === ".git") folders.push(`${path}/lfs`);
        else if (isDirectory) folders.push(path);
        else if (isFile && files.push(path) > MOST.files) return true;
      }
    }
    let bytes = 0;
    return files.some((path) =>
      (bytes += statOf(path)?.size ?? 0) > MOST.bytes
    );
  }
}
