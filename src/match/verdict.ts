import { linesMatch, type MatchRules, readsLikeTerminal } from "./compare.ts";
import { isGap } from "./wildcards.ts";

/** A command with what its page shows and what it did. */
export interface Observation {
  readonly command: string;
  readonly expected: readonly string[];
  /** From `outputLines`. */
  readonly actual: readonly string[];
  readonly exitCode: number;
  /** The command after it on the page, which may show its status. */
  readonly nextCommand?: string;
}

export type Verdict =
  | { readonly kind: "passed" }
  | { readonly kind: "wrong-output" }
  | { readonly kind: "wrong-status"; readonly wanted: number };

/** The number in a line such as `[3]`. */
export function statusIn(line: string | undefined): number | undefined {
  const digits = /^\[(\d{1,3})\]\s*$/.exec(line ?? "")?.[1];
  return digits === undefined ? undefined : Number(digits);
}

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

/** The exit status that the page's last line would assert, were it not output. */
export function shownStatus(
  expected: readonly string[],
  rules: MatchRules,
): number | undefined {
  return rules.tolerance.assertsStatus && rules["exit-codes"] !== "ignore"
    ? statusIn(expected[commentsStart(expected, rules) - 1])
    : undefined;
}

function judgeStatus(exitCode: number, wanted: number | undefined): Verdict {
  return wanted === undefined || wanted === exitCode
    ? { kind: "passed" }
    : { kind: "wrong-status", wanted };
}

/** With no `[N]`, a command must succeed only if strict mode asks, or nothing else is checked. */
function mustSucceed(shown: readonly string[], rules: MatchRules): boolean {
  if (rules["exit-codes"] === "ignore") return false;
  if (rules["exit-codes"] === "strict") {
    return !rules.tolerance.showsFailure?.(shown);
  }
  return rules.match !== "exact" && shown.some(isGap) &&
    shown.every((line) => isGap(line) || line.trim() === "");
}

/** Decides whether a finished command did what its page shows. */
export function judge(seen: Observation, rules: MatchRules): Verdict {
  const { command, expected, actual, exitCode } = seen;
  const outputEnd = commentsStart(expected, rules);
  const status = shownStatus(expected, rules);
  if (rules.match === "ignore") return judgeStatus(exitCode, status ?? 0);
  if (rules.tolerance.accepts?.(seen, rules)) return { kind: "passed" };
  const matches = (shown: readonly string[]) =>
    linesMatch({ expected: shown, actual }, command, rules);

  let byStatus: Verdict | undefined;
  if (status !== undefined && matches(expected.slice(0, outputEnd - 1))) {
    byStatus = judgeStatus(exitCode, status);
    if (byStatus.kind === "passed") return byStatus;
  }
  // Trailing comments may be prose or output; any reading that matches will do.
  for (let end = expected.length; end >= outputEnd; end--) {
    if (end > outputEnd && expected[end - 1].trim() === "") continue;
    const shown = expected.slice(0, end);
    if (matches(shown)) {
      return judgeStatus(exitCode, mustSucceed(shown, rules) ? 0 : undefined);
    }
  }
  if (outputEnd === 0 && rules["undocumented-output"] === "ignore") {
    return judgeStatus(exitCode, 0);
  }
  return byStatus ?? { kind: "wrong-output" };
}
