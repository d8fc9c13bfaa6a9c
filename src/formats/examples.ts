import { expandTabs, indentOf, marginOf } from "./margins.ts";

/** doctest compares a page's tabs as spaces, and the output's as they are. */
export const TAB_REFUSAL =
  "doctest cannot match a tab in the output: add # doctest: +NORMALIZE_WHITESPACE";

export function isPrompt(line: string): boolean {
  return /^[ \t]*>>>([ \t]|$)/.test(line);
}

/**
 * Lines up examples that each have their own indentation, as doctest does: a line's `text` lacks
 * the `margin` of the prompt above it. Lines above the first prompt lose the given margin.
 */
export function alignExamples(
  lines: readonly string[],
  margin = "",
): { text: string; margin: string }[] {
  let column = indentOf(margin);
  return lines.map((line) => {
    const indent = indentOf(line);
    if (isPrompt(line)) {
      margin = marginOf(line);
      column = indent;
    }
    return { text: expandTabs(line).slice(Math.min(indent, column)), margin };
  });
}
