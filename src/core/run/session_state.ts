import { join } from "node:path";
import type { ResolvedAdapter } from "../adapter/adapter.ts";
import {
  type Effects,
  type FolderChange,
  UNKNOWN_EFFECTS,
} from "../model/effects.ts";
import type { Ending } from "../model/ending.ts";
import { RehearseError } from "../model/errors.ts";
import type { Environment } from "../os/environment.ts";
import { shellQuote } from "../os/quote.ts";
import { randomMarker, requireFolder } from "../os/scratch.ts";
import { statOf } from "../os/text_file.ts";
import type { Step } from "../read/steps.ts";
import type { Request } from "../session/driver.ts";
import type { Interpreter } from "../session/interpreter.ts";
import type { ShellFolders } from "./folders.ts";
import type { Skip } from "../judge/outcome.ts";
import type { Workspace } from "./workspace.ts";

const QUERY_MS = 30_000;

export const NOT_OPENED: Skip = {
  reason: "the shell command that opens its interpreter did not pass",
};

/** What a program that a shell starts would get. */
export interface Snapshot {
  readonly cwd: string;
  readonly env: Environment;
  readonly words: readonly string[];
}

/** One interpreter of a document: its process, if it is alive, and which folder it is in. */
export class SessionState {
  interpreter: Interpreter | undefined;
  /** Why its commands are skipped from here on. */
  skip: Skip | undefined;
  /** Given if a shell has opened it: where that shell was, and the words of its command. */
  origin: Snapshot | undefined;
  /** The REPL that this shell has opened. */
  guest: SessionState | undefined;
  /** Where it was last seen: undefined if it has not moved, null if that is unknown. */
  #folder: string | null | undefined;
  /** The same for an interpreter that has ended, until the page goes on in another. */
  #lastFolder: string | null | undefined;
  #isInWrongFolder = false;
  #exitCode: number | null = null;
  /** Skipped changes of folder that no later one has undone. */
  #missed: FolderChange[] = [];
  #missedLine = 0;
  /** The folder outside each shell that the page has opened in this one. */
  readonly #outerFolders: string[] = [];

  constructor(
    readonly adapter: ResolvedAdapter,
    readonly workspace: Workspace,
    readonly isOnTerminal: boolean,
  ) {}

  get live(): Interpreter {
    if (this.interpreter) return this.interpreter;
    throw new RehearseError(`${this.adapter.name} has ended`);
  }

  async run(request: Request): Promise<Ending> {
    const ending = await this.live.run(request);
    if (ending.ended) await this.end(ending.exitCode);
    return ending;
  }

  /** What a POSIX script prints in the live shell, which stays as it was; undefined if there is none to ask. */
  async query(
    script: string,
    timeoutMs = QUERY_MS,
  ): Promise<string | undefined> {
    const shell = this.adapter.semantics?.shell;
    if (!shell || !this.interpreter) return undefined;
    const file = join(this.workspace.notesFolder(), randomMarker());
    await this.run({
      text: shell.query(script, file),
      timeoutMs,
      isQuery: true,
    });
    return statOf(file)?.isFile ? Deno.readTextFileSync(file) : undefined;
  }

  async queryFolder(): Promise<ShellFolders & { path: string } | undefined> {
    const [folder, previous, path] =
      (await this.query(`printf '%s\\0' "$PWD" "\${OLDPWD-}" "\${PATH-}"`))
        ?.split("\0") ?? [];
    if (!folder) return undefined;
    this.#folder = folder;
    return { folder, previous, path };
  }

  async snapshot(
    { assignments, typed } = { assignments: "", typed: "" },
  ): Promise<Snapshot> {
    const script =
      `set -- ${typed}; printf '%s\\0' "$PWD" $# "$@"; ${assignments} /usr/bin/env -0`;
    const [cwd, count, ...rest] = (await this.query(script))?.split("\0") ?? [];
    if (!cwd) {
      throw new RehearseError(
        `${this.adapter.name} did not tell its folder and variables`,
      );
    }
    const words = rest.splice(0, Number(count));
    const entries = rest.filter((entry) =>
      entry && !entry.startsWith("__rehearse")
    ).map((entry) => entry.split(/=(.*)/s, 2));
    return { cwd: requireFolder(cwd), words, env: Object.fromEntries(entries) };
  }

  /** Ends the REPL that this shell has opened, whose exit status becomes the shell's `$?`. */
  async closeGuest(): Promise<void> {
    const { guest } = this;
    if (!guest) return;
    this.guest = undefined;
    guest.skip = NOT_OPENED;
    // The && keeps a shell under `set -e` alive.
    const text = `(exit ${guest.#exitCode ?? 0}) && \\:`;
    await guest.end();
    await this.interpreter?.run({ text, timeoutMs: QUERY_MS, isQuery: true });
  }

  /** Does `action`, which runs `text`, and tells whether a change of folder in it failed. */
  async watch(
    { text, effects = UNKNOWN_EFFECTS }: Pick<Step, "text" | "effects">,
    action: (text: string) => Promise<Ending>,
  ): Promise<{ ending: Ending; hasLostFolder: boolean }> {
    const { semantics } = this.adapter;
    const changes = effects.folderChanges;
    this.#lastFolder = undefined;
    if (!semantics || changes.length === 0) {
      const isJobMissing = await this.#lacksProgram(effects.job);
      const ending = await action(await this.#nested(text, effects));
      return {
        ending: isJobMissing ? await this.#withEndOfJob(ending) : ending,
        hasLostFolder: await this.#hidesFailedChange(effects, ending),
      };
    }
    const before = await this.queryFolder();
    this.#folder = null;
    const ending = await action(await this.#nested(text, effects));
    const hasSucceeded = ending.kind === "finished" && ending.exitCode === 0;
    const after = ending.ended ? undefined : await this.queryFolder();
    const move = {
      changes,
      output: ending.output + (ending.errors ?? ""),
      hasSucceeded,
      before,
      after,
    };
    const { hasFailed } = await import("./folders.ts");
    return { ending, hasLostFolder: hasFailed(move, semantics) };
  }

  /** Whether a `cd` complained in a sourced script, or in a function that one defined, rather than in another program. */
  async #hidesFailedChange(
    { opaqueCalls }: Effects,
    { output, errors = "" }: Ending,
  ): Promise<boolean> {
    if (
      !opaqueCalls || !this.adapter.semantics?.hasFolderError(output + errors)
    ) return false;
    const found = await this.query(
      opaqueCalls.map((name) => `command -v ${shellQuote(name)};`).join(""),
    );
    return /^[^/\n]/m.test(found ?? "");
  }

  async #lacksProgram(name: string | undefined): Promise<boolean> {
    return name !== undefined && await this.query(`command -v ${name}`) === "";
  }

  /** A job's "not found" may come after the next prompt, and the verdict must not depend on that. */
  async #withEndOfJob(ending: Ending): Promise<Ending> {
    if (ending.kind !== "finished") return ending;
    const { output } = await this.run({
      text: "\\wait $! 2>/dev/null || \\:",
      timeoutMs: QUERY_MS,
      isQuery: true,
    });
    return { ...ending, output: ending.output + output };
  }

  /** On pipes a nested shell ends at once, so the `exit` that closes it must not end this one. */
  async #nested(
    text: string,
    { opensShell, closesShell }: Effects,
  ): Promise<string> {
    const shell = this.adapter.semantics?.shell;
    if (this.isOnTerminal) return text;
    const outer = this.#outerFolders.at(-1);
    const leaving = outer && closesShell && shell?.leavingNested(text, outer);
    if (leaving) this.#folder = this.#outerFolders.pop();
    else if (opensShell === "local") {
      const here = (await this.queryFolder())?.folder;
      this.#outerFolders.push(here ?? this.workspace.folder());
    }
    return leaving || text;
  }

  /** Takes note of a step that does not run. */
  async miss({ text, line, effects = UNKNOWN_EFFECTS }: Step): Promise<void> {
    if (effects.opensShell) await this.#nested(text, effects);
    else if (effects.closesShell) this.#outerFolders.pop();
    // A skipped `cd <your-clone>` names the folder that the page is in.
    if (this.workspace.isScratch || effects.hasPlaceholder) return;
    const changes = effects.folderChanges;
    if (changes.length === 0) return;
    if (this.#missed.length === 0) this.#missedLine = line;
    this.#missed.push(...changes);
  }

  /** Why the next command cannot run, if it cannot. */
  async skipReason(): Promise<Skip | undefined> {
    if (this.#missed.length > 0 && !this.#isInWrongFolder) {
      const folder = (await this.queryFolder())?.folder ?? this.#folder ??
        this.workspace.home;
      const { leadsNowhere } = await import("./folders.ts");
      if (!leadsNowhere(folder, this.#missed)) {
        this.markWrongFolder(this.#missedLine);
      }
      this.#missed = [];
    }
    return this.skip;
  }

  /** `failed` is the step, unless its change of folder was only skipped. */
  markWrongFolder(line: number, failed?: Step): void {
    this.#isInWrongFolder = true;
    this.skip ??= {
      reason: `the change of folder on line ${line} ${
        failed ? "failed" : "was skipped"
      }, so this would run in the wrong one`,
      blockedBy: failed,
    };
  }

  /** Tells whether it could. */
  async enter(folder: string): Promise<boolean> {
    const text = this.adapter.semantics?.goTo(folder);
    if (!text) return false;
    return (await this.run({ text, timeoutMs: QUERY_MS })).exitCode === 0;
  }

  /** Moves to where a teardown must run: the page's last folder, or an empty one if that is unknown or wrong. */
  async enterTeardownFolder(): Promise<void> {
    const last = this.#lastFolder;
    await this.skipReason();
    const isLost = this.#isInWrongFolder || last === null ||
      (last && !statOf(last));
    const folder = isLost ? this.workspace.emptyFolder() : last;
    if (folder) await this.enter(folder);
    [this.#isInWrongFolder, this.#lastFolder] = [false, undefined];
  }

  async end(exitCode: number | null = null): Promise<void> {
    const { interpreter } = this;
    this.#exitCode = exitCode;
    if (interpreter) this.#lastFolder = this.#folder;
    this.interpreter = this.#folder = undefined;
    await interpreter?.close();
  }
}
