/** Finds text that a fix would remove, and that the author rather than a run may have written. */
import { type Change, textsOf } from "../match/changes.ts";
import { quotedInOutput, stripStrings } from "../model/strings.ts";
import type { Mismatch } from "../judge/outcome.ts";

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

/** Whether a removed line reads as prose, and has hardly a word in common with the output. */
export function losesProse(
  { seen: { expected, actual }, step, rules }: Mismatch,
  changes: readonly Change[],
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

/** A remark beside a value, as in `# => 2 (the sum)`, where the output has none. */
export function losesRemark(
  { seen, step, rules }: Mismatch,
  changes: readonly Change[],
): boolean {
  const { leads, places, inputEnd } = step.slot;
  const removed = changes.filter(({ kind }) => kind === "removed");
  // The repair of a value keeps its comments and its spelling.
  const kept = [...seen.actual, ...textsOf(changes, "added")];
  const loses = (isRemark: (line: string) => boolean) =>
    removed.some(({ text }) => isRemark(text)) && !kept.some(isRemark);
  const marked = (remark: RegExp) => (line: string) =>
    remark.test(stripStrings(line, quotedInOutput).code);
  if (loses(marked(MARKED_REMARK))) return true;
  if (rules.tolerance.assertsStatus && !leads) {
    // Programs print words in brackets too, so only a phrase after a right line counts.
    const printed = new Set(seen.actual);
    return removed.some(({ text }) =>
      PHRASE.test(text) && printed.has(text.replace(PHRASE, ""))
    );
  }
  if (loses(marked(BRACKETED_REMARK))) return true;
  if (!leads || rules.tolerance.showsFailure?.(seen.expected)) return false;
  const isBesidePart = ({ index = 0 }: Change) =>
    places[index] < inputEnd - 1 && leads[index].code.trim() !== "";
  const extendsValue = ({ text }: Change) =>
    seen.actual.some((line) =>
      line !== "" && text.startsWith(line) &&
      /^\W+\p{L}{2}/u.test(text.slice(line.length))
    );
  return loses(hasTrailingWords) ||
    removed.some((change) => isBesidePart(change) || extendsValue(change));
}
