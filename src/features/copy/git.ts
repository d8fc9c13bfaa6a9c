/** How a copy's repository differs from the real one: it holds no lock, cannot push, and may borrow its objects. */
import { basename, dirname, join } from "node:path";
import { askGit, NO_PUSH } from "../../core/os/git.ts";
import { foldersUp } from "../../core/os/project_folder.ts";
import { statOf } from "../../core/os/text_file.ts";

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

/** Whether this is a store of objects that its copy can name as an alternate. */
export function canBorrow(path: string): boolean {
  return /\/\.git\/(modules\/.+\/)?objects$/s.test(path) &&
    isGitFolder(dirname(path)) && !holdsAny(path, "info/alternates");
}

/** Lines to add to a repository's config, which turn a push to any of its remotes away. */
export function pushBlockFor(config: string, text: string): string {
  if (!/include|remote/i.test(text)) return "";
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
