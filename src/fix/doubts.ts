import { type Change, textsOf } from "../match/changes.ts";
import { matchLines } from "../match/compare.ts";
import { losesAnswer } from "../match/terminal_signs.ts";
import { isError } from "../match/crash.ts";
import {
  commentsStart,
  type Observation,
  shownStatus,
} from "../match/verdict.ts";
import type { Mismatch } from "../run/outcome.ts";

const SCRATCH_FOLDER = /\/rehearse-[0-9a-f]{6,}\b/;
const COMPLAINT =
  /^usage:|\b(errors?|failed|cannot|can't|could not|unable to|invalid|unknown|unrecognized|illegal|denied|refused|not found|no such)\b/i;
/** Two words, or the end of a sentence. */
const SENTENCE = /^\S.*\p{L},? \p{L}|\p{L}[.:!?。：]$/u;
const LONG_SENTENCE = /^\p{Lu}\p{Ll}*,?( \S+){5,}[.:]$/u;
/** The status of a stage that `head` has cut short. */
const BROKEN_PIPE = 141;
const ANSWERS_BY_STATUS = /\b([ef]?grep|rg|diff|cmp)\s/;
const STOPPING_KEY = /\^[CZ]/;
const MASK_IN_WORD = /\w\*{3}|\*{3}\w/;
const TEMPLATE = /\{\{[^{}]+\}\}|\{%[^{}]+%\}/;
const OPENING_FENCE = /^\s*(```|~~~)/;

/** The page's paragraphs after the first, of which no line would stay. */
function lostParagraphs(changes: readonly Change[]): Change[][] {
  const paragraphs: Change[][] = [];
  for (const change of changes) {
    if (change.kind === "added") continue;
    if (change.text.trim() === "") paragraphs.push([]);
    else paragraphs.at(-1)?.push(change);
  }
  return paragraphs.filter((lines) =>
    lines.length > 0 && lines.every(({ kind }) => kind === "removed")
  );
}

function losesProse({ seen, rules }: Mismatch, changes: readonly Change[]) {
  const breaks = (lines: readonly string[]) =>
    lines.filter((line, at) => line.trim() && lines[at - 1]?.trim() === "")
      .length;
  const shown = seen.expected.slice(0, commentsStart(seen.expected, rules));
  return breaks(shown) > breaks(seen.actual) &&
    lostParagraphs(changes).flat().some(({ text }) => SENTENCE.test(text));
}

/** A whole sentence under the output, with nothing like it in its place. */
function losesSentence(changes: readonly Change[]): boolean {
  const added = textsOf(changes, "added");
  const isSentence = (line: string) => LONG_SENTENCE.test(line.trimEnd());
  const openings = new Set(added.map((line) => line.split(" ")[0]));
  return !added.some(isSentence) &&
    changes.some(({ kind, text, index }) =>
      kind === "removed" && isSentence(text) &&
      !openings.has(text.split(" ")[0]) &&
      (index !== 0 || added.length === 0)
    );
}

/** A pipeline or a child process can fail and still leave the status 0. */
function gainsError({ seen, rules }: Mismatch, added: readonly string[]) {
  const parts = seen.command.split(/[|;&\n`]|\$\(/);
  const isCompound = rules.tolerance.assertsStatus && parts.length > 1;
  const programs = parts.map((part) => /^\s*(?:\S*\/)?(\S*)/.exec(part)?.[1]);
  const isComplaint = (line: string) =>
    isError(line) || isCompound && (COMPLAINT.test(line) ||
        programs.includes(/^(?:\S*\/)?([^\s:]+): /.exec(line)?.[1] ?? "\n"));
  return added.some(isComplaint) && !seen.expected.some(isComplaint);
}

/** Whether a stage of its pipeline failed, though the last one did not. */
function hasFailedStage({ command, pipeStatuses = [] }: Observation): boolean {
  const stages = command.split(/(?<!\|)\|(?!\|)/).slice(-pipeStatuses.length);
  return stages.length > 1 &&
    pipeStatuses.some((status, at) =>
      status !== 0 && status !== BROKEN_PIPE &&
      !(status === 1 && ANSWERS_BY_STATUS.test(stages[at] ?? ""))
    );
}

function isShownBelow({ seen, rules, step }: Mismatch, added: string[]) {
  const { followedBy: expected = [] } = step;
  const below = new Set(expected.map((line) => line.trim()));
  const telling = added.filter((line) => /[\p{L}\d]/u.test(line));
  const repeated = telling.filter((line) => below.has(line.trim()));
  return commentsStart(seen.expected, rules) === 0 && expected.length > 0 &&
    (repeated.length * 3 > Math.min(telling.length, expected.length) ||
      matchLines({ expected, actual: seen.actual }, seen.command, rules));
}

/** A slip in the page that makes other text look like output. Not even `--force` removes that. */
export function slipIn(
  { seen, step }: Mismatch,
  changes: readonly Change[],
): string | undefined {
  const removed = textsOf(changes, "removed");
  if (removed.length === 0) return;
  if (/(?<!\\)\\[ \t]+(#.*)?$/.test(seen.command)) {
    return "a space follows the backslash that ends its line, so the command does not go on: remove the space";
  }
  const isCutShort = lostParagraphs(changes).length > 0 ||
    removed.length > textsOf(changes, "added").length;
  if (step.slot.block.isUnclosed && isCutShort) {
    return "its block has no closing fence, so the text below it may not be output: close the block";
  }
}

/** Why the change is likely to be an accident, which only `--force` records. */
export function doubtAbout(
  mismatch: Mismatch,
  changes: readonly Change[],
): string | undefined {
  const { seen, rules, missing, cause, step } = mismatch;
  const added = textsOf(changes, "added");
  if (missing) return `a missing ${missing.kind} is recorded only with --force`;
  if (cause?.kind === "typed-input" || losesAnswer(seen, changes)) {
    return "lines that look like typed input are removed only with --force";
  }
  const showsFailure = (shownStatus(seen.expected, rules) ?? 0) !== 0 ||
    rules.tolerance.showsFailure?.(seen.expected);
  const isStopped = changes.some(({ kind, text }) =>
    kind === "same" && STOPPING_KEY.test(text)
  );
  if (seen.exitCode !== 0 && !showsFailure && !isStopped) {
    return "a command that failed is recorded only with --force";
  }
  if (step.slot.leads?.[0].code.trim() && seen.actual.length === 0) {
    return "it prints nothing and has no value, so its comment may be prose, which is emptied only with --force";
  }
  const hasAnswers = step.scope.settings.answers.length > 0;
  if (hasAnswers && added.some((line) => MASK_IN_WORD.test(line))) {
    return "a hidden answer is part of a word in its output, which is recorded with *** in it only with --force";
  }
  if (!showsFailure && gainsError(mismatch, added)) {
    return "an error message is recorded only with --force";
  }
  if (!showsFailure && !seen.expected.some(isError) && hasFailedStage(seen)) {
    return "a pipeline in which a program failed is recorded only with --force";
  }
  const isFence = (line: string) => OPENING_FENCE.test(line);
  if (textsOf(changes, "removed").some(isFence) && !seen.actual.some(isFence)) {
    return "a closing fence may be missing above the fence in its output, which is removed only with --force";
  }
  const isTemplate = (line: string) => TEMPLATE.test(line);
  if (textsOf(changes, "removed").some(isTemplate) && !added.some(isTemplate)) {
    return "what may be a site builder's template is removed only with --force";
  }
  if (losesProse(mismatch, changes) || losesSentence(changes)) {
    return "text that may be prose is removed only with --force: move it out of the block, or make it a comment";
  }
  if (isShownBelow(mismatch, added)) {
    return "the next block seems to show its output, which is repeated only with --force";
  }
  if (added.some((line) => SCRATCH_FOLDER.test(line))) {
    return "its output names a temporary folder, which changes with each run: add path to varies, or write ... in its place";
  }
  return rules.tolerance.doubt?.(seen);
}
