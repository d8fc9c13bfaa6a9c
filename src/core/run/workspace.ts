import { dirname, resolve } from "node:path";
import { causeOf, RehearseError } from "../model/errors.ts";
import { type Environment, neutralEnvironment } from "../os/environment.ts";
import { THIS_MACHINE } from "../os/host.ts";
import { findProgram } from "../os/program.ts";
import { requireFolder, type Scratch } from "../os/scratch.ts";
import { makeTempHome } from "../os/temp_home.ts";
import { isInside, realPathOf, statOf } from "../os/text_file.ts";
import type { ReadContext } from "../read/context.ts";
import type { Plan } from "./plan.ts";

function environmentFor(
  { settings: { env, path }, profile }: ReadContext,
  documentFolder: string,
): Environment {
  const merged: Environment = {
    ...profile?.environment?.() ?? neutralEnvironment(),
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
  #scratch: Scratch | undefined;
  #notes: Scratch | undefined;
  #toTempHome: ((env: Environment) => Environment) | undefined;

  constructor(
    document: ReadContext,
    workdir: Plan["workdir"],
    readonly host = THIS_MACHINE,
  ) {
    const documentFolder = dirname(resolve(document.path));
    const env = environmentFor(document, documentFolder);
    this.env = host.copy?.environment(env) ?? env;
    this.home = document.settings.cwd ?? documentFolder;
    this.#workdir = workdir;
  }

  get isScratch(): boolean {
    return this.#workdir !== "here";
  }

  /** `home`, or its place in the copy. */
  get #start(): string {
    const { copy } = this.host;
    return copy ? resolve(copy.root + realPathOf(this.home)) : this.home;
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
      folder: this.#scratch?.path ?? this.#start,
      path: this.env.PATH,
    },
  ): string | undefined {
    const absent = programs.find((name) =>
      !findProgram(name, { PATH: path }, folder)
    );
    return absent && `requires ${absent}, which is not installed`;
  }

  /** The working folder; a private one is made when first asked for. */
  folder(): string {
    return this.#workdir === "temp"
      ? (this.#scratch ??= this.host.scratchFolder()).path
      : requireFolder(this.#start);
  }

  /** The same variables, but for those that lead to an empty home folder. */
  withTempHome(env: Environment): Environment {
    this.#toTempHome ??= makeTempHome(this.notesFolder(), this.env);
    return this.#toTempHome(env);
  }

  /** Throws unless the path, with any links in it, lies inside the working folder, or the copy. */
  confine(path: string, subject: string): void {
    const root = Deno.realPathSync(this.host.copy?.root ?? this.folder());
    let existing = path;
    while (!exists(existing)) existing = dirname(existing);
    // A link to nothing could lead anywhere.
    if (statOf(existing) && isInside(realPathOf(existing), root)) return;
    throw new RehearseError(`${subject} leads out of the working folder`);
  }

  writeFile(name: string, text: string, base?: string): void {
    const path = resolve(base ?? this.folder(), name);
    this.confine(path, `cannot write ${name}: a link`);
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

  /** Undoes all that was done in a private folder or a copy. */
  async reset(): Promise<void> {
    await this.discard();
    await this.host.copy?.reset();
  }

  /** Removes the private folders. */
  async discard(): Promise<void> {
    const folders = [this.#scratch, this.#notes];
    this.#scratch = this.#notes = this.#toTempHome = undefined;
    await Promise.all(folders.map((folder) => folder?.remove()));
  }
}
