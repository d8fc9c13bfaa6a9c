/** What became of one command. */
export interface CommandReport {
  /** The line of its prompt, from 1. */
  readonly line: number;
  /** The adapter's name; `run` for a whole block run as a program. */
  readonly adapter: string;
  readonly command: string;
  /** An `error` is a timeout, an incomplete command, a dead interpreter or a failed setup. */
  readonly status: "passed" | "failed" | "error" | "skipped" | "fixed";
  /** What the page shows. */
  readonly expected: string;
  /** What it printed, as a terminal shows it; cut after 65,536 characters. */
  readonly actual: string;
  /** Null if it did not run, or has no status. */
  readonly exitCode: number | null;
  readonly durationMs: number;
  /** Why it did not pass. */
  readonly reason?: string;
  /** A doubt about it, which changes no status. */
  readonly warning?: string;
  /** What to do about it. */
  readonly hint?: string;
  /** The line of an earlier failure that is the likely cause of this one. */
  readonly causedBy?: number;
}

/** What became of one document. */
export interface FileReport {
  readonly path: string;
  readonly commands: readonly CommandReport[];
  /** The blocks that look like examples and were not read. */
  readonly unread: readonly {
    /** The block's opening line, from 1. */
    readonly line: number;
    readonly tag: string;
    /** Why it was not read, and what would read it. */
    readonly reason: string;
  }[];
  /** Doubts that concern no command of the report. */
  readonly warnings?: readonly {
    readonly line: number;
    readonly message: string;
  }[];
  /** Why it could not be read, run or written, with the place. */
  readonly error?: string;
  /** With `--diff`, the fixes as a unified diff. */
  readonly patch?: string;
}

/** Counts of commands; errors count as `failed`. */
export interface Summary {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  readonly fixed: number;
  /** Those that passed against output that the page shows. */
  readonly compared: number;
  /** Blocks that look like examples and were not read. */
  readonly unread: number;
}

/** The data of the JSON report. */
export interface Report {
  readonly version: 1;
  /** Whether the command line would exit with status 0. */
  readonly ok: boolean;
  readonly summary: Summary;
  readonly files: readonly FileReport[];
}
