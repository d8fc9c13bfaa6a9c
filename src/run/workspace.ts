import { dirname, join, relative, resolve } from "node:path";
import type { Settings } from "../config/settings.ts";
import { causeOf, RehearseError } from "../model/errors.ts";
import {
  type Environment,
  inheritedEnvironment,
  neutralEnvironment,
} from "../os/environment.ts";
import { THIS_MACHINE } from "../os/host.ts";
import { findProgram, runProgram } from "../os/program.ts";
import { requireFolder, type Scratch } from "../os/scratch.ts";
import { statOf } from "../os/text_file.ts";
import type { Plan } from "./plan.ts";

function environmentFor(
  { inheritsLocale, env, path }: Settings,
  documentFolder: string,
): Environment {
  const base = inheritsLocale
    ? { TERM: "dumb", ...inheritedEnvironment() }
    : neutralEnvironment();
  const merged: Environment = {
    ...base,
    REHEARSE_DOC_DIR: documentFolder,
    ...env,
  };
  if (path.length === 0) return merged;
  return {
    ...merged,
    PATH: [...path, merged.PATH ?? "/usr/bin:/bin"].join(":"),
  };
}

function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** The folder and the environment in which one document runs. */
export class Workspace {
  readonly env: Environment;
  /** The real folder: the document's, or `cwd`. */
  readonly home: string;
  readonly #workdir: Plan["workdir"];
  readonly #signal: AbortSignal | undefined;
  #scratch: Scratch | undefined;
  #notes: Scratch | undefined;

  constructor(
    path: string,
    settings: Settings,
    workdir: Plan["workdir"],
    signal?: AbortSignal,
    readonly host = THIS_MACHINE,
  ) {
    const documentFolder = dirname(resolve(path));
    this.env = environmentFor(settings, documentFolder);
    this.home = settings.cwd ?? documentFolder;
    this.#workdir = workdir;
    this.#signal = signal;
  }

  get isScratch(): boolean {
    return this.#workdir !== "here";
  }

  /** A private folder in which interpreters leave answers for rehearse. */
  notesFolder(): string {
    return (this.#notes ??= this.host.scratchFolder()).path;
  }

  emptyFolder(): string {
    return Deno.makeTempDirSync({ dir: this.notesFolder() });
  }

  /** Why a block that requires these programs is skipped, if it is. A live shell gives its own place. */
  unmetRequirement(
    programs: readonly string[],
    { folder, path } = {
      folder: this.#scratch?.path ?? this.home,
      path: this.env.PATH,
    },
  ): string | undefined {
    const absent = programs.find((name) =>
      !findProgram(name, { PATH: path }, folder)
    );
    return absent && `requires ${absent}, which is not installed`;
  }

  /** The working folder; a private one is made when first asked for. */
  async folder(): Promise<string> {
    if (this.#workdir === "here") return requireFolder(this.home);
    if (this.#scratch) return this.#scratch.path;
    const { path } = this.#scratch = this.host.scratchFolder();
    if (this.#workdir === "copy") await this.#copyHome(path);
    return path;
  }

  /** The variables for an empty home folder. */
  emptyHome(): Environment {
    const HOME = join(this.notesFolder(), "home");
    Deno.mkdirSync(HOME, { recursive: true });
    return {
      HOME,
      XDG_CONFIG_HOME: join(HOME, ".config"),
      XDG_CACHE_HOME: join(HOME, ".cache"),
      XDG_DATA_HOME: join(HOME, ".local/share"),
      XDG_STATE_HOME: join(HOME, ".local/state"),
    };
  }

  /** Throws unless the path, with any links in it, lies inside the working folder. */
  async confine(path: string, subject: string): Promise<void> {
    const root = Deno.realPathSync(await this.folder());
    let existing = path;
    while (!exists(existing)) existing = dirname(existing);
    // A link to nothing could lead anywhere.
    if (
      statOf(existing) &&
      !/^\.\.(\/|$)/.test(relative(root, Deno.realPathSync(existing)))
    ) return;
    throw new RehearseError(`${subject} leads out of the working folder`);
  }

  async writeFile(name: string, text: string, base?: string): Promise<void> {
    const path = resolve(base ?? await this.folder(), name);
    await this.confine(path, `cannot write ${name}: a link`);
    try {
      Deno.mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(path, text);
      if (text.startsWith("#!")) {
        Deno.chmodSync(path, (statOf(path)?.mode ?? 0) & 0o777 | 0o111);
      }
    } catch (error) {
      throw new RehearseError(`cannot write ${name}: ${causeOf(error)}`);
    }
  }

  /** Removes the private folder; the next one starts afresh. */
  async discard(): Promise<void> {
    const folders = [this.#scratch, this.#notes];
    this.#scratch = this.#notes = undefined;
    for (const folder of folders) await folder?.remove();
  }

  async #copyHome(target: string): Promise<void> {
    const home = Deno.realPathSync(requireFolder(this.home));
    // Not "cp home/.": the target is inside home when the document is in the temporary folder.
    const copy = 'cd "$0" && for entry in .[!.]* ..?* *; do ' +
      'if [ -e "$entry" ] || [ -h "$entry" ] && [ "$entry" != "$2" ]; then ' +
      'command -p cp -pPR -- "$entry" "$1" || exit; fi; done';
    const { exitCode, output } = await runProgram(
      ["/bin/sh", "-c", copy, home, target, relative(home, target)],
      { cwd: "/", env: {}, timeoutMs: Infinity, signal: this.#signal },
    );
    if (exitCode !== 0) {
      throw new RehearseError(`cannot copy ${this.home}: ${output.trim()}`);
    }
  }
}
