/** The user's own terminal, or whatever else is on standard input. */
import { createInterface } from "node:readline";
import process from "node:process";
import { shellQuote } from "../core/os/quote.ts";
import { choresSent, guard } from "../core/os/watchdog.ts";

/** Keys or lines that the user gives. */
export interface Keyboard {
  /** Undefined at the end of input, and once the signal has aborted. */
  read(prompt: string): Promise<string | undefined>;
  /** Restores the terminal. */
  close(): Promise<void>;
}

const END_OF_INPUT = "\x04";
/** An arrow key ends in a letter, which is no answer. */
// deno-lint-ignore no-control-regex
const KEY = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?|[^]/gu;

function onTerminal(script: string): string {
  const { stdout } = new Deno.Command("/bin/sh", {
    args: ["-c", script],
    stdin: "inherit",
  }).outputSync();
  return new TextDecoder().decode(stdout).trim();
}

/** Lets `change` set the terminal's mode. The old one comes back through the result, or however rehearse ends. */
function holdTerminal(change: () => void): () => Promise<void> {
  const [device, before] = onTerminal("tty; stty -g").split("\n").map(
    shellQuote,
  );
  change();
  const ours = shellQuote(onTerminal("stty -g"));
  const restore = () => {
    try {
      onTerminal(`stty ${before}`);
    } catch {
      // Standard input is closed once its terminal has hung up.
    }
  };
  // After a kill, the user's shell may have set a mode of its own. The subshell keeps
  // the watchdog from taking the terminal as its own, and so from ending when that hangs up.
  const release = guard(
    `([ "$(stty -g)" != ${ours} ] || stty ${before}) <${device}`,
  );
  addEventListener("unload", restore);
  return () => {
    restore();
    removeEventListener("unload", restore);
    return release();
  };
}

async function unlessAborted<Value>(
  signal: AbortSignal,
  read: () => Promise<Value>,
): Promise<Value | undefined> {
  if (signal.aborted) return undefined;
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const abort = () => resolve(undefined);
  signal.addEventListener("abort", abort);
  // A terminal that has hung up fails to be read.
  const value = await Promise.race([read().catch(() => undefined), promise]);
  signal.removeEventListener("abort", abort);
  return value;
}

async function* pressedKeys(): AsyncGenerator<string, undefined> {
  const buffer = new Uint8Array(256);
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    const text = new TextDecoder().decode(buffer.subarray(0, count));
    for (const [key] of text.matchAll(KEY)) {
      if (key === END_OF_INPUT) return;
      if (key.trim() !== "") yield key;
    }
  }
}

/** Single keys from a terminal, which does not echo them. Ctrl-C stays a signal. */
export function openKeys(
  signal: AbortSignal,
  show: (text: string) => void,
): Keyboard {
  const keys = pressedKeys();
  return {
    close: holdTerminal(() => onTerminal("stty -icanon -echo min 1 time 0")),
    async read(prompt) {
      await choresSent();
      show(prompt);
      return (await unlessAborted(signal, () => keys.next()))?.value;
    },
  };
}

/** A terminal that has hung up can be neither set nor written, and readline would throw where nobody can catch it. */
function surviveHangUp(): void {
  const { stdin, stderr } = process;
  const setRawMode = stdin.setRawMode.bind(stdin);
  stdin.setRawMode = (isRaw) => {
    try {
      return setRawMode(isRaw);
    } catch {
      return stdin;
    }
  };
  stderr.on("error", () => {});
}

/** Lines, which a terminal lets the user edit and recall. There Ctrl-C drops all that is unread, and calls `onInterrupt`. */
export function openLines(
  signal: AbortSignal,
  show: (text: string) => void,
  onInterrupt?: () => void,
): Keyboard {
  const terminal = Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
  if (terminal) surviveHangUp();
  let editor!: ReturnType<typeof createInterface>;
  const open = () => {
    editor = createInterface({
      input: process.stdin,
      output: process.stderr,
      terminal,
      crlfDelay: Infinity,
    });
  };
  const restore = terminal ? holdTerminal(open) : open();
  const lines: string[] = [];
  let wake = () => {};
  editor.on("line", (line) => {
    lines.push(line);
    wake();
  });
  editor.on("SIGINT", () => {
    lines.length = 0;
    editor.write("", { ctrl: true, name: "e" });
    editor.write("", { ctrl: true, name: "u" });
    onInterrupt?.();
  });
  let isClosed = false;
  // A terminal that has hung up fails to be read.
  editor.on("error", () => editor.close());
  editor.on("close", () => {
    isClosed = true;
    wake();
  });
  async function nextLine(): Promise<string | undefined> {
    while (lines.length === 0 && !isClosed) {
      await new Promise<void>((resolve) => wake = resolve);
    }
    return lines.shift();
  }
  return {
    async read(prompt) {
      await choresSent();
      if (terminal && !isClosed) {
        editor.setPrompt(prompt);
        editor.prompt(true);
      } else show(prompt);
      const line = await unlessAborted(signal, nextLine);
      editor.setPrompt("");
      return line;
    },
    async close() {
      editor.close();
      if (restore) await restore();
    },
  };
}
