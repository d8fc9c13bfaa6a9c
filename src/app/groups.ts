import { basename, dirname, extname, resolve } from "node:path";
import { delay, now } from "../core/os/wait.ts";
import type { Document } from "../core/read/read.ts";
import type { FileResult } from "../report/results.ts";
import type { EarlyStart } from "../core/run/early_start.ts";
import type { Found } from "./find_files.ts";
import { type ScanListener, tryToLoad } from "./load.ts";
import type { Project } from "./project.ts";
import type { Shards } from "./shards.ts";

/** Documents that share their interpreters and their working folder, in the order in which they run. */
export interface Group {
  readonly documents: readonly Document[];
  /** Those that run only to prepare for later ones. */
  readonly unreported?: ReadonlySet<Document>;
  /** Given if it is one shard of a set of modules: what lends it a host. */
  readonly shards?: Shards;
  readonly early?: EarlyStart;
}

type Loaded = Document | FileResult;

function isChapter(loaded: Loaded): boolean {
  return "steps" in loaded && loaded.settings.isolate === "folder";
}

/** What the modules that can share an interpreter have in common. */
function sharingKey(loaded: Loaded): string | undefined {
  const shares = "steps" in loaded && loaded.isModule &&
    loaded.steps.length > 0;
  return shares ? JSON.stringify(loaded.settings) : undefined;
}

/** Chapter 2 comes before chapter 10. */
function byName(a: Found, b: Found): number {
  const [first, second] = [a, b].map(({ path }) =>
    basename(path).replace(/\d+/g, (digits) => digits.padStart(12, "0"))
  );
  return first < second ? -1 : 1;
}

/** Whether modules like this one can run side by side. */
function canFork({ steps, settings }: Document): boolean {
  return ["temp", "copy"].includes(settings.workdir) && !settings.terminal &&
    !settings.postgres &&
    steps.some((step) =>
      step.kind === "setup" && step.isPrelude && !step.skipReason &&
      step.adapter.forking
    );
}

/** Reading never waits, so an interpreter that starts meanwhile is given a turn this often. */
const TURN_MS = 5;

/** What a run does while it waits for files to be read. */
export interface ReadingHooks {
  /** Begins to import a package, while the rest of its modules are read. */
  readonly shardsFor?: (first: Document, paths: string[]) => Promise<Shards>;
  readonly onScan?: ScanListener;
}

/** Reads the project's files as they are asked for. A file that cannot be run comes as its result. */
export async function* groupsOf(
  project: Project,
  mayChange: boolean,
  { shardsFor, onScan }: ReadingHooks = {},
): AsyncGenerator<Group | FileResult> {
  const waiting = new Map(
    project.files.map((found) => [resolve(found.path), found]),
  );
  const cache = new Map<Found, Loaded>();
  const load = async (found: Found) =>
    cache.get(found) ?? await tryToLoad(found, project, mayChange, onScan);

  /** Those of the files that belong, which then wait no more. */
  async function take(
    files: readonly Found[],
    belongs: (loaded: Loaded) => boolean | Promise<boolean>,
  ): Promise<Document[]> {
    const documents: Document[] = [];
    for (const found of files) {
      const loaded = await load(found);
      cache.set(found, loaded);
      if (!("steps" in loaded) || !await belongs(loaded)) continue;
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
    const documents = await take([...named, ...others].sort(byName), isChapter);
    const paths = new Set(named.map(({ path }) => path));
    documents.length = documents.findLastIndex(({ path }) => paths.has(path)) +
      1;
    return {
      documents,
      unreported: new Set(documents.filter(({ path }) => !paths.has(path))),
    };
  }

  async function modulesWith(first: Document, key: string): Promise<Group[]> {
    const files = [...waiting.values()].filter(({ path }) =>
      extname(path) === extname(first.path)
    );
    let shards: Shards | undefined;
    let turnAt = 0;
    const documents = await take(files, async (other) => {
      if (other === first || sharingKey(other) !== key) return other === first;
      if (!shards && canFork(first)) {
        shards = await shardsFor?.(first, files.map(({ path }) => path));
      }
      if (shards?.isStarting && now() > turnAt) {
        await delay(0);
        turnAt = now() + TURN_MS;
      }
      return true;
    });
    return await shards?.split({ documents }) ?? [{ documents }];
  }

  for (const [path, found] of waiting) {
    const loaded = await load(found);
    const key = sharingKey(loaded);
    if (key || isChapter(loaded)) cache.set(found, loaded);
    if (isChapter(loaded)) yield await chaptersWith(path);
    else if (key) yield* await modulesWith(loaded as Document, key);
    else {
      waiting.delete(path);
      yield "commands" in loaded ? loaded : { documents: [loaded] };
    }
  }
}
