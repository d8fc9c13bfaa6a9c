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
  /** Given if it is a link that a walk passes over, though a document may lie behind it. */
  readonly link?: "folder" | "broken";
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

/** `above` is what is ignored in the folder above, unless the walk starts here. */
function* walk(
  folder: string,
  depth: number,
  isWanted: PathTest,
  above?: Ignored,
): Generator<Found> {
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
    if (!target) yield { path, link: "broken" };
    else if (!isFolder) yield { path };
    else if (isDirectory) yield* walk(path, depth - 1, isWanted, ignored);
    else yield { path, link: "folder" };
  }
}

/** A link to a folder is not followed, since it may lead anywhere. It is given only if it hides a document. */
function filesUnder(
  folder: string,
  depth: number,
  isWanted: PathTest,
): Found[] {
  const found = [...walk(folder, depth, isWanted)];
  if (!found.some(({ link }) => link === "folder")) return found;
  const taken = new Set(found.map(({ path }) => realPathOf(path)));
  function hidesDocument(linked: string): boolean {
    for (const { path, link, fault } of walk(linked, depth - 1, isWanted)) {
      if (!link && !fault && !taken.has(realPathOf(path))) return true;
    }
    return false;
  }
  return found.filter(({ path, link }) =>
    link !== "folder" || hidesDocument(path)
  );
}

/** The documents of these formats in a folder, or those that a glob matches, in order. */
export function findFiles(
  pattern: string,
  formats: readonly string[] = ["markdown"],
  folderDepth = Infinity,
): Found[] {
  const isListed: PathTest = (path) =>
    formats.some((name) => FORMATS[name].ending.test(path));
  if (statOf(pattern)) return filesUnder(pattern, folderDepth, isListed);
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
  const found = statOf(folder) ? filesUnder(folder, depth, isWanted) : [];
  return found.some(({ link }) => !link)
    ? found
    : [...found, { path: pattern, fault: "no document matches this pattern" }];
}
