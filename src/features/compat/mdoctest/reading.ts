import { afterPrompt } from "../../../core/adapter/notation.ts";
import {
  scriptIn,
  splitPair,
  splitWords,
  withoutExtraDashes,
} from "../../../core/config/directive.ts";
import {
  type MarkdownBlock,
  scanBlocks,
} from "../../../formats/markdown/scan.ts";
import { FENCE_LINE } from "../../../formats/markdown/tokens.ts";
import {
  type Block,
  type CodeBlock,
  plainBlock,
} from "../../../core/model/blocks.ts";
import type { Directive } from "../../../core/model/directive.ts";
import type { Source } from "../../../core/model/source.ts";
import type {
  BlockContext,
  Profile,
  ReadContext,
} from "../../../core/read/context.ts";
import {
  customPrompt,
  openingAmong,
  shellContinuation,
} from "../../../core/read/prompts.ts";
import { type Opening, skipped } from "../../../core/read/steps.ts";

const NEVER_RAN = "mdoctest does not run this block";
const OWN_COMMENT = /^\s*mdoctest\s*:(.*)$/is;

/** The tags of an interpreter's blocks: always, and if they open with its prompt. */
const PYTHON_TAGS = {
  always: /^(pycon|python-repl|python-console|py-repl|pyrepl)$/,
  prompted: /^(python3?|py|)$/,
};
const SESSION_TAGS = {
  always: /^(console|shell-session|sh-session|shellsession|terminal|con)$/,
  prompted: /^(sh|bash|shell|zsh)$/,
};

/** mdoctest does not know HTML, so pages hide fences in comments for it to run. */
function withHiddenFences(block: Block): Block[] {
  if (block.kind !== "comment" || !FENCE_LINE.test(block.text)) return [block];
  if (/^\s*(mdoctest|rehearse)\s*:/i.test(block.text)) return [block];
  const inside = scanBlocks(block.text.split("\n").slice(1), block.line);
  return [...inside].filter((each) =>
    each.kind === "code" &&
    (each as MarkdownBlock).fences?.[0]?.close !== undefined
  );
}

/** mdoctest passes over the words that it does not know. */
function directiveIn(body: string, place: string, limit: number): Directive {
  const script = scriptIn(body);
  if (script?.stage === "setup") return { roles: { script } };
  const verb = /\w+/.exec(body)?.[0].toLowerCase();
  if (verb !== "run") return { guard: { skip: verb === "skip" } };
  const { cmd, ext } = Object.fromEntries(
    splitWords(body, place).map(splitPair),
  );
  // mdoctest's limit for these is fixed.
  return {
    roles: { run: true },
    program: { cmd, ext },
    options: { timeout: Math.max(60, limit) },
  };
}

export function* adapt(
  blocks: readonly Block[],
  { path, settings }: ReadContext,
): Generator<Block> {
  let pending: Directive | undefined;
  // mdoctest takes the fence below a one-line setup for more setup, and never checks it.
  let swallowed: Directive | undefined;
  for (const block of blocks.flatMap(withHiddenFences)) {
    const { kind, line } = block;
    if (kind === "break") continue;
    const above = { ...pending, ...swallowed };
    swallowed = undefined;
    if (kind === "code") {
      const script = above.roles?.script;
      const text = block.lines.join("\n");
      const roles = script ? { script: { ...script, text } } : above.roles;
      // mdoctest knows nothing of what a site builder makes of the page.
      const plain = { ...block, unread: undefined, mayBeQuoted: false };
      yield { ...plain, implied: { ...above, roles } };
      pending = undefined;
      continue;
    }
    const text = kind === "comment" ? withoutExtraDashes(block.text) : "";
    const body = OWN_COMMENT.exec(text)?.[1];
    if (
      kind !== "comment" ||
      !(pending?.roles?.script || /^\s*rehearse/i.test(text))
    ) pending = undefined;
    const directive = body === undefined
      ? undefined
      : directiveIn(body, `${path}:${line}`, settings.timeout);
    if (directive?.roles?.script?.text) {
      yield { ...plainBlock(line), implied: directive };
      const reason = `${NEVER_RAN}: a one-line setup is directly above it`;
      if (!block.text.includes("\n")) {
        swallowed = { guard: { skip: true, reason } };
      }
    } else if (directive) pending = { ...pending, ...directive };
    else yield block;
  }
}

/** Whether mdoctest sees a fence here: it knows no containers, and takes the tag as written. */
function isPlainFence(
  { line, language, fences }: Partial<MarkdownBlock> & CodeBlock,
  { lines }: Source,
): boolean {
  const tag = /^ {0,3}(?:`{3,}|~{3,})\s*(\S*)/.exec(lines[line - 1])?.[1];
  return fences?.length === 1 && tag?.toLowerCase() === language;
}

/** How mdoctest reads a plain fence as a transcript, if it does. */
function openingOf(
  block: CodeBlock,
  { adapters, settings, shell }: BlockContext,
  source: Source,
): Opening | undefined {
  const { language, lines, places, implied } = block;
  function startOf({ always, prompted }: typeof SESSION_TAGS, prompt: RegExp) {
    const at = lines.findIndex((it) => afterPrompt(it, prompt) !== undefined);
    const isFirst = at === lines.findIndex((line) => line.trim() !== "");
    const counts = always.test(language) ||
      (prompted.test(language) && isFirst);
    return counts ? at : -1;
  }
  const python = adapters.get("python")!;
  const inPython = startOf(PYTHON_TAGS, python.prompts[0].pattern);
  if (inPython !== -1) return openingAmong(block, [inPython], python);
  if (implied?.roles?.run && !SESSION_TAGS.always.test(language)) return;
  // A bare "$" is output.
  const prompt = customPrompt(settings.prompt ?? "$ ", "(?=.)");
  const start = startOf(SESSION_TAGS, prompt);
  if (start === -1 || source.lines[places[start]] !== lines[start]) return;
  const continuation = shellContinuation(shell, settings);
  return { adapter: shell, prompt, continuation, start };
}

export const stepsOf: Profile["stepsOf"] = (block, scope, usual) => {
  const { source } = scope.entry.page;
  if (!isPlainFence(block, source)) return skipped(usual(), NEVER_RAN);
  const opening = openingOf(block, scope, source);
  return opening || block.implied?.roles?.run
    ? usual(opening)
    : skipped(usual(), NEVER_RAN);
};
