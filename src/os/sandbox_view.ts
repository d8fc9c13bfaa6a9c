/** What a sandboxed process sees of the file system, as arguments for bubblewrap. */
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { RehearseError } from "../model/errors.ts";
import { isExecutable } from "./program.ts";
import { isInside, realPathOf, statOf } from "./text_file.ts";

/** What the documents of one sandbox need. */
export interface Needs {
  readonly documents: readonly string[];
  /** The real folder that their commands work in, or in a copy of. */
  readonly folder?: string;
  /** Whether they work in that folder itself. */
  readonly writes?: boolean;
}

/** Beside a toolchain's `bin`, these hold tokens. */
const SECRETS = /^(credentials(\.\w+)?|(config|auth)\.json|\.env)$/;

const CONFIGS = ["rehearse.yaml", "rehearse.yml"];

/** Whoever writes these decides what later runs outside the sandbox. */
const CONTROLS = [...CONFIGS, ".git/hooks", ".git/config"];

function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

function realFolders(paths: readonly (string | undefined)[]): string[] {
  const folders = paths.filter((path) => path && statOf(path)?.isDirectory);
  return [...new Set(folders.map((path) => realPathOf(path!)))]
    .filter((path) => path !== "/");
}

/** The part of the view that is the same for every document. It comes from our own environment, never a page's. */
class Machine {
  readonly temporary = realFolders([
    "/tmp",
    "/var/tmp",
    Deno.env.get("TMPDIR"),
  ]);
  readonly hidden = realFolders([
    Deno.env.get("HOME"),
    "/home",
    "/root",
    "/run",
  ])
    .filter((folder) => !this.temporary.includes(folder));
  readonly toolchains = this.#toolchains();
  readonly secrets = this.toolchains.flatMap((folder) =>
    entriesOf(folder).filter(({ name, isFile }) => isFile && SECRETS.test(name))
      .map(({ name }) => join(folder, name))
  );

  isCovered(path: string): boolean {
    return [...this.hidden, ...this.temporary].some((folder) =>
      isInside(path, folder)
    );
  }

  /** Whether showing this folder would show a whole home, or the like. */
  isTooWide(folder: string): boolean {
    return [...this.hidden, ...this.temporary].some((covered) =>
      isInside(covered, folder)
    ) || dirname(folder) === "/home" || basename(folder) === ".local";
  }

  /** What the programs in a folder on PATH need: as a rule, the folder above it. */
  #installation(bin: string): string[] {
    const prefix = dirname(bin);
    if (!/^(s?bin|shims)$/.test(basename(bin))) return [bin];
    if (this.isTooWide(prefix)) return [bin, join(prefix, "lib")];
    return basename(prefix) === ".cargo"
      ? [prefix, Deno.env.get("RUSTUP_HOME") || join(prefix, "../.rustup")]
      : [prefix];
  }

  #toolchains(): string[] {
    const bins = (Deno.env.get("PATH") ?? "").split(":").filter(isAbsolute)
      .flatMap((bin) => [resolve(bin), realPathOf(bin)])
      .filter((bin) => this.isCovered(bin));
    // pipx, uv and virtual environments put links on PATH.
    const targets = [...new Set(bins)].flatMap((bin) =>
      entriesOf(bin).filter(({ isSymlink }) => isSymlink)
        .map(({ name }) => join(bin, name)).filter(isExecutable).map(realPathOf)
    ).map((program) => dirname(program));
    const folders = [...bins, ...targets.filter((bin) => bin.endsWith("/bin"))]
      .flatMap((bin) => this.#installation(bin));
    return outermost(
      folders.filter((folder) =>
        statOf(folder) && this.isCovered(folder) &&
        !this.isTooWide(folder) && !this.isTooWide(realPathOf(folder))
      ),
    );
  }
}

let machine: Machine | undefined;

function outermost(folders: readonly string[]): string[] {
  return [...new Set(folders)].filter((folder) =>
    !folders.some((other) => other !== folder && isInside(folder, other))
  );
}

function foldersUp(folder: string): string[] {
  return folder === "/" ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

/** A document's repository; or else the folder of its config, the current one, or its own. No option moves it. */
function projectOf(own: string, machine: Machine): string | undefined {
  const folders = foldersUp(realPathOf(own))
    .filter((folder) => !machine.isTooWide(folder));
  const holding = (names: readonly string[]) =>
    folders.find((folder) => names.some((name) => statOf(join(folder, name))));
  return holding([".git"]) ?? holding(CONFIGS) ??
    folders.find((folder) => folder === Deno.cwd()) ?? folders[0];
}

/** A read-only mount does not stop a connection to a socket in it. */
function listeningSockets(): string[] {
  const paths = Deno.readTextFileSync("/proc/net/unix").match(/(?<=\d )\/.*/g);
  return [...new Set(paths)].filter((path) => statOf(path)?.isSocket)
    .map(realPathOf);
}

/** The mounts for one document, with `scratch` writable. Throws if its folder is outside the project. */
export function viewFor(needs: Needs, scratch: string): string[] {
  const known = machine ??= new Machine();
  const projects = [...new Set(needs.documents.map((path) => dirname(path)))]
    .flatMap((folder) => projectOf(folder, known) ?? []);
  const folder = needs.folder && realPathOf(needs.folder);
  if (folder && !projects.some((project) => isInside(folder, project))) {
    throw new RehearseError(
      `the sandbox cannot work in ${folder}, which is outside the project: change cwd, or pass --workdir temp`,
    );
  }
  const written = folder && needs.writes ? [folder] : [];
  const shown = outermost([...known.toolchains, ...projects]);
  const controls = written.flatMap((folder) =>
    CONTROLS.map((name) => join(folder, name)).filter(statOf).map(realPathOf)
      .filter((path) => isInside(path, folder))
  );
  const masked = [...known.secrets, ...listeningSockets()].filter((path) =>
    !known.isCovered(path) || shown.some((folder) => isInside(path, folder))
  );
  const mounts = [
    ...known.temporary.map((path) => ["--perms", "1777", "--tmpfs", path]),
    ...known.hidden.map((path) => ["--tmpfs", path]),
    ...[...shown, ...controls].map((path) => ["--ro-bind", path, path]),
    ...[...written, scratch].map((path) => ["--bind", path, path]),
    ...masked.map((path) => ["--ro-bind", "/dev/null", path]),
  ];
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    // An outer folder is mounted before those inside it.
    ...mounts.sort((a, b) => a.at(-1)!.length - b.at(-1)!.length).flat(),
    ...known.hidden.flatMap((path) => ["--remount-ro", path]),
  ];
}
