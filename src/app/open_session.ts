import { resolve } from "node:path";
import { resolveOneAdapter } from "../core/config/adapters.ts";
import type { Adapter } from "../core/model/adapter.ts";
import type { RunResult } from "../core/model/ending.ts";
import { RehearseError } from "../core/model/errors.ts";
import { unknownName } from "../core/model/nearest.ts";
import type { DocumentOptions } from "../core/model/options.ts";
import { neutralEnvironment } from "../core/os/environment.ts";
import { THIS_MACHINE } from "../core/os/host.ts";
import { requireFolder } from "../core/os/scratch.ts";
import { reasonFor } from "../report/problems.ts";
import { startInterpreter } from "../core/session/interpreter.ts";

/** Options for {@linkcode openSession}. */
export interface SessionOptions {
  /** The folder to start in. Default: the current one. */
  readonly cwd?: string;
  /** Variables added to the inherited environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** For psql: a server on which to make a scratch database, in place of a private server. */
  readonly postgres?: string;
  /** Runs the interpreter on a terminal of 80 columns. A command's output is then its screen. */
  readonly terminal?: boolean;
  /** On a terminal: what to type at a question that ends with `after`. Each is used once, in order. */
  readonly answers?: DocumentOptions["answers"];
}

/** Options for {@linkcode Session.run}. */
export interface RunOptions {
  /** The command is interrupted after this long. Default: 30,000. */
  readonly timeoutMs?: number;
  /** Interrupts the command; `run` then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A live interpreter that keeps its state from one command to the next. */
export interface Session extends AsyncDisposable {
  /** Runs one command. Calls that overlap run in the order made. */
  run(command: string, options?: RunOptions): Promise<RunResult>;
  /** Ends the interpreter and all that it started. */
  close(): Promise<void>;
}

const SESSION_OPTIONS = ["cwd", "env", "postgres", "terminal", "answers"];
const RUN_OPTIONS = ["timeoutMs", "signal"];

/** An option that was passed over, such as `sandbox`, would promise what it does not do. */
function requireKnown(options: object, known: string[], caller: string): void {
  const name = Object.keys(options).find((each) => !known.includes(each));
  if (name === undefined) return;
  const cause = unknownName("option", name, known);
  throw new RehearseError(`${caller}: ${cause} (it takes ${known.join(", ")})`);
}

/**
 * Starts an interpreter: `bash`, `zsh`, `sh`, `python`, `psql`, or one that an
 * {@linkcode Adapter} describes. Rejects if it is missing or does not answer.
 * It runs in the real folder, with the real home.
 *
 * ```ts
 * await using shell = await openSession("bash");
 * await shell.run("name=world");
 * const { output } = await shell.run('echo "hello, $name"');
 * ```
 */
export async function openSession(
  adapter: string | Adapter,
  options: SessionOptions = {},
): Promise<Session> {
  requireKnown(options, SESSION_OPTIONS, "openSession");
  const resolved = await resolveOneAdapter(adapter);
  const host = THIS_MACHINE;
  const cwd = requireFolder(resolve(options.cwd ?? "."));
  const env = { ...neutralEnvironment(), ...options.env };
  const { command, service } = resolved;
  const server = await service?.start({ command, env, host, options });
  const place = { cwd, env, host, server, terminal: options.terminal };
  const interpreter = await startInterpreter(resolved, place)
    .catch(async (error) => {
      await server?.stop();
      throw error;
    });
  const answers = [...options.answers ?? []];
  let closed: Promise<void> | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  async function run(text: string, options: RunOptions): Promise<RunResult> {
    requireKnown(options, RUN_OPTIONS, "run");
    const { timeoutMs = 30_000, signal } = options;
    if (closed) throw new RehearseError("cannot run: the session is closed");
    if (!(timeoutMs > 0)) throw new RangeError("timeoutMs must be above 0");
    signal?.throwIfAborted();
    signal?.addEventListener("abort", interpreter.interrupt);
    const ending = await interpreter.run({ text, timeoutMs, answers });
    signal?.removeEventListener("abort", interpreter.interrupt);
    signal?.throwIfAborted();
    const { kind, output, exitCode, problem } = ending;
    const result = { kind, output, exitCode };
    return problem ? { ...result, reason: reasonFor(problem) } : result;
  }

  const close = () => closed ??= interpreter.close().then(() => server?.stop());
  return {
    run(command, runOptions = {}) {
      const result = previous.then(() => run(command, runOptions));
      previous = result.catch(() => {});
      return result;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
