import { Buffer } from "node:buffer";
import { adapterNameOf, type Step } from "../read/steps.ts";
import type { Change } from "../match/changes.ts";
import type {
  CommandReport,
  FileReport,
  Report,
  Summary,
} from "../model/report_data.ts";

export interface CommandResult extends CommandReport {
  /** The changed lines, and a few around them. */
  readonly diff?: readonly DiffLine[];
  /** Why `--fix` left it as it was. */
  readonly unfixed?: string;
  /** Whether `--diff` has a change for it. */
  readonly isInPatch?: boolean;
  /** Whether it passed against output that the page shows. */
  readonly isCompared?: boolean;
}

/** A line of a diff, or the number of lines left out there. */
export type DiffLine = Change | number;

export interface FileResult extends FileReport {
  readonly commands: readonly CommandResult[];
  /** Whether its unread blocks fail the run. */
  readonly failsUnread?: boolean;
}

const LONGEST_ACTUAL = 65_536;

export function hasFailed({ status }: CommandReport): boolean {
  return status === "failed" || status === "error";
}

/** A copy of the start of a long text; a mere slice would keep all of it in memory. */
export function clipped(text: string, length = LONGEST_ACTUAL): string {
  if (text.length <= length) return text;
  return `${Buffer.from(text.slice(0, length))}… (cut)`;
}

/** The result of a step, before or without running it. */
export function resultOf(
  step: Step,
  status: CommandReport["status"],
  details: Partial<CommandResult>,
): CommandResult {
  return {
    line: step.line,
    adapter: adapterNameOf(step),
    command: step.kind === "file" ? `file=${step.path}` : step.text.trimEnd(),
    status,
    expected: step.kind === "command" ? step.expected.join("\n").trimEnd() : "",
    actual: "",
    exitCode: null,
    durationMs: 0,
    ...details,
  };
}

export function summarize(files: readonly FileResult[]): Summary {
  const summary = {
    passed: 0,
    failed: 0,
    skipped: 0,
    fixed: 0,
    compared: 0,
    unread: 0,
  };
  for (const { commands, unread } of files) {
    summary.unread += unread.length;
    for (const { status, isCompared } of commands) {
      summary[status === "error" ? "failed" : status]++;
      if (isCompared) summary.compared++;
    }
  }
  return summary;
}

/** The exit status of a run that was not interrupted. */
export function statusOf(
  files: readonly FileResult[],
  allowsEmpty: boolean,
): number {
  if (files.some(({ error }) => error)) return 2;
  const isFailure = ({ commands, unread, failsUnread }: FileResult) =>
    commands.some(hasFailed) || (failsUnread && unread.length > 0);
  if (files.some(isFailure)) return 1;
  return allowsEmpty || files.some(({ commands }) => commands.length) ? 0 : 2;
}

function toCommandReport(result: CommandResult): CommandReport {
  const { diff: _, isInPatch: __, isCompared: ___, unfixed, ...report } =
    result;
  return unfixed
    ? { ...report, reason: `${report.reason}; not fixed: ${unfixed}` }
    : report;
}

export function toReport(files: readonly FileResult[], status: number): Report {
  return {
    version: 1,
    ok: status === 0,
    summary: summarize(files),
    files: files.map(({ failsUnread: _, ...file }) => ({
      ...file,
      commands: file.commands.map(toCommandReport),
    })),
  };
}
