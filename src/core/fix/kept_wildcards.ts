import type { Change } from "../match/line_change.ts";
import { hasWildcard, lineTest, wildcardSpeller } from "../match/wildcards.ts";

/** The new line with those wildcards of the old one that still fit, if the two have the same shape. */
function merged(
  old: string,
  line: string,
  plain: (text: string) => string,
): string {
  const [patterns, words] = [old.trimEnd().split(/(\s+)/), line.split(/(\s+)/)];
  const isAlike = patterns.length === words.length &&
    patterns.some((pattern, at) => pattern.trim() && pattern === words[at]);
  const kept = (word: string, at: number) =>
    lineTest(plain(patterns[at]))(word) ? patterns[at] : word;
  return isAlike ? words.map(kept).join("") : line;
}

/** Carries wildcards over from each replaced line: what they stood for will vary again. */
export function withKeptWildcards(
  changes: readonly Change[],
  spellings?: readonly string[],
): Change[] {
  const plain = wildcardSpeller(spellings);
  return changes.map((change, at) => {
    const old = changes[at - 1];
    const isReplacement = change.kind === "added" && old?.kind === "removed";
    return isReplacement && hasWildcard(plain(old.text))
      ? { ...change, text: merged(old.text, change.text, plain) }
      : change;
  });
}
