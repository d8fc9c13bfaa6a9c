/** The entries of a project that refer to a path: links, git's own files, and those of virtual environments. */
import { basename, dirname, resolve } from "node:path";
import { isExecutable } from "../../core/os/program.ts";
import { isTooWide } from "../../core/os/project_folder.ts";
import { realPathOf, statOf } from "../../core/os/text_file.ts";
import { holdsAny, pushBlockFor } from "./git.ts";
import { DEVICE, type Layout } from "./layout.ts";

/** What belongs to the machine, and may work only where it was installed. */
const SYSTEM =
  /^\/(Applications|Library|System|bin|(private\/)?etc|lib(32|64)?|nix|opt|run|sbin|snap|sys|usr)(\/|$)/;

function isSystem(destination: string, text: string): boolean {
  // A project in /opt or /usr/src may have its own data beside it.
  return DEVICE.test(destination) ||
    (SYSTEM.test(destination) && text.startsWith("/"));
}

const GIT_POINTER = /\/(\.git|commondir|gitdir|objects\/info\/alternates)$/;
const GIT_CONFIG = /\/config(\.worktree)?$/;
const POINTER_LINE = /^(gitdir: )?([^#\r\n].*)/gm;
const WORKTREE_SETTING = /^(\s*worktree\s*=\s*"?)(\/.*)/gim;

/** What editable installs leave in site-packages, and the wrappers that pnpm writes. */
const INSTALLED =
  /\/(site-packages\/([^/]+\.(pth|egg-link)|_+editable[^/]*\.py|[^/]+\/direct_url\.json)|node_modules\/\.bin\/[^/]+|pyvenv\.cfg)$/;

/** A larger file is a program, not a script. */
const MOST_TEXT_BYTES = 1 << 20;

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function textOf(path: string): string | undefined {
  try {
    const bytes = Deno.readFileSync(path);
    return bytes.includes(0) ? undefined : decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

function isGitPointer(path: string): boolean {
  return GIT_POINTER.test(path) &&
    (!path.endsWith("dir") || holdsAny(dirname(path), "HEAD"));
}

function isGitConfig(path: string): boolean {
  return GIT_CONFIG.test(path) && holdsAny(dirname(path), "HEAD");
}

function isGitHook(path: string): boolean {
  return /\/hooks\/[^/]+$/.test(path) &&
    holdsAny(dirname(dirname(path)), "HEAD");
}

/** Through such a hook, or pre-commit's, a page that commits would check itself again without end. */
export function mayRunRehearse(path: string): boolean {
  return isGitHook(path) &&
    /\brehearse(?![\w/-])|pre_commit/.test(textOf(path) ?? "");
}

/** Whether a tool wrote this file, and put absolute paths in it. The user's own files are never changed. */
export function mayRefer(path: string, size: number): boolean {
  if (size > MOST_TEXT_BYTES) return false;
  return INSTALLED.test(path) || isGitPointer(path) || isGitConfig(path) ||
    isGitHook(path) ||
    (/\/bin\/[^/]+$/.test(path) &&
      holdsAny(dirname(dirname(path)), "pyvenv.cfg", "conda-meta"));
}

/** Where a link or a line of git's leads. A link within the project is followed no further. */
function destinationOf(folder: string, text: string, layout: Layout): string {
  const path = resolve(folder, text);
  if (layout.holds(path) || DEVICE.test(path)) return path;
  const place = layout.locate(path);
  return place === path ? realPathOf(path) : layout.originalOf(place);
}

/** The same for the copy. A relative path that leads to the right place there is kept. */
function pathInCopy(folder: string, text: string, layout: Layout): string {
  const place = layout.placeOf(destinationOf(folder, text, layout));
  return resolve(layout.placeOf(folder), text) === place ? text : place;
}

/** The folder from which the paths in one of git's pointers start. */
function baseOf(pointer: string): string {
  return pointer.endsWith("/alternates")
    ? dirname(dirname(pointer))
    : dirname(pointer);
}

function isGitData(path: string): boolean {
  return holdsAny(path, "HEAD") ||
    (basename(path) === "objects" && holdsAny(dirname(path), "HEAD"));
}

/** What git needs from outside the project, according to this file. A repository's other worktrees are not needed. */
export function neededByFile(path: string, layout: Layout): string[] {
  if (!isGitPointer(path) || path.endsWith("/gitdir")) return [];
  return [...(textOf(path) ?? "").matchAll(POINTER_LINE)]
    .map(([, , text]) => destinationOf(baseOf(path), text, layout))
    .filter((folder) => !layout.holds(folder) && isGitData(folder));
}

/** What this link leads to outside the project, if that is data which a page could damage through it. */
export function neededByLink(
  path: string,
  text: string,
  layout: Layout,
  isSandboxed: boolean,
): string[] {
  const destination = destinationOf(
    dirname(path),
    text,
    layout,
  );
  if (layout.holds(destination)) return [];
  const { isFile, isDirectory } = statOf(destination) ?? {};
  const isData = !isSandboxed && !isSystem(destination, text) &&
    (isDirectory || (isFile && !isExecutable(destination))) &&
    !isTooWide(destination) && layout.namesTowards(destination).length === 0;
  const isRepository = path.endsWith("/.git") && isGitData(destination);
  return isData || isRepository ? [destination] : [];
}

/** What the copy of this link must say. */
export function relocatedLink(
  path: string,
  text: string,
  layout: Layout,
): string {
  const destination = destinationOf(dirname(path), text, layout);
  // Through a broken link, a page could still make a real file.
  const staysInCopy = layout.holds(destination) ||
    layout.namesTowards(destination).length > 0 ||
    !(statOf(destination) || isSystem(destination, text));
  return staysInCopy
    ? pathInCopy(dirname(path), text, layout)
    : resolve(dirname(path), text);
}

/** What the copy of a file that may refer to a path must say, unless that is what it says. */
export function relocatedText(
  path: string,
  layout: Layout,
): string | undefined {
  const before = textOf(path);
  if (before === undefined) return undefined;
  // git must reach no real worktree, whether it is copied or not.
  const after = isGitPointer(path)
    ? before.replace(
      POINTER_LINE,
      (_, key = "", text) => key + pathInCopy(baseOf(path), text, layout),
    )
    : isGitConfig(path)
    ? layout.relocate(before.replace(
      WORKTREE_SETTING,
      (_, key, text) => key + layout.placeOf(realPathOf(text)),
    )) + (/remote|include/i.test(before) ? pushBlockFor(path) : "")
    : layout.relocate(before);
  return after === before ? undefined : after;
}
