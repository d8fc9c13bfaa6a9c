import { Bindings } from "./bindings.ts";
import { type Capture, kindsOf } from "./kinds.ts";
import { matchInOrder } from "./ordered.ts";
import { expandTabs, render } from "./terminal.ts";
import {
  bothSides,
  type Key,
  type MatchOptions,
  type Sides,
  type Tolerance,
} from "./tolerance.ts";
import { matchInAnyOrder } from "./unordered.ts";
import { assertQuick } from "./user_pattern.ts";
import { comparesValues, values } from "./values.ts";
import { type MatchContext, squeeze, varyingPattern } from "./varying.ts";
import { literal, type Pattern, patternOf, WILDCARD } from "./wildcards.ts";

/** Ids that still disagree after this many tries at placing the lines do not match. */
const MOST_ROUNDS = 20;

/** All that decides whether a command's output is what its page shows. */
export interface MatchRules extends MatchOptions {
  readonly tolerance: Tolerance;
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
  /** Reads any other text of the page as those were read. */
  patternOf(text: string): Pattern;
  readonly lines: readonly string[];
  /** Where each of those stands among all the lines of its side. */
  readonly places: Sides<number>;
  readonly keys: Sides<Key>;
  /** The patterns match under its bindings, which are a copy: the document's own stay as they are. */
  readonly context: MatchContext;
  readonly language: Tolerance["language"];
}

/** The output as the page would draw it. */
export function redrawn(sides: Sides<string>, rules: MatchRules) {
  const actual = rules.match !== "exact" &&
    rules.tolerance.redraw?.(sides);
  return actual ? { expected: sides.expected, actual } : sides;
}

/** With `asOneLine`, each side is squeezed into a single line. */
export function comparisonOf(
  sides: Sides<string>,
  command: string,
  rules: MatchRules,
  asOneLine = false,
): Comparison {
  const keys = keysOf(sides, command, rules);
  const places = bothSides((side) => requiredPlaces(keys[side]));
  const { expected: page, actual: lines } = bothSides((side) => {
    const texts = places[side].map((at) => String(keys[side][at]));
    if (asOneLine) return [squeeze(` ${texts.join(" ")} `)];
    return rules.match === "words"
      ? texts.map((text) => squeeze(text).trim())
      : texts;
  });
  const own = rules.match !== "exact" &&
    rules.tolerance.varies?.(command, rules);
  const varies = [...rules.varies ?? [], ...own || []];
  for (const entry of varies) {
    if (typeof entry === "string") continue;
    assertQuick(RegExp(entry.pattern, "gm"), [...page, ...lines].join("\n"));
  }
  const context = {
    kinds: kindsOf(varies, rules.folders),
    bindings: new Bindings(rules.bindings),
    folders: rules.folders,
  };
  const isLiteral = !hasWildcards(command, rules);
  const read = (text: string) =>
    varies.length > 0 || asOneLine
      ? varyingPattern(text, context, { isLiteral, isWords: asOneLine })
      : (isLiteral ? literal : patternOf)(text);
  const patterns = page.map(read);
  const { language } = rules.tolerance;
  return { patterns, patternOf: read, lines, places, keys, context, language };
}

/**
 * Binds the ids of the patterns that have a line, and says whether all agree. If not, the
 * lines are worth placing again, since the patterns now fit fewer. No binding is ever undone.
 */
export function bindIds(
  { patterns, lines, context }: Comparison,
  lineOf: readonly (number | undefined)[],
  isOrdered: boolean,
): boolean {
  if (context.kinds.length === 0) return true;
  const rows = [...patterns.keys()];
  if (!isOrdered) {
    // A pattern whose shape is unique is the surest to have found its own line, so it binds first.
    const shapes = patterns.map(({ shape }) => shape?.());
    const counts = new Map<string | undefined, number>();
    for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
    const twins = shapes.map((shape) => counts.get(shape) ?? 0);
    rows.sort((a, b) => twins[a] - twins[b]);
  }
  const agrees = (row: number) => {
    const [{ captures }, line] = [patterns[row], lineOf[row]];
    return line === undefined || !captures ||
      captures(lines[line])?.every((capture) => context.bindings.bind(capture));
  };
  // In order, the lines after a wrong place are likely to be wrongly placed too.
  return isOrdered ? rows.every(agrees) : rows.map(agrees).every(Boolean);
}

/** If the page's lines, all taken as output, match the actual ones: the bindings that this makes. */
export function matchLines(
  sides: Sides<string>,
  command: string,
  rules: MatchRules,
): readonly Capture[] | undefined {
  const lines = redrawn(sides, rules);
  const comparison = comparisonOf(
    lines,
    command,
    rules,
    rules.match === "words",
  );
  if (comparesValues(rules)) {
    const found = values().matchValues(comparison);
    if (found !== "text") return found === "different" ? undefined : found;
  }
  const isOrdered = rules.match !== "unordered";
  const match = isOrdered ? matchInOrder : matchInAnyOrder;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const lineOf = match(comparison.patterns, comparison.lines);
    if (lineOf === undefined) return undefined;
    if (bindIds(comparison, lineOf, isOrdered)) {
      return comparison.context.bindings.captures;
    }
  }
}
