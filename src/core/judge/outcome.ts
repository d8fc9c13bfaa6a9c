import { Buffer } from "node:buffer";
import type { Change } from "../match/changes.ts";
import { type MatchRules, outputLines } from "../match/compare.ts";
import type { Capture } from "../match/kinds.ts";
import {
  checksStatus,
  commentsStart,
  mindsFailures,
  type Observation,
  shownStatus,
} from "../match/observation.ts";
import { render } from "../match/terminal.ts";
import { SlowPatternError } from "../match/user_pattern.ts";
import { isGap } from "../match/wildcards.ts";
import type { Ending } from "../model/ending.ts";
import type { Missing, Problem } from "../model/problem.ts";
import type { CommandReport } from "../model/report_data.ts";
import {
  type Example,
  isGuestSession,
  type Step,
  wantsTerminal,
} from "../read/steps.ts";
import { missingProgramIn, spellsOutError } from "../../guess/errors.ts";
import { judge, type Verdict } from "./verdict.ts";

/** What became of one step: an `Ending` says what happened, and this says what it means. */
export interface Outcome {
  readonly step: Step;
  readonly status: CommandReport["status"];
  /** Why it failed. */
  readonly problem?: Problem;
  /** Why it was skipped. */
  readonly skip?: Skip;
  readonly warning?: string;
  /** The start of its output. */
  readonly actual?: string;
  /** The start of its standard error, if that was kept apart and it failed. */
  readonly errors?: string;
  /** The ids on the page that have captured their real values. */
  readonly captures?: readonly Capture[];
  readonly exitCode?: number | null;
  /** Whether its interpreter is gone. */
  readonly isEnded?: boolean;
  readonly durationMs?: number;
  /** What it lacked, unless the page shows that too. */
  readonly missing?: Missing;
  /** The line of an earlier failure that is the likely cause. */
  readonly causedBy?: number;
  /** What would bring the page up to date; absent if the output is too long to align. */
  readonly changes?: readonly Change[];
  /** Given for an example that ran: all that is needed to judge it again. */
  evidence?: Evidence;
}

export interface Evidence {
  readonly ending: Ending;
  readonly hasLostFolder: boolean;
  readonly folders: MatchRules["folders"];
}

/** A command that ran to its end and did not do what its page shows. */
export interface Mismatch extends Outcome {
  readonly step: Example;
  readonly seen: Observation;
  readonly rules: MatchRules;
  readonly problem: Problem;
}

/** Why a step is not run. */
export interface Skip {
  readonly reason: string;
  /** The step whose failure keeps it from running. */
  readonly blockedBy?: Step;
}

const LONGEST_ACTUAL = 65_536;

export const STOPPING_KEY = /\^[CZ]/;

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
  { output, errors, exitCode, durationMs, problem, ended }: Ending,
): Outcome {
  return {
    step,
    isEnded: ended,
    status,
    problem,
    exitCode,
    durationMs,
    actual: render(clipped(output)).trimEnd(),
    errors: errors && render(clipped(errors)).trimEnd(),
  };
}

/** Whether the page shows that the command's change of folder fails. */
function showsFolderError(
  { adapter, rules }: Example,
  { expected, actual, exitCode, isStatusShownNext }: Observation,
  hasPassed: boolean,
): boolean {
  const isError = (lines: readonly string[]) =>
    adapter?.semantics?.hasFolderError(lines.join("\n")) ?? false;
  if (isError(expected) || !hasPassed) return isError(expected);
  if (shownStatus(expected, rules)) return true;
  if (exitCode !== 0 && isStatusShownNext) return true;
  const isSpelledOut = actual.length > 0 && rules.match !== "ignore" &&
    !expected.some(isGap);
  return isSpelledOut && (exitCode !== 0 || isError(actual));
}

function observed(
  step: Example,
  { output, exitCode, pipeStatuses, typedLines }: Ending,
  rules: MatchRules,
): Observation {
  const { text: command, expected, effects, isLastInBlock } = step;
  return {
    command,
    expected: typedLines ? expected.slice(typedLines) : expected,
    typedLines,
    output,
    actual: outputLines(output, rules),
    exitCode: exitCode ?? 0,
    pipeStatuses,
    calls: effects?.calls,
    isStatusShownNext: step.statusShownNext !== undefined,
    isLastInBlock,
  };
}

/** A pipeline's status does not tell of a program that is missing from its start. */
function missingProgram(
  { effects, rules }: Example,
  output: string,
): string | undefined {
  if (!mindsFailures(rules)) return;
  return output.split("\n").map((line) => missingProgramIn(line, effects ?? {}))
    .find(Boolean);
}

/** A command whose output is compared later, along with that of the commands after it. */
function deferred(step: Example, seen: Observation): Verdict {
  const { exitCode, actual } = seen;
  return exitCode !== 0 && actual.length === 0 && mindsFailures(step.rules) &&
      !step.statusShownNext
    ? {
      kind: "passed",
      warning: `it failed silently, with exit status ${exitCode}`,
    }
    : { kind: "passed" };
}

/** A command that failed and wrote to standard error must be shown failing, or is judged with that error. */
function compared(
  step: Example,
  ending: Ending,
  rules: MatchRules,
): [Observation, Verdict] {
  const { output, errors, exitCode } = ending;
  const seen = observed(step, ending, rules);
  if (step.joins) {
    const whole = observed(
      step,
      { ...ending, output: output + (errors ?? "") },
      rules,
    );
    return [whole, deferred(step, seen)];
  }
  const verdict = judge(seen, rules);
  if (!errors?.trim() || !(exitCode || missingProgram(step, errors))) {
    return [seen, verdict];
  }
  const showsFailure = shownStatus(step.expected, rules) ||
    step.statusShownNext ||
    (output.trim() !== "" && rules.tolerance.showsFailure?.(step.expected));
  if (showsFailure && verdict.kind === "passed") return [seen, verdict];
  const merged = observed(
    step,
    { ...ending, output: output.replace(/[^\n]$/, "$&\n") + errors },
    rules,
  );
  return [merged, judge(merged, rules)];
}

/** What the page asks of the status, beyond what its output shows. */
function statusProblem(
  step: Example,
  seen: Observation,
  rules: MatchRules,
): Problem | undefined {
  const { exitCode, actual, output = "" } = seen;
  const { mustFail, retry, expected, mode, joins } = step;
  const isUnshown = joins && mindsFailures(rules) &&
    !spellsOutError(joins.lines, actual) && !step.statusShownNext;
  if (
    isUnshown && rules.tolerance.isFatal?.(seen)
  ) {
    return { kind: "fatal-status" };
  }
  const needsOnlySucceed = mode && !joins && rules.match === "ignore";
  const name = (needsOnlySucceed || isUnshown) && exitCode === 0 &&
    missingProgram(step, output);
  if (name) return { kind: "missing", missing: { kind: "program", name } };
  if (mustFail && exitCode === 0) return { kind: "unexpected-success" };
  const isSilent = commentsStart(expected, rules) === 0 && checksStatus(rules);
  if (retry && isSilent && exitCode !== 0) {
    return { kind: "still-failing", seconds: retry };
  }
}

function judged(
  step: Example,
  ending: Ending,
  rules: MatchRules,
  hasLostFolder: boolean,
): Outcome | Mismatch {
  const { exitCode, durationMs } = ending;
  const [seen, verdict] = compared(step, ending, rules);
  const actual = clipped(seen.actual.join("\n"));
  const hasMatched = verdict.kind === "passed";
  const isInWrongFolder = hasLostFolder &&
    !showsFolderError(step, seen, hasMatched && !step.joins);
  const mayStay = isInWrongFolder && hasMatched && !checksStatus(rules);
  const problem: Problem | undefined = isInWrongFolder
    ? { kind: "wrong-folder" }
    : statusProblem(step, seen, rules) ?? (hasMatched ? undefined : verdict);
  const warning = rules.tolerance.caution?.(step.text, rules) ?? step.doubt;
  if (problem && !mayStay) {
    const errors = ending.errors && render(clipped(ending.errors)).trimEnd();
    return {
      step,
      actual,
      exitCode,
      durationMs,
      status: "failed",
      problem,
      warning,
      errors,
      seen,
      rules,
    };
  }
  const passed = hasMatched ? verdict : undefined;
  return {
    step,
    actual,
    exitCode,
    durationMs,
    status: "passed",
    problem,
    warning: mayStay
      ? "it failed to change folder"
      : warning ?? passed?.warning,
    captures: passed?.captures,
  };
}

/** Whether a pasted block has ended well, or with a failure that the page shows. */
function mayEndBlock(step: Example, { exitCode, output }: Ending): boolean {
  const { pasted, mustFail, joins, expected, rules } = step;
  if (!pasted) return false;
  return exitCode === 0 || mustFail || joins?.language === "error" ||
    spellsOutError(joins?.lines ?? expected, outputLines(output, rules));
}

/** Decides what a command's ending means for its page. */
export function outcomeOf(
  step: Example,
  ending: Ending,
  hasLostFolder = false,
): Outcome | Mismatch {
  let rules = step.adapter?.rulesFor?.(ending, step.rules) ?? step.rules;
  if (ending.skipReason) {
    return { step, status: "skipped", skip: { reason: ending.skipReason } };
  }
  if (ending.isPending) {
    return { step, status: "skipped", skip: { reason: "it is pending" } };
  }
  if (ending.kind === "exited" || (ending.endsBlock && !ending.problem)) {
    rules = {
      ...rules,
      tolerance: { ...rules.tolerance, assertsStatus: true },
    };
    // The status of a REPL that a shell has opened is that shell's to show.
    const isShown = shownStatus(step.expected, rules) === ending.exitCode ||
      mayEndBlock(step, ending) ||
      (step.adapter?.notation.mayExitAnywhere && ending.exitCode === 0) ||
      (step.adapter?.notation.isExit(step.text) &&
        (ending.exitCode === 0 || isGuestSession(step.scope.session)));
    if (!isShown) {
      const { problem = { kind: "wrong-status", wanted: 0 } } = ending;
      return uncompared(step, "error", { ...ending, problem });
    }
  } else if (ending.kind !== "finished") {
    const needsTerminal = !wantsTerminal(step) &&
      step.expected.some((line) => STOPPING_KEY.test(line));
    return uncompared(step, "error", {
      ...ending,
      problem: ending.problem?.kind === "timeout"
        ? { ...ending.problem, needsTerminal }
        : ending.problem,
    });
  }
  try {
    return judged(step, ending, rules, hasLostFolder);
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
    return uncompared(step, "error", {
      ...ending,
      problem: { kind: "slow-pattern", message: error.message },
    });
  }
}
