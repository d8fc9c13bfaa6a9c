/** The user's own terminal, or whatever else is on standard input. */
import { createInterface, emitKeypressEvents } from "node:readline";
import process from "node:process";
import { shellQuote } from "../core/os/quote.ts";
import { choresSent, guard } from "../core/os/watchdog.ts";
import { type Stream, write } from "./output.ts";

const END_OF_INPUT = "\x04";

/** A terminal that has hung up can be neither set nor read. */
function unlessHungUp(act: () => unknown): void {
  try {
    act();
  } catch {
    // SIGHUP ends the run in order.
  }
}

function onTerminal(script: string): string[] {
  const options = { args: ["-c", script], stdin: "inherit" as const };
  const { stdout } = new Deno.Command("/bin/sh", options).outputSync();
  return new TextDecoder().decode(stdout).split("\n").map(shellQuote);
}

/** Lets `change` set the terminal's mode. The old one comes back through the result, or however rehearse ends. */
function holdTerminal(change: () => void): () => Promise<void> {
  const [device, before] = onTerminal("tty; stty -g");
  change();
  const [ours] = onTerminal("stty -g");
  const restore = () => unlessHungUp(() => onTerminal(`stty ${before}`));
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

/**
 * On a terminal, it gives single `keys` with no echo, or `lines` that the user can edit and recall.
 * Any other input is read by lines.
 */
export function openKeyboard(
  unit: "keys" | "lines",
  stream: Stream,
  signal: AbortSignal,
  /** Hears of Ctrl-C while a line is edited, which drops all that is unread. Otherwise that key is a signal. */
  onInterrupt?: () => void,
) {
  const input = process.stdin;
  const takesKeys = unit === "keys" && Deno.stdin.isTerminal();
  const edits = unit === "lines" && Deno.stdin.isTerminal() &&
    Deno.stderr.isTerminal();
  // readline sets the mode and writes where nobody can catch an error.
  const setRawMode = input.setRawMode?.bind(input);
  input.setRawMode = (isRaw) => {
    unlessHungUp(() => setRawMode(isRaw));
    return input;
  };
  const output = process.stderr.on("error", () => {});
  const restore = (takesKeys || edits) &&
    holdTerminal(() =>
      edits
        ? input.setRawMode(true)
        : onTerminal("stty -icanon -echo min 1 time 0")
    );
  const editor = createInterface({
    input,
    output,
    terminal: edits,
    crlfDelay: Infinity,
  });
  const unread: (string | undefined)[] = [];
  let wake = () => {};
  /** With no text, the input has ended. */
  function give(text?: string): void {
    unread.push(text);
    wake();
  }

  if (takesKeys) {
    emitKeypressEvents(input);
    input.on("keypress", (_, { sequence: key }) => {
      if (key === END_OF_INPUT) give();
      else if (key.trim()) give(key);
    });
  } else editor.on("line", give);
  editor.on("SIGINT", () => {
    unread.length = 0;
    editor.write("", { ctrl: true, name: "e" });
    editor.write("", { ctrl: true, name: "u" });
    onInterrupt?.();
  });
  editor.on("error", () => give()).on("close", give);
  signal.addEventListener("abort", () => give());

  return {
    /** Undefined at the end of input, and once the signal has aborted. */
    async read(prompt: string): Promise<string | undefined> {
      await choresSent();
      if (edits && !unread.includes(undefined)) {
        editor.setPrompt(prompt);
        editor.prompt(true);
      } else write(stream, prompt);
      while (unread.length === 0 && !signal.aborted) {
        await new Promise<void>((resolve) => wake = resolve);
      }
      editor.setPrompt("");
      return signal.aborted || unread[0] === undefined
        ? undefined
        : unread.shift();
    },
    /** Restores the terminal. */
    async close(): Promise<void> {
      editor.close();
      if (restore) await restore();
    },
  };
}
