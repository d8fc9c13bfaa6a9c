/** What a fix would take from the author: text that no run printed, or a shortness that was chosen. */
import { losesAnswer } from "../../guess/terminal_signs.ts";
import { hasWildcards, matchLines } from "../match/compare.ts";
import { commentsStart } from "../match/observation.ts";
import { isGap, piecesOf, wildcardSpeller } from "../match/wildcards.ts";
import { losesProse, losesRemark, showsOtherType } from "./authored_text.ts";
import type { Fix } from "./fix.ts";

/** As in `Created <your id>`. */
const PLACEHOLDER = /<[a-z][\w -]*>/;
const TYPED_INPUT = "lines that look like typed input";
/** Marks that only an author writes, unless the output has them too. */
const MARKS: readonly (readonly [what: string, pattern: RegExp])[] = [
  ["the markers of a merge conflict", /^(<{7}|\|{7}|>{7})( |$)|^={7}$/],
  [
    "another tool's wildcard",
    / \((glob|re|regex|esc|no-eol)[?*+]?\)$|\[(\.\.|CWD|ROOT|EXE)\]/,
  ],
  // The prompt of a REPL that has no adapter, as in `kv main> GET pears` or `(gdb) run`. In cram, `> ` goes on with a command.
  [TYPED_INPUT, /^(([a-z\d][\w .:@()[\]]{0,40}(?<! ))?>|\(\w+\)|\?-) \S/i],
  ["what may be a site builder's template", /\{\{[^{}]+\}\}|\{%[^{}]+%\}/],
];
const MASK_IN_WORD = /\w\*{3}|\*{3}\w/;

const LONGEST_LINE = 2000;
/** An output that would pass both of these was cut short on purpose. */
const MOST_GROWTH = { times: 10, lines: 40 };

function countLines(lines: readonly string[]): number {
  return lines.filter((line) => line.trim() !== "").length;
}

/**
 * The new characters, if the change only replaces one in each line. That loses no text, whatever the line looks like.
 * A lone `0` does not count, since `wc -l` prints that for a program that has failed.
 */
export function respelledCharacters(
  { removed, added }: Pick<Fix, "removed" | "added">,
): string | undefined {
  if (removed.length !== added.length) return undefined;
  let respelled = "";
  for (const [at, line] of added.entries()) {
    const [before, after] = [[...removed[at]], [...line]];
    const others = after.filter((character, n) => character !== before[n]);
    const isRespelled = after.length === before.length && others.length <= 1;
    if (!isRespelled || line.trim() === "0") return undefined;
    respelled += others.join("");
  }
  return respelled;
}

/** What a wildcard stood for would be recorded, and is likely to differ next time. */
function losesWildcard({ seen, rules, removed, added }: Fix): boolean {
  const count = (lines: readonly string[]) =>
    lines.map(wildcardSpeller(rules.ellipsis)).filter((line) => !isGap(line))
      .reduce((sum, line) => sum + piecesOf(line).length - 1, 0);
  return hasWildcards(seen.command, rules) && count(removed) > count(added);
}

function isShownBelow({ seen, rules, step, added }: Fix): boolean {
  const { followedBy: expected = [] } = step;
  const below = new Set(expected.map((line) => line.trim()));
  const telling = added.filter((line) => /[\p{L}\d]/u.test(line));
  const repeated = telling.filter((line) => below.has(line.trim()));
  return expected.length > 0 &&
    (repeated.length * 3 > Math.min(telling.length, expected.length) ||
      Boolean(
        matchLines({ expected, actual: seen.actual }, seen.command, rules),
      ));
}

/** What the author wrote, and the change would remove. */
function lostWords(fix: Fix): string | undefined {
  const { seen, problem, changes, removed } = fix;
  const mark = MARKS.find(([, pattern]) =>
    removed.some((line) => pattern.test(line)) &&
    !seen.actual.some((line) => pattern.test(line))
  );
  if (mark) return mark[0];
  if (problem.kind === "typed-input" || losesAnswer(seen, changes)) {
    return TYPED_INPUT;
  }
  if (losesRemark(fix)) {
    return "words that may be a remark (move them to a line of their own)";
  }
}

/** Why the shown lines may be something else than this command's output. */
function doubtAboutShown(fix: Fix): string | undefined {
  if (showsOtherType(fix)) {
    return "its comment has no arrow and shows a value of another type, so it may not be the result";
  }
  const hasPlaceholder = (lines: readonly string[]) =>
    lines.some((line) => PLACEHOLDER.test(line));
  if (hasPlaceholder(fix.removed) && !hasPlaceholder(fix.seen.actual)) {
    return "it would replace what may be a placeholder (write ... in its place)";
  }
  return losesProse(fix)
    ? "it would remove text that may be prose (move it out of the block, or make it a comment)"
    : fix.rules.tolerance.doubt?.(fix.seen);
}

/** Why the fix would make the page worse to read, by its length or by what it adds. */
function faultInShape(fix: Fix, hasPassed: boolean): string | undefined {
  const { seen: { expected }, rules, step, removed, added } = fix;
  const before = countLines(expected.slice(0, commentsStart(expected, rules)));
  const after = before - countLines(removed) + countLines(added);
  if (after * 2 < before) {
    return "it would leave fewer than half of the lines that the page shows";
  }
  const most = Math.max(MOST_GROWTH.lines, before * MOST_GROWTH.times);
  if (before > 0 && after > most && !hasPassed) {
    return "the page cuts this output short (write ... on a line for the rest)";
  }
  if (added.some(({ length }) => length > LONGEST_LINE)) {
    return "it would record a line of over 2,000 characters (end it with ...)";
  }
  if (before === 0 && isShownBelow(fix)) {
    return "the next block seems to show its output";
  }
  const hasAnswers = step.scope.settings.answers.length > 0;
  if (hasAnswers && added.some((line) => MASK_IN_WORD.test(line))) {
    return "a hidden answer is part of a word in its output, which would be recorded with *** in it";
  }
}

/** What the fix would lose, as a reason to leave it. If the example `hasPassed`, its shown lines are known to be its whole output. */
export function lostText(fix: Fix, hasPassed: boolean): string | undefined {
  if (losesWildcard(fix)) {
    return "a wildcard would be lost (edit the line by hand)";
  }
  if (fix.problem.kind === "too-deep") {
    return "the value is too deep to compare, and may be right";
  }
  if (respelledCharacters(fix)) return undefined;
  const words = lostWords(fix);
  if (words) return `it would remove ${words}`;
  const doubt = hasPassed ? undefined : doubtAboutShown(fix);
  return doubt ?? faultInShape(fix, hasPassed);
}
