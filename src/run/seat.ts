import { join } from "node:path";
import type { FolderChange, ResolvedAdapter } from "../adapter/adapter.ts";
import type { Step } from "../read/steps.ts";
import type { Ending } from "../model/ending.ts";
import type { Interpreter } from "../session/interpreter.ts";
import { randomMarker } from "../session/marks.ts";
import { statOf } from "../os/text_file.ts";
import { hasFailed, leadsNowhere, type Whereabouts } from "./folders.ts";
import type { Workspace } from "./workspace.ts";

const ASIDE_MS = 30_000;

/** The place of one interpreter in a document: its process, if it is alive, and which folder it is in. */
export class Seat {
  interpreter: Interpreter | undefined;
  /** Why its commands are skipped from here on. */
  obstacle: string | undefined;
  /** Where it was last seen: undefined if it has not moved, null if that is unknown. */
  #folder: string | null | undefined;
  #isAstray = false;
  /** Skipped changes of folder that no later one has undone. */
  #missed: FolderChange[] = [];
  #missedLine = 0;
  /** The folder outside each shell that the page has opened in this one. */
  readonly #outerFolders: string[] = [];
  readonly #workspace: Workspace;

  constructor(readonly adapter: ResolvedAdapter, workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** What a POSIX script prints in the live shell, which stays as it was; undefined if there is none to ask. */
  async aside(script: string): Promise<string | undefined> {
    const shell = this.adapter.conduct?.shell;
    if (!shell || !this.interpreter) return undefined;
    const file = join(this.#workspace.notesFolder(), randomMarker());
    await this.interpreter.run(shell.aside(script, file), ASIDE_MS);
    return statOf(file)?.isFile ? Deno.readTextFileSync(file) : undefined;
  }

  async look(): Promise<Whereabouts & { path: string } | undefined> {
    const [folder, previous, path] =
      (await this.aside(`printf '%s\\0' "$PWD" "\${OLDPWD-}" "\${PATH-}"`))
        ?.split("\0") ?? [];
    if (!folder) return undefined;
    this.#folder = folder;
    return { folder, previous, path };
  }

  /** Whether the command does more than run: nothing may be sent along with it. */
  needsCare(text: string): boolean {
    const { conduct } = this.adapter;
    return conduct !== undefined &&
      (conduct.folderChanges(text).length > 0 ||
        conduct.shell?.opensNested(text) || this.#outerFolders.length > 0);
  }

  /** Does `action`, which runs `text`, and tells whether a change of folder in it failed. */
  async watch(
    text: string,
    action: (text: string) => Promise<Ending>,
  ): Promise<{ ending: Ending; hasMisstepped: boolean }> {
    const { conduct } = this.adapter;
    const changes = conduct?.folderChanges(text) ?? [];
    if (!conduct || changes.length === 0) {
      const ending = await action(await this.#nested(text));
      return { ending, hasMisstepped: false };
    }
    const before = await this.look();
    this.#folder = null;
    const ending = await action(await this.#nested(text));
    const hasSucceeded = ending.kind === "finished" && ending.exitCode === 0;
    const after = ending.ended ? undefined : await this.look();
    const move = {
      changes,
      output: ending.output,
      hasSucceeded,
      before,
      after,
    };
    return { ending, hasMisstepped: hasFailed(move, conduct) };
  }

  /** On pipes a nested shell ends at once, so the `exit` that closes it must not end this one. */
  async #nested(text: string): Promise<string> {
    const shell = this.adapter.conduct?.shell;
    const outer = this.#outerFolders.at(-1);
    const leaving = outer && shell?.leavingNested(text, outer);
    if (leaving) this.#folder = this.#outerFolders.pop();
    else if (shell?.opensNested(text)) {
      const here = (await this.look())?.folder;
      this.#outerFolders.push(here ?? await this.#workspace.folder());
    }
    return leaving || text;
  }

  /** Takes note of a step that does not run. */
  async miss({ text, line }: Step): Promise<void> {
    const { conduct } = this.adapter;
    if (conduct?.shell?.opensNested(text)) await this.#nested(text);
    else if (conduct?.shell?.leavingNested(text, "/")) this.#outerFolders.pop();
    if (this.#workspace.isScratch) return;
    const changes = conduct?.folderChanges(text) ?? [];
    if (changes.length === 0) return;
    if (this.#missed.length === 0) this.#missedLine = line;
    this.#missed.push(...changes);
  }

  /** Why the next command cannot run, if it cannot. */
  async hindrance(): Promise<string | undefined> {
    if (this.#missed.length > 0 && !this.#isAstray) {
      const folder = (await this.look())?.folder ?? this.#folder ??
        this.#workspace.home;
      if (!leadsNowhere(folder, this.#missed)) {
        this.goAstray(this.#missedLine, "was skipped");
      }
      this.#missed = [];
    }
    return this.obstacle;
  }

  goAstray(line: number, fate: "failed" | "was skipped"): void {
    this.#isAstray = true;
    this.obstacle ??=
      `the change of folder on line ${line} ${fate}, so this would run in the wrong one`;
  }

  /** Where a teardown must run, unless that is where its interpreter is or would start. */
  async refuge(): Promise<string | undefined> {
    await this.hindrance();
    const folder = this.#isAstray
      ? null
      : this.interpreter
      ? undefined
      : this.#folder;
    const isUsable = folder === undefined || (folder && statOf(folder));
    this.#isAstray = false;
    return isUsable ? folder : this.#workspace.emptyFolder();
  }

  async end(): Promise<void> {
    const { interpreter } = this;
    this.interpreter = undefined;
    await interpreter?.close();
  }
}
