import { isTranscriptTag, SHELL_PROMPTS } from "../../../shells/index.ts";
import type { Language, ResolvedAdapter } from "../adapter/adapter.ts";
import {
  afterPrompt,
  type Prompt,
  promptPattern,
} from "../adapter/notation.ts";
import type { Settings } from "../config/settings.ts";
import { escapeRegExp } from "../match/kinds.ts";
import { type CodeBlock, isMarkdownTag } from "../model/blocks.ts";
import type { BlockContext } from "./context.ts";
import type { Opening } from "./steps.ts";

const PREAMBLE = /^\s*(#|--|\/\/|:[\w-]+:(\s|$)|$)/;

export function literalPattern(text: string, after = ""): RegExp {
  return new RegExp(`^${escapeRegExp(text)}${after}`);
}

/** A list's prompts may stand in one block, and each is followed by a space. */
export function customPrompt(
  prompt: string | readonly string[],
  after?: string,
): RegExp {
  if (typeof prompt === "string") return literalPattern(prompt, after);
  const longestFirst = prompt.toSorted((a, b) => b.length - a.length);
  return promptPattern(
    longestFirst.map((text) => literalPattern(text).source).join("|"),
  );
}

export function shellContinuation(
  shell: ResolvedAdapter,
  { cont }: Settings,
): RegExp | undefined {
  return cont === undefined
    ? shell.notation.continuation
    : literalPattern(cont);
}

/** An adapter with tags but no prompt of its own takes the shell prompts in those fences. */
export function shellFor(
  language: string,
  { adapters, shell, isShellChosen }: BlockContext,
): ResolvedAdapter {
  const isFor = ({ languages, prompts }: ResolvedAdapter) =>
    prompts.length === 0 && languages?.includes(language);
  return isShellChosen || isFor(shell)
    ? shell
    : [...adapters.values()].find(isFor) ?? shell;
}

type Candidate = Prompt & Pick<Opening, "adapter" | "continuation">;

function candidates(language: string, scope: BlockContext): Candidate[] {
  const { adapters, settings } = scope;
  const all = [...adapters.values()].filter(({ isOptIn }) => !isOptIn);
  const shell = shellFor(language, scope);
  const shellPrompts: readonly Prompt[] = settings.prompt === undefined
    ? SHELL_PROMPTS
    : [{ pattern: customPrompt(settings.prompt) }];
  const promptsOf = (
    adapter: ResolvedAdapter,
    prompts = adapter.prompts,
    continuation = adapter.notation.continuation,
  ) => prompts.map((prompt) => ({ ...prompt, adapter, continuation }));
  const tagged = all.filter(({ languages }) => languages?.includes(language));
  const untagged = all.filter(({ languages }) => !languages);
  return [
    ...[...tagged, ...untagged].flatMap((adapter) => promptsOf(adapter)),
    ...promptsOf(shell, shellPrompts, shellContinuation(shell, settings)),
  ];
}

/** The first of these lines at which one of the adapter's prompts opens a command. */
export function openingAmong(
  { lines }: CodeBlock,
  places: readonly number[],
  adapter: ResolvedAdapter,
): Opening | undefined {
  const { prompts, notation: { continuation } } = adapter;
  for (const start of places) {
    const prompt = prompts.map(({ pattern }) => pattern)
      .find((pattern) => afterPrompt(lines[start], pattern) !== undefined);
    if (prompt) return { adapter, prompt, continuation, start };
  }
}

/** Finds the prompt that makes a block a transcript, if there is one. */
export function findOpening(
  { language, lines }: CodeBlock,
  scope: BlockContext,
): Opening | undefined {
  if (isMarkdownTag(language)) return undefined;
  const allowsBanner = isTranscriptTag(language);
  let known = candidates(language, scope);
  for (const [start, line] of lines.entries()) {
    const found = known.find(({ pattern, opens }) =>
      afterPrompt(line, pattern) !== undefined &&
      (opens?.(language, line) ?? true)
    );
    if (found) {
      const { adapter, pattern: prompt, continuation } = found;
      return { adapter, prompt, continuation, start };
    }
    if (allowsBanner || PREAMBLE.test(line)) continue;
    known = known.filter(({ adapter }) => adapter.allowsBanner);
    if (known.length === 0) return undefined;
  }
}

/** Makes a test of whether some block has one of a language's tags, or one of its prompts on any line. */
export function mayBeIn(
  blocks: readonly CodeBlock[],
): (language: Language) => boolean {
  const found = [...new Set(blocks.map(({ language }) => language))];
  const text = blocks.map(({ lines }) => lines.join("\n")).join("\n");
  const isInText = ({ pattern }: Prompt) =>
    new RegExp(pattern, `${pattern.flags}m`).test(text);
  return ({ tags, scripts = [], prompts }) =>
    [{ tags }, ...scripts].some(({ tags }) =>
      found.some((tag) => tags?.test(tag))
    ) ||
    prompts.some(isInText);
}
