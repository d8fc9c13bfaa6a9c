/** Which folder is a document's project: what the sandbox shows, and what a copy holds. */
import { basename, dirname, join } from "node:path";
import { isInside, realPathOf, statOf } from "./text_file.ts";

export const CONFIGS = ["rehearse.yaml", "rehearse.yml"];

export function realFolders(paths: readonly (string | undefined)[]): string[] {
  const folders = paths.filter((path) => path && statOf(path)?.isDirectory);
  return [...new Set(folders.map((path) => realPathOf(path!)))]
    .filter((path) => path !== "/");
}

/** The folders that lie in none of the others. */
export function outermost(folders: readonly string[]): string[] {
  return [...new Set(folders)].filter((folder) =>
    !folders.some((other) => other !== folder && isInside(folder, other))
  );
}

/** The folder, and those above it. */
export function foldersUp(folder: string): string[] {
  return folder === "/" ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

/** They come from our own environment, never a page's. */
export const TEMPORARY_FOLDERS: readonly string[] = realFolders([
  "/tmp",
  "/var/tmp",
  Deno.env.get("TMPDIR"),
]);

export const PERSONAL_FOLDERS: readonly string[] = realFolders([
  Deno.env.get("HOME"),
  "/home",
  "/root",
  "/run",
]).filter((folder) => !TEMPORARY_FOLDERS.includes(folder));

/** Whether a folder is a whole home or the like, and so holds far more than a project. */
export function isTooWide(folder: string): boolean {
  return folder === "/" || TEMPORARY_FOLDERS.includes(folder) ||
    PERSONAL_FOLDERS.some((personal) => isInside(personal, folder)) ||
    dirname(folder) === "/home" || basename(folder) === ".local";
}

/** Whether a folder has a repository or a config of its own. */
export function isProject(folder: string): boolean {
  return [".git", ...CONFIGS].some((name) => statOf(join(folder, name)));
}

/**
 * The repository that holds this folder; or else the folder of its config, the current one, or itself.
 * No option moves it. A folder that is too wide counts only under `mayBeWide`.
 */
export function projectOf(own: string, mayBeWide = false): string {
  const folders = foldersUp(realPathOf(own));
  const current = Deno.cwd();
  // Some CI jobs make the checkout their home, but many people keep their dotfiles in a repository there.
  const holding = (names: readonly string[]) =>
    folders.find((folder) =>
      names.some((name) => statOf(join(folder, name))) &&
      (!isTooWide(folder) || (mayBeWide && folder === current))
    );
  return holding([".git"]) ?? holding(CONFIGS) ??
    (folders.includes(current) && !isTooWide(current) ? current : folders[0]);
}
