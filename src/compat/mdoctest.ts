import type { CodeBlock } from "../formats/markdown.ts";
import { afterPrompt } from "../adapter/notation.ts";
import {
  literalPattern,
  type Opening,
  type Readers,
  shellContinuation,
} from "../read/prompts.ts";

const SESSION_TAGS = {
  always: /^(console|shell-session|sh-session|shellsession|terminal|con)$/,
  prompted: /^(sh|bash|shell|zsh)$/,
};

/** Whether mdoctest sees a fence here: it knows no containers, and takes the tag as written. */
export function isPlainFence(
  { line, language, fences }: CodeBlock,
  source: readonly string[],
): boolean {
  const tag = /^ {0,3}(?:`{3,}|~{3,})\s*(\S*)/.exec(source[line - 1])?.[1];
  return fences.length === 1 && tag?.toLowerCase() === language;
}

function promptStart(
  { language, lines }: CodeBlock,
  tags: typeof SESSION_TAGS,
  prompt: RegExp,
): number | undefined {
  const start = lines.findIndex((line) =>
    afterPrompt(line, prompt) !== undefined
  );
  const isFirst = start === lines.findIndex((line) => line.trim() !== "");
  const counts = tags.always.test(language) ||
    (tags.prompted.test(language) && isFirst);
  return start !== -1 && counts ? start : undefined;
}

/** How mdoctest reads a plain fence as a transcript, if it does. */
export function mdoctestOpening(
  block: CodeBlock,
  source: readonly string[],
  { adapters, settings, shell, isRun }: Readers & { readonly isRun: boolean },
): Opening | undefined {
  for (const adapter of adapters.values()) {
    const prompt = adapter.prompts[0]?.pattern;
    const start = adapter.mdoctestTags && prompt &&
      promptStart(block, adapter.mdoctestTags, prompt);
    if (start === undefined) continue;
    return {
      adapter,
      prompt,
      continuation: adapter.notation.continuation,
      start,
    };
  }
  if (isRun && !SESSION_TAGS.always.test(block.language)) return undefined;
  // A bare "$" is output.
  const prompt = literalPattern(settings.prompt ?? "$ ", "(?=.)");
  const start = promptStart(block, SESSION_TAGS, prompt);
  if (
    start === undefined || source[block.offset + start] !== block.lines[start]
  ) return undefined;
  return {
    adapter: shell,
    prompt,
    continuation: shellContinuation(shell, settings),
    start,
  };
}
