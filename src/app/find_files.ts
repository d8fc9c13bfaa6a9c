import { extname, join, relative, resolve } from "node:path";
// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { FORMATS } from "../formats/index.ts";
import { causeOf } from "../core/model/errors.ts";
import { realPathOf, statOf } from "../core/os/text_file.ts";
import { Ignored } from "../core/os/ignored.ts";

/** A document, or a path at which there should have been some. */
export interface Found {
  readonly path: string;
  readonly fault?: string;
  /** Given if only the examples at these lines are wanted. */
  readonly lines?: readonly number[];
}

/** Tests an absolute path. */
export type PathTest = (path: string) => boolean;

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

/** A link that a walk passes over, though a document may lie behind it. */
export interface Link {
  readonly path: string;
  readonly kind: "folder" | "broken";
}

interface FoundEntry extends Found {
  readonly isBroken?: boolean;
  /** For a link to a folder, what a walk would find there. */
  readonly behindLink?: Iterable<FoundEntry>;
}

/** `above` is what is ignored in the folder above, unless the walk starts here. */
function* walk(
  folder: string,
  depth: number,
  isWanted: PathTest,
  above?: Ignored,
): Generator<FoundEntry> {
  let entries: Deno.DirEntry[];
  let ignored: Ignored;
  try {
    entries = [...Deno.readDirSync(folder)].sort((a, b) =>
      a.name < b.name ? -1 : 1
    );
    ignored = above?.inside(resolve(folder)) ?? Ignored.in(resolve(folder));
  } catch (error) {
    return yield {
      path: folder,
      fault: `cannot read the folder: ${causeOf(error)}`,
    };
  }
  for (const { name, isDirectory, isSymlink } of entries) {
    const path = join(folder, name);
    const target = isSymlink ? statOf(path) : { isDirectory };
    // A broken link with no ending most likely led to a folder.
    const isFolder = target?.isDirectory ?? extname(name) === "";
    const isOfInterest = isFolder
      ? depth > 1 && !name.startsWith(".") && name !== "node_modules"
      : isWanted(resolve(path));
    if (!isOfInterest || ignored.has(resolve(path), isDirectory)) continue;
    if (!target || !isFolder) yield { path, isBroken: !target };
    else if (isDirectory) yield* walk(path, depth - 1, isWanted, ignored);
    else yield { path, behindLink: walk(path, depth - 1, isWanted) };
  }
}

/** Links to folders are not followed, since they may lead anywhere. */
function filesUnder(
  folder: string,
  depth: number,
  isWanted: PathTest,
  onLink?: Search["onLink"],
): Found[] {
  const isFound = ({ isBroken, behindLink }: FoundEntry) =>
    !isBroken && !behindLink;
  const entries = [...walk(folder, depth, isWanted)];
  const found = entries.filter(isFound);
  if (found.length === entries.length) return found;
  const taken = new Set(found.map(({ path }) => realPathOf(path)));
  for (const { path, isBroken, behindLink = [] } of entries) {
    if (isBroken) onLink?.({ path, kind: "broken" });
    for (const hidden of behindLink) {
      const isNew = isFound(hidden) && !hidden.fault &&
        !taken.has(realPathOf(hidden.path));
      if (!isNew) continue;
      onLink?.({ path, kind: "folder" });
      break;
    }
  }
  return found;
}

export interface Search {
  /** The names of the formats to take. Default: Markdown. */
  readonly formats?: readonly string[];
  /** Hears of each link that was left out. */
  readonly onLink?: (link: Link) => void;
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
