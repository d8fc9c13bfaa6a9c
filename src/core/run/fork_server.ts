import { basename, dirname, join } from "node:path";
import type { Forking } from "../adapter/adapter.ts";
import { changesSince, writeStamp } from "../../features/copy/changes.ts";
import type { Environment } from "../os/environment.ts";
import type { Fork, Host } from "../os/host.ts";
import { startOnPipes } from "../os/transport.ts";
import type { Document } from "../read/read.ts";
import type { ScriptStep } from "../read/steps.ts";
import { DocumentRun } from "./document_run.ts";
import { planFor } from "./plan.ts";
import { SessionPool } from "./session_pool.ts";
import { Workspace } from "./workspace.ts";

/** Stands in for a fork, which is not our child: it relays the named pipes in `$0`, and ends as the fork did. */
const RELAY =
  'exec 3<&0 2>/dev/null; cat <&3 >"$0/in" & cat "$0/out" & read -r code <"$0/status"; exit "${code:-137}"';

/** The step that imports a module. */
export function preludeOf({ steps }: Document): ScriptStep | undefined {
  return steps.find((step): step is ScriptStep =>
    step.kind === "setup" && step.isPrelude === true && !step.skipReason
  );
}

/** An interpreter that has run its setup and imported some modules, and whose forks run examples. */
export class ForkServer {
  readonly #pool: SessionPool;
  readonly #prelude: ScriptStep;
  #env: Environment | undefined;
  #isSound = true;

  constructor(
    readonly host: Host,
    readonly first: Document,
    readonly forking: Forking,
    readonly signal: AbortSignal,
  ) {
    const workspace = new Workspace(first, host.copy ? "copy" : "temp", host);
    const prelude = preludeOf(first)!;
    this.#pool = new SessionPool(workspace, [first]);
    this.#prelude = {
      ...prelude,
      adapter: { ...prelude.adapter, driver: forking.driver },
    };
  }

  get #stamp(): string {
    return join(this.#pool.workspace.notesFolder(), "stamp");
  }

  /** Imports a module. One that raises does so again in a fork, which reports it. */
  async load(module: Document): Promise<void> {
    if (!this.#isSound) return;
    if (!this.#env) {
      this.#env = await this.#pool.environment();
      this.#pool.workspace.folder();
      await writeStamp(this.#stamp);
    }
    const step = { ...this.#prelude, text: preludeOf(module)!.text };
    const plan = { ...planFor([], module.settings), actions: [step] };
    const run = new DocumentRun(plan, this.#pool, { signal: this.signal });
    for await (const { step: ran, status, problem } of run.run()) {
      this.#isSound &&= status === "passed" ||
        (ran === step && problem?.kind === "wrong-status");
    }
  }

  async #ask(text: string): Promise<string | undefined> {
    const { interpreter } = this.#pool.sessionOf(this.#prelude)!;
    const timeoutMs = Math.max(30, this.first.settings.timeout) * 1000;
    const ending = await interpreter?.run({ text, timeoutMs });
    return ending?.kind === "finished" && ending.exitCode === 0
      ? ending.output
      : undefined;
  }

  /** Whether a fork, with folders of its own, has all that the setup and the imports made. */
  async check(): Promise<boolean> {
    if (!this.#isSound || !this.#env) return false;
    const { workspace, settings } = this.#pool;
    const work = this.host.copy ? [] : [workspace.folder()];
    const home = settings.home === "temp" ? [this.#env.HOME] : [];
    const names = [...work, ...home.map(dirname)].map((path) => basename(path));
    const [answer, { paths }] = await Promise.all([
      this.#ask(this.forking.check(names)),
      changesSince(this.#stamp, [this.host.copy?.root ?? work[0], ...home]),
    ]);
    return this.#isSound = answer !== undefined && paths.length === 0;
  }

  /** Undefined if the interpreter must be started in the usual way. */
  async fork(
    adapter: string,
    cwd: string,
    env: Environment,
    scratchFolder: () => string,
  ): Promise<Fork | undefined> {
    if (!this.#isSound || adapter !== this.#prelude.adapter.name) return;
    const { host, forking } = this;
    const { live } = this.#pool.sessionOf(this.#prelude)!;
    const before = { ...this.#env, PWD: this.#pool.workspace.folder() };
    const after: Environment = { ...env, PWD: cwd };
    const changes = Object.entries(before)
      .filter(([name, value]) => (after[name] ?? value) !== value)
      .map(([name, value]) => [name, [value, after[name]]]);
    const pipes = scratchFolder();
    const group = Number(
      await this.#ask(forking.fork(pipes, cwd, Object.fromEntries(changes))),
    );
    if (!group) return undefined;
    return {
      marker: live.marker,
      start: (...listeners) => {
        const relay = startOnPipes(
          ["/bin/sh", "-c", RELAY, pipes],
          { cwd: "/", host, env: { PATH: `/usr/bin:/bin:${env.PATH}` } },
          ...listeners,
        );
        const send = (name: string) => this.#ask(forking.signal(group, name));
        return {
          ...relay,
          exited: relay.exited.then((code) => send("SIGKILL").then(() => code)),
          signal: (name) =>
            name === "SIGKILL" ? relay.signal(name) : send(name),
        };
      },
    };
  }

  async close(): Promise<void> {
    await this.#pool.close().finally(() => this.host.close());
  }
}
