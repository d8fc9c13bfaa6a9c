import { dirname, join, relative, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { FORMATS } from "../formats/index.ts";
import { causeOf } from "../model/errors.ts";
import { inheritedEnvironment, without } from "../os/environment.ts";
import { realPathOf, statOf } from "../os/text_file.ts";

/** A document, or a path at which there should have been some. */
export interface Found {
  readonly path: string;
  readonly fault?: string;
}

/** Tests an absolute path. */
export type PathTest = (path: string) => boolean;

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

export const MARKDOWN = FORMATS.markdown.ending;

/** Matches what the patterns name, and all that is inside it. */
export function pathTest(
  patterns: readonly string[],
  folder: string,
): PathTest {
  const names = patterns.map((pattern) =>
    relative(folder, resolve(folder, pattern))
  );
  const globs = names.flatMap((name) => name ? [name, `${name}/**`] : ["**"]);
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (path) => matches(relative(folder, path));
}

function newRules(): Ignore {
  return ignore({ ignorecase: false });
}

function ignoreFilesIn(folder: string): IgnoreFile[] {
  return [".git/info/exclude", ".gitignore"]
    .map((name) => join(folder, name))
    .filter((path) => statOf(path)?.isFile)
    .map((path) => ({
      folder,
      rules: newRules().add(Deno.readTextFileSync(path)),
    }));
}

function isIgnored(
  path: string,
  suffix: string,
  files: readonly IgnoreFile[],
): boolean {
  for (const { folder, rules } of files.toReversed()) {
    const { ignored, unignored } = rules.test(relative(folder, path) + suffix);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder. If a deeper file brought it back, those that ignore it must let go of its contents. */
function entering(inner: string, files: readonly IgnoreFile[]): IgnoreFile[] {
  return files.map(({ folder, rules }) => {
    const name = `${relative(folder, inner)}/`;
    if (!rules.ignores(name)) return { folder, rules };
    const atItsDepth = `!/${name.replace(/[^/]+/g, "*")}`;
    return { folder, rules: newRules().add(rules).add(atItsDepth) };
  });
}

/** The ignore files from the repository's root down to this folder's parent. */
function ignoreFilesAbove(folder: string): IgnoreFile[] {
  const way: string[] = [];
  for (let at = folder; !statOf(join(at, ".git")); at = dirname(at)) {
    if (at === "/") return [];
    way.unshift(at);
  }
  let files: IgnoreFile[] = [];
  for (const inner of way) {
    files.push(...ignoreFilesIn(dirname(inner)));
    // Whoever names an ignored folder wants what is in it.
    if (isIgnored(inner, "/", files)) return [];
    files = entering(inner, files);
  }
  return files;
}

function trackedFilesIn(folder: string): string[] {
  // A hook's GIT_DIR and GIT_INDEX_FILE may be relative, or belong to another repository.
  const env = without(inheritedEnvironment(), /^GIT_(?!CONFIG|EXEC_PATH)/);
  try {
    const { stdout } = new Deno.Command("git", {
      args: ["-c", "core.fsmonitor=", "ls-files", "-z"],
      cwd: folder,
      clearEnv: true,
      env,
    }).outputSync();
    return new TextDecoder().decode(stdout).split("\0");
  } catch {
    return []; // git is not installed.
  }
}

/** Whether git tracks a file, or one inside a folder. git is asked at the first test. */
function trackedTest(folder: string): PathTest {
  let names: Set<string> | undefined;
  return (path) => {
    if (names === undefined) {
      names = new Set();
      for (let name of trackedFilesIn(folder)) {
        for (; !names.has(name); name = dirname(name)) names.add(name);
      }
    }
    return names.has(relative(folder, path));
  };
}

/** What a walk knows as it enters a folder. */
interface Way {
  readonly depth: number;
  readonly isWanted: PathTest;
  readonly isTracked: PathTest;
  /** Undefined inside an ignored folder, where only tracked files count. */
  readonly ignoreFiles: readonly IgnoreFile[] | undefined;
}

interface Entry extends Found {
  /** For a link to a folder, what a walk would find there. */
  readonly behindLink?: Iterable<Entry>;
}

function* walk(folder: string, way: Way): Generator<Entry> {
  let entries: Deno.DirEntry[];
  let ignoreFiles: IgnoreFile[] | undefined;
  try {
    entries = [...Deno.readDirSync(folder)].sort((a, b) =>
      a.name < b.name ? -1 : 1
    );
    ignoreFiles = way.ignoreFiles?.concat(ignoreFilesIn(resolve(folder)));
  } catch (error) {
    return yield {
      path: folder,
      fault: `cannot read the folder: ${causeOf(error)}`,
    };
  }
  const isTracked = entries.some(({ name }) => name === ".git")
    ? trackedTest(folder)
    : way.isTracked;
  for (const { name, isDirectory, isSymlink } of entries) {
    const path = join(folder, name);
    const isFolder = isDirectory || (isSymlink && statOf(path)?.isDirectory);
    const isOfInterest = isFolder
      ? way.depth > 1 && !name.startsWith(".") && name !== "node_modules"
      : way.isWanted(resolve(path));
    if (!isOfInterest) continue;
    const isListed = ignoreFiles === undefined ||
      isIgnored(resolve(path), isDirectory ? "/" : "", ignoreFiles);
    if (isListed && !isTracked(path)) continue;
    if (!isFolder) {
      yield { path };
      continue;
    }
    const inside = walk(path, {
      ...way,
      depth: way.depth - 1,
      isTracked,
      ignoreFiles: isListed ? undefined : entering(resolve(path), ignoreFiles!),
    });
    if (isDirectory) yield* inside;
    else yield { path, behindLink: inside };
  }
}

/** Links are not followed, since they may lead anywhere. Those that hide a document go to `onLink`. */
function filesUnder(
  folder: string,
  depth: number,
  isWanted: PathTest,
  onLink?: (path: string) => void,
): Found[] {
  const entries = [...walk(folder, {
    depth,
    isWanted,
    isTracked: trackedTest(folder),
    ignoreFiles: ignoreFilesAbove(resolve(folder)),
  })];
  const found = entries.filter(({ behindLink }) => !behindLink);
  if (found.length === entries.length) return found;
  const taken = new Set(found.map(({ path }) => realPathOf(path)));
  for (const link of entries) {
    for (const { path, fault, behindLink } of link.behindLink ?? []) {
      if (fault || behindLink || taken.has(realPathOf(path))) continue;
      onLink?.(link.path);
      break;
    }
  }
  return found;
}

export interface Search {
  /** The names of the formats to take. Default: Markdown. */
  readonly formats?: readonly string[];
  /** Hears of each linked folder that was left out. */
  readonly onLink?: (path: string) => void;
}

function formatTest({ formats = ["markdown"] }: Search): PathTest {
  return (path) => formats.some((name) => FORMATS[name].ending.test(path));
}

/** The documents that stand directly in a folder, in order. */
export function filesIn(folder: string, search: Search): Found[] {
  return filesUnder(folder, 1, formatTest(search));
}

/** The documents in a folder, or those that a glob matches, in order. */
export function findFiles(pattern: string, search: Search = {}): Found[] {
  const { onLink } = search;
  const isListed = formatTest(search);
  if (statOf(pattern)) return filesUnder(pattern, Infinity, isListed, onLink);
  const { isGlob, base, glob } = picomatch.scan(pattern);
  if (!isGlob) return [{ path: pattern }];
  const folder = base || ".";
  const matches = pathTest([glob], resolve(folder));
  // A glob that spells an ending takes those files, whatever their format.
  const namesFiles = /\.[\w{},]+$/.test(glob);
  const depth = namesFiles && !glob.includes("**")
    ? glob.split("/").length
    : Infinity;
  const isWanted = (path: string) =>
    (namesFiles || isListed(path)) && matches(path);
  const found = statOf(folder)
    ? filesUnder(folder, depth, isWanted, onLink)
    : [];
  return found.length > 0
    ? found
    : [{ path: pattern, fault: "no document matches this pattern" }];
}
