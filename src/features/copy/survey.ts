/** Lists what is to be copied before any of it is, so that a project that is too large is refused quickly. */
import { RehearseError } from "../../core/model/errors.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { entryPath, isInside } from "../../core/os/text_file.ts";
import { canBorrow, isGitLock } from "./git.ts";
import type { Layout } from "./layout.ts";
import {
  mayRunRehearse,
  type Reference,
  referenceInFile,
  referenceInLink,
} from "./references.ts";

export const MOST_BYTES = 4 * 2 ** 30;
const MOST_ENTRIES = 250_000;

export interface CopiedFolder {
  readonly kind: "folder";
  readonly names: readonly string[];
  /** Those of the names that are links to real folders, where there are too many to give each an entry. */
  readonly linked?: ReadonlySet<string>;
  /** Absent for a folder above the project, which is not copied from the real one. */
  readonly info?: Deno.FileInfo;
}

/** What the copy has in the place of a real path. The `objects` of git are a folder that only names the real one. */
export type CopiedEntry =
  | CopiedFolder
  | ({ readonly kind: "link" | "objects" } & Reference)
  | (
    & { readonly kind: "file"; readonly info: Deno.FileInfo }
    & Partial<Reference>
  );

export function namesIn(folder: string): string[] {
  return Array.from(Deno.readDirSync(folder), ({ name }) => name);
}

/** Undefined for what is left out: what is gone or cannot be read, git's locks, our own hook, sockets, named pipes and devices. */
export function entryAt(path: string, layout: Layout): CopiedEntry | undefined {
  if (!layout.holds(path)) {
    const names = layout.namesTowards(path);
    return names.length > 0 ? { kind: "folder", names } : undefined;
  }
  const { largeParts, realRoot } = layout;
  if (isGitLock(path) || mayRunRehearse(path)) return undefined;
  if (largeParts?.leftOut.has(path)) return undefined;
  const text = realRoot + path;
  if (largeParts && canBorrow(path)) return { kind: "objects", text };
  try {
    const info = Deno.lstatSync(path);
    if (largeParts?.isLinked(path, info.isDirectory)) {
      return { kind: "link", text };
    }
    if (info.isDirectory) {
      const linked = largeParts?.manyLinksIn(path);
      return { kind: "folder", info, names: namesIn(path), linked };
    }
    if (info.isSymlink) {
      return { kind: "link", ...referenceInLink(path, layout) };
    }
    if (!info.isFile) return undefined;
    return { kind: "file", info, ...referenceInFile(path, info.size, layout) };
  } catch {
    return undefined;
  }
}

/** Lists these real paths and all that is below them. A folder comes before what it holds. */
export async function survey(
  tops: Iterable<string>,
  layout: Layout,
  pace: () => Promise<void>,
) {
  const entries = new Map<string, CopiedEntry>();
  const needed: string[] = [];
  let bytes = 0;
  const paths = [...tops];
  for (const path of paths) {
    const entry = entryAt(path, layout);
    if (!entry) continue;
    entries.set(path, entry);
    if (entry.kind === "folder") {
      const names = entry.names.filter((name) => !entry.linked?.has(name));
      names.forEach((name) => paths.push(entryPath(path, name)));
    } else needed.push(...entry.needed ?? []);
    bytes += bytesOf(entry);
    if (bytes > MOST_BYTES) throw tooLarge("4 GiB", entries, bytesOf, layout);
    if (entries.size > MOST_ENTRIES) {
      throw tooLarge("250,000 files", entries, () => 1, layout);
    }
    await pace();
  }
  return { entries, needed, bytes };
}

function bytesOf(entry: CopiedEntry): number {
  return entry.kind === "file" ? entry.info.size : 0;
}

function tooLarge(
  limit: string,
  entries: ReadonlyMap<string, CopiedEntry>,
  weigh: (entry: CopiedEntry) => number,
  layout: Layout,
): RehearseError {
  const [project] = layout.originals;
  const shares = new Map<string, number>();
  for (const [path, entry] of entries) {
    const part = foldersUp(path).findLast((folder) =>
      layout.holds(folder) && !isInside(project, folder)
    ) ?? project;
    shares.set(part, (shares.get(part) ?? 0) + weigh(entry));
  }
  const [[largest]] = [...shares].sort(([, a], [, b]) => b - a);
  return new RehearseError(
    `cannot copy the project ${project}: it is over the limit of ${limit}, and the largest part seen is ${largest}. Move out what no page needs, run in a fresh clone, or set workdir to temp or here`,
  );
}
