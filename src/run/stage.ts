import type { ResolvedAdapter } from "../adapter/adapter.ts";
import type { Settings } from "../config/settings.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import type { Environment } from "../os/environment.ts";
import { sessionKeyOf, type Step } from "../read/steps.ts";
import type { Server } from "../session/driver.ts";
import { startInterpreter } from "../session/interpreter.ts";
import { Seat } from "./seat.ts";
import type { Workspace } from "./workspace.ts";

/** Where a document runs: its folder, its interpreters, and the server that they share. */
export class Stage {
  readonly #seats = new Map<string, Seat>();
  #server: Server | RehearseError | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly settings: Settings,
    /** The adapter whose service the page uses, if it uses one. */
    readonly client?: ResolvedAdapter,
  ) {}

  seatOf(step: Step, adapter: ResolvedAdapter): Seat {
    const key = sessionKeyOf(step);
    const seat = this.#seats.get(key) ?? new Seat(adapter, this.workspace);
    this.#seats.set(key, seat);
    return seat;
  }

  /** The variables for the page's programs, which lead them to its own server and no other. */
  async environment(): Promise<Environment> {
    const { env } = this.workspace;
    if (!this.client) return env;
    const { service, command } = this.client;
    this.#server ??= await service?.start({
      command,
      env,
      host: this.workspace.host,
      url: this.settings.postgres,
    })
      .catch(ifOurs((message) => new RehearseError(message)));
    const served = this.#server instanceof RehearseError
      ? service?.withhold(env)
      : this.#server?.environment(env);
    return { ...served, ...this.settings.env, PATH: env.PATH };
  }

  async start(seat: Seat, signal?: AbortSignal): Promise<void> {
    const { adapter } = seat;
    const { workdir } = this.settings;
    const cwd =
      adapter.startsInLaunchFolder && (workdir === "auto" || workdir === "here")
        ? Deno.cwd()
        : await this.workspace.folder();
    const env = await this.environment();
    const server = adapter.service && this.#server;
    if (server instanceof RehearseError) throw server;
    seat.interpreter = await startInterpreter(adapter, {
      cwd,
      env,
      host: this.workspace.host,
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
    const { workdir, timeout, setup } = this.settings;
    for (const [key, seat] of this.#seats) {
      const { adapter, interpreter, obstacle } = seat;
      const keepsFolder = !losesFolder ||
        (adapter.startsInLaunchFolder && workdir === "auto");
      if (
        adapter.blockReset && keepsFolder && !obstacle &&
        !Object.hasOwn(setup, adapter.name)
      ) {
        await interpreter?.run({
          text: adapter.blockReset,
          timeoutMs: timeout * 1000,
        });
      } else {
        this.#seats.delete(key);
        await seat.end();
      }
    }
    if (losesFolder) await this.workspace.discard();
    await this.#stopServer();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#seats.values()].map((seat) => seat.end()));
    await this.workspace.discard();
    await this.#stopServer();
  }

  async #stopServer(): Promise<void> {
    const server = this.#server;
    if (server instanceof RehearseError) return;
    this.#server = undefined;
    await server?.stop();
  }
}
