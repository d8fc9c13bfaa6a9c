import { basename, dirname, extname, resolve } from "node:path";
import { type Document, isChapter } from "../core/read/read.ts";
import type { FileResult } from "../report/results.ts";
import type { Found } from "./find_files.ts";
import { tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";

/** Documents that share their interpreters and their working folder, in the order in which they run. */
export interface Group {
  readonly documents: readonly Document[];
  /** Those that run only to prepare for later ones. */
  readonly unreported?: ReadonlySet<Document>;
}

/** What the modules that can share an interpreter have in common. */
function sharingKey({ isModule, settings, profile, steps }: Document) {
  if (!isModule || steps.length === 0) return undefined;
  // An override that has only block rules acts on the reading, so it need not part one pytest session.
  const running = { ...settings, blocks: [], files: undefined };
  return JSON.stringify(profile ? [running] : settings);
}

/** Chapter 2 comes before chapter 10. */
function byName(a: Found, b: Found): number {
  const [first, second] = [a, b].map(({ path }) =>
    basename(path).replace(/\d+/g, (digits) => digits.padStart(12, "0"))
  );
  return first < second ? -1 : 1;
}

/** Cuts modules into at most `count` runs of neighbours. */
function dealt(modules: readonly Document[], count: number): Group[] {
  const partOf = (_: Document, at: number) =>
    Math.floor(at * count / modules.length);
  const parts = Map.groupBy(modules, partOf).values();
  return [...parts].map((documents) => ({ documents }));
}

/**
 * Reads the project's files as they are asked for. A file that cannot be run comes as its result.
 * Modules share one interpreter, as under doctest, unless `jobs` asks for more.
 */
export async function* groupsOf(
  project: Project,
  mayChange: boolean,
  jobs = 1,
): AsyncGenerator<Group | FileResult> {
  const waiting = new Set(project.files);
  const read = new Map<Found, Document | FileResult>();

  async function load(found: Found) {
    const loaded = read.get(found) ??
      await tryToLoad(found, project, mayChange);
    read.set(found, loaded);
    return loaded;
  }

  /** Those of the files that belong, which then wait no more. */
  async function take(files: Found[], belongs: (other: Document) => boolean) {
    const documents: Document[] = [];
    for (const found of files) {
      const loaded = await load(found);
      if (!("steps" in loaded) || !belongs(loaded)) continue;
      documents.push(loaded);
      waiting.delete(found);
    }
    return documents;
  }

  /** The folder's chapters, up to the last one that is named. */
  async function chaptersBeside(first: Found): Promise<Group> {
    const folder = dirname(resolve(first.path));
    const named = [...waiting].filter(({ path }) =>
      dirname(resolve(path)) === folder
    );
    const paths = new Set(named.map(({ path }) => resolve(path)));
    const isOther = ({ path }: Found) => !paths.has(resolve(path));
    const others = (await project.filesIn(folder)).filter(isOther);
    const documents = await take([...named, ...others].sort(byName), isChapter);
    documents.length = documents.findLastIndex((each) => !isOther(each)) + 1;
    return { documents, unreported: new Set(documents.filter(isOther)) };
  }

  for (const found of waiting) {
    const first = await load(found);
    const key = "steps" in first && sharingKey(first);
    if (!("steps" in first)) yield first;
    else if (isChapter(first)) yield await chaptersBeside(found);
    else if (key) {
      // Under a profile, pages may share the interpreter too.
      const files = [...waiting].filter(({ path }) =>
        first.profile || extname(path) === extname(first.path)
      );
      yield* dealt(await take(files, (each) => sharingKey(each) === key), jobs);
    } else yield { documents: [first] };
    waiting.delete(found);
  }
}
