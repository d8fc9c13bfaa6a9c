import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import { adapterOf, type Step } from "../read/steps.ts";
import { RehearseError } from "../model/errors.ts";
import type { Environment, Server } from "../session/driver.ts";
import { type Interpreter, startInterpreter } from "../session/interpreter.ts";
import { Seat } from "./seat.ts";
import type { Workspace } from "./workspace.ts";

/** The interpreters of one document, and the server that they share. */
export class Sessions {
  readonly #seats = new Map<string, Seat>();
  readonly #workspace: Workspace;
  readonly #settings: Settings;
  /** The adapter whose service the page uses, if it uses one. */
  readonly #client: ResolvedAdapter | undefined;
  #server: Server | RehearseError | undefined;

  constructor(
    workspace: Workspace,
    settings: Settings,
    client: ResolvedAdapter | undefined,
  ) {
    this.#workspace = workspace;
    this.#settings = settings;
    this.#client = client;
  }

  /** Undefined for a step that needs no interpreter. */
  seatOf(step: Step): Seat | undefined {
    const adapter = adapterOf(step);
    if (!adapter) return undefined;
    const key = `${adapter.name}\0${adapter.command[0]}\0${step.scope.session}`;
    if (!this.#seats.has(key)) {
      this.#seats.set(key, new Seat(adapter, this.#workspace));
    }
    return this.#seats.get(key);
  }

  /** The variables for the page's programs, which lead them to its own server and no other. */
  async environment(): Promise<Environment> {
    const { env } = this.#workspace;
    if (!this.#client) return env;
    const { service, command, withoutService } = this.#client;
    this.#server ??= await service?.({
      command,
      env,
      url: this.#settings.postgres,
    }).catch((error) => {
      if (error instanceof RehearseError) return error;
      throw error;
    });
    const served = this.#server instanceof RehearseError
      ? withoutService?.(env)
      : this.#server?.environment(env);
    return { ...served, ...this.#settings.env, PATH: env.PATH };
  }

  async start(seat: Seat, signal?: AbortSignal): Promise<Interpreter> {
    const { adapter } = seat;
    const { workdir } = this.#settings;
    const cwd =
      adapter.startsInLaunchFolder && (workdir === "auto" || workdir === "here")
        ? Deno.cwd()
        : await this.#workspace.folder();
    const env = await this.environment();
    const server = adapter.service && this.#server;
    if (server instanceof RehearseError) throw server;
    return seat.interpreter = await startInterpreter(adapter, {
      cwd,
      env,
      server,
      signal,
    });
  }

  interrupt(): void {
    for (const { interpreter } of this.#seats.values()) {
      interpreter?.interrupt();
    }
  }

  /** Makes ready for the next block. An interpreter that can forget its state is kept. */
  async restart(losesFolder: boolean): Promise<void> {
    const { workdir, timeout, setup } = this.#settings;
    for (const [key, seat] of this.#seats) {
      const { adapter, interpreter, obstacle } = seat;
      const keepsFolder = !losesFolder ||
        (adapter.startsInLaunchFolder && workdir === "auto");
      if (
        adapter.blockReset && keepsFolder && !obstacle &&
        !Object.hasOwn(setup, adapter.name)
      ) await interpreter?.run(adapter.blockReset, timeout * 1000);
      else {
        this.#seats.delete(key);
        await seat.end();
      }
    }
    await this.#stopServer();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#seats.values()].map((seat) => seat.end()));
    await this.#stopServer();
  }

  async #stopServer(): Promise<void> {
    const server = this.#server;
    if (server instanceof RehearseError) return;
    this.#server = undefined;
    await server?.stop();
  }
}
