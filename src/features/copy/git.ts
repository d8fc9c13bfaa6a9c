/** How a copy's repository differs from the real one: it holds no lock, cannot push, and may borrow its objects. */
import { basename, dirname, join } from "node:path";
import { askGit, NO_PUSH } from "../../core/os/git.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { statOf } from "../../core/os/text_file.ts";

/** The copy of `.git/objects`, which holds only the file that names the real one. */
const BORROWED: Readonly<Record<string, readonly string[]>> = {
  "": ["info", "pack"],
  "/info": ["alternates"],
  "/pack": [],
};

export function holdsAny(folder: string, ...names: string[]): boolean {
  return names.some((name) => statOf(join(folder, name)));
}

export function isGitFolder(folder: string): boolean {
  return holdsAny(folder, "HEAD") && holdsAny(folder, "objects", "commondir");
}

/** Whether this is a lock such as `.git/index.lock`, which git holds while its hooks run. */
export function isGitLock(path: string): boolean {
  if (!path.endsWith(".lock")) return false;
  const nearest = foldersUp(dirname(path)).find((folder) =>
    holdsAny(folder, ".git") || isGitFolder(folder)
  );
  return nearest !== undefined && isGitFolder(nearest);
}

/** For a path in a store of objects that a copy can borrow: the store, and what the copy has there if it is a folder. */
export function borrowedObjects(
  path: string,
): { store: string; names?: readonly string[] } | undefined {
  if (!path.includes("/objects")) return undefined;
  const [, store, rest] =
    /^(.*\/\.git\/(?:modules\/.+\/)?objects)(|\/.*)$/s.exec(path) ?? [];
  const canBorrow = store && isGitFolder(dirname(store)) &&
    !holdsAny(store, "info/alternates");
  return canBorrow ? { store, names: BORROWED[rest] } : undefined;
}

/** Lines to add to a repository's config, which turn a push to any of its remotes away. */
export function pushBlockFor(config: string): string {
  const remotes = askGit(
    dirname(config),
    ...["config", "-z", "--includes", "--file", basename(config)],
    ...["--get-regexp", String.raw`^remote\..*\.(push)?url$`],
  ) ?? "";
  const lines = [...remotes.matchAll(/\.(push)?url\n([^\0]+)/g)]
    // A relative path stays in the copy.
    .filter(([, , url]) => !url.startsWith("."))
    // git does not apply pushInsteadOf to a pushurl.
    .map(([, isPush, url]) =>
      `\t${isPush ? "insteadOf" : "pushInsteadOf"} = ${JSON.stringify(url)}\n`
    );
  return lines.length > 0 ? `\n[url "${NO_PUSH}"]\n${lines.join("")}` : "";
}
