import type { BaselineMatch } from "../features/baseline/known_failures.ts";
import type { Change } from "../core/match/line_change.ts";
import { isGap } from "../core/match/wildcards.ts";
import type { Problem } from "../core/model/problem.ts";
import type {
  CommandReport,
  FileReport,
  Report,
  Summary,
  Unread,
} from "../core/model/report_data.ts";
import {
  adapterNameOf,
  commandOf,
  type Example,
  isExample,
  type Step,
} from "../core/read/steps.ts";
import { clipped, hasFailed, type Outcome } from "../core/judge/outcome.ts";

export interface CommandResult extends CommandReport {
  readonly step: Step;
  readonly problem?: Problem;
  /** If it was skipped: the step whose failure kept it from running. */
  readonly blockedBy?: Step;
  readonly baselineMatch?: BaselineMatch;
  /** The changed lines, and a few around them. */
  readonly diff?: readonly DiffLine[];
  /** Why `--fix` left it as it was. */
  readonly unfixed?: string;
  /** Whether `--diff` has a change for it. */
  readonly isInPatch?: boolean;
  /** Whether it passed against output that the page shows. */
  readonly isCompared?: boolean;
}

/** Why a step did not pass, and what to do about it. */
export type Explanation = Pick<CommandReport, "reason" | "hint">;

/** A line of a diff, or the number of lines left out there. */
export type DiffLine = Change | number;

export interface FileResult extends FileReport {
  readonly commands: readonly CommandResult[];
  /** Whether its unread blocks fail the run. */
  readonly failsUnread?: boolean;
}

const CONTEXT_LINES = 2;
const MOST_DIFF_LINES = 30;
const LONGEST_DIFF_LINE = 10_000;

export function shortDiff(
  changes: readonly Change[],
  mostLines = MOST_DIFF_LINES,
): DiffLine[] {
  const lines: DiffLine[] = [];
  const isChanged = ({ kind }: Change) => kind !== "same";
  const end =
    changes.findLastIndex((change) => isChanged(change) || change.text.trim()) +
    1;
  const lastAdded = changes.findLastIndex(({ kind }) => kind === "added");
  let omitted = 0;
  for (let at = 0; at < end; at++) {
    // Frames tell where an exception came from, unless the page shows that one.
    const details = at <= lastAdded ? changes[at].details : undefined;
    const isShown = lines.length < mostLines && (details ||
      changes.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)
        .some(isChanged));
    if (!isShown) {
      omitted++;
      continue;
    }
    if (omitted > 0) lines.push(omitted);
    omitted = 0;
    lines.push({
      kind: changes[at].kind,
      text: clipped(changes[at].printed ?? changes[at].text, LONGEST_DIFF_LINE),
      ...details && { details: clipped(details.join("\n")).split("\n") },
    });
  }
  return omitted > 0 && lines.length > 0 ? [...lines, omitted] : lines;
}

/** Whether the page spells out some of the command's output. */
function showsOutput({ expected, rules }: Example): boolean {
  const mayBeProse = rules["undocumented-output"] === "ignore";
  return rules.match !== "ignore" &&
    expected.some((line) =>
      line.trim() !== "" && !isGap(line) &&
      !(mayBeProse && rules.comment?.test(line))
    );
}

/** An outcome as reports show it, with nothing that keeps a long output in memory. */
export function resultOf(
  outcome: Outcome,
  { reason = outcome.skip?.reason, hint }: Explanation = {},
): CommandResult {
  const { step, status, actual = "", changes } = outcome;
  const example = isExample(step) ? step : undefined;
  const problem = status === "passed" ? undefined : outcome.problem;
  const hasDiff =
    (example && step.kind !== "command" ? example.rules : step.scope.settings)
      .match !== "ignore";
  return {
    line: step.line,
    adapter: adapterNameOf(step),
    command: commandOf(step),
    status,
    expected: example?.expected.join("\n").trimEnd() ?? "",
    actual,
    stderr: hasFailed(outcome) && outcome.errors || undefined,
    exitCode: outcome.exitCode ?? null,
    durationMs: Math.round(outcome.durationMs ?? 0),
    warning: outcome.warning,
    reason,
    hint,
    causedBy: outcome.causedBy,
    step,
    problem,
    blockedBy: outcome.skip?.blockedBy,
    diff: changes && hasDiff ? shortDiff(changes) : undefined,
    isCompared: example && status === "passed" && actual !== "" &&
      showsOutput(example),
  };
}

export function summarize(files: readonly FileResult[]): Summary {
  const counts = { passed: 0, failed: 0, skipped: 0, fixed: 0, known: 0 };
  let [compared, unread] = [0, 0];
  for (const file of files) {
    unread += file.unread.length;
    for (const { status, isCompared } of file.commands) {
      counts[status === "error" ? "failed" : status]++;
      if (isCompared) compared++;
    }
  }
  return { ...counts, compared, unread };
}

/** Whether it failed, and no baseline excuses that. */
export function isNewFailure(result: CommandResult): boolean {
  return hasFailed(result) && !result.baselineMatch?.excuse;
}

/** What fails a document: its commands, and its unread blocks under `unread: fail`. */
export function failuresIn(
  { commands, unread, failsUnread }: FileResult,
): (CommandResult | Unread)[] {
  return [
    ...commands.filter(hasFailed),
    ...failsUnread ? unread.map(asFailure) : [],
  ];
}

/** An unread block, with a reason that can stand among those of failures. */
export function asFailure(block: Unread): Unread {
  return { ...block, reason: `this block is not read: ${block.reason}` };
}

/** The exit status of a run that was not interrupted. */
export function statusOf(
  files: readonly FileResult[],
  allowsEmpty: boolean,
): number {
  if (files.some(({ error }) => error)) return 2;
  if (files.some((file) => failuresIn(file).length > 0)) return 1;
  return allowsEmpty || files.some(({ commands }) => commands.length) ? 0 : 2;
}

function toCommandReport(result: CommandResult): CommandReport {
  const { line, adapter, command, status, expected, actual, stderr, exitCode } =
    result;
  const { durationMs, warning, unfixed, hint, causedBy } = result;
  const reason = unfixed
    ? `${result.reason}; not fixed: ${unfixed}`
    : result.reason;
  return {
    ...{ line, adapter, command, status, expected, actual },
    ...stderr && { stderr },
    ...{ exitCode, durationMs },
    ...warning && { warning },
    ...reason && { reason },
    ...hint && { hint },
    ...causedBy && { causedBy },
  };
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
