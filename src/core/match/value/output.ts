/** Compares and repairs a command's whole output, which may hold several values, and text between them. */
import type { Comparison } from "../compare.ts";
import type { Capture } from "../kinds.ts";
import { matchInOrder } from "../ordered.ts";
import { isGap, type Pattern } from "../wildcards.ts";
import { compareValues } from "./compare.ts";
import { type Pair, pairsOf } from "./matcher.ts";
import { parseLiteral } from "./parse.ts";
import { repairValue } from "./repair.ts";

export { MAX_DEPTH } from "./parse.ts";

/** Every later line of a value is indented, or closes a bracket. */
function paragraphsOf(lines: readonly string[]): string[] {
  return lines.join("\n").split(/\n(?=[^\s\])}])/);
}

/**
 * Pairs each value around the page's `...` lines with one that it fits, or else with the
 * one that is as far from the output's start or end. A gap is paired with itself.
 */
function pairsAroundGaps(
  shown: readonly string[],
  real: readonly string[],
  comparison: Comparison,
): Pair<string>[] {
  const patterns = shown.map((text): Pattern => ({
    text,
    kind: isGap(text) ? "gap" : "loose",
    fits: (printed) => !!textsThatMeet([text, printed], comparison).met,
  }));
  const places = matchInOrder(patterns, real);
  const firstGap = shown.findIndex(isGap);
  let left = shown.filter((text) => !isGap(text)).length;
  return shown.map((text, at) => {
    if (isGap(text)) return [text, text];
    const fromEnd = real.length - left--;
    return [text, real[places?.[at] ?? (at < firstGap ? at : fromEnd)]];
  });
}

/** What the page shows, beside what was printed there: all at once, or else value by value. */
function pairsIn(comparison: Comparison): Pair<string>[] {
  const { patterns, lines, language } = comparison;
  const page = patterns.map(({ text }) => text);
  const [shown, real] = [page, lines].map(paragraphsOf);
  const gaps = patterns.some(({ kind }) => kind === "gap")
    ? shown.filter(isGap).length
    : 0;
  const isOneValue =
    parseLiteral(page.join("\n"), language) !== "not-literals" ||
    (gaps > 0
      ? shown.length - gaps > real.length
      : shown.length !== real.length);
  if (isOneValue) return [[page.join("\n"), lines.join("\n")]];
  return gaps === 0
    ? shown.map((text, at) => [text, real[at]])
    : pairsAroundGaps(shown, real, comparison);
}

/** The scalars or lines that met, unless the two differ. */
function textsThatMeet(pair: Pair<string>, comparison: Comparison) {
  const compared = compareValues(...pair, comparison);
  if (compared.kind === "equal") return { isValue: true, met: compared.texts };
  if (compared.kind === "different") return { isValue: true };
  const [page, lines] = pair.map((text) => text.split("\n"));
  const places = matchInOrder(page.map(comparison.patternOf), lines);
  return { isValue: false, met: places && pairsOf(page, lines, places) };
}

/** The bindings that a match makes. Where the output is only text, this decides nothing. */
export function matchValues(
  comparison: Comparison,
): readonly Capture[] | "different" | "text" {
  const { patternOf, context: { bindings, kinds } } = comparison;
  const pairs = pairsIn(comparison);
  const results = pairs.filter(([shown]) => !isGap(shown) || pairs.length === 1)
    .map((pair) => textsThatMeet(pair, comparison));
  if (results.some(({ isValue, met }) => isValue && !met)) {
    // A gap may also stand for a part of a value, which only its lines can show.
    return results.length < pairs.length ? "text" : "different";
  }
  if (results.every(({ isValue }) => !isValue)) return "text";
  if (results.some(({ met }) => !met)) return "text";
  const agrees = ([shown, real]: Pair<string>) => {
    const { captures } = patternOf(shown);
    return !captures || captures(real)?.every((each) => bindings.bind(each));
  };
  const hasConflict = kinds.some(({ isId }) => isId) &&
    !results.every(({ met }) => met?.every(agrees));
  return hasConflict ? "different" : bindings.captures;
}

/** The page's lines with only the wrong parts of their values changed; undefined if its text is wrong too. */
export function repairedLines(comparison: Comparison): string[] | undefined {
  const pairs = pairsIn(comparison);
  const texts = pairs.map((pair) =>
    repairValue(...pair, comparison) ??
      (textsThatMeet(pair, comparison).met && pair[0])
  );
  const isRepaired = texts.every((text) => text !== undefined) &&
    texts.some((text, at) => text !== pairs[at][0]);
  return isRepaired ? texts.join("\n").split("\n") : undefined;
}

/** Whether a value has too many open brackets to be compared as one. */
export function isTooDeep(comparison: Comparison): boolean {
  return pairsIn(comparison)
    .some((pair) => compareValues(...pair, comparison).kind === "too-deep");
}
