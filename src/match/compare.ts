import type { Replacement } from "../adapter.ts";
import { expandTabs, render } from "./terminal.ts";
import type { Key, Sides, Tolerance } from "./tolerance.ts";
import { matchesInAnyOrder } from "./unordered.ts";
import { assertQuick } from "./user_pattern.ts";
import { matchesInOrder, WILDCARD } from "./wildcards.ts";

export type MatchMode =
  | "normal"
  | "exact"
  | "unordered"
  | "ignore"
  | "mdoctest";

/** All that decides whether a command's output is what its page shows. */
export interface MatchRules {
  readonly match: MatchMode;
  readonly "exit-codes": "documented" | "strict" | "ignore";
  readonly "undocumented-output": "fail" | "ignore";
  readonly replace: readonly Replacement[];
  readonly "doctest-flags"?: readonly string[];
  readonly tolerance: Tolerance;
  /** A line of prose between commands. */
  readonly comment?: RegExp;
}

/** Whether output counts as a terminal would show it, with the page's comments set aside. */
export function readsLikeTerminal({ match }: MatchRules): boolean {
  return match !== "exact" && match !== "mdoctest";
}

/** Whether `...` stands for other text in this command's output. */
export function hasWildcards(command: string, rules: MatchRules): boolean {
  return rules.match !== "exact" &&
    !rules.tolerance.isLiteral?.(command, rules);
}

/** Output as it is compared, reported and recorded: no trailing spaces or trailing blank lines. */
export function outputLines(output: string, rules: MatchRules): string[] {
  let text = output;
  if (readsLikeTerminal(rules)) text = render(text);
  else if (rules.match === "mdoctest") text = text.replace(/\r\n?/g, "\n");
  for (const replacement of rules.replace) {
    const pattern = new RegExp(replacement.pattern, "gm");
    assertQuick(pattern, text);
    text = text.replace(pattern, replacement.with);
  }
  text = text.trimEnd();
  if (text === "") return [];
  const lines = text.split("\n");
  return /[^\S\n]\n/.test(text) ? lines.map((line) => line.trimEnd()) : lines;
}

/** Tabs after a wildcard stay, since their column is unknown. */
function expandPageTabs(line: string): string {
  const wildcard = line.indexOf(WILDCARD);
  if (wildcard === -1) return expandTabs(line);
  return expandTabs(line.slice(0, wildcard)) + line.slice(wildcard);
}

/** What each line of the page and of the output is compared as. */
export function keysOf(
  { expected, actual }: Sides<string>,
  command: string,
  rules: MatchRules,
): Sides<Key> {
  const lines = readsLikeTerminal(rules)
    ? {
      expected: expected.map((line) => expandPageTabs(render(line).trimEnd())),
      actual: actual.some((line) => line.includes("\t"))
        ? actual.map(expandTabs)
        : actual,
    }
    : { expected: expected.map((line) => line.trimEnd()), actual };
  if (rules.match === "exact") return lines;
  return rules.tolerance.keys?.(lines, command, rules) ?? lines;
}

function required(keys: readonly Key[]): readonly string[] {
  const isText = (key: Key) => typeof key === "string";
  const lines = keys.every(isText) ? keys : keys.filter(isText);
  const end = lines.findLastIndex((line) => line !== "") + 1;
  return end === lines.length ? lines : lines.slice(0, end);
}

/** Whether the page's lines, all taken as output, match the actual ones. */
export function linesMatch(
  lines: Sides<string>,
  command: string,
  rules: MatchRules,
): boolean {
  const keys = keysOf(lines, command, rules);
  const expected = required(keys.expected);
  const actual = required(keys.actual);
  if (!hasWildcards(command, rules)) {
    return expected.join("\n") === actual.join("\n");
  }
  return rules.match === "unordered"
    ? matchesInAnyOrder(expected, actual)
    : matchesInOrder(expected, actual);
}
