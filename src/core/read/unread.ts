import {
  adapterForCell,
  isTranscriptTag,
  SHELL_TAG,
} from "../../../shells/index.ts";
import {
  type CodeBlock,
  isMarkdownTag,
  type TextBlock,
} from "../model/blocks.ts";
import { barePromptIn, isPromptedInProse } from "../../guess/bare_prompts.ts";
import { adapterAdvice, openingPromptIn } from "../../guess/unknown_repl.ts";
import { commentsStart } from "../match/observation.ts";
import type { Source } from "../model/source.ts";
import type { Unread } from "../model/report_data.ts";
import type { BlockContext } from "./context.ts";
import { mayShowResult, pasteAdapterFor } from "./paste_adapter.ts";
import { findOpening, literalPattern } from "./prompts.ts";
import type { Step } from "./steps.ts";
import { FAMILIAR_PROMPT } from "../../guess/familiar_prompts.ts";

const DATA_TAG =
  /^(|json\w*|ya?ml|toml|xml|html|ini|conf|[ct]sv|diff|te?xt|plain(text)?)$/;

function byRule(why: string, rule: string): string {
  return `${why}; this rule under blocks reads it: - { ${rule} }`;
}

function unknownReplReason(prompt: string, tag: string): string {
  const advice = adapterAdvice(prompt.trim(), { tag });
  return `"${prompt}" is not a known prompt; ${advice}`;
}

function reasonFor(block: CodeBlock, scope: BlockContext): string | undefined {
  const { directive } = scope.entry;
  const { language: tag, lines } = block;
  const adapters = [...scope.adapters.values()];
  const selector = tagSelector(tag);
  if (directive.roles?.output) {
    return "it is output, and no example above it under the same heading lacks any";
  }
  const dormant = adapters.find((adapter) =>
    adapter.isOptIn &&
    findOpening(block, {
      ...scope,
      adapters: new Map([[adapter.name, { ...adapter, isOptIn: false }]]),
    })
  );
  if (dormant) {
    return `it has ${dormant.name}'s prompt; this option reads it: use: [${dormant.name}]`;
  }
  const line = lines.find((each) => FAMILIAR_PROMPT.test(each));
  const sign = FAMILIAR_PROMPT.exec(line ?? "")?.[1];
  if (line && sign) {
    const prompt = line.slice(0, line.indexOf(sign)) + sign;
    if (findOpening({ ...block, lines: [line] }, scope)) {
      const remedy = block.optIn && !tag
        ? "move that text out, and select the block with a rule"
        : "tag it as console to read it";
      return `text stands above its first prompt, "${prompt}"; ${remedy}`;
    }
    if (!/[$#%❯➜λ]$/.test(prompt)) {
      return unknownReplReason(prompt, tag);
    }
    return byRule(
      `"${prompt}" is not a known prompt`,
      `contains: ${quoted(literalPattern(prompt).source)}, prompt: [${
        quoted(prompt)
      }]`,
    );
  }
  if (tag === "output") {
    return byRule(
      "it does not stand directly under an example that shows no output",
      `${selector}, output: true`,
    );
  }
  const isCode = SHELL_TAG.test(tag) || isTranscriptTag(tag) ||
    adapters.some(({ tags, languages, isOptIn }) =>
      !isOptIn && tag && (tags?.test(tag) || languages?.includes(tag))
    );
  const bare = isCode
    ? undefined
    : barePromptIn(lines, tag) ?? openingPromptIn(lines);
  if (bare) return unknownReplReason(bare, tag);
  if (directive.roles?.paste) {
    const isKnown = (DATA_TAG.test(tag) && !block.isCell) ||
      pasteAdapterFor(tag, scope);
    return isKnown ? undefined : byRule(
      "paste knows no interpreter for its tag",
      `${selector}, paste: ADAPTER`,
    );
  }
  if (block.isCell && !isCode) {
    const paste = adapterForCell(tag, lines) ?? "ADAPTER";
    const info = quoted(literalPattern(block.info ?? "", "$").source);
    return byRule("it is a notebook's cell", `info: ${info}, paste: ${paste}`);
  }
  const mark = tag && pasteAdapterFor(tag, scope)?.paste?.commentMark;
  return isCode || (mark && lines.some((line) => mayShowResult(line, mark)))
    ? byRule("it has no prompt", `${selector}, paste: true`)
    : undefined;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function tagSelector(tag: string): string {
  return `tag: ${/^[a-z]\w*$/.test(tag) ? tag : JSON.stringify(tag)}`;
}

/** For a block that runs only if it is selected. */
function optInReason(
  { optIn: why = "", language, info }: CodeBlock,
  hasPrompt: boolean,
): string {
  const selector = language || !info
    ? tagSelector(language)
    : `info: ${quoted(literalPattern(info, "$").source)}`;
  return hasPrompt
    ? byRule(why, `${selector}, skip: false`)
    : `${why}; under blocks, select it by ${selector}, and add paste: ADAPTER if it is code, or output: true`;
}

export function unreadFor(
  { line, language }: CodeBlock,
  reason: string,
): Unread {
  return { line, tag: language, reason };
}

/** The block, if it looks like an example; the caller has found that it is not read, or not all of it. */
export function unreadOf(block: CodeBlock, scope: BlockContext): Unread[] {
  const { language, lines, markup } = block;
  const { directive, written, isLeftOut } = scope.entry;
  const { output, file, run, script, paste } = directive.roles ?? {};
  const opens = !output && findOpening(block, scope);
  const isExempt = lines.every((each) => each.trim() === "") ||
    isMarkdownTag(language);
  const own = isExempt
    ? undefined
    : !opens
    ? reasonFor(block, scope)
    : block.mayBeQuoted &&
      "its fence is indented so far into a list item that it may be a quotation; indent it less";
  const isWaiting = !isExempt && isLeftOut && (opens || !language);
  const usual = own || (isWaiting ? optInReason(block, !!opens) : undefined);
  const isExample = usual || opens || written ||
    file || run || script ||
    (paste && pasteAdapterFor(language, scope));
  const reason = block.unread ?? (isExample ? markup?.reason : undefined) ??
    usual;
  return reason ? [unreadFor(block, reason)] : [];
}

/** The paragraph, if a prompt opens one of its lines. */
export function unreadParagraph(
  { line, text }: TextBlock,
  source: Source,
): Unread[] {
  // Markdown takes `>>>` for three quotes, so only the source still has that.
  const at = text.split("\n").findIndex((each, at) =>
    isPromptedInProse(each) ||
    isPromptedInProse(source.lines[line - 1 + at] ?? "")
  );
  const reason =
    "its prompt stands in a paragraph; put the example in a code block";
  return at === -1 ? [] : [{ line: line + at, tag: "", reason }];
}

/** A comment such as `# => 2`, beside or under a command at its prompt. Only pasted code has such results. */
export function unreadResultOf(step: Step): Unread[] {
  if (step.kind !== "command" || !step.opening || step.skipReason) return [];
  const { text, expected, rules, adapter: { paste }, slot: { block } } = step;
  if (!paste) return [];
  const isResult = (line: string) => mayShowResult(line, paste.commentMark);
  const lines = isResult(text) && text.split("\n");
  const isBeside = lines &&
    paste.scan(lines, block.language).comments.some(({ line, column }) =>
      isResult(lines[line].slice(column))
    );
  const isUnder = isResult(expected[0] ?? "") &&
    commentsStart(expected, rules) === 0;
  const reason =
    "a result comment after a prompt is not compared; show the result as the command's output";
  return isBeside || isUnder
    ? [{ line: step.line, tag: block.language, reason }]
    : [];
}
