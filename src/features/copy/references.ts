/** The entries of a project that refer to a path: links, git's own files, and those of virtual environments. */
import { basename, dirname, join, resolve } from "node:path";
import { isExecutable } from "../../core/os/program.ts";
import { isTooWide } from "../../core/os/project_folder.ts";
import { realPathOf, statOf } from "../../core/os/text_file.ts";
import { holdsAny, pushBlockFor } from "./git.ts";
import { DEVICE, type Layout } from "./layout.ts";

/** What the copy of a link or a file must say. */
export interface Reference {
  readonly text: string;
  /** What it leads to outside the project, which must be copied too. */
  readonly needed?: readonly string[];
}

/** What belongs to the machine, and may work only where it was installed. */
const SYSTEM =
  /^\/(Applications|Library|System|bin|(private\/)?etc|lib(32|64)?|nix|opt|run|sbin|snap|sys|usr)(\/|$)/;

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
    // Reading a named pipe would never end.
    if (!Deno.statSync(path).isFile) return undefined;
    const bytes = Deno.readFileSync(path);
    return bytes.includes(0) ? undefined : decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

function isGitHook(path: string): boolean {
  return /\/hooks\/[^/]+$/.test(path) && holdsAny(join(path, "../.."), "HEAD");
}

/** Through such a hook, or pre-commit's, a page that commits would check itself again without end. */
export function mayRunRehearse(path: string): boolean {
  return isGitHook(path) &&
    /\brehearse(?![\w/-])|pre_commit/.test(textOf(path) ?? "");
}

function isGitData(path: string): boolean {
  return holdsAny(path, "HEAD") ||
    (basename(path) === "objects" && holdsAny(dirname(path), "HEAD"));
}

/** Where a link or a line of git's leads, and the text that leads to that place in the copy. */
function follow(folder: string, text: string, layout: Layout) {
  let destination = resolve(folder, text);
  // A link within the project is followed no further.
  if (!layout.holds(destination) && !DEVICE.test(destination)) {
    const located = layout.locate(destination);
    destination = located === destination
      ? realPathOf(destination)
      : layout.originalOf(located);
  }
  const place = layout.placeOf(destination);
  const isRight = resolve(layout.placeOf(folder), text) === place;
  return { destination, inCopy: isRight ? text : place };
}

/** A link to data outside the project brings that into the copy, since a page could damage it. */
export function referenceInLink(path: string, layout: Layout): Reference {
  const text = Deno.readLinkSync(path);
  const { destination, inCopy } = follow(dirname(path), text, layout);
  if (layout.holds(destination)) return { text: inCopy };
  const info = statOf(destination);
  // A project in /opt or /usr/src may have its own data beside it.
  const isSystem = DEVICE.test(destination) ||
    (SYSTEM.test(destination) && text.startsWith("/"));
  const isAbove = layout.namesTowards(destination).length > 0;
  const isData = !layout.isSandboxed && !isSystem && !isAbove &&
    (info?.isDirectory || (info?.isFile && !isExecutable(destination))) &&
    !isTooWide(destination);
  const isRepository = path.endsWith("/.git") && isGitData(destination);
  // Through a broken link, a page could still make a real file.
  const staysInCopy = isAbove || (!info && !isSystem);
  return {
    text: staysInCopy ? inCopy : resolve(dirname(path), text),
    needed: isData || isRepository ? [destination] : [],
  };
}

/** git must reach no real worktree, whether it is copied or not. A repository's other worktrees are not. */
function inGitPointer(path: string, before: string, layout: Layout): Reference {
  const base = join(path, path.endsWith("/alternates") ? "../.." : "..");
  const needed: string[] = [];
  const text = before.replace(POINTER_LINE, (_, key = "", line) => {
    const { destination, inCopy } = follow(base, line, layout);
    if (!path.endsWith("/gitdir") && isGitData(destination)) {
      needed.push(destination);
    }
    return key + inCopy;
  });
  return { text, needed };
}

function inGitConfig(path: string, before: string, layout: Layout): Reference {
  const text = before.replace(
    WORKTREE_SETTING,
    (_, key, folder) => key + layout.placeOf(realPathOf(folder)),
  );
  return { text: layout.relocate(text) + pushBlockFor(path, before) };
}

/** Undefined unless a tool wrote this file, and may have put paths in it. The user's own files are never changed. */
export function referenceInFile(
  path: string,
  size: number,
  layout: Layout,
): Reference | undefined {
  const isInGit = () => holdsAny(dirname(path), "HEAD");
  const isPointer = GIT_POINTER.test(path) &&
    (!path.endsWith("dir") || isInGit());
  const isConfig = GIT_CONFIG.test(path) && isInGit();
  const isScript = /\/bin\/[^/]+$/.test(path) &&
    holdsAny(join(path, "../.."), "pyvenv.cfg", "conda-meta");
  const mayRefer = isPointer || isConfig || isScript || isGitHook(path) ||
    INSTALLED.test(path);
  const text = mayRefer && size <= MOST_TEXT_BYTES ? textOf(path) : undefined;
  if (text === undefined) return undefined;
  if (isPointer) return inGitPointer(path, text, layout);
  if (isConfig) return inGitConfig(path, text, layout);
  return { text: layout.relocate(text) };
}
