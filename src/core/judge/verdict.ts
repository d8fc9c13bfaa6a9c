import { hasWildcards, matchLines, type MatchRules } from "../match/compare.ts";
import type { Capture } from "../match/kinds.ts";
import {
  checksStatus,
  commentsStart,
  isStrict,
  mindsFailures,
  type Observation,
  shownStatus,
  withPlainWildcards,
} from "../match/observation.ts";
import { hasWildcard, isGap } from "../match/wildcards.ts";
import type { Difference } from "../model/problem.ts";
import {
  isCrash,
  isError,
  missingProgramIn,
  spellsOutError,
} from "../../guess/errors.ts";

export type Verdict =
  | Difference
  | {
    readonly kind: "passed";
    readonly warning?: string;
    /** For the document's bindings. */
    readonly captures?: readonly Capture[];
  };

export const PASSED: Verdict = { kind: "passed" };
const UNPRINTED_COMMENT =
  "it did not print the comment that ends its block; if that is prose, put a blank line above it";

function judgeStatus(exitCode: number, wanted: number): Verdict {
  return wanted === exitCode ? PASSED : { kind: "wrong-status", wanted };
}

function warned(warning: string): Verdict {
  return { kind: "passed", warning };
}

export function silentFailure(exitCode: number, advice = ""): Verdict {
  return warned(`it failed silently, with exit status ${exitCode}${advice}`);
}

/** With no `[N]`, a command must succeed only if strict mode asks, or nothing else is checked. */
function mustSucceed(shown: readonly string[], rules: MatchRules): boolean {
  if (!checksStatus(rules)) return false;
  if (isStrict(rules)) return !rules.tolerance.showsFailure?.(shown);
  return rules.match !== "exact" && shown.some(isGap) &&
    shown.every((line) => isGap(line) || line.trim() === "");
}

/** Judges a command whose output matches, on a page that gives no `[N]`. */
function judgeUnshownStatus(
  seen: Observation,
  shown: readonly string[],
  rules: MatchRules,
): Verdict {
  const { command, actual, exitCode, isStatusShownNext } = seen;
  const { assertsStatus, isFatal, showsFailure } = rules.tolerance;
  if (exitCode !== 0 && mustSucceed(shown, rules)) {
    return judgeStatus(exitCode, 0);
  }
  const isShownNext = assertsStatus && isStatusShownNext;
  if (!mindsFailures(rules) || isShownNext) return PASSED;
  if (exitCode !== 0 && shown.every((line) => line.trim() === "")) {
    if (isFatal?.(seen)) return judgeStatus(exitCode, 0);
    const advice = `; if it is meant to, put [${exitCode}] under it`;
    return silentFailure(exitCode, assertsStatus ? advice : "");
  }
  if (
    !shown.some(hasWildcard) ||
    !hasWildcards(command, rules) || showsFailure?.(shown) ||
    spellsOutError(shown, actual)
  ) return PASSED;
  const error = exitCode === 0
    ? actual.find((line) => missingProgramIn(line, seen))
    : actual.findLast((line) => isError(line) || showsFailure?.([line]));
  if (error !== undefined) return { kind: "hidden-error", error };
  const crash = actual.find(isCrash)?.slice(0, 200);
  return crash ? warned(`a wildcard hides an error: ${crash}`) : PASSED;
}

/** Where the page's output may end, last first: trailing comments may be prose or output. */
function possibleEnds(
  seen: Observation,
  start: number,
  rules: MatchRules,
): number[] {
  const { expected, actual, isLastInBlock } = seen;
  if (start === expected.length) return [start];
  const count = (lines: readonly string[]) =>
    lines.filter((line) => rules.comment?.test(line)).length;
  const likely = [
    0,
    count(actual) - count(expected.slice(0, start)),
    count(actual.slice(commentsStart(actual, rules))),
  ];
  const ends = [...expected.keys(), expected.length].filter((end) =>
    end === start || (end > start && expected[end - 1].trim() !== "")
  );
  const first = expected[start].trimEnd();
  const isPrinted = actual.includes(first) && expected.indexOf(first) >= start;
  // At the end of a block, no command follows for the rest of a run of comments to explain.
  const splitsRun = (end: number) =>
    isLastInBlock && expected[end]?.trim() && (end > start || isPrinted);
  const isLikely = (comments: number) =>
    comments === ends.length - 1 ||
    likely.some((guess) => Math.abs(guess - comments) <= 2);
  return ends.filter((end, at) => isLikely(at) && !splitsRun(end)).reverse();
}

/** Most commands succeed and print just what the page shows. */
function isPlainlyRight({ expected, actual, exitCode }: Observation): boolean {
  return exitCode === 0 && actual.length <= expected.length &&
    expected.every((line, at) => line === (actual[at] ?? ""));
}

function binding(verdict: Verdict, captures: readonly Capture[]): Verdict {
  return verdict.kind === "passed" && captures.length > 0
    ? { ...verdict, captures }
    : verdict;
}

/** Decides whether a finished command did what its page shows. */
export function judge(written: Observation, rules: MatchRules): Verdict {
  const { command, actual, exitCode } = written;
  if (rules.tolerance.rejects?.(written)) return { kind: "wrong-output" };
  const mayBind = rules.varies?.length;
  if (rules.match !== "ignore" && !mayBind && isPlainlyRight(written)) {
    return PASSED;
  }
  const seen = withPlainWildcards(written, rules);
  const { expected } = seen;
  const outputEnd = commentsStart(expected, rules);
  const status = shownStatus(expected, rules);
  if (rules.match === "ignore") return judgeStatus(exitCode, status ?? 0);
  const matchUpTo = (end: number) =>
    matchLines({ expected: expected.slice(0, end), actual }, command, rules);
  if (rules.tolerance.accepts?.(written, rules)) {
    return binding(PASSED, mayBind && matchUpTo(expected.length) || []);
  }

  const aboveStatus = status !== undefined && matchUpTo(outputEnd - 1);
  if (aboveStatus && status === exitCode) return binding(PASSED, aboveStatus);
  for (const end of possibleEnds(seen, outputEnd, rules)) {
    const captures = matchUpTo(end);
    if (captures === undefined) continue;
    const verdict = judgeUnshownStatus(seen, expected.slice(0, end), rules);
    const isDoubtful = verdict === PASSED && seen.isLastInBlock &&
      expected[end]?.trim();
    return binding(isDoubtful ? warned(UNPRINTED_COMMENT) : verdict, captures);
  }
  if (outputEnd === 0 && rules["undocumented-output"] === "ignore") {
    return judgeStatus(exitCode, 0);
  }
  return aboveStatus ? judgeStatus(exitCode, status) : { kind: "wrong-output" };
}
