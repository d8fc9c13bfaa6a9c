import { isTranscriptTag, SHELL_PROMPTS } from "../../../shells/index.ts";
import type { Language, ResolvedAdapter } from "../adapter/adapter.ts";
import {
  afterPrompt,
  type Prompt,
  promptPattern,
} from "../adapter/notation.ts";
import type { Settings } from "../config/settings.ts";
import { type CodeBlock, isMarkdownTag } from "../model/blocks.ts";
import type { BlockContext } from "./context.ts";
import type { Opening } from "./steps.ts";

const PREAMBLE = /^\s*(#|--|\/\/|:[\w-]+:(\s|$)|$)/;

export function literalPattern(text: string, after = ""): RegExp {
  return new RegExp(`^${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}${after}`);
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
  const promptsOf = (adapter: ResolvedAdapter) =>
    adapter.prompts.map(({ pattern, opens }) => ({
      pattern,
      opens,
      adapter,
      continuation: adapter.notation.continuation,
    }));
  const all = [...adapters.values()].filter(({ isOptIn }) => !isOptIn);
  const shell = shellFor(language, scope);
  const shellPrompts: readonly Prompt[] = settings.prompt === undefined
    ? SHELL_PROMPTS
    : [{ pattern: customPrompt(settings.prompt) }];
  return [
    ...all.filter(({ languages }) => languages?.includes(language)).flatMap(
      promptsOf,
    ),
    ...all.filter(({ languages }) => !languages).flatMap(promptsOf),
    ...shellPrompts.map(({ pattern, opens }) => ({
      pattern,
      opens,
      adapter: shell,
      continuation: shellContinuation(shell, settings),
    })),
  ];
}

/** The first of these lines at which one of the adapter's prompts opens a command. */
export function openingAmong(
  { lines }: CodeBlock,
  places: readonly number[],
  adapter: ResolvedAdapter,
): Opening | undefined {
  for (const start of places) {
    const found = adapter.prompts.find(({ pattern }) =>
      afterPrompt(lines[start], pattern) !== undefined
    );
    if (found) {
      return {
        adapter,
        prompt: found.pattern,
        continuation: adapter.notation.continuation,
        start,
      };
    }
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

/** Each prompt's pattern, made to search many lines at once. */
const searches = new WeakMap<RegExp, RegExp>();

/** Makes a test of whether some block has one of a language's tags, or one of its prompts on any line. */
export function mayBeIn(
  blocks: readonly CodeBlock[],
): (language: Language) => boolean {
  const found = [...new Set(blocks.map(({ language }) => language))];
  const text = blocks.map(({ lines }) => lines.join("\n")).join("\n");
  function isInText({ pattern }: Prompt): boolean {
    if (!searches.has(pattern)) {
      searches.set(pattern, new RegExp(pattern, `${pattern.flags}m`));
    }
    return searches.get(pattern)!.test(text);
  }
  return ({ tags, scripts = [], prompts }) =>
    [{ tags }, ...scripts].some(({ tags }) =>
      found.some((tag) => tags?.test(tag))
    ) ||
    prompts.some(isInText);
}
