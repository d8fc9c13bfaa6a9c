/** Proposals that loosen the comparison, each on evidence. */
import { isDeepStrictEqual } from "node:util";
import { spellingsOf } from "../../../core/fix/local_values.ts";
import { judge } from "../../../core/judge/verdict.ts";
import {
  escapeRegExp,
  KIND_NAMES,
  kindsOf,
  partsOf,
} from "../../../core/match/kinds.ts";
import type { MatchRules } from "../../../core/match/compare.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import type { Step } from "../../../core/read/steps.ts";
import type { Offer } from "../offer.ts";
import { linePattern } from "../skips.ts";
import {
  adviceFor,
  callsOf,
  type Failure,
  type Page,
  showsOutput,
} from "../page.ts";

type KindName = typeof KIND_NAMES[number];

/** A scalar has no other spelling: 3.1 is not version 3.10. */
const LIST_OR_MAPPING = /[[{]|^\s*\(.*,/s;
const MAKES_COMMIT = /^git (commit|merge|cherry-pick|revert|stash)\b/;

/** Whether a command that only printed something else would pass under these rules. */
function passesUnder(
  { step, actual, exitCode, problem }: Failure,
  looser: Partial<MatchRules>,
): boolean {
  const { text: command, expected, rules } = step;
  const printed = { actual: actual.split("\n"), output: `${actual}\n` };
  const seen = { command, expected, ...printed, exitCode: exitCode ?? 0 };
  return problem?.kind === "wrong-output" &&
    judge(seen, { ...rules, ...looser }).kind === "passed";
}

/** The flags that the project's own tools give to its examples, if some output matches only under them. */
export function* projectFlags(page: Page): Generator<Offer> {
  for (const failure of page.failures) {
    for (const { why, options } of adviceFor(page, failure.step)) {
      if (!options?.["doctest-flags"] || !passesUnder(failure, options)) {
        continue;
      }
      yield { why, targets: [failure.step], options };
    }
  }
}

function valuesIn(text: string, kind: KindName): string[] {
  return partsOf(text, kindsOf([kind]), "real").flatMap((part) =>
    typeof part === "string" ? [] : part.text
  );
}

/** What the command printed in earlier runs that it ended in the same way. */
function earlierOutputs({ earlier }: Page, failure: Failure): string[] {
  return earlier.filter(({ line, command, exitCode }) =>
    line === failure.line && exitCode === failure.exitCode &&
    command === failure.command
  ).map(({ actual }) => actual);
}

/** Whether a second run could tell that the command's output varies. */
export function awaitsEvidence(page: Page): boolean {
  return page.failures.some((failure) => {
    const { varies, match } = failure.remedy;
    return (varies ? !varies.includes("float") : match === "unordered") &&
      earlierOutputs(page, failure).length === 0;
  });
}

/** Whether each value that differs from the page's is known to vary. One that is wrong in the same way each time is drift. */
function isVarying(
  page: Page,
  failure: Failure,
  kind: KindName,
  commits: readonly string[],
): boolean {
  // Only the scratch folder and the home match as a path.
  if (kind === "path") return true;
  if (kind === "float") return false;
  const [[, today]] = spellingsOf(new Date());
  const values = valuesIn(failure.actual, kind);
  const others = earlierOutputs(page, failure)
    .map((output) => valuesIn(output, kind))
    .filter(({ length }) => length === values.length);
  return values.every((value, at) =>
    failure.expected.includes(value) ||
    others.some((other) => other[at] !== value) ||
    (kind === "date" && today.test(value)) ||
    (kind === "hash" && commits.some((hash) => value.startsWith(hash)))
  );
}

/** Whether the command lists fields with tabs between them, which the page spells with spaces. */
function hasLostTabs({ expected, actual }: Failure): boolean {
  const [shown, real] = [expected, actual].map((text) =>
    text.replace(/(?<=\S)[ \t]+/g, " ").trimEnd()
  );
  return shown === real && /\S\t/.test(actual) && !/["']/.test(actual);
}

/** The tolerance that a failure has earned: it spells a list or a mapping in another way, or its output varies. */
function toleranceFor(
  page: Page,
  failure: Failure,
  commits: readonly string[],
): BlockRule | undefined {
  const { problem, expected, actual, remedy: { match, varies: names } } =
    failure;
  if (problem?.kind !== "wrong-output") return undefined;
  const value = { match: "value" } as const;
  if (LIST_OR_MAPPING.test(expected) && passesUnder(failure, value)) {
    return value;
  }
  if (hasLostTabs(failure)) return { match: "words" };
  const varies = KIND_NAMES.filter((kind) => names?.includes(kind));
  if (match === "unordered") {
    const hasVaried = earlierOutputs(page, failure).some((one) =>
      one !== actual
    );
    return hasVaried && varies.length === 0 ? { match } : undefined;
  }
  const isProved = varies.length > 0 &&
    varies.every((kind) => isVarying(page, failure, kind, commits));
  return isProved ? { varies, ...match && { match } } : undefined;
}

/** Each rule names its command. There is none if another command with the same text has not earned it too. */
export function* looserMatch(page: Page): Generator<Offer> {
  const commits = page.results.filter(({ step }) =>
    callsOf(step).some((words) => MAKES_COMMIT.test(words.join(" ")))
  ).flatMap(({ actual }) => valuesIn(actual, "hash"));
  const earned = new Map<Step, BlockRule | undefined>(
    page.failures.map((one) => [one.step, toleranceFor(page, one, commits)]),
  );
  const shown = page.results.map(({ step }) => step).filter(showsOutput);
  for (const [step, tolerance] of earned) {
    if (!tolerance) continue;
    const command = linePattern(step.text.trimEnd().split("\n")[0]);
    const pattern = new RegExp(command, "m");
    const isTooWide = shown.some((other) =>
      pattern.test(other.text) &&
      !isDeepStrictEqual(earned.get(other), tolerance)
    );
    if (isTooWide) continue;
    const why = tolerance.varies || tolerance.match === "unordered"
      ? "not the same in every run"
      : "data in another spelling";
    const blocks = [{ command, ...tolerance }];
    yield { why, targets: [step], options: { blocks }, isLocal: true };
  }
}

/** Commands that work, and whose output the page never shows. In a docstring, those fail under doctest too. */
export function* unshownOutput(page: Page): Generator<Offer> {
  const shown = page.results.filter(({ step }) => showsOutput(step));
  for (const { step, problem, command: text } of page.failures) {
    if (problem?.kind !== "undocumented-output" || page.isSource) continue;
    // The program and its verb, such as `git init`, or else the whole line.
    const call = /^[\w./-]+( [a-z][\w-]*)?(?= |$)/.exec(
      step.adapter.isShell ? text : "",
    );
    const command = [
      ...call ? [`^${escapeRegExp(call[0])}\\b`] : [],
      linePattern(text.split("\n")[0]),
    ].find((source) =>
      !shown.some((each) => RegExp(source, "m").test(each.command))
    );
    if (!command) continue;
    const blocks = [{ command, "undocumented-output": "ignore" as const }];
    const why = "output that the page leaves out";
    yield { why, targets: [step], options: { blocks } };
  }
}
