/** What a sandboxed process sees of the file system, as arguments for bubblewrap. */
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { RehearseError } from "../../core/model/errors.ts";
import type { Copy } from "../../core/os/host.ts";
import { inheritedEnvironment } from "../../core/os/environment.ts";
import { askGit } from "../../core/os/git.ts";
import { isExecutable } from "../../core/os/program.ts";
import {
  CONFIGS,
  isTooWide,
  outermost,
  PERSONAL_FOLDERS,
  projectOf,
  TEMPORARY_FOLDERS,
} from "../../core/os/project_folder.ts";
import { toolFolders } from "../../../shells/home_tools.ts";
import {
  entriesOf,
  isInside,
  realPathOf,
  statOf,
} from "../../core/os/text_file.ts";

/** What the documents of one sandbox need. */
export interface Needs {
  readonly documents: readonly string[];
  /** The real folder that their commands work in, or in a copy of. */
  readonly folder?: string;
  /** Whether they work in that folder itself. */
  readonly writes?: boolean;
  /** The copy that they work in. */
  readonly copy?: Copy;
}

/** Beside a toolchain's `bin`, these hold tokens. */
const SECRETS = /^(credentials(\.\w+)?|(config|auth)\.json|\.env)$/;

/** Whoever writes these decides what later runs outside the sandbox. */
const CONTROLS = [...CONFIGS, ".git/hooks", ".git/config"];

function isCovered(path: string): boolean {
  return [...PERSONAL_FOLDERS, ...TEMPORARY_FOLDERS].some((folder) =>
    isInside(path, folder)
  );
}

/** What the programs in a folder on PATH need: as a rule, the folder above it. */
function installationOf(bin: string): string[] {
  const prefix = dirname(bin);
  if (!/^(s?bin|shims)$/.test(basename(bin))) return [bin];
  return isTooWide(prefix) ? [bin, join(prefix, "lib")] : [prefix];
}

/** The tools in folders that the sandbox covers. They come from our own environment, never a page's. */
function findToolchains(): string[] {
  const bins = (Deno.env.get("PATH") ?? "").split(":").filter(isAbsolute)
    .flatMap((bin) => [resolve(bin), realPathOf(bin)])
    .filter((bin) => isCovered(bin));
  // pipx, uv and virtual environments put links on PATH.
  const targets = [...new Set(bins)].flatMap((bin) =>
    entriesOf(bin).filter(({ isSymlink }) => isSymlink)
      .map(({ name }) => join(bin, name)).filter(isExecutable).map(realPathOf)
  ).map((program) => dirname(program));
  const folders = [...bins, ...targets.filter((bin) => bin.endsWith("/bin"))]
    .flatMap(installationOf)
    .concat(toolFolders(inheritedEnvironment()));
  return outermost(
    folders.filter((folder) =>
      statOf(folder) && isCovered(folder) &&
      !isTooWide(folder) && !isTooWide(realPathOf(folder))
    ),
  );
}

const TOOLCHAINS = findToolchains();
const SECRET_FILES = TOOLCHAINS.flatMap((folder) =>
  entriesOf(folder).filter(({ name, isFile }) => isFile && SECRETS.test(name))
    .map(({ name }) => join(folder, name))
);

/** A read-only mount does not stop a connection to a socket in it. */
function listeningSockets(): string[] {
  const paths = Deno.readTextFileSync("/proc/net/unix").match(/(?<=\d )\/.*/g);
  return [...new Set(paths)].filter((path) => statOf(path)?.isSocket)
    .map(realPathOf);
}

/** The projects that the documents may see. Throws if their folder is outside those. */
export function projectsFor(needs: Needs): string[] {
  const projects = [...new Set(needs.documents.map((path) => dirname(path)))]
    .map((folder) => projectOf(folder)).filter((folder) => !isTooWide(folder));
  const folder = needs.folder && realPathOf(needs.folder);
  if (folder && !projects.some((project) => isInside(folder, project))) {
    throw new RehearseError(
      `the sandbox cannot work in ${folder}, which is outside the project: change cwd, or pass --workdir temp`,
    );
  }
  return projects;
}

/** The git folders that a linked worktree or a submodule has elsewhere. */
function repositoriesOutside(project: string): string[] {
  if (!statOf(join(project, ".git"))?.isFile) return [];
  const folders = askGit(project, "rev-parse", "--git-dir", "--git-common-dir");
  return (folders?.trim().split("\n") ?? [])
    .map((folder) => realPathOf(resolve(project, folder)));
}

/** The copy also stands in the project's own place, so that an absolute path leads to it. */
function mountsOf({ root, hooks, originals, realRoot }: Copy): string[][] {
  return [
    ["--bind", root, root],
    ["--ro-bind", hooks, hooks],
    ...originals.map((path) => ["--bind", root + path, path]),
    ...realRoot
      ? originals.map((path) => ["--ro-bind", path, realRoot + path])
      : [],
  ];
}

/** The mounts for one document, with `scratch` writable. */
export function viewFor(needs: Needs, scratch: string): string[] {
  const { folder, copy } = needs;
  const isReal = (path: string) =>
    !copy?.originals.some((original) => isInside(path, original));
  const written = folder && needs.writes ? [realPathOf(folder)] : [];
  const projects = projectsFor(needs);
  const shown = outermost([
    ...TOOLCHAINS,
    ...projects,
    ...copy ? [] : projects.flatMap(repositoriesOutside),
  ]).filter(isReal);
  const controls = written.flatMap((folder) =>
    CONTROLS.map((name) => join(folder, name)).filter(statOf).map(realPathOf)
      .filter((path) => isInside(path, folder))
  );
  const sockets = listeningSockets();
  const isVisible = (path: string) =>
    !isCovered(path) || shown.some((folder) => isInside(path, folder));
  const masked = [...SECRET_FILES, ...sockets].filter(isVisible).filter(isReal);
  for (const path of sockets) {
    if (copy?.realRoot && !isReal(path)) masked.push(copy.realRoot + path);
  }
  const mounts = [
    ...TEMPORARY_FOLDERS.map((path) => ["--perms", "1777", "--tmpfs", path]),
    ...PERSONAL_FOLDERS.map((path) => ["--tmpfs", path]),
    ...[...shown, ...controls].map((path) => ["--ro-bind", path, path]),
    ...[...written, scratch].map((path) => ["--bind", path, path]),
    ...copy ? mountsOf(copy) : [],
    ...masked.map((path) => ["--ro-bind", "/dev/null", path]),
  ];
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    // An outer folder is mounted before those inside it.
    ...mounts.sort((a, b) => a.at(-1)!.length - b.at(-1)!.length).flat(),
    ...PERSONAL_FOLDERS.flatMap((path) => ["--remount-ro", path]),
  ];
}
