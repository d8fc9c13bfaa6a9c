import { Buffer } from "node:buffer";
import type { Problem } from "./problem.ts";

/** How a command ended. */
export interface RunResult {
  /**
   * - `finished`: it ran to its end, with any exit status.
   * - `timed-out`: it was stopped at its time limit or the output limit.
   * - `incomplete`: something was left open, such as a quote, so it did not run; or a question had no answer.
   * - `exited`: the interpreter ended.
   */
  readonly kind: "finished" | "timed-out" | "incomplete" | "exited";
  /** Standard output and standard error, in the order written. */
  readonly output: string;
  /** The command's exit status, or the interpreter's if it ended; null if there is none. */
  readonly exitCode: number | null;
  /** A sentence that explains any kind but `finished`. */
  readonly reason?: string;
}

/** What a command or a line gave. */
export interface Result {
  readonly output: string;
  /** Its other spellings, by names that its adapter knows: a value beside what was printed, say. */
  readonly forms?: Readonly<Record<string, string>>;
  readonly exitCode: number | null;
}

/** What a watched line of a pasted block gave, over all the times that it ran. */
export interface Recording extends Result {
  readonly id: number;
  /** Given if the driver could not see what it printed. */
  readonly skipReason?: string;
}

/** What a driver tells of pasted blocks, after any command. */
export interface BlockProgress {
  /** Whether the statement exited. Its block is over, though its interpreter may live on. */
  readonly endsBlock?: boolean;
  /** Whether the statement's result is still to come, as a recording. */
  readonly isPending?: boolean;
  /** Sent at a block's end, after a typed command, and for an inner line whose error ends its statement. The first for an id counts. */
  readonly recordings?: readonly Recording[];
  /** The watched lines whose function was entered, or else whose top-level statement began. */
  readonly entered?: readonly number[];
}

export interface Ending
  extends Omit<RunResult, "reason">, Pick<Result, "forms">, BlockProgress {
  /** Given for any kind but `finished`. */
  readonly problem?: Problem;
  /** Standard error, if it was kept apart from `output`. */
  readonly errors?: string;
  readonly durationMs: number;
  /** How many of the lines under the command were typed as more of it. Its output stands below them. */
  readonly typedLines?: number;
  /** Given if the command itself asked to be skipped, as `pytest.skip()` does. */
  readonly skipReason?: string;
  /** The status of each stage, if it ended with a pipeline and the shell tells. */
  readonly pipeStatuses?: readonly number[];
  /** Whether the interpreter is gone. */
  readonly ended: boolean;
}

/** The ending of something that no interpreter was waited for, such as a recording or a file's text. */
export function finished(rest: Result & Partial<Ending>): Ending {
  return { kind: "finished", durationMs: 0, ended: false, ...rest };
}

export const OUTPUT_LIMIT_BYTES = 16 * 1024 * 1024;

/** How long an interrupted command has to stop before it is killed. */
export const GRACE_MS = 2000;

/** The longest delay that a timer takes. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Collects one command's output, up to the limit. */
export class OutputBuffer {
  #text = "";
  #bytes = 0;

  get overflowed(): boolean {
    return this.#bytes > OUTPUT_LIMIT_BYTES;
  }

  add(text: string): void {
    if (this.overflowed) return;
    this.#bytes += Buffer.byteLength(text);
    this.#text += text;
  }

  /** Hands over what has come, and starts the count again. */
  drain(): string {
    this.#bytes = 0;
    return this.take();
  }

  /** Hands over what has come since the last call; the count goes on. */
  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
