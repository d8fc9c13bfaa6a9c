/** What a fix would take from the author: text that no run printed, or a shortness that was chosen. */
import { losesAnswer } from "../../guess/terminal_signs.ts";
import type { Mismatch } from "../judge/outcome.ts";
import { type Change, textsOf } from "../match/changes.ts";
import { hasWildcards, matchLines } from "../match/compare.ts";
import { commentsStart } from "../match/observation.ts";
import { parseLiteral } from "../match/value/parse.ts";
import { isGap, piecesOf, wildcardSpeller } from "../match/wildcards.ts";
import { losesProse, losesRemark } from "./authored_text.ts";

/** Marks that only an author writes, unless the output has them too. */
const MARKS: readonly (readonly [what: string, pattern: RegExp])[] = [
  ["the markers of a merge conflict", /^(<{7}|\|{7}|>{7})( |$)|^={7}$/],
  ["another tool's wildcard", / \((glob|re|regex)[?*+]?\)$|\[\.\.\]/],
  // The prompt of a REPL that has no adapter, as in `kv main> GET pears`.
  [
    "lines that look like typed input",
    /^[a-z\d][\w .:@()[\]]{0,30}(?<! )> \S/i,
  ],
  ["what may be a site builder's template", /\{\{[^{}]+\}\}|\{%[^{}]+%\}/],
];
const MASK_IN_WORD = /\w\*{3}|\*{3}\w/;
const ARROW_HEAD = /[>→⇒]$/;
const NO_VALUE = /^(None|undefined|nil)$/;

const LONGEST_LINE = 2000;
/** An output that would pass both of these was cut short on purpose. */
const MOST_GROWTH = { times: 10, lines: 40 };

function countLines(lines: readonly string[]): number {
  return lines.filter((line) => line.trim() !== "").length;
}

/** The new characters, if the change only replaces one in each line. That loses no text, whatever the line looks like. */
export function respelledCharacters(
  changes: readonly Change[],
): string | undefined {
  const [removed, added] = (["removed", "added"] as const).map((kind) =>
    textsOf(changes, kind).map((line) => [...line])
  );
  const differences = added.map((line, at) =>
    line.length > 1 && line.length === removed[at]?.length
      ? line.filter((character, n) => character !== removed[at][n])
      : undefined
  );
  return removed.length === added.length &&
      differences.every((each) => each && each.length <= 1)
    ? differences.flat().join("")
    : undefined;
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

/** In cram and scrut, a `> ` line goes on with a command even after a complete line. */
function losesSecondLine({ seen }: Mismatch, changes: readonly Change[]) {
  return !seen.actual[0]?.startsWith(">") &&
    changes.some(({ kind, index, text }) =>
      kind === "removed" && index === 0 && text.startsWith("> ")
    );
}

/** The type of the literal that these lines are, if they are one. */
function typeOf(lines: readonly string[], { rules }: Mismatch) {
  const value = parseLiteral(lines.join("\n"), rules.tolerance.language);
  if (typeof value === "string") return undefined;
  return value.kind === "scalar" && NO_VALUE.test(value.text)
    ? "nothing"
    : value.type;
}

/** A unit or a type in place of a value, as in `1500 / 1000  # -> seconds`. */
function describesValue(mismatch: Mismatch): boolean {
  const { seen: { expected, actual }, step } = mismatch;
  return step.slot.leads !== undefined &&
    /^[\p{L} ]+$/u.test(expected.join(" ")) &&
    !typeOf(expected, mismatch) && typeOf(actual, mismatch) !== undefined;
}

/** A comment with no arrow may show what its statement changes, as in `a.push(3) // [1, 2, 3]`. */
function changesPlainType(mismatch: Mismatch): boolean {
  const { seen, step } = mismatch;
  const mark = step.slot.leads?.[0].mark;
  if (!mark || ARROW_HEAD.test(mark)) return false;
  const shown = typeOf(seen.expected, mismatch);
  const real = typeOf(seen.actual, mismatch);
  return shown !== undefined && real !== undefined && shown !== real;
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

/** What the author wrote, and the change would remove. */
function lostWords(
  mismatch: Mismatch,
  changes: readonly Change[],
): string | undefined {
  const { seen, problem } = mismatch;
  const removed = textsOf(changes, "removed");
  const [mark] =
    MARKS.find(([, pattern]) =>
      removed.some((line) => pattern.test(line)) &&
      !seen.actual.some((line) => pattern.test(line))
    ) ?? [];
  if (mark) return mark;
  if (
    problem.kind === "typed-input" || losesAnswer(seen, changes) ||
    losesSecondLine(mismatch, changes)
  ) return "lines that look like typed input";
  return losesRemark(mismatch, changes) || describesValue(mismatch)
    ? "words that may be a remark (move them to a line of their own)"
    : undefined;
}

/** Why the shown lines may be something else than this command's output. */
function doubtAboutShown(
  mismatch: Mismatch,
  changes: readonly Change[],
): string | undefined {
  if (changesPlainType(mismatch)) {
    return "its comment has no arrow and shows a value of another type, so it may not be the result";
  }
  return losesProse(mismatch, changes)
    ? "it would remove text that may be prose (move it out of the block, or make it a comment)"
    : mismatch.rules.tolerance.doubt?.(mismatch.seen);
}

/** Why the fix would make the page worse to read, by its length or by what it adds. */
function faultInShape(
  mismatch: Mismatch,
  removed: string[],
  added: string[],
): string | undefined {
  const { seen: { expected }, rules, step } = mismatch;
  const before = countLines(expected.slice(0, commentsStart(expected, rules)));
  const after = before - countLines(removed) + countLines(added);
  if (after * 2 < before) {
    return "it would leave fewer than half of the lines that the page shows";
  }
  if (
    before > 0 && after > MOST_GROWTH.lines &&
    after > before * MOST_GROWTH.times
  ) return "the page cuts this output short (write ... on a line for the rest)";
  if (added.some(({ length }) => length > LONGEST_LINE)) {
    return "it would record a line of over 2,000 characters (end it with ...)";
  }
  if (isShownBelow(mismatch, added)) {
    return "the next block seems to show its output";
  }
  const hasAnswers = step.scope.settings.answers.length > 0;
  return hasAnswers && added.some((line) => MASK_IN_WORD.test(line))
    ? "a hidden answer is part of a word in its output, which would be recorded with *** in it"
    : undefined;
}

/** What the fix would lose, as a reason to leave it. If the example `hasPassed`, its shown lines are known to be output. */
export function lostText(
  mismatch: Mismatch,
  changes: readonly Change[],
  hasPassed: boolean,
): string | undefined {
  const removed = textsOf(changes, "removed");
  const added = textsOf(changes, "added");
  if (losesWildcard(mismatch, changes)) {
    return "a wildcard would be lost (edit the line by hand)";
  }
  if (mismatch.problem.kind === "too-deep") {
    return "the value is too deep to compare, and may be right";
  }
  if (respelledCharacters(changes)) return undefined;
  const words = lostWords(mismatch, changes);
  return words
    ? `it would remove ${words}`
    : (hasPassed ? undefined : doubtAboutShown(mismatch, changes)) ??
      faultInShape(mismatch, removed, added);
}
