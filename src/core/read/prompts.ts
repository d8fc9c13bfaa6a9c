import {
  isTranscriptTag,
  scriptRunnerFor,
  SHELL_PROMPTS,
} from "../../../shells/index.ts";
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

function literalPattern(text: string, after = ""): RegExp {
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
  { adapters, shell, directive }: BlockContext,
): ResolvedAdapter {
  const isFor = ({ languages, prompts }: ResolvedAdapter) =>
    prompts.length === 0 && languages?.includes(language);
  // A directive's `shell` beats the fence's tag.
  return directive.options?.shell || isFor(shell)
    ? shell
    : [...adapters.values()].find(isFor) ?? shell;
}

/** The first of these prompts that the line opens with. Given a tag, the prompt must count in such a fence. */
function promptOn(line: string, prompts: readonly Prompt[], tag?: string) {
  return prompts.find(({ pattern, opens }) =>
    afterPrompt(line, pattern) !== undefined &&
    (tag === undefined || !opens || opens(tag, line))
  )?.pattern;
}

/** The first of these lines at which one of the adapter's prompts opens a command. */
export function openingAmong(
  { lines }: CodeBlock,
  places: readonly number[],
  adapter: ResolvedAdapter,
): Opening | undefined {
  const { prompts, notation: { continuation } } = adapter;
  for (const start of places) {
    const prompt = promptOn(lines[start], prompts);
    if (prompt) return { adapter, prompt, continuation, start };
  }
}

/** Finds the prompt that makes a block a transcript: that of one of these adapters, or else a shell's. */
export function findOpening(
  { language: tag, lines }: CodeBlock,
  scope: BlockContext,
  adapters = [...scope.adapters.values()].filter(({ isOptIn }) => !isOptIn),
): Opening | undefined {
  if (isMarkdownTag(tag)) return undefined;
  const { settings } = scope;
  const repls = adapters.filter(({ languages }) => languages?.includes(tag))
    .concat(adapters.filter(({ languages }) => !languages));
  const shell = shellFor(tag, scope);
  const shellPrompts = settings.prompt === undefined
    ? SHELL_PROMPTS
    : [{ pattern: customPrompt(settings.prompt) }];
  let isBelowText = false;
  for (let start = 0; start < lines.length; start++) {
    const promptOf = (adapter: ResolvedAdapter, prompts = adapter.prompts) =>
      (!isBelowText || adapter.allowsBanner) &&
      promptOn(lines[start], prompts, tag);
    const repl = repls.find((each) => promptOf(each));
    const prompt = repl ? promptOf(repl) : promptOf(shell, shellPrompts);
    if (prompt) {
      const continuation = repl
        ? repl.notation.continuation
        : shellContinuation(shell, settings);
      return { adapter: repl ?? shell, prompt, continuation, start };
    }
    isBelowText ||= !PREAMBLE.test(lines[start]) && !isTranscriptTag(tag);
    if (isBelowText && !repls.concat(shell).some((each) => each.allowsBanner)) {
      break;
    }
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
  const runners = found.map((tag) => scriptRunnerFor(tag)?.adapter);
  return ({ name, tags, prompts }) =>
    runners.includes(name) || found.some((tag) => tags?.test(tag)) ||
    prompts.some(isInText);
}
