/** Finds text that a fix would remove, and that the author rather than a run may have written. */
import { type Change, textsOf } from "../match/changes.ts";
import { commentsStart } from "../match/observation.ts";
import { quotedInOutput, stripStrings } from "../model/strings.ts";
import type { Mismatch } from "../judge/outcome.ts";

/** Two words, or the end of a sentence. */
const SENTENCE = /^\S.*\p{L},? \p{L}|\p{L}[.:!?。：]$/u;
const LONG_SENTENCE = /^\p{Lu}\p{Ll}*,?( \S+){5,}[.:]$/u;
const LEAD_IN = /^\s*\p{Lu}\p{Ll}*,?( \S+)+:$/u;
/** The markup of a docstring: a field, a section's title or its rule, or a directive. */
const FIELD =
  /^\s*(:\w[^:]*:(\s|$)|@\w+[ :]|\.\. [\w-]+::|(Args|Arguments|Parameters|Attributes|Returns?|Yields?|Raises|Notes?|Examples?|See [Aa]lso):?$)/;
const BRACKETS = /[([{<][^()[\]{}<>]*[)\]}>]/g;
/** A comment or an arrow after a space, with a word behind it. */
const MARKED_REMARK = /\S\s+(#|\/\/|--|<-+|←|;;)\s.*\p{L}{2}/u;
const PHRASE = /(?<=\S)\s+\(\p{L}+(?: \p{L}+){2,}\)\s*$/u;
const BRACKETED_REMARK = /\S\s+\([^()]*\p{L}{2}[^()]*\)\W*$/u;

/** The page's paragraphs after the first, of which no line would stay. */
export function lostParagraphs(changes: readonly Change[]): Change[][] {
  const paragraphs: Change[][] = [];
  for (const change of changes) {
    if (change.kind === "added") continue;
    if (change.text.trim() === "") paragraphs.push([]);
    else paragraphs.at(-1)?.push(change);
  }
  return paragraphs.filter((lines) =>
    lines.length > 0 && lines.every(({ kind }) => kind === "removed")
  );
}

function losesParagraph(
  { seen, rules }: Mismatch,
  changes: readonly Change[],
): boolean {
  const breaks = (lines: readonly string[]) =>
    lines.filter((line, at) => line.trim() && lines[at - 1]?.trim() === "")
      .length;
  const shown = seen.expected.slice(0, commentsStart(seen.expected, rules));
  return breaks(shown) > breaks(seen.actual) &&
    lostParagraphs(changes).flat().some(({ text }) => SENTENCE.test(text));
}

/** A whole sentence under the output, with nothing like it in its place. */
function losesSentence(changes: readonly Change[]): boolean {
  const added = textsOf(changes, "added");
  const isSentence = (line: string) =>
    LONG_SENTENCE.test(line.trimEnd()) || LEAD_IN.test(line.trimEnd());
  const openings = new Set(added.map((line) => line.split(" ")[0]));
  return !added.some(isSentence) &&
    changes.some(({ kind, text, index }) =>
      kind === "removed" && isSentence(text) &&
      !openings.has(text.split(" ")[0]) &&
      (index !== 0 || added.length === 0 || LEAD_IN.test(text))
    );
}

/** Where only a blank line ends the output, whatever the author wrote straight below is taken for more of it. */
function losesTextBelow(
  { seen, step }: Mismatch,
  changes: readonly Change[],
): boolean {
  if (!step.opening?.adapter.notation.blankLineEndsOutput) return false;
  const isField = (line: string) => FIELD.test(line);
  if (textsOf(changes, "removed").some(isField) && !seen.actual.some(isField)) {
    return true;
  }
  const words = new Set(
    seen.actual.flatMap((line) => line.match(/\p{L}{3,}/gu) ?? []),
  );
  const isForeign = (line: string) => {
    const own = line.match(/\p{L}{3,}/gu) ?? [];
    return /^\s*\p{L}/u.test(line) && SENTENCE.test(line.trim()) &&
      own.filter((word) => words.has(word)).length * 4 <= own.length;
  };
  return !step.rules.tolerance.showsFailure?.(seen.expected) &&
    changes.some(({ kind, text, index = 0 }) =>
      kind === "removed" && index >= seen.actual.length && isForeign(text)
    );
}

export function losesProse(
  mismatch: Mismatch,
  changes: readonly Change[],
): boolean {
  return losesParagraph(mismatch, changes) || losesSentence(changes) ||
    losesTextBelow(mismatch, changes);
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
