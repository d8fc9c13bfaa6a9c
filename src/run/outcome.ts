import { Buffer } from "node:buffer";
import type { Change } from "../match/changes.ts";
import { type MatchRules, outputLines } from "../match/compare.ts";
import { render } from "../match/terminal.ts";
import type { Missing } from "../match/tolerance.ts";
import { SlowPatternError } from "../match/user_pattern.ts";
import {
  judge,
  type Observation,
  shownStatus,
  type Verdict,
} from "../match/verdict.ts";
import { isGap } from "../match/wildcards.ts";
import { because, type Cause, WRONG_FOLDER } from "../model/cause.ts";
import type { Ending } from "../model/ending.ts";
import type { CommandReport } from "../model/report_data.ts";
import type { CommandStep, Step } from "../read/steps.ts";

/** What became of one step: an `Ending` says what happened, and this says what it means. */
export interface Outcome {
  readonly step: Step;
  readonly status: CommandReport["status"];
  /** Why it did not pass. */
  readonly cause?: Cause;
  readonly warning?: string;
  /** The start of its output. */
  readonly actual?: string;
  readonly exitCode?: number | null;
  readonly durationMs?: number;
  /** What it lacked, unless the page shows that too. */
  readonly missing?: Missing;
  /** The line of an earlier failure that is the likely cause. */
  readonly causedBy?: number;
  /** What would bring the page up to date; absent if the output is too long to align. */
  readonly changes?: readonly Change[];
}

/** A command that ran to its end and did not do what its page shows. */
export interface Mismatch extends Outcome {
  readonly step: CommandStep;
  readonly seen: Observation;
  readonly rules: MatchRules;
  readonly verdict: Verdict;
}

const LONGEST_ACTUAL = 65_536;

export function hasFailed({ status }: Pick<Outcome, "status">): boolean {
  return status === "failed" || status === "error";
}

/** A copy of the start of a long text; a mere slice would keep all of it in memory. */
export function clipped(text: string, length = LONGEST_ACTUAL): string {
  if (text.length <= length) return text;
  return `${Buffer.from(text.slice(0, length))}… (cut)`;
}

/** The outcome of an ending whose output is not compared. */
export function uncompared(
  step: Step,
  status: Outcome["status"],
  { output, exitCode, durationMs, cause }: Ending,
): Outcome {
  return {
    step,
    status,
    cause,
    exitCode,
    durationMs,
    actual: render(clipped(output)).trimEnd(),
  };
}

/** Whether the page shows that the command's change of folder fails. */
function showsMisstep(
  { adapter: { conduct }, rules }: CommandStep,
  { expected, actual, exitCode, nextCommand }: Observation,
  hasPassed: boolean,
): boolean {
  const isError = (lines: readonly string[]) =>
    conduct?.hasFolderError(lines.join("\n")) ?? false;
  if (isError(expected) || !hasPassed) return isError(expected);
  if (shownStatus(expected, rules)) return true;
  if (exitCode !== 0 && nextCommand?.includes("$?")) return true;
  const isSpelledOut = actual.length > 0 && rules.match !== "ignore" &&
    !expected.some(isGap);
  return isSpelledOut && (exitCode !== 0 || isError(actual));
}

function judged(
  step: CommandStep,
  ending: Ending,
  rules: MatchRules,
  hasMisstepped: boolean,
): Outcome | Mismatch {
  const { text: command, expected, nextCommand, isLastInBlock } = step;
  const { exitCode, durationMs } = ending;
  const lines = outputLines(ending.output, rules);
  const seen = {
    command,
    expected,
    actual: lines,
    exitCode: exitCode ?? 0,
    nextCommand,
    isLastInBlock,
  };
  const verdict = judge(seen, rules);
  const hasPassed = verdict.kind === "passed";
  const cause = hasMisstepped && !showsMisstep(step, seen, hasPassed)
    ? WRONG_FOLDER
    : undefined;
  const actual = clipped(lines.join("\n"));
  const warning = rules.tolerance.caution?.(command, rules);
  if (hasPassed && (!cause || rules["exit-codes"] === "ignore")) {
    const doubt = cause?.reason ?? warning ?? verdict.warning;
    return {
      step,
      status: "passed",
      cause,
      warning: doubt,
      actual,
      exitCode,
      durationMs,
    };
  }
  return {
    step,
    status: "failed",
    cause,
    warning,
    actual,
    exitCode,
    durationMs,
    seen,
    rules,
    verdict,
  };
}

/** Decides what a command's ending means for its page. */
export function outcomeOf(
  step: CommandStep,
  ending: Ending,
  hasMisstepped = false,
): Outcome | Mismatch {
  let { rules } = step;
  if (ending.kind === "exited") {
    rules = {
      ...rules,
      tolerance: { ...rules.tolerance, assertsStatus: true },
    };
    const isShown = shownStatus(step.expected, rules) === ending.exitCode ||
      (ending.exitCode === 0 && step.adapter.notation.isExit(step.text));
    if (!isShown) return uncompared(step, "error", ending);
  } else if (ending.kind !== "finished") {
    return uncompared(step, "error", ending);
  }
  try {
    return judged(step, ending, rules, hasMisstepped);
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
    const hint =
      "simplify it: a repeat inside a repeat, as in (a+)+, can take for ever";
    return uncompared(step, "error", {
      ...ending,
      cause: because(error.message, hint),
    });
  }
}
