import { expandTabs, indentOf, isBlank, marginOf } from "./margins.ts";

/** doctest compares a page's tabs as spaces, and the output's as they are. */
export const TAB_REFUSAL =
  "doctest cannot match a tab in the output: add # doctest: +NORMALIZE_WHITESPACE";

export function isPrompt(line: string): boolean {
  return /^[ \t]*>>>([ \t]|$)/.test(line);
}

/** A line as doctest reads it. */
export interface ExampleLine {
  /** Without its prompt's indentation. */
  readonly text: string;
  /** That indentation, as it is written. */
  readonly margin: string;
  /** Whether it is indented less than its prompt, which doctest refuses. */
  readonly isOutdented?: boolean;
}

/** Lines up examples that each have their own indentation. Lines above the first lose `margin`. */
export function alignExamples(
  lines: readonly string[],
  margin = "",
): ExampleLine[] {
  let column = indentOf(margin);
  return lines.map((line) => {
    const indent = indentOf(line);
    if (isPrompt(line)) {
      margin = marginOf(line);
      column = indent;
    }
    return {
      text: expandTabs(line).slice(Math.min(indent, column)),
      margin,
      isOutdented: indent < column && !isBlank(line),
    };
  });
}
