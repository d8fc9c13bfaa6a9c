import { type Change, textsOf } from "../match/changes.ts";
import { hasWildcards, matchLines } from "../match/compare.ts";
import { isError } from "../../guess/errors.ts";
import { losesAnswer } from "../../guess/terminal_signs.ts";
import {
  BROKEN_PIPE,
  commentsStart,
  type Observation,
  shownStatus,
} from "../match/observation.ts";
import { parseLiteral } from "../match/value/parse.ts";
import { isGap, piecesOf, wildcardSpeller } from "../match/wildcards.ts";
import { type Mismatch, STOPPING_KEY } from "../judge/outcome.ts";
import { losesProse, losesRemark, lostParagraphs } from "./authored_text.ts";

const SCRATCH_FOLDER = /\/rehearse-[0-9a-f]{6,}\b/;
const COMPLAINT =
  /^usage:|\b(errors?|failed|cannot|can't|could not|unable to|invalid|unknown|unrecognized|illegal|denied|refused|not found|no such)\b/i;
const ANSWERS_BY_STATUS = /^(\S*\/)?([ef]?grep|rg|diff|cmp)$/;
const MASK_IN_WORD = /\w\*{3}|\*{3}\w/;
const TEMPLATE = /\{\{[^{}]+\}\}|\{%[^{}]+%\}/;
const ARROW_HEAD = /[>→⇒]$/;
const NO_VALUE = /^(None|undefined|nil)$/;
const OPENING_FENCE = /^\s*(```|~~~)/;

const LONGEST_LINE = 2000;
/** An output that would pass both of these was cut short on purpose. */
const MOST_GROWTH = { times: 10, lines: 40 };

function outgrowsPage({ seen }: Mismatch, changes: readonly Change[]): boolean {
  const before = seen.expected.filter((line) => line.trim() !== "").length;
  const after = changes.filter(({ kind }) => kind !== "removed").length;
  return before > 0 && after > MOST_GROWTH.lines &&
    after > before * MOST_GROWTH.times;
}

/** What a wildcard stood for would be recorded, and is likely to differ next time. */
function losesWildcard(
  { seen, rules }: Mismatch,
  changes: readonly Change[],
): boolean {
  const plain = wildcardSpeller(rules.ellipsis);
  const count = (kind: Change["kind"]) =>
    textsOf(changes, kind).map(plain).filter((line) => !isGap(line))
      .reduce((sum, line) => sum + piecesOf(line).length - 1, 0);
  return hasWildcards(seen.command, rules) && count("removed") > count("added");
}

/** A pipeline or a child process can fail and still leave the status 0. */
function gainsError({ seen }: Mismatch, added: readonly string[]) {
  const programs = (seen.calls ?? []).map(({ words: [name] }) =>
    name?.split("/").pop()
  );
  const isCompound = programs.length > 1;
  const isComplaint = (line: string) =>
    isError(line) || isCompound && (COMPLAINT.test(line) ||
        programs.includes(/^(?:\S*\/)?([^\s:]+): /.exec(line)?.[1] ?? "\n"));
  return added.some(isComplaint) && !seen.expected.some(isComplaint);
}

/** Whether a stage of its pipeline failed, though the last one did not. */
function hasFailedStage(
  { calls = [], pipeStatuses = [] }: Observation,
): boolean {
  return pipeStatuses.some((status, at) => {
    const words = calls.findLast(({ stage }) => stage === at)?.words;
    return words && status !== 0 && status !== BROKEN_PIPE &&
      !(status === 1 && words.some((word) => ANSWERS_BY_STATUS.test(word)));
  });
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

/** A comment with no arrow may show what its statement changes, as in `a.push(3) // [1, 2, 3]`. */
function changesPlainType({ seen, rules, step }: Mismatch): boolean {
  const mark = step.slot.leads?.[0].mark;
  if (!mark || ARROW_HEAD.test(mark)) return false;
  const [shown, real] = [seen.expected, seen.actual].map((lines) => {
    const value = parseLiteral(lines.join("\n"), rules.tolerance.language);
    if (typeof value === "string") return undefined;
    return value.kind === "scalar" && NO_VALUE.test(value.text)
      ? "nothing"
      : value.type;
  });
  return shown !== undefined && real !== undefined && shown !== real;
}

/** A slip in the page that makes other text look like output. Not even `--force` removes that. */
export function markupFault(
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
  const { seen, rules, missing, problem, step } = mismatch;
  const added = textsOf(changes, "added");
  if (missing) return `a missing ${missing.kind} is recorded only with --force`;
  if (problem.kind === "typed-input" || losesAnswer(seen, changes)) {
    return "lines that look like typed input are removed only with --force";
  }
  if (step.effects?.opensShell === "remote" && seen.actual.length === 0) {
    return "it opens a shell somewhere else, which ended at once, so its greeting is removed only with --force";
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
  if (changesPlainType(mismatch)) {
    return "its comment has no arrow and shows a value of another type, so it may not be the result, and is changed only with --force";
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

  if (losesRemark(mismatch, changes)) {
    return "words that may be a remark are removed only with --force: move them to a line of their own";
  }
  if (losesWildcard(mismatch, changes)) {
    return "a wildcard would be lost, which happens only with --force: edit the line by hand";
  }
  if (outgrowsPage(mismatch, changes)) {
    return "the page cuts this output short, and all of it is recorded only with --force: write ... on a line for the rest";
  }
  if (added.some(({ length }) => length > LONGEST_LINE)) {
    return "a line of over 2,000 characters is recorded only with --force: end it with ...";
  }
  if (losesProse(mismatch, changes)) {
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
