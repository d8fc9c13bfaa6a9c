import type { Ending } from "../model/ending.ts";
import { RehearseError } from "../model/errors.ts";
import { ECHOED_MARKER } from "../model/problem.ts";
import { NO_EDITOR } from "../os/environment.ts";
import type { Host } from "../os/host.ts";
import { findProgram } from "../os/program.ts";
import { randomMarker, type Scratch } from "../os/scratch.ts";
import {
  type ProcessOptions,
  startOnPipes,
  type TerminalLink,
} from "../os/transport.ts";
import {
  type Dialogue,
  type LaunchContext,
  type LaunchSpec,
  type Protocol,
  type Reply,
  type Request,
  type Server,
  withoutPage,
} from "./driver.ts";
import { Engine } from "./engine.ts";
import { templateDriver } from "./template.ts";

/** A live interpreter. */
export type Interpreter = Awaited<ReturnType<typeof startInterpreter>>;

export interface StartOptions extends Omit<ProcessOptions, "terminal"> {
  readonly host: Host;
  readonly terminal?: boolean;
  /** Whether it may be given a pasted block. */
  readonly pastes?: boolean;
  readonly server?: Server;
  readonly documents?: LaunchContext["documents"];
  readonly signal?: AbortSignal;
}

const DEFAULT_STARTUP_SECONDS = 5;
/** So many commands may wait in an interpreter's input. */
const MOST_AHEAD = 512;

/** Starts an adapter's interpreter and waits for its first answer. Its `greeting` is what it did before that. */
export async function startInterpreter(
  adapter: LaunchSpec,
  { cwd, host, server, signal, env: inherited, ...options }: StartOptions,
) {
  const terminal = options.terminal || adapter.sentinel === undefined;
  const env = {
    ...!terminal && NO_EDITOR,
    ...adapter.isHandedOver
      ? inherited
      : server?.environment(inherited) ?? inherited,
    PWD: cwd,
    ...adapter.env,
  };
  let scratch: Scratch | undefined;
  const scratchFolder = () => (scratch ??= host.scratchFolder()).path;
  const marker = randomMarker();
  const driver = (terminal && await adapter.onTerminal?.()) || adapter.driver;
  const bare = await (driver ?? templateDriver)({
    adapter,
    marker,
    env,
    server,
    documents: options.documents,
    host,
    scratchFolder,
  });
  const protocol = (options.pastes && await adapter.withPasting?.(bare)) ||
    bare;
  const engine = new Engine(protocol, marker, (listener) => {
    const start = (terminal?: TerminalLink) =>
      startOnPipes(
        protocol.argv,
        { cwd, host, env: protocol.env, terminal },
        listener.output,
      );
    return protocol.connect?.(start, listener) ?? start();
  });
  const visible = (request: Request) =>
    protocol.connect ? request : withoutPage(request);
  const interpreter = {
    /** Runs a command after those given before it. */
    run: (request: Request) =>
      new Promise<Ending>((resolve) =>
        engine.submit(protocol.ask(visible(request)), request, resolve)
      ),
    runAll: (requests: readonly Request[]) =>
      runAll(engine, protocol, requests.map(visible)),
    drain: () => engine.drain(),
    interrupt: () => engine.interrupt(),
    async close() {
      await engine.close();
      await scratch?.remove();
    },
  };
  signal?.addEventListener("abort", interpreter.interrupt);
  const greeting = await greet(engine, protocol, adapter);
  signal?.removeEventListener("abort", interpreter.interrupt);
  if (typeof greeting === "object") return { ...interpreter, greeting };
  await interpreter.close();
  const [program] = server?.client(adapter.command) ?? adapter.command;
  if (findProgram(program, env, cwd)) throw new RehearseError(greeting);
  const advice = /\$\{?PATH\b/.test(inherited.PATH)
    ? "env does not expand $PATH; add folders with the path option"
    : adapter.install ??
      "install it, or correct the adapter's command";
  throw new RehearseError(
    `cannot find ${program}, which the ${adapter.name} adapter runs: ${advice}`,
  );
}

/** Runs commands in order, and sends ahead those that can wait in its input. Each time, it yields the endings that have come. */
async function* runAll(
  engine: Engine,
  protocol: Protocol,
  requests: readonly Request[],
): AsyncGenerator<Ending[]> {
  const endings: Ending[] = [];
  let wake = () => {};
  const onEnd = (ending: Ending) => {
    if (endings.push(ending) === 1) wake();
  };
  let [sent, taken, isQueueing] = [0, 0, false];
  /** Fills the queue. A command that cannot wait in it is sent alone, once the consumer has seen all before it. */
  function send(isIdle: boolean): void {
    while (sent < Math.min(requests.length, taken + MOST_AHEAD)) {
      const request = requests[sent];
      isQueueing = protocol.canQueue?.(request) ?? false;
      if (!isQueueing && !(isIdle && sent === taken)) return;
      engine.submit(protocol.ask(request), request, onEnd, isQueueing);
      sent++;
      if (!isQueueing) return;
    }
  }
  while (taken < requests.length) {
    if (sent === taken) send(true);
    if (endings.length === 0) await new Promise<void>((done) => wake = done);
    const come = endings.splice(0);
    taken += come.length;
    // The interpreter works on while these are judged. A write for each would cost more than an `echo` does.
    if (isQueueing && sent - taken <= MOST_AHEAD / 2) send(false);
    yield come;
  }
}

/** Returns what went wrong, with both sides of the exchange, if the interpreter does not answer. */
async function greet(
  engine: Engine,
  protocol: Protocol,
  adapter: LaunchSpec,
): Promise<Ending | string> {
  const seconds = adapter["startup-timeout"] ?? DEFAULT_STARTUP_SECONDS;
  let sent = "";
  function* recorded(dialogue: Dialogue<Reply | void>): Dialogue<Reply> {
    let step = dialogue.next();
    while (!step.done) {
      if (typeof step.value === "string") sent += step.value;
      step = dialogue.next(yield step.value);
    }
    return step.value ?? { output: "", exitCode: 0 };
  }
  const terms = { timeoutMs: seconds * 1000, isUnattended: true };
  const ending = await new Promise<Ending>((resolve) =>
    engine.submit(recorded(protocol.greet()), terms, resolve)
  );
  const { kind, output } = ending;
  if (kind === "finished") return ending;
  if (ending.problem?.kind === "refused") return ending.problem.message;
  if (kind === "exited" && adapter.isHandedOver && output.trim() !== "") {
    return output.trim().replaceAll("\r\n", "\n");
  }
  const quote = (text: string) =>
    text.trim().slice(-600).replaceAll("\n", "\n    ") || "(nothing)";
  const failure = `the ${adapter.name} adapter (${adapter.command[0]}) ${
    faultOf(ending, adapter, seconds)
  }`;
  return adapter.sentinel === undefined
    ? `${failure}\n  printed:\n    ${quote(output)}`
    : `${failure}\n  sent:\n    ${quote(sent)}\n  received:\n    ${
      quote(output)
    }`;
}

function faultOf(
  { kind, exitCode, problem }: Ending,
  { sentinel, prompt }: LaunchSpec,
  seconds: number,
): string {
  if (problem?.kind === "echoed-marker") return ECHOED_MARKER;
  if (kind === "exited") {
    return `ended with status ${exitCode} before ${
      sentinel ? "its sentinel answered" : "it showed its prompt"
    }`;
  }
  return sentinel
    ? `did not answer its sentinel within ${seconds} s`
    : `did not wait at its prompt, /${prompt}/, within ${seconds} s`;
}
