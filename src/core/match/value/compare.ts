import { type Pattern, patternOf } from "../wildcards.ts";
import { Matcher, type Pair } from "./matcher.ts";
import { parseLiteral, type ParseRefusal } from "./parse.ts";
import type { Literal, LiteralSyntax } from "./tree.ts";

export interface ValueOptions {
  readonly language?: LiteralSyntax;
  /** Reads a shown scalar's text: `patternOf` by default, `literal` for no wildcards, or a `varyingPattern`. */
  readonly patternOf?: (text: string) => Pattern;
}

type ValueComparison =
  /** `texts` are scalars that met, in which a caller finds the ids to bind. */
  | { readonly kind: "equal"; readonly texts: readonly Pair<string>[] }
  | { readonly kind: "different"; trees: Pair<Literal>; matcher: Matcher }
  | { readonly kind: ParseRefusal };

const DECIMALS = /^-?\d+\.\d+$/;

/** Whether a number that stands alone is a text whose spelling counts, as in the versions `3.1` and `3.10`. */
function isText(shown: Literal, real: Literal, language?: LiteralSyntax) {
  if (real.kind !== "scalar" || real.type !== "number") return false;
  // Where `19.90` is `19.9`, only a spelling that no number is printed in tells of a text.
  if (language?.doubles === "all") {
    return !/^-0$|n$/.test(real.text) && `${Number(real.text)}` !== real.text;
  }
  return shown.kind === "scalar" && shown.value === real.value &&
    shown.text !== real.text &&
    (!language?.doubles ||
      DECIMALS.test(shown.text) && DECIMALS.test(real.text));
}

/** Compares what a page shows with what was printed, as data. */
export function compareValues(
  shownText: string,
  realText: string,
  { language, ...options }: ValueOptions = {},
): ValueComparison {
  const shown = parseLiteral(shownText, language);
  if (shown === "not-literals") return { kind: shown };
  const real = parseLiteral(realText, language, "real");
  if (typeof real === "string") return { kind: real };
  if (typeof shown === "string") return { kind: shown };
  if (isText(shown, real, language)) return { kind: "not-literals" };
  const matcher = new Matcher(options.patternOf ?? patternOf);
  const texts = matcher.match(shown, real);
  return texts
    ? { kind: "equal", texts: texts.map(([a, b]) => [a.text, b.text]) }
    : { kind: "different", trees: [shown, real], matcher };
}
