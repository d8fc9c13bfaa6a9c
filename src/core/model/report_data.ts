/** What became of one command. */
export interface CommandReport {
  /** The line of its prompt, from 1. */
  readonly line: number;
  /** The adapter's name; `run` for a whole block run as a program. */
  readonly adapter: string;
  /** The command, as the page has it. */
  readonly command: string;
  /** An `error` is a timeout, an incomplete command, a dead interpreter or a failed setup. A failure that the baseline lists is `known`. */
  readonly status:
    | "passed"
    | "failed"
    | "error"
    | "skipped"
    | "fixed"
    | "known";
  /** What the page shows. */
  readonly expected: string;
  /** What it printed, as a terminal shows it; cut after 65,536 characters. */
  readonly actual: string;
  /** For a failure under `stderr: ignore`, what it wrote to standard error. */
  readonly stderr?: string;
  /** Null if it did not run, or has no status. */
  readonly exitCode: number | null;
  /** How long it ran. */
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

/** A block that looks like an example, and that nothing reads. */
export interface Unread {
  /** Where it opens, from 1. */
  readonly line: number;
  /** Its tag, in lower case; empty if it has none. */
  readonly tag: string;
  /** Why it is not read, and what would read it. */
  readonly reason: string;
}

/** A doubt about a page, which changes no status. */
export interface Warning {
  /** Its place, from 1. */
  readonly line: number;
  /** What is in doubt. */
  readonly message: string;
}

/** What became of one document. */
export interface FileReport {
  /** As it was named or found. */
  readonly path: string;
  /** In the order of the run. */
  readonly commands: readonly CommandReport[];
  /** The blocks that look like examples and were not read. */
  readonly unread: readonly Unread[];
  /** Doubts that concern no command of the report. */
  readonly warnings?: readonly Warning[];
  /** Why it could not be read, run or written, with the place. */
  readonly error?: string;
  /** With `--diff`, the fixes as a unified diff. */
  readonly patch?: string;
}

/** Counts of commands; errors count as `failed`. */
export interface Summary {
  /** Those that did what the page shows. */
  readonly passed: number;
  /** Those that did not, or could not be run. */
  readonly failed: number;
  /** Those that were not run. */
  readonly skipped: number;
  /** Those whose output was rewritten. */
  readonly fixed: number;
  /** Those that failed, as the baseline says that they do. */
  readonly known: number;
  /** Those that passed against output that the page shows. */
  readonly compared: number;
  /** Blocks that look like examples and were not read. */
  readonly unread: number;
}

/** The data of the JSON report. */
export interface Report {
  /** The version of this format. */
  readonly version: 1;
  /** Whether the command line would exit with status 0. */
  readonly ok: boolean;
  /** The counts for all files. */
  readonly summary: Summary;
  /** In the order in which they were named. */
  readonly files: readonly FileReport[];
}
