import { withOddVariables } from "./environment.ts";
import { type Host, type Launch, THIS_MACHINE } from "./host.ts";
import { Input } from "./input.ts";
import { processTree, signalIfAlive } from "./process_tree.ts";
import { shellQuote } from "./quote.ts";
import { within } from "./wait.ts";
import { guard } from "./watchdog.ts";

export interface ProcessOptions extends Omit<Launch, "argv"> {
  /** Absent only for rehearse's own chores, which run nothing of a page's. */
  readonly host?: Host;
  /** The signal that lets it clean up if rehearse dies. Default: none, it is killed. */
  readonly endsBy?: string;
  /** Takes the place of the pipes, and becomes the controlling terminal. */
  readonly terminal?: TerminalLink;
}

/** How a process is joined to a terminal. */
export interface TerminalLink {
  readonly path: string;
  /** Whether the terminal is its standard input too, in place of the pipe. */
  readonly isInput: boolean;
}

/** A running process, as the engine sees it: on pipes, or on a terminal. */
export interface Transport {
  readonly pid: number;
  /** The exit status, once the output is read and nothing that it started is left. */
  readonly exited: Promise<number>;
  write(text: string): void;
  endInput(): void;
  /** Signals the process and all that it started. */
  signal(signal: Deno.Signal): void;
  /** Takes note of the jobs that are running, where they could not be found once their shell has ended. */
  noteJobs?(): void;
  /** On a terminal: presses keys, which it may echo. Unless the interpreter itself awaits them, they may be taken back. */
  press?(keys: string, isAwaited?: boolean): void;
  /** On a terminal: kills the foreground job, unless that is the interpreter. */
  killJob?(): void;
}

/** How long output may trail an exit, when a background job keeps the pipe from closing. */
const DRAIN_MS = 100;

let childrenHearInterrupts = false;

/** Started with `&`, we inherit an ignored SIGINT and would pass it on; a handler is not passed on. */
function letChildrenHearInterrupts(): void {
  if (childrenHearInterrupts) return;
  childrenHearInterrupts = true;
  const listener = () => {};
  Deno.addSignalListener("SIGINT", listener);
  Deno.removeSignalListener("SIGINT", listener);
}

function redirections(terminal?: TerminalLink): string {
  if (terminal === undefined) return "2>&1";
  // A session's leader that opens a terminal for reading makes it the session's own.
  return `1<>${shellQuote(terminal.path)} 2>&1 ${
    terminal.isInput ? "<&1" : ""
  }`;
}

/** Starts a process on pipes, with no terminal and with stderr merged into stdout. */
export function startOnPipes(
  command: readonly string[],
  { endsBy, terminal, host = THIS_MACHINE, ...options }: ProcessOptions,
  onOutput: (bytes: Uint8Array) => void,
): Transport {
  letChildrenHearInterrupts();
  const { argv, ...place } = host.launch({ ...options, argv: command });
  const child = new Deno.Command("/bin/sh", {
    args: [
      "-c",
      `exec "$@" ${redirections(terminal)}`,
      "sh",
      ...withOddVariables(argv, place.env),
    ],
    ...place,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
    detached: true,
  }).spawn();
  const tree = processTree(child.pid);
  const release = guard(
    (endsBy ? `kill -s ${endsBy} ${child.pid}; sleep 0.2; ` : "") +
      `end_session ${child.pid}`,
  );
  const input = new Input(child.stdin);
  const reader = child.stdout.getReader();
  let alive = true;
  let inputEnded: Promise<void> | undefined;

  async function pump(): Promise<void> {
    while (true) {
      const { done, value } = await reader.read();
      if (done) return;
      onOutput(value);
    }
  }

  async function supervise(): Promise<number> {
    const pumped = pump();
    const { code } = await child.status;
    await within(DRAIN_MS, pumped);
    tree.signal("SIGKILL");
    alive = false;
    await Promise.all([reader.cancel(), inputEnded ??= input.close()]);
    await release();
    return code;
  }

  return {
    pid: child.pid,
    exited: supervise(),
    write: (text) => input.write(text),
    noteJobs: tree.noteJobs,
    endInput() {
      tree.noteJobs();
      inputEnded ??= input.close();
    },
    signal(signal) {
      if (!alive) return;
      tree.signal(signal);
      // A process that has only just started may not lead its group yet.
      if (signal === "SIGKILL") signalIfAlive(child.pid, signal);
    },
  };
}
