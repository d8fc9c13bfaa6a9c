import { Buffer } from "node:buffer";
import type { Change } from "../match/line_change.ts";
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
import { judge, PASSED, silentFailure, type Verdict } from "./verdict.ts";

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
  /** Given for an example that ran. */
  ending?: Ending;
}

/** A command that ran to its end and did not do what its page shows. */
export interface Mismatch extends Outcome {
  readonly step: Example;
  readonly seen: Observation;
  readonly rules: MatchRules;
  readonly problem: Problem;
}

/** Yields outcomes, and may return something more. */
export type Outcomes<Return = void> = AsyncGenerator<Outcome, Return>;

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

export function isMismatch(outcome: Outcome): outcome is Mismatch {
  return "seen" in outcome;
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

/** A command that failed and wrote to standard error must be shown failing, or is judged with that error. */
function compared(
  step: Example,
  ending: Ending,
  rules: MatchRules,
): { seen: Observation; verdict: Verdict } {
  const { output, errors = "", exitCode } = ending;
  const seen = observed(step, ending, rules);
  const withErrors = (text: string) =>
    observed(step, { ...ending, output: text + errors }, rules);
  // Its output is compared later, along with that of the commands after it.
  if (step.joins) {
    const failedSilently = exitCode && seen.actual.length === 0 &&
      mindsFailures(rules) && !step.statusShownNext;
    return {
      seen: withErrors(output),
      verdict: failedSilently ? silentFailure(exitCode) : PASSED,
    };
  }
  const verdict = judge(seen, rules);
  if (!errors.trim() || !(exitCode || missingProgram(step, errors))) {
    return { seen, verdict };
  }
  const showsFailure = shownStatus(step.expected, rules) ||
    step.statusShownNext ||
    (output.trim() !== "" && rules.tolerance.showsFailure?.(step.expected));
  if (showsFailure && verdict.kind === "passed") return { seen, verdict };
  const merged = withErrors(output.replace(/[^\n]$/, "$&\n"));
  return { seen: merged, verdict: judge(merged, rules) };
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
  if (isUnshown && rules.tolerance.isFatal?.(seen)) {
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
  const { seen, verdict } = compared(step, ending, rules);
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
    const ran = { step, actual, errors, exitCode, durationMs };
    return { ...ran, status: "failed", problem, warning, seen, rules };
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

/** Whether the page shows that the command ends its interpreter, or its pasted block. */
function showsEnd(
  step: Example,
  { exitCode, output }: Ending,
  rules: MatchRules,
) {
  const { pasted, mustFail, joins, expected, adapter, text, scope } = step;
  if (shownStatus(expected, rules) === exitCode) return true;
  const isExit = adapter?.notation.isExit(text);
  if (exitCode === 0) {
    return isExit || pasted || adapter?.notation.mayExitAnywhere;
  }
  // The status of a REPL that a shell has opened is that shell's to show.
  if (isExit && isGuestSession(scope.session)) return true;
  return pasted && (mustFail || joins?.language === "error" ||
    spellsOutError(joins?.lines ?? expected, outputLines(output, rules)));
}

/** Decides what a command's ending means for its page. */
export function outcomeOf(
  step: Example,
  ending: Ending,
  hasLostFolder = false,
  given = step.rules,
): Outcome {
  const { kind, problem, endsBlock, skipReason, isPending } = ending;
  const reason = skipReason || (isPending && "it is pending");
  if (reason) return { step, status: "skipped", skip: { reason } };
  const error = (problem?: Problem) =>
    uncompared(step, "error", { ...ending, problem });
  let rules = step.adapter?.rulesFor?.(ending, given) ?? given;
  if (kind === "exited" || (endsBlock && !problem)) {
    const tolerance = { ...rules.tolerance, assertsStatus: true };
    rules = { ...rules, tolerance };
    if (!showsEnd(step, ending, rules)) {
      return error(problem ?? { kind: "wrong-status", wanted: 0 });
    }
  } else if (kind !== "finished") {
    const needsTerminal = !wantsTerminal(step) &&
      step.expected.some((line) => STOPPING_KEY.test(line));
    return error(
      problem?.kind === "timeout" ? { ...problem, needsTerminal } : problem,
    );
  }
  try {
    return judged(step, ending, rules, hasLostFolder);
  } catch (cause) {
    if (!(cause instanceof SlowPatternError)) throw cause;
    return error({ kind: "slow-pattern", message: cause.message });
  }
}
