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
}

/** The data of the JSON report. */
export interface Report {
  readonly version: 1;
  readonly summary: Summary;
  readonly files: readonly FileReport[];
}
