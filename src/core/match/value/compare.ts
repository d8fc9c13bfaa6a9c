import { type Pattern, patternOf } from "../wildcards.ts";
import { Matcher, type Pair } from "./matcher.ts";
import { parseLiteral, type ParseRefusal } from "./parse.ts";
import { type Literal, type LiteralSyntax, valuesIn } from "./tree.ts";

export interface ValueOptions {
  readonly language?: LiteralSyntax;
  /** Reads a shown scalar's text: `patternOf` by default, `literal` for no wildcards, or a `varyingPattern`. */
  readonly patternOf?: (text: string) => Pattern;
}

type ValueComparison =
  /** `texts` are scalars that met, in which a caller finds the ids to bind. */
  | { readonly kind: "equal"; readonly texts: readonly Pair<string>[] }
  | { readonly kind: "different"; trees: Pair<Literal>; matcher: Matcher }
  /** With `cut-short`, they do not match, and the output leaves out more than the page does. */
  | { readonly kind: "cut-short" | ParseRefusal };

/** How many plain `...` a value holds, and how many of node's marks, such as `[Object]`. */
function countCuts(tree: Literal): number[] {
  const counts = [0, 0];
  for (const value of valuesIn(tree)) {
    if (value.kind === "omission") counts[value.type || value.size ? 1 : 0]++;
    else if (value.kind === "scalar" && value.unseen) counts[1]++;
  }
  return counts;
}

const DECIMALS = /^-?\d+\.\d+$/;

/**
 * Whether two spellings of a number that stands alone may be two texts, as versions `3.1` and `3.10` are.
 * In JavaScript, where `19.90` is `19.9`, only a last zero that node would never print tells of a text.
 */
function mayBeTexts([shown, real]: Pair<Literal>, language?: LiteralSyntax) {
  const isRespelled = shown.kind === "scalar" && real.kind === "scalar" &&
    real.type === "number" && shown.value === real.value &&
    shown.text !== real.text;
  if (!isRespelled || language === undefined) return isRespelled;
  return DECIMALS.test(real.text) &&
    (language === "python"
      ? DECIMALS.test(shown.text)
      : real.text.endsWith("0"));
}

/** Both sides as literals, or why they cannot be compared as such. */
export function parseBoth(
  [shownText, realText]: Pair<string>,
  language?: LiteralSyntax,
): Pair<Literal> | ParseRefusal {
  const shown = parseLiteral(shownText, language);
  if (shown === "not-literals") return shown;
  const real = parseLiteral(realText, language, "real");
  if (typeof real === "string") return real;
  if (typeof shown === "string") return shown;
  return mayBeTexts([shown, real], language) ? "not-literals" : [shown, real];
}

/** Compares what a page shows with what was printed, as data. */
export function compareValues(
  shownText: string,
  realText: string,
  options: ValueOptions = {},
): ValueComparison {
  const trees = parseBoth([shownText, realText], options.language);
  if (typeof trees === "string") return { kind: trees };
  const matcher = new Matcher(options.patternOf ?? patternOf);
  const texts = matcher.match(...trees)?.map(([a, b]) =>
    [a.text, b.text] as const
  );
  if (texts) return { kind: "equal", texts };
  const [allowed, cuts] = trees.map(countCuts);
  return cuts.some((count, at) => count > allowed[at])
    ? { kind: "cut-short" }
    : { kind: "different", trees, matcher };
}
