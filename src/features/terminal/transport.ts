import { Buffer } from "node:buffer";
import { activityOf } from "./activity.ts";
import { sessionLister, signalIfAlive } from "../../core/os/process_tree.ts";
import { Pty } from "./pty.ts";
import type { TerminalLink, Transport } from "../../core/os/transport.ts";
import { delay, now } from "../../core/os/wait.ts";
import type {
  LaunchContext,
  TransportListener,
} from "../../core/session/driver.ts";

/** Looks come less often as a silence grows. */
const [FIRST_LOOK_MS, LAST_LOOK_MS] = [2, 25];
/** Where the system cannot tell what a job does, keys are tried after this much silence. */
const GUESS_AFTER_MS = 300;
/** The time that a program has to read those keys. */
const TAKE_BACK_AFTER_MS = 50;
/** There, a program that falls silent in mid-line is tested for reading after this long, which is no round number of seconds. */
const FIRST_PROBE_MS = 2300;
const NEWLINE = 10;

/** Puts a process on a terminal of its own, and reports each pause in its output. */
export function startOnTerminal(
  start: (link: TerminalLink) => Transport,
  isInput: boolean,
  listener: TransportListener,
  { devicesRoot }: LaunchContext["host"],
): Transport {
  const pty = new Pty(devicesRoot);
  let process: Transport;
  try {
    process = start({ path: pty.path, isInput });
  } catch (error) {
    pty.close();
    throw error;
  }
  const listSession = sessionLister(process.pid);
  let isOpen = true;
  let quietSince = now();
  let interpreterGroup = 0;
  let pressed = "";
  let isMidLine = false;
  let endsMidLine = false;
  let probeAfterMs = FIRST_PROBE_MS;
  let mayHaveJob = false;

  function pass(bytes: Uint8Array): boolean {
    if (bytes.length === 0) return false;
    quietSince = now();
    endsMidLine = bytes.at(-1) !== NEWLINE;
    probeAfterMs = FIRST_PROBE_MS;
    listener.output(bytes);
    return true;
  }

  /** Waits until the input has been read. If it is not, takes it back. */
  async function isInputRead(): Promise<boolean> {
    const deadline = now() + TAKE_BACK_AFTER_MS;
    do await delay(1); while (pty.hasUnreadInput && now() < deadline);
    if (!pty.hasUnreadInput) return true;
    pty.dropUnreadInput();
    return false;
  }

  /** Hands over a letter with no Enter. A program that asks a question takes it, and waits for the rest of the line. */
  async function probe(quietMs: number): Promise<void> {
    probeAfterMs *= 2;
    pty.writeUnechoed("n");
    if (await isInputRead() && isOpen) {
      listener.pause({ ...pty.mode, activity: "may-listen", quietMs });
    }
  }

  /** Takes back guessed keys that nobody reads, and their echo. */
  async function checkGuess(keys: string): Promise<void> {
    if (await isInputRead()) return;
    const output = Buffer.from(pty.read());
    const echo = Buffer.from(keys.replace("\r", "\r\n"));
    const at = output.indexOf(echo);
    if (at > 0) pass(output.subarray(0, at));
    pass(at === -1 ? output : output.subarray(at + echo.length));
    isMidLine = false;
    listener.pause({ ...pty.mode, activity: "deaf", quietMs: 0 });
  }

  async function look(): Promise<void> {
    const quietMs = now() - quietSince;
    let activity = activityOf(pty.foregroundGroup, pty.name, listSession);
    if (activity === "unknown" && quietMs < GUESS_AFTER_MS && !isMidLine) {
      activity = "busy";
    }
    // What it printed before it fell asleep must be on the screen first.
    if (pass(pty.read())) return;
    pressed = "";
    listener.pause({ ...pty.mode, activity, quietMs });
    if (activity !== "unknown") return;
    isMidLine = /^[ -~]$/.test(pressed);
    if (pressed) await checkGuess(pressed);
    else if (
      endsMidLine && quietMs >= probeAfterMs && pty.mode.isLineMode &&
      listener.isWatching()
    ) await probe(quietMs);
  }

  async function pump(): Promise<void> {
    while (isOpen) {
      const ms = Math.round((now() - quietSince) / 4);
      await pty.waitForOutput(Math.min(FIRST_LOOK_MS + ms, LAST_LOOK_MS));
      if (pass(pty.read()) || !isOpen) continue;
      if (listener.isWatching() && !pty.hasUnreadInput) await look();
    }
  }

  async function supervise(): Promise<number> {
    const pumped = pump();
    const code = await process.exited;
    isOpen = false;
    pass(pty.read());
    await pty.close();
    await pumped;
    return code;
  }

  return {
    pid: process.pid,
    exited: supervise(),
    write(text) {
      if (text === "") return;
      if (mayHaveJob) process.noteJobs?.();
      // The next line that is typed may be the shell's last.
      mayHaveJob = /(?<![&>|])&(?![&>])/.test(text);
      quietSince = now();
      interpreterGroup = pty.foregroundGroup;
      if (isInput) return pty.writeUnechoed(text);
      pty.dropUnreadInput();
      process.write(text);
    },
    press(keys, isAwaited) {
      quietSince = now();
      if (isAwaited) interpreterGroup = pty.foregroundGroup;
      else pressed = keys;
      pty.press(keys);
    },
    // Twice, since a shell with a stopped job only warns at the first.
    endInput() {
      if (!isInput) return process.endInput();
      process.noteJobs?.();
      pty.press("\x04\x04");
    },
    signal: (signal) =>
      signal === "SIGINT" ? pty.interrupt() : process.signal(signal),
    killJob() {
      const group = pty.foregroundGroup;
      if (group > 1 && group !== interpreterGroup) {
        signalIfAlive(-group, "SIGKILL");
      }
    },
  };
}
