/** What looks like an example and is not read, and what would read it. */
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
import {
  FAMILIAR_PROMPT,
  PROMPT_IN_PROSE,
} from "../../guess/familiar_prompts.ts";
import { onlyInstalls } from "../../guess/installing.ts";
import {
  adapterAdvice,
  openingPromptIn,
  patternFor,
} from "../../guess/unknown_repl.ts";
import { commentsStart } from "../match/observation.ts";
import type { Source } from "../model/source.ts";
import type { Unread } from "../model/report_data.ts";
import type { BlockContext } from "./context.ts";
import { mayShowResult, pasteAdapterFor } from "./paste_adapter.ts";
import { findOpening } from "./prompts.ts";
import type { Step } from "./steps.ts";

const DATA_TAG =
  /^(|json\w*|ya?ml|toml|xml|html|ini|conf|[ct]sv|diff|te?xt|plain(text)?)$/;

function byRule(why: string, ...rule: string[]): string {
  return `${why}; this rule under blocks reads it: - { ${rule.join(", ")} }`;
}

function tagSelector(tag: string): string {
  return `tag: ${/^[a-z]\w*$/.test(tag) ? tag : JSON.stringify(tag)}`;
}

function infoSelector(info = ""): string {
  return `info: ${patternFor(info, "^", "$")}`;
}

function unknownReplReason(prompt: string, tag: string): string {
  const advice = adapterAdvice(prompt.trim(), { tag });
  return `"${prompt}" is not a known prompt; ${advice}`;
}

/** For a block in which a reader would see a prompt. */
function promptReason(block: CodeBlock, scope: BlockContext) {
  const dormant = [...scope.adapters.values()].find((adapter) =>
    adapter.isOptIn && findOpening(block, scope, [adapter])
  )?.name;
  if (dormant) {
    return `it has ${dormant}'s prompt; this option reads it: use: [${dormant}]`;
  }
  const line = block.lines.find((each) => FAMILIAR_PROMPT.test(each));
  const sign = line && FAMILIAR_PROMPT.exec(line)?.[1];
  if (!sign) return undefined;
  const prompt = line.slice(0, line.indexOf(sign)) + sign;
  if (findOpening({ ...block, lines: [line] }, scope)) {
    const remedy = block.optIn && !block.language
      ? "move that text out, and select the block with a rule"
      : "tag it as console to read it";
    return `text stands above its first prompt, "${prompt}"; ${remedy}`;
  }
  if (!/[$#%❯➜λ]$/.test(prompt)) {
    return unknownReplReason(prompt, block.language);
  }
  return byRule(
    `"${prompt}" is not a known prompt`,
    `contains: ${patternFor(prompt, "^")}`,
    `prompt: ['${prompt.replaceAll("'", "''")}']`,
  );
}

/** For any other block that is no transcript. */
function tagReason(block: CodeBlock, scope: BlockContext) {
  const { language: tag, lines, isCell } = block;
  const selector = tagSelector(tag);
  if (tag === "output") {
    const why =
      "it does not stand directly under an example that shows no output";
    return byRule(why, selector, "output: true");
  }
  const isCode = SHELL_TAG.test(tag) || isTranscriptTag(tag) ||
    [...scope.adapters.values()].some(({ tags, languages, isOptIn }) =>
      !isOptIn && tag && (tags?.test(tag) || languages?.includes(tag))
    );
  const bare = !isCode && openingPromptIn(lines, tag);
  if (bare) return unknownReplReason(bare, tag);
  const taker = pasteAdapterFor(tag, scope);
  if (scope.directive.roles?.paste) {
    if (taker || (DATA_TAG.test(tag) && !isCell)) return undefined;
    const why = "paste knows no interpreter for its tag";
    return byRule(why, selector, "paste: ADAPTER");
  }
  if (isCell && !isCode) {
    const paste = `paste: ${adapterForCell(tag, lines) ?? "ADAPTER"}`;
    return byRule("it is a notebook's cell", infoSelector(block.info), paste);
  }
  const mark = tag && taker?.paste?.commentMark;
  if (isCode || (mark && lines.some((line) => mayShowResult(line, mark)))) {
    return byRule("it has no prompt", selector, "paste: true");
  }
}

/** Why the block would not be read even if it had no markup. */
function usualReason(block: CodeBlock, scope: BlockContext, opens: boolean) {
  const { language: tag, lines, info, optIn: why = "" } = block;
  if (isMarkdownTag(tag) || lines.every((line) => !line.trim())) return;
  if (scope.directive.roles?.output) {
    return "it is output, and no example above it under the same heading lacks any";
  }
  if (opens && block.mayBeQuoted) {
    return "its fence is indented so far into a list item that it may be a quotation; indent it less";
  }
  const selector = tag || !info ? tagSelector(tag) : infoSelector(info);
  if (opens) {
    return scope.isLeftOut ? byRule(why, selector, "skip: false") : undefined;
  }
  const reason = promptReason(block, scope) ?? tagReason(block, scope);
  if (reason || tag || !scope.isLeftOut) return reason;
  return `${why}; under blocks, select it by ${selector}, and add paste: ADAPTER if it is code, or output: true`;
}

/** The paragraph, if a prompt opens one of its lines. */
function unreadParagraph({ line, text }: TextBlock, { lines }: Source) {
  // Markdown takes `>>>` for three quotes, so only the source still has that.
  const at = text.split("\n").findIndex((each, at) =>
    PROMPT_IN_PROSE.test(each) ||
    PROMPT_IN_PROSE.test(lines[line - 1 + at] ?? "")
  );
  const reason =
    "its prompt stands in a paragraph; put the example in a code block";
  return at === -1 ? undefined : { line: line + at, tag: "", reason };
}

export function unreadFor({ line, language }: CodeBlock, reason: string) {
  return { line, tag: language, reason };
}

/** The block, if it looks like an example; the caller has found that it is not read, or not all of it. */
export function unreadOf(scope: BlockContext): Unread | undefined {
  const { block, written, page } = scope.entry;
  if (block.kind !== "code") return unreadParagraph(block, page.source);
  const { output, file, run, script, paste } = scope.directive.roles ?? {};
  const opens = !output && findOpening(block, scope) !== undefined;
  const usual = usualReason(block, scope, opens);
  const isExample = usual || opens || written || file || run || script ||
    (paste && pasteAdapterFor(block.language, scope));
  const reason = block.unread ?? (isExample && block.markup?.reason || usual);
  return reason ? unreadFor(block, reason) : undefined;
}

export function isInstaller({ entry: { block, headings } }: BlockContext) {
  const lines = block.kind === "code" ? block.lines : block.text.split("\n");
  return onlyInstalls(lines, headings);
}

/** A comment such as `# => 2`, beside or under a command at its prompt. Only pasted code has such results. */
export function unreadResultOf(step: Step): Unread | undefined {
  if (step.kind !== "command" || !step.opening || step.skipReason) return;
  const { text, expected, rules, adapter: { paste }, slot: { block } } = step;
  if (!paste) return;
  const mark = paste.commentMark;
  const lines = mayShowResult(text, mark) && text.split("\n");
  const isBeside = lines &&
    paste.scan(lines, block.language).comments.some(({ line, column }) =>
      mayShowResult(lines[line].slice(column), mark)
    );
  const isUnder = mayShowResult(expected[0] ?? "", mark) &&
    commentsStart(expected, rules) === 0;
  const reason =
    "a result comment after a prompt is not compared; show the result as the command's output";
  if (isBeside || isUnder) {
    return { line: step.line, tag: block.language, reason };
  }
}
