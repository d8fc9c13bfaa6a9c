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

type Loaded = Document | FileResult;

function isLoadedChapter(loaded: Loaded): boolean {
  return "steps" in loaded && isChapter(loaded);
}

/** What the modules that can share an interpreter have in common. */
function sharingKey(loaded: Loaded): string | undefined {
  if (!("steps" in loaded) || !loaded.isModule) return undefined;
  const { settings, profile, steps } = loaded;
  if (steps.length === 0) return undefined;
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

/** Cuts modules into at most `count` runs of neighbours, with about as many steps in each. */
function dealt(modules: readonly Document[], count: number): Group[] {
  const parts: Document[][] = [];
  let stepsLeft = modules.reduce((sum, { steps }) => sum + steps.length, 0);
  let room = 0;
  for (const [at, module] of modules.entries()) {
    const free = count - parts.length;
    const { length } = module.steps;
    if (free > 0 && (room < length / 2 || modules.length - at <= free)) {
      parts.push([]);
      room = stepsLeft / free;
    }
    parts[parts.length - 1].push(module);
    room -= length;
    stepsLeft -= length;
  }
  return parts.map((documents) => ({ documents }));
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
  const waiting = new Map(
    project.files.map((found) => [resolve(found.path), found]),
  );
  const cache = new Map<Found, Loaded>();
  const load = async (found: Found) =>
    cache.get(found) ?? await tryToLoad(found, project, mayChange);

  /** Those of the files that belong, which then wait no more. */
  async function take(
    files: readonly Found[],
    belongs: (loaded: Loaded) => boolean,
  ): Promise<Document[]> {
    const documents: Document[] = [];
    for (const found of files) {
      const loaded = await load(found);
      cache.set(found, loaded);
      if (!("steps" in loaded) || !belongs(loaded)) continue;
      documents.push(loaded);
      waiting.delete(resolve(found.path));
      cache.delete(found);
    }
    return documents;
  }

  async function chaptersWith(path: string): Promise<Group> {
    const named = [...waiting].filter(([other]) =>
      dirname(other) === dirname(path)
    ).map(([, found]) => found);
    const others = (await project.siblingsOf(path)).filter((found) =>
      !waiting.has(resolve(found.path))
    );
    const documents = await take(
      [...named, ...others].sort(byName),
      isLoadedChapter,
    );
    const paths = new Set(named.map(({ path }) => path));
    documents.length = documents.findLastIndex(({ path }) => paths.has(path)) +
      1;
    return {
      documents,
      unreported: new Set(documents.filter(({ path }) => !paths.has(path))),
    };
  }

  async function modulesWith(first: Document, key: string): Promise<Group[]> {
    // Under a profile, pages may share the interpreter too.
    const files = [...waiting.values()].filter(({ path }) =>
      first.profile || extname(path) === extname(first.path)
    );
    const modules = await take(files, (other) => sharingKey(other) === key);
    return dealt(modules, jobs);
  }

  for (const [path, found] of waiting) {
    const loaded = await load(found);
    const key = sharingKey(loaded);
    if (key || isLoadedChapter(loaded)) cache.set(found, loaded);
    if (isLoadedChapter(loaded)) yield await chaptersWith(path);
    else if (key) yield* await modulesWith(loaded as Document, key);
    else {
      waiting.delete(path);
      yield "commands" in loaded ? loaded : { documents: [loaded] };
    }
  }
}
