import { alignInAnyOrder, alignInOrder, type AlignmentStep } from "./align.ts";
import {
  bindIds,
  type Comparison,
  comparisonOf,
  type MatchRules,
  redrawn,
} from "./compare.ts";
import { bindUnchangedIds, withKeptValues } from "./kept_values.ts";
import type { Change } from "./line_change.ts";
import { rewrapped } from "./rewrap.ts";
import { DETAIL, type Key, OPTIONAL, type Sides } from "./tolerance.ts";
import { expandTabs } from "./terminal.ts";
import { comparesValues, values } from "./values.ts";
import {
  commentsStart,
  isStrict,
  type Observation,
  shownStatus,
  statusIn,
  withPlainWildcards,
} from "./observation.ts";
import { literal } from "./wildcards.ts";

function stepsFor(
  comparison: Comparison,
  { match }: MatchRules,
): AlignmentStep[] {
  const align = match === "unordered" ? alignInAnyOrder : alignInOrder;
  const steps = align(comparison.patterns, comparison.lines);
  const lineOf: (number | undefined)[] = [];
  for (const { row = 0, line, fits } of steps) if (fits) lineOf[row] = line;
  return bindIds(comparison, lineOf, false)
    ? steps
    : align(comparison.patterns, comparison.lines);
}

/** The details under a line of output, or those above it if their own first line is optional. */
function detailsOf(at: number, lines: readonly string[], keys: readonly Key[]) {
  let [start, end] = [at, at + 1];
  while (keys[start - 1] === DETAIL) start--;
  while (keys[end] === DETAIL) end++;
  const details = [
    ...keys[start - 1] === OPTIONAL ? lines.slice(start, at) : [],
    ...lines.slice(at + 1, end),
  ];
  return details.length > 0 && { details };
}

/** Aligns the lines that count, and puts the page's optional lines back among them. */
function lineChanges(
  lines: Sides<string>,
  command: string,
  rules: MatchRules,
): Change[] {
  const comparison = comparisonOf(lines, command, rules);
  const { patterns, places, keys, context } = comparison;
  bindUnchangedIds(lines, context);
  const repaired = comparesValues(rules)
    ? values().repairedLines(comparison)
    : undefined;
  const steps = repaired
    ? alignInOrder(patterns.map(({ text }) => literal(text)), repaired)
    : stepsFor(comparison, rules);
  // A value is repaired with its tabs expanded.
  const indents = new Map(
    (repaired ? lines.expected : []).map((line) => line.replace(/\S.*/s, ""))
      .map((indent) => [expandTabs(indent), indent]),
  );
  const asOnPage = (indent: string) => indents.get(indent) ?? indent;
  const changes: Change[] = [];
  let next = 0;
  const pass = (kind: "same" | "removed", more?: Partial<Change>) =>
    changes.push({ kind, text: lines.expected[next], index: next++, ...more });
  // Optional lines at the top, such as a job notice, stay above what is added.
  const isAtTop = () =>
    patterns.length > 0
      ? next < places.expected[0]
      : lines.expected[next]?.trim();
  while (isAtTop()) pass("same");
  for (const { row, line = -1, fits } of steps) {
    const place = places.actual[line];
    const text = repaired?.[line]?.replace(/^ +/, asOnPage) ??
      lines.actual[place];
    const details = detailsOf(place, lines.actual, keys.actual);
    while (next < places.expected[row ?? -1]) pass("same");
    const start = changes.length;
    if (row !== undefined) {
      const kind = fits ? "same" : "removed";
      pass(kind, fits ? { matched: text, ...details } : {});
      while (keys.expected[next] === DETAIL) pass(kind);
    }
    if (!fits && line !== -1) changes.push({ kind: "added", text, ...details });
    if (repaired || context.kinds.length === 0) continue;
    changes.push(...withKeptValues(changes.splice(start), context));
  }
  while (next < lines.expected.length) pass("same");
  return changes;
}

function outputChanges(
  sides: Sides<string>,
  command: string,
  rules: MatchRules,
): Change[] {
  const lines = redrawn(sides, rules);
  const asPrinted = lineChanges(lines, command, rules);
  if (rules.match !== "words" || lines.actual.length === 0) return asPrinted;
  const actual = rewrapped(lines);
  const asShown = lineChanges({ ...lines, actual }, command, rules);
  const cost = (changes: Change[]) =>
    changes.filter(({ kind }) => kind !== "same").length;
  return cost(asShown) < cost(asPrinted) ? asShown : asPrinted;
}

/** Where the page's output ends: trailing comments count only as far as the command printed them. */
function outputEnd(
  { expected, actual }: Observation,
  rules: MatchRules,
): number {
  const start = commentsStart(expected, rules);
  const printed = new Set(actual.filter((line) => rules.comment?.test(line)));
  const isPrinted = (line: string) => printed.has(line.trimEnd());
  const end = Math.max(start, expected.findLastIndex(isPrinted) + 1);
  const last = actual[actual.length - 1];
  // If the output ends in `# port 81` and the page's in `# port 80`, that line is stale output, not prose.
  const hasDrifted = printed.has(last) && expected[end]?.trim() &&
    expected[end - 1]?.trimEnd() !== last;
  return hasDrifted ? end + 1 : end;
}

/** Whether the page's last `[N]` is a status rather than something that the command prints. */
function endsInStatus(seen: Observation, rules: MatchRules): boolean {
  if (shownStatus(seen.expected, rules) === undefined) return false;
  const before = seen.expected[commentsStart(seen.expected, rules) - 2];
  return statusIn(seen.actual.at(-1)) === undefined ||
    statusIn(before) !== undefined;
}

/** Spares comments and a right `[N]` that end the page once the wrong lines after them are gone. */
function spareEnding(
  changes: Change[],
  seen: Observation,
  rules: MatchRules,
): void {
  let spared = false;
  for (let at = changes.length - 1; changes[at]?.kind === "removed"; at--) {
    const { text } = changes[at];
    const isProse = commentsStart([text], rules) === 0;
    const isStatus = shownStatus([text], rules) === seen.exitCode;
    if (isStatus || (isProse && (spared || text.trim() !== ""))) {
      changes[at] = { ...changes[at], kind: "same" };
      spared = true;
    }
    if (isStatus) return;
  }
}

/** At a block's end, comments flush under a printed one count as output: drops them, or sets them apart. */
function withCommentsSettled(changes: Change[], rules: MatchRules): Change[] {
  const last = changes.findLastIndex(({ kind, matched }) =>
    kind === "added" || matched !== undefined
  );
  const isComment = ({ text }: Change) =>
    text.trim() !== "" && commentsStart([text], rules) === 0;
  if (last === -1 || !isComment(changes[last])) return changes;
  const next = changes.findIndex(({ kind }, at) =>
    at > last && kind === "same"
  );
  if (next === -1 || !isComment(changes[next])) return changes;
  if (next > last + 1 || changes[last].kind === "added") {
    return changes.toSpliced(next, 0, { kind: "added", text: "" });
  }
  for (let at = next; at < changes.length && isComment(changes[at]); at++) {
    changes[at] = { ...changes[at], kind: "removed" };
  }
  return changes;
}

function plainChanges(seen: Observation, rules: MatchRules): Change[] {
  const { command, expected, actual, exitCode } = seen;
  const hasStatus = endsInStatus(seen, rules);
  let next = hasStatus
    ? commentsStart(expected, rules) - 1
    : outputEnd(seen, rules);
  const shown = expected.slice(0, next);
  const changes = outputChanges({ expected: shown, actual }, command, rules);
  const status: Change = { kind: "added", text: `[${exitCode}]` };
  if (hasStatus) {
    const isRight = statusIn(expected[next]) === exitCode;
    const kind = isRight ? "same" : "removed";
    changes.push({ kind, text: expected[next], index: next++ });
    if (!isRight && exitCode !== 0) changes.push(status);
  } else {
    spareEnding(changes, seen, rules);
    if (isStrict(rules) && rules.tolerance.assertsStatus && exitCode !== 0) {
      changes.push(status);
    }
  }
  for (; next < expected.length; next++) {
    changes.push({ kind: "same", text: expected[next], index: next });
  }
  return seen.isLastInBlock ? withCommentsSettled(changes, rules) : changes;
}

/** Every output line of the page, with the changes that make it show what the command did. */
export function changesFor(seen: Observation, rules: MatchRules): Change[] {
  return plainChanges(withPlainWildcards(seen, rules), rules).map((change) =>
    change.index === undefined
      ? change
      : { ...change, text: seen.expected[change.index] }
  );
}
