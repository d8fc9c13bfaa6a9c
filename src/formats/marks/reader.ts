import type { Block, CodeBlock, SkipMark } from "../../core/model/blocks.ts";
import { isPrompt } from "../examples.ts";

/** The first line of a comment or a directive. */
export interface MarkComment {
  /** From 1. */
  readonly line: number;
  /** What opens it, such as `..` or `<!--`. */
  readonly opener: string;
  readonly text: string;
}

/** A `>>>` line and the `...` lines below it. */
export interface PromptedSource {
  readonly line: number;
  /** Without the prompts. */
  source: string;
}

/** A code block, to whose `marks` each tool's reader adds. */
export interface Markable extends CodeBlock {
  readonly examples: readonly PromptedSource[];
  readonly isPython: boolean;
  readonly marks: SkipMark[];
}

/** reStructuredText, MyST, HTML, MDX and plain text; then a MyST directive's fence. */
const COMMENT =
  /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(\.\.|%|<!--+|\{\s*\/\*|#|[`~:]{3,}(?=\{))[\s;]*(.*)/;
const COMMENT_END = /-?-->.*|\*\/\s*\}.*/;

/** The comments that no code block quotes. */
export function commentsIn(
  lines: readonly string[],
  blocks: readonly Block[],
): MarkComment[] {
  const quoted = new Set(
    blocks.flatMap((block) => block.kind === "code" ? block.places : []),
  );
  return lines.flatMap((line, at) => {
    const [, opener, rest] = COMMENT.exec(line) ?? [];
    if (!opener || quoted.has(at)) return [];
    const text = rest || (opener.startsWith("<") ? lines[at + 1] ?? "" : "");
    return { line: at + 1, opener, text: text.replace(COMMENT_END, "").trim() };
  });
}

export function markable(block: CodeBlock): Markable {
  const { lines, places, language, marks = [] } = block;
  const examples: PromptedSource[] = [];
  let isOpen = false;
  for (const [at, line] of lines.entries()) {
    if (isPrompt(line)) examples.push({ line: places[at] + 1, source: "" });
    isOpen = isPrompt(line) || (isOpen && /^\s*\.\.\.(\s|$)/.test(line));
    if (isOpen) examples.at(-1)!.source += `${line.trimStart().slice(4)}\n`;
  }
  const isPython = examples.length > 0 || /^(py|python3?)$/.test(language);
  return { ...block, examples, isPython, marks: [...marks] };
}

/** A call of one of the tests in shells/python/marks.py. */
export function call(name: string, argument: string): string {
  return `rehearse_marks.${name}(${JSON.stringify(argument)})`;
}
