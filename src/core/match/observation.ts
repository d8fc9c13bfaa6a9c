/** What a page shows under a command, and what it asks of the exit status. No other file reads `exit-codes`. */
import type { ProgramCall } from "../model/effects.ts";
import { hasWildcards, type MatchRules, readsLikeTerminal } from "./compare.ts";
import { wildcardSpeller } from "./wildcards.ts";

/** A command with what its page shows and what it did. */
export interface Observation {
  readonly command: string;
  readonly expected: readonly string[];
  /** How many of the page's lines above `expected` proved to be input. */
  readonly typedLines?: number;
  /** From `outputLines`. */
  readonly actual: readonly string[];
  /** The same before it was trimmed or rendered. */
  readonly output?: string;
  readonly exitCode: number;
  /** Of each stage of its last pipeline, where the shell tells. */
  readonly pipeStatuses?: readonly number[];
  /** Whether the next command on the page shows its status, as `echo $?` does. */
  readonly isStatusShownNext?: boolean;
  readonly calls?: readonly ProgramCall[];
  readonly isLastInBlock?: boolean;
}

/** The number in a line such as `[3]`. */
export function statusIn(line: string | undefined): number | undefined {
  const digits = /^\[(\d{1,3})\]\s*$/.exec(line ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The status of a program that SIGPIPE ends, as when `head` cuts it short. */
export const BROKEN_PIPE = 141;

/** Where the trailing run of comments and blank lines begins. */
export function commentsStart(
  expected: readonly string[],
  rules: MatchRules,
): number {
  const comment = readsLikeTerminal(rules) ? rules.comment : undefined;
  return expected.findLastIndex((line) =>
    line.trim() !== "" && !comment?.test(line)
  ) + 1;
}

type ExitCodes = Pick<MatchRules, "exit-codes">;

export function checksStatus(rules: ExitCodes): boolean {
  return rules["exit-codes"] !== "ignore";
}

/** Whether every failure must be shown on the page. */
export function isStrict(rules: ExitCodes): boolean {
  return rules["exit-codes"] === "strict";
}

/** Whether a failure that the page does not show counts against it. */
export function mindsFailures(rules: MatchRules): boolean {
  return checksStatus(rules) && rules.match !== "mdoctest";
}

/** The exit status that the page's last line would assert, were it not output. */
export function shownStatus(
  expected: readonly string[],
  rules: MatchRules,
): number | undefined {
  return rules.tolerance.assertsStatus && checksStatus(rules)
    ? statusIn(expected[commentsStart(expected, rules) - 1])
    : undefined;
}

/** The observation, with each of the `ellipsis` option's spellings as three dots. */
export function withPlainWildcards(
  seen: Observation,
  rules: MatchRules,
): Observation {
  return rules.ellipsis?.length && hasWildcards(seen.command, rules)
    ? { ...seen, expected: seen.expected.map(wildcardSpeller(rules.ellipsis)) }
    : seen;
}
