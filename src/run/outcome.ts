import { Buffer } from "node:buffer";
import type { Change } from "../match/changes.ts";
import {
  type MatchRules,
  mindsFailures,
  outputLines,
} from "../match/compare.ts";
import { missesProgram, spellsOutError } from "../match/crash.ts";
import type { Remedy } from "../match/remedy.ts";
import { render } from "../match/terminal.ts";
import type { Missing } from "../match/tolerance.ts";
import { SlowPatternError } from "../match/user_pattern.ts";
import {
  commentsStart,
  isFatal,
  judge,
  type Observation,
  shownStatus,
  type Verdict,
} from "../match/verdict.ts";
import { isGap } from "../match/wildcards.ts";
import { because, type Cause, WRONG_FOLDER } from "../model/cause.ts";
import type { Ending } from "../model/ending.ts";
import type { CommandReport } from "../model/report_data.ts";
import { type CommandStep, isGuestSession, type Step } from "../read/steps.ts";

/** What became of one step: an `Ending` says what happened, and this says what it means. */
export interface Outcome {
  readonly step: Step;
  readonly status: CommandReport["status"];
  /** Why it did not pass. */
  readonly cause?: Cause;
  readonly warning?: string;
  /** The start of its output. */
  readonly actual?: string;
  /** The start of its standard error, if that was kept apart and it failed. */
  readonly errors?: string;
  /** The ids on the page that have captured their real values. */
  readonly captures?: Extract<Verdict, { kind: "passed" }>["captures"];
  readonly exitCode?: number | null;
  /** Whether its interpreter is gone. */
  readonly isEnded?: boolean;
  /** If it was skipped: the step whose failure kept it from running. */
  readonly blockedBy?: Step;
  readonly durationMs?: number;
  /** What it lacked, unless the page shows that too. */
  readonly missing?: Missing;
  /** The option that would let it pass. */
  readonly remedy?: Remedy;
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

/** Why a step is not run. */
export interface Skip {
  readonly reason: string;
  readonly blockedBy?: Step;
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
  { output, errors, exitCode, durationMs, cause, ended }: Ending,
): Outcome {
  return {
    step,
    isEnded: ended,
    status,
    cause,
    exitCode,
    durationMs,
    actual: render(clipped(output)).trimEnd(),
    errors: errors && render(clipped(errors)).trimEnd(),
  };
}

/** Whether the page shows that the command's change of folder fails. */
function showsFolderError(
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

function observed(
  step: CommandStep,
  { output, exitCode, pipeStatuses }: Ending,
  rules: MatchRules,
): Observation {
  const { text: command, expected, nextCommand, isLastInBlock } = step;
  return {
    command,
    expected,
    output,
    actual: outputLines(output, rules),
    exitCode: exitCode ?? 0,
    pipeStatuses,
    nextCommand,
    isLastInBlock,
  };
}

/** A pipeline's status does not tell of a program that is missing from its start. */
function lacksProgram({ text, rules }: CommandStep, output: string): boolean {
  return rules.tolerance.assertsStatus === true && mindsFailures(rules) &&
    output.split("\n").some((line) => missesProgram(text, line));
}

/** A command whose output is compared later, along with that of the commands after it. */
function deferred(step: CommandStep, seen: Observation): Verdict {
  const { exitCode, actual } = seen;
  return exitCode !== 0 && actual.length === 0 && mindsFailures(step.rules) &&
      !step.nextCommand?.includes("$?")
    ? {
      kind: "passed",
      warning: `it failed silently, with exit status ${exitCode}`,
    }
    : { kind: "passed" };
}

/** A command that failed and wrote to standard error must be shown failing, or is judged with that error. */
function compared(
  step: CommandStep,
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
  if (!errors?.trim() || !(exitCode || lacksProgram(step, errors))) {
    return [seen, verdict];
  }
  const showsFailure = shownStatus(step.expected, rules) ||
    step.nextCommand?.includes("$?") ||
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
function statusFault(
  step: CommandStep,
  seen: Observation,
  rules: MatchRules,
): Cause | undefined {
  const { exitCode, actual, output = "" } = seen;
  const { mustFail, retry, expected, mode, joins } = step;
  const isUnshown = joins && mindsFailures(rules) &&
    !spellsOutError(joins.lines, actual) && !step.nextCommand?.includes("$?");
  if (
    isUnshown && isFatal(seen) && rules.tolerance.assertsStatus &&
    !rules.tolerance.hasOwnStatuses
  ) {
    return because("it could not start, or a signal ended it");
  }
  const needsOnlySucceed = mode && !joins && rules.match === "ignore";
  if (
    (needsOnlySucceed || isUnshown) && exitCode === 0 &&
    lacksProgram(step, output)
  ) {
    return because("a program in it was not found");
  }
  if (mustFail && exitCode === 0) {
    return {
      kind: "wrong-status",
      reason: "it succeeds, where the page shows an error",
      hint: "if that is right, tag the block below it as output",
    };
  }
  const isSilent = commentsStart(expected, rules) === 0 &&
    rules["exit-codes"] !== "ignore";
  if (retry && isSilent && exitCode !== 0) {
    return because(`it still fails after ${retry} s`);
  }
}

function judged(
  step: CommandStep,
  ending: Ending,
  rules: MatchRules,
  hasLostFolder: boolean,
): Outcome | Mismatch {
  const { exitCode, durationMs } = ending;
  const [seen, verdict] = compared(step, ending, rules);
  const actual = clipped(seen.actual.join("\n"));
  const hasPassed = verdict.kind === "passed";
  const isInWrongFolder = hasLostFolder &&
    !showsFolderError(step, seen, hasPassed && !step.joins);
  const cause = isInWrongFolder ? WRONG_FOLDER : statusFault(step, seen, rules);
  const warning = rules.tolerance.caution?.(step.text, rules) ?? step.doubt;
  if (
    hasPassed &&
    (!cause || (isInWrongFolder && rules["exit-codes"] === "ignore"))
  ) {
    const doubt = cause?.reason ?? warning ?? verdict.warning;
    return {
      step,
      status: "passed",
      cause,
      warning: doubt,
      actual,
      exitCode,
      durationMs,
      captures: verdict.captures,
    };
  }
  const errors = ending.errors && render(clipped(ending.errors)).trimEnd();
  return {
    step,
    status: "failed",
    cause,
    warning,
    actual,
    errors,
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
  hasLostFolder = false,
): Outcome | Mismatch {
  let { rules } = step;
  if (ending.skipReason) {
    return { step, status: "skipped", cause: because(ending.skipReason) };
  }
  if (ending.kind === "exited") {
    rules = {
      ...rules,
      tolerance: { ...rules.tolerance, assertsStatus: true },
    };
    // The status of a REPL that a shell has opened is that shell's to show.
    const isShown = shownStatus(step.expected, rules) === ending.exitCode ||
      (step.adapter.notation.isExit(step.text) &&
        (ending.exitCode === 0 || isGuestSession(step.scope.session)));
    if (!isShown) return uncompared(step, "error", ending);
  } else if (ending.kind !== "finished") {
    return uncompared(step, "error", ending);
  }
  try {
    return judged(step, ending, rules, hasLostFolder);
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
