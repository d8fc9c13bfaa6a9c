/** Compares and repairs a command's whole output, which may hold several values, and text between them. */
import type { Comparison } from "../compare.ts";
import type { Capture } from "../kinds.ts";
import { matchInOrder } from "../ordered.ts";
import { compareValues, type ValueOptions } from "./compare.ts";
import { parseLiteral } from "./parse.ts";
import { repairValue } from "./repair.ts";
import type { Language } from "./tree.ts";

export { MAX_DEPTH } from "./parse.ts";

/** Every later line of a value is indented, or closes a bracket. */
function paragraphsOf(lines: readonly string[]): string[] {
  return lines.join("\n").split(/\n(?=[^\s\])}])/);
}

/** What the page shows, beside what was printed there: all at once, or else value by value. */
function pairsIn({ patterns, lines }: Comparison, language?: Language) {
  const page = patterns.map(({ text }) => text);
  const [shown, real] = [page, lines].map(paragraphsOf);
  const isOneValue = shown.length !== real.length ||
    parseLiteral(page.join("\n"), language) !== "not-literals";
  return isOneValue
    ? [[page.join("\n"), lines.join("\n")]]
    : shown.map((text, at) => [text, real[at]]);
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
  language?: Language,
): readonly Capture[] | "different" | "text" {
  const { patternOf, context: { bindings, kinds } } = comparison;
  const results = pairsIn(comparison, language)
    .map((pair) => textsThatMeet(pair, { language, patternOf }));
  if (results.some(({ isValue, met }) => isValue && !met)) return "different";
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
  language?: Language,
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
export function isTooDeep(comparison: Comparison, language?: Language) {
  return pairsIn(comparison, language).some(([page, output]) => {
    const shown = parseLiteral(page, language);
    const real = parseLiteral(output, language, "real");
    return shown !== "not-literals" &&
      (typeof real === "string" ? real : shown) === "too-deep";
  });
}
