/** Compares and repairs a command's whole output, which may hold several values, and text between them. */
import type { Comparison } from "../compare.ts";
import type { Capture } from "../kinds.ts";
import { matchInOrder } from "../ordered.ts";
import { isGap, type Pattern } from "../wildcards.ts";
import { compareValues, type ValueOptions } from "./compare.ts";
import { parseLiteral } from "./parse.ts";
import { repairValue } from "./repair.ts";
import type { LiteralSyntax } from "./tree.ts";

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
  fits: (shown: string, real: string) => boolean,
): string[][] {
  const patterns = shown.map((text): Pattern => ({
    text,
    kind: isGap(text) ? "gap" : "loose",
    fits: (printed) => fits(text, printed),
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
function pairsIn(
  { patterns, lines, patternOf }: Comparison,
  language?: LiteralSyntax,
) {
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
  if (gaps === 0) return shown.map((text, at) => [text, real[at]]);
  return pairsAroundGaps(
    shown,
    real,
    (...pair) => textsThatMeet(pair, { language, patternOf }).met !== undefined,
  );
}

/** The scalars or lines that met, unless the two differ. */
function textsThatMeet(
  [shown, real]: readonly string[],
  options: Required<Pick<ValueOptions, "patternOf">> & ValueOptions,
) {
  const compared = compareValues(shown, real, options);
  if (compared.kind === "equal") return { isValue: true, met: compared.texts };
  if (compared.kind === "different") return { isValue: true };
  const [page, lines] = [shown.split("\n"), real.split("\n")];
  const met = matchInOrder(page.map(options.patternOf), lines)?.flatMap((
    at,
    row,
  ) => at === undefined ? [] : [[page[row], lines[at]] as const]);
  return { isValue: false, met };
}

/** The bindings that a match makes. Where the output is only text, this decides nothing. */
export function matchValues(
  comparison: Comparison,
  language?: LiteralSyntax,
): readonly Capture[] | "different" | "text" {
  const { patternOf, context: { bindings, kinds } } = comparison;
  const pairs = pairsIn(comparison, language);
  const results = pairs.filter(([shown]) => !isGap(shown) || pairs.length === 1)
    .map((pair) => textsThatMeet(pair, { language, patternOf }));
  if (results.some(({ isValue, met }) => isValue && !met)) {
    // A gap may also stand for a part of a value, which only its lines can show.
    return results.length < pairs.length ? "text" : "different";
  }
  if (results.every(({ isValue }) => !isValue)) return "text";
  if (results.some(({ met }) => !met)) return "text";
  const agrees = ([shown, real]: readonly string[]) => {
    const { captures } = patternOf(shown);
    return !captures || captures(real)?.every((each) => bindings.bind(each));
  };
  return !kinds.some(({ isId }) => isId) ||
      results.every(({ met }) => met?.every(agrees))
    ? bindings.captures
    : "different";
}

/** The page's lines with only the wrong parts of their values changed; undefined if its text is wrong too. */
export function repairedLines(
  comparison: Comparison,
  language?: LiteralSyntax,
): string[] | undefined {
  const options = { language, patternOf: comparison.patternOf };
  const pairs = pairsIn(comparison, language);
  const texts = pairs.map(([shown, real]) =>
    repairValue(shown, real, options) ??
      (textsThatMeet([shown, real], options).met && shown)
  );
  const isRepaired = texts.every((text) => text !== undefined) &&
    texts.some((text, at) => text !== pairs[at][0]);
  return isRepaired ? texts.join("\n").split("\n") : undefined;
}

/** Whether a value has too many open brackets to be compared as one. */
export function isTooDeep(comparison: Comparison, language?: LiteralSyntax) {
  return pairsIn(comparison, language).some(([page, output]) => {
    const shown = parseLiteral(page, language);
    const real = parseLiteral(output, language, "real");
    return shown !== "not-literals" &&
      (typeof real === "string" ? real : shown) === "too-deep";
  });
}
