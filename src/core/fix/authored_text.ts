/** Finds text that a fix would remove, and that the author rather than a run may have written. */
import { parseLiteral } from "../match/value/parse.ts";
import { quotedInOutput, stripStrings } from "../model/strings.ts";
import type { Fix } from "./fix.ts";

const TWO_WORDS = /^\s*\p{L}.*(\p{L},? \p{L}|[.:!?。：]$)/u;
/** Six words and a full stop, or a lead-in such as "Then use it:". */
const SENTENCE = /^\p{Lu}\p{Ll}*,?(( \S+){5,}\.|( \S+)+:)$/u;
/** The markup of a docstring: a field, a section's title or its rule, or a directive. */
const FIELD =
  /^\s*(:\w[^:]*:(\s|$)|@\w+[ :]|\.\. [\w-]+::|(Args|Arguments|Parameters|Attributes|Returns?|Yields?|Raises|Notes?|Examples?|See [Aa]lso):?$)/;
const BRACKETS = /[([{<][^()[\]{}<>]*[)\]}>]/g;
/** A comment or an arrow after a space, with a word behind it. */
const MARKED_REMARK = /\S\s+(#|\/\/|--|<-+|←|;;)\s.*\p{L}{2}/u;
const PHRASE = /(?<=\S)\s+\(\p{L}+(?: \p{L}+){2,}\)\s*$/u;
const BRACKETED_REMARK = /\S\s+\([^()]*\p{L}{2}[^()]*\)\W*$/u;
const ARROW_HEAD = /[>→⇒]$/;
export const NO_VALUE = /^(None|undefined|nil)$/;

/** Whether a removed line reads as prose, and has hardly a word in common with the output. */
export function losesProse(
  { seen: { expected, actual }, step, rules, changes }: Fix,
): boolean {
  if (rules.tolerance.showsFailure?.(expected)) return false;
  const wordsOf = (line: string) => line.match(/\p{L}{3,}/gu) ?? [];
  const printed = new Set(actual.flatMap(wordsOf));
  const isForeign = (words: string[]) =>
    words.filter((word) => printed.has(word)).length * 4 <= words.length;
  // In doctest's notation only a blank line ends the output, so any text straight below is taken for more of it.
  const isOpenEnded = step.opening?.adapter.notation.blankLineEndsOutput;
  return changes.some(({ kind, text, index = 0 }) => {
    const isSurplus = index >= actual.length;
    const isApart = expected[index - 1]?.trim() === "";
    const isProse =
      (SENTENCE.test(text.trim()) && (index > 0 || text.endsWith(":"))) ||
      FIELD.test(text) ||
      (isSurplus && (isApart || isOpenEnded) && TWO_WORDS.test(text));
    return kind === "removed" && isProse && isForeign(wordsOf(text));
  });
}

/** Whether a word follows the value, outside its strings and brackets. */
function hasTrailingWords(line: string): boolean {
  let text = stripStrings(line, quotedInOutput).code;
  for (let before = ""; text !== before;) {
    [before, text] = [text, text.replace(BRACKETS, "0")];
  }
  return /\S\s+.*\p{L}{2}/u.test(text);
}

/** The types of the page's value and of the real one, for each that is a literal. */
function typesOf({ seen, rules }: Fix): (string | undefined)[] {
  return [seen.expected, seen.actual].map((lines) => {
    const value = parseLiteral(lines.join("\n"), rules.tolerance.language);
    if (typeof value === "string") return undefined;
    return value.kind === "scalar" && NO_VALUE.test(value.text)
      ? "nothing"
      : value.type;
  });
}

/** A comment with no arrow may show what its statement changes, as in `a.push(3) // [1, 2, 3]`. */
export function showsOtherType(fix: Fix): boolean {
  const mark = fix.step.slot.leads?.[0].mark;
  if (!mark || ARROW_HEAD.test(mark)) return false;
  const [shown, real] = typesOf(fix);
  return shown !== undefined && real !== undefined && shown !== real;
}

/** A remark beside a value, as in `# => 2 (the sum)`, or in its place, as in `# -> km/h`. */
export function losesRemark(fix: Fix): boolean {
  const { seen, step, rules, changes, removed, added } = fix;
  const { leads, places, inputEnd } = step.slot;
  // The repair of a value keeps its comments and its spelling.
  const kept = [...seen.actual, ...added];
  const loses = (isRemark: (line: string) => boolean) =>
    removed.some(isRemark) && !kept.some(isRemark);
  const marked = (remark: RegExp) => (line: string) =>
    remark.test(stripStrings(line, quotedInOutput).code);
  if (loses(marked(MARKED_REMARK))) return true;
  if (rules.tolerance.assertsStatus && !leads) {
    // Programs print words in brackets too, so only a phrase after a right line counts.
    const printed = new Set(seen.actual);
    return removed.some((line) =>
      PHRASE.test(line) && printed.has(line.replace(PHRASE, ""))
    );
  }
  if (loses(marked(BRACKETED_REMARK))) return true;
  if (!leads || rules.tolerance.showsFailure?.(seen.expected)) return false;
  const isBesidePart = changes.some(({ kind, index = 0 }) =>
    kind === "removed" && places[index] < inputEnd - 1 &&
    leads[index].code.trim() !== ""
  );
  const extendsValue = (text: string) =>
    seen.actual.some((line) =>
      line !== "" && text.startsWith(line) &&
      /^\W+\p{L}{2}/u.test(text.slice(line.length))
    );
  const [shown, real] = typesOf(fix);
  const describesValue = !shown && real && /^\p{L}/u.test(removed[0] ?? "");
  return Boolean(describesValue) || isBesidePart || loses(hasTrailingWords) ||
    removed.some(extendsValue);
}
