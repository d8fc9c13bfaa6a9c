import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import { Judge } from "../judge/judge.ts";
import { Bindings } from "../match/bindings.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import type { Environment } from "../os/environment.ts";
import { realPathOf } from "../os/text_file.ts";
import type { Document } from "../read/read.ts";
import {
  type FileStep,
  type HandOver,
  isGuestSession,
  type RunStep,
  sessionKey,
  sessionKeyOf,
  type Step,
  wantsTerminal,
} from "../read/steps.ts";
import type { Request, Server } from "../session/driver.ts";
import { startInterpreter } from "../session/interpreter.ts";
import { NOT_OPENED, SessionState, type Snapshot } from "./session_state.ts";
import type { Workspace } from "./workspace.ts";

/** A built-in is the program that the page names; a configured adapter keeps its own, and takes the arguments. */
function handedOver(
  adapter: ResolvedAdapter,
  { words }: Snapshot,
): ResolvedAdapter {
  const command = adapter["started-by"]
    ? [...adapter.command, ...words.slice(1)]
    : words;
  return { ...adapter, command, isHandedOver: true };
}

/** Where documents run: a folder, interpreters, and the server that they share. */
export class SessionPool {
  readonly settings: Settings;
  /** Hidden answers that have not been typed yet. */
  readonly answers: NonNullable<Request["answers"]>;
  readonly judge = new Judge();
  /** What went wrong in cleaning up. */
  readonly faults: string[] = [];
  /** Each ends a shell in which a command stays running. */
  readonly backgroundClosers: (() => Promise<void>)[] = [];
  /** The adapter whose service the pages use, if they use one. */
  readonly client: ResolvedAdapter | undefined;
  readonly hasTerminal: boolean;
  readonly #sessions = new Map<string, SessionState>();
  /** The keys of the interpreters that some block wants on a terminal. */
  readonly #terminals: ReadonlySet<string>;
  readonly #pastes: boolean;
  readonly #noteFault = ifOurs((message) => void this.faults.push(message));
  #server: Server | RehearseError | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly documents: readonly Document[],
  ) {
    const [{ settings, adapters }] = documents;
    const steps = documents.flatMap(({ steps }) => steps).filter((
      { skipReason },
    ) => !skipReason);
    this.settings = settings;
    this.answers = [
      ...new Set(documents.flatMap(({ settings }) => settings.answers)),
    ];
    this.client = steps.find(({ adapter }) => adapter?.service)?.adapter ??
      [...adapters.values()].findLast((each) => each.isServed?.(settings));
    this.#pastes = steps.some((step) => "pasted" in step);
    this.#terminals = new Set(steps.filter(wantsTerminal).map(sessionKeyOf));
    this.hasTerminal = this.#terminals.size > 0;
  }

  /** The session of the step's interpreter, or of the shell that a file or a program follows. */
  sessionOf(
    { adapter, scope: { shell, session: name, settings } }: Step,
  ): SessionState | undefined {
    const owner = adapter ??
      (settings["file-base"] === "shell" ? shell : undefined);
    return owner && this.#session(owner, name);
  }

  #session(adapter: ResolvedAdapter, name: string): SessionState {
    const key = sessionKey(adapter, name);
    const known = this.#sessions.get(key);
    if (known) return known;
    const isOnTerminal = this.#terminals.has(key);
    const session = new SessionState(adapter, this.workspace, isOnTerminal);
    this.#sessions.set(key, session);
    if (isGuestSession(name)) session.skip = NOT_OPENED;
    return session;
  }

  /** The shell's folder, if a file or a program is to follow it there. */
  async baseOf(step: FileStep | RunStep): Promise<string | undefined> {
    const folder = (await this.sessionOf(step)?.queryFolder())?.folder;
    if (folder) {
      this.workspace.confine(folder, `the shell's folder ${folder}`);
    }
    return folder;
  }

  /** Prepares the session of the REPL that a shell command opens, in that shell's folder. */
  async openGuest(
    { guest, guestSession, call }: HandOver,
    shell: SessionState,
  ): Promise<SessionState> {
    const typed = this.judge.bindings.substitute(call.typed);
    const origin = await shell.snapshot({ ...call, typed });
    const session = shell.guest = this.#session(guest, guestSession);
    return Object.assign(session, { origin, skip: undefined });
  }

  /** The variables for the page's programs, which lead them to its own server and no other. */
  async environment(): Promise<Environment> {
    const { env } = this.workspace;
    const hasOwnHome = this.settings.home === "temp";
    if (!this.client && !hasOwnHome) return env;
    const served = await this.#served(env);
    const housed = hasOwnHome ? this.workspace.withTempHome(served) : served;
    return { ...housed, ...this.settings.env, PATH: env.PATH };
  }

  async #served(env: Environment): Promise<Environment> {
    if (!this.client) return env;
    const { service, command } = this.client;
    this.#server ??= await service?.start({
      command,
      env,
      host: this.workspace.host,
      options: this.settings,
    })
      .catch(ifOurs((message) => new RehearseError(message)));
    return (this.#server instanceof RehearseError
      ? service?.withhold(env)
      : this.#server?.environment(env)) ?? env;
  }

  async start(session: SessionState, signal?: AbortSignal): Promise<void> {
    const { adapter, origin, isOnTerminal: terminal } = session;
    const cwd = adapter.folder ?? this.workspace.folder();
    const env = await this.environment();
    const server = adapter.service && this.#server;
    if (server instanceof RehearseError) throw server;
    this.judge.folders = { work: realPathOf(cwd), home: env.HOME };
    const options = {
      cwd,
      env,
      host: this.workspace.host,
      server,
      documents: this.documents.filter(({ steps }) =>
        steps.some((step) =>
          step.adapter?.name === adapter.name && !step.skipReason
        )
      ).map(({ path }) => path),
      signal,
      terminal,
      pastes: this.#pastes,
      ...origin,
    };
    session.interpreter = await startInterpreter(
      origin ? handedOver(adapter, origin) : adapter,
      options,
    );
  }

  /** Ends each interpreter that has died or is in the wrong folder, so that the next module gets a new one. */
  async dropBrokenSessions(): Promise<void> {
    for (const [key, session] of this.#sessions) {
      if (!await session.skipReason()) continue;
      this.#sessions.delete(key);
      await session.end();
    }
  }

  interrupt(): void {
    for (const { interpreter } of this.#sessions.values()) {
      interpreter?.interrupt();
    }
  }

  /** Makes ready for the next block. An interpreter that can forget its state is kept. */
  async restart(losesFolder: boolean): Promise<void> {
    const { timeout, setup } = this.settings;
    for (const [key, session] of this.#sessions) {
      const { adapter, interpreter, skip } = session;
      const keepsFolder = !losesFolder ||
        adapter.folder;
      if (
        adapter.blockReset && keepsFolder && !skip &&
        !Object.hasOwn(setup, adapter.name)
      ) {
        await interpreter?.run({
          text: adapter.blockReset,
          timeoutMs: timeout * 1000,
        });
      } else {
        this.#sessions.delete(key);
        await session.end();
      }
    }
    if (losesFolder) {
      await this.#closeBackgroundShells();
      await this.workspace.reset().catch(this.#noteFault);
      this.judge.bindings = new Bindings();
    }
    await this.#stopServer();
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#sessions.values()].map((session) => session.end()),
    );
    await this.#closeBackgroundShells();
    await this.workspace.discard().catch(this.#noteFault);
    await this.#stopServer();
  }

  async #closeBackgroundShells(): Promise<void> {
    await Promise.all(this.backgroundClosers.splice(0).map((close) => close()));
  }

  async #stopServer(): Promise<void> {
    const server = this.#server;
    if (server instanceof RehearseError) return;
    this.#server = undefined;
    await server?.stop().catch(this.#noteFault);
  }
}
