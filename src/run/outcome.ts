import type { CommandStep, RunStep } from "../read/steps.ts";
import { type MatchRules, outputLines } from "../match/compare.ts";
import { render } from "../match/terminal.ts";
import {
  judge,
  type Observation,
  shownStatus,
  type Verdict,
} from "../match/verdict.ts";
import { SlowPatternError } from "../match/user_pattern.ts";
import { isGap } from "../match/wildcards.ts";
import type { Ending } from "../model/ending.ts";
import { clipped, type CommandResult, resultOf } from "../report/results.ts";

/** A command that ran to its end and did not do what its page shows. */
export interface Mismatch {
  readonly step: CommandStep;
  readonly seen: Observation;
  readonly rules: MatchRules;
  readonly verdict: Verdict;
  /** Whether it failed to change folder, and the page does not show that. */
  readonly isInWrongFolder: boolean;
}

export interface Outcome {
  readonly result: CommandResult;
  readonly mismatch?: Mismatch;
  /** Whether the interpreter ended when the page does not show it ending. */
  readonly isLost?: boolean;
}

function measured({ exitCode, durationMs }: Ending): Partial<CommandResult> {
  return { exitCode, durationMs: Math.round(durationMs) };
}

/** The details of an ending whose output is not compared. */
export function uncompared(ending: Ending): Partial<CommandResult> {
  return {
    ...measured(ending),
    actual: render(clipped(ending.output)).trimEnd(),
  };
}

function errorOf(step: CommandStep | RunStep, ending: Ending): CommandResult {
  const hint = ending.reason?.startsWith("timed out")
    ? "if it needs longer, raise timeout; if it never ends, put <!-- rehearse: skip --> above its block"
    : undefined;
  return resultOf(step, "error", {
    ...uncompared(ending),
    reason: ending.reason,
    ...(hint && { hint }),
  });
}

function isInWrongFolder(
  seen: Observation,
  verdict: Verdict,
  rules: MatchRules,
): boolean {
  const { folderChange } = rules.tolerance;
  const { command, expected, actual, exitCode } = seen;
  if (!folderChange?.isAttempted(command)) return false;
  if (!folderChange.hasFailed(command, actual.join("\n"), exitCode)) {
    return false;
  }
  if (
    folderChange.hasFailed(
      command,
      expected.join("\n"),
      shownStatus(expected, rules) ?? 0,
    )
  ) {
    return false;
  }
  if (verdict.kind !== "passed") return true;
  const isSpelledOut = actual.length > 0 && rules.match !== "ignore" &&
    !expected.some(isGap);
  return !isSpelledOut && rules["exit-codes"] !== "ignore";
}

/** Decides what a command's ending means for its page. */
export function outcomeOf(step: CommandStep, ending: Ending): Outcome {
  const { text: command, expected, transcript } = step;
  const exitCode = ending.exitCode ?? 0;
  let { rules } = transcript;
  if (ending.kind === "exited") {
    rules = {
      ...rules,
      tolerance: { ...rules.tolerance, assertsStatus: true },
    };
    const isShown = shownStatus(expected, rules) === exitCode ||
      (exitCode === 0 && transcript.adapter.notation.isExit(command));
    if (!isShown) return { result: errorOf(step, ending), isLost: true };
  } else if (ending.kind !== "finished") {
    return { result: errorOf(step, ending), isLost: ending.ended };
  }
  let actual: string[];
  try {
    actual = outputLines(ending.output, rules);
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
    const hint =
      "simplify it: a repeat inside a repeat, as in (a+)+, can take for ever";
    const details = { ...uncompared(ending), reason: error.message, hint };
    return { result: resultOf(step, "error", details) };
  }
  const { nextCommand, isLastInBlock } = step;
  const seen = {
    command,
    expected,
    actual,
    exitCode,
    nextCommand,
    isLastInBlock,
  };
  const verdict = judge(seen, rules);
  const wrongFolder = isInWrongFolder(seen, verdict, rules);
  const hasPassed = verdict.kind === "passed" && !wrongFolder;
  const warning = rules.tolerance.caution?.(command, rules) ??
    (hasPassed ? verdict.warning : undefined);
  const result = resultOf(step, hasPassed ? "passed" : "failed", {
    ...measured(ending),
    actual: clipped(seen.actual.join("\n")),
    ...(warning && { warning }),
  });
  if (hasPassed) return { result };
  return {
    result,
    mismatch: { step, seen, rules, verdict, isInWrongFolder: wrongFolder },
  };
}

/** A block run as a program has only to succeed. */
export function runResult(step: RunStep, ending: Ending): CommandResult {
  if (ending.kind !== "finished") return errorOf(step, ending);
  if (ending.exitCode === 0) {
    return resultOf(step, "passed", uncompared(ending));
  }
  return resultOf(step, "failed", {
    ...uncompared(ending),
    reason: `the block failed when run with ${step.command.join(" ")}`,
  });
}
