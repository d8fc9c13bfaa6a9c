import type { Replacement } from "../model/adapter.ts";
import { matchInOrder } from "./ordered.ts";
import { expandTabs, render } from "./terminal.ts";
import type { Key, Sides, Tolerance } from "./tolerance.ts";
import { matchInAnyOrder } from "./unordered.ts";
import { assertQuick } from "./user_pattern.ts";
import { literal, type Pattern, patternOf, WILDCARD } from "./wildcards.ts";

export type MatchMode =
  | "normal"
  | "exact"
  | "words"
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
function keysOf(lines: Sides<string>, command: string, rules: MatchRules) {
  const { expected, actual } = lines;
  const even = readsLikeTerminal(rules)
    ? {
      expected: expected.map((line) => expandPageTabs(render(line).trimEnd())),
      actual: actual.map(expandTabs),
    }
    : { expected: expected.map((line) => line.trimEnd()), actual };
  if (rules.match === "exact") return even;
  return rules.tolerance.keys?.(even, command, rules) ?? even;
}

/** The places of the lines that take part in matching. */
function requiredPlaces(keys: readonly Key[]): number[] {
  const places = [...keys.keys()].filter((at) => typeof keys[at] === "string");
  return places.slice(0, places.findLastIndex((at) => keys[at] !== "") + 1);
}

/** The lines of both sides that count, after the adapter's tolerances. */
export interface Comparison {
  readonly patterns: readonly Pattern[];
  readonly lines: readonly string[];
  /** Where each of those stands among all the lines of its side. */
  readonly places: Sides<number>;
  readonly keys: Sides<Key>;
}

export function comparisonOf(
  sides: Sides<string>,
  command: string,
  rules: MatchRules,
): Comparison {
  const keys = keysOf(sides, command, rules);
  const expected = requiredPlaces(keys.expected);
  const actual = requiredPlaces(keys.actual);
  const parse = hasWildcards(command, rules) ? patternOf : literal;
  return {
    patterns: expected.map((at) => parse(String(keys.expected[at]))),
    lines: actual.map((at) => String(keys.actual[at])),
    places: { expected, actual },
    keys,
  };
}

/** Whether the page's lines, all taken as output, match the actual ones. */
export function linesMatch(
  sides: Sides<string>,
  command: string,
  rules: MatchRules,
): boolean {
  const { patterns, lines } = comparisonOf(sides, command, rules);
  const match = rules.match === "unordered" ? matchInAnyOrder : matchInOrder;
  return match(patterns, lines) !== undefined;
}
