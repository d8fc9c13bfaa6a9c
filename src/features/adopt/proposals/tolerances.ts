/** Proposals that loosen the comparison, each on evidence. */
import { judge } from "../../../core/judge/verdict.ts";
import {
  escapeRegExp,
  isToday,
  KIND_NAMES,
  kindsOf,
  partsOf,
} from "../../../core/match/kinds.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import type { Step } from "../../../core/read/steps.ts";
import { distinct, type Offer } from "../offer.ts";
import { linePattern } from "../skips.ts";
import {
  callsOf,
  type Failure,
  failuresOf,
  isSource,
  type Page,
  remedyOf,
  showsOutput,
} from "../page.ts";

type KindName = typeof KIND_NAMES[number];

const ELLIPSES = ["[...]", "(...)", "…", "[…]", "<snip>", "[snip]", "<...>"];
/** A scalar has no other spelling: 3.1 is not version 3.10. */
const LIST_OR_MAPPING = /[[{]|^\s*\(.*,/s;
const MAKES_COMMIT = /^git (commit|merge|cherry-pick|revert|stash)\b/;

/** Whether what a command printed would match under these options. */
function passesUnder(
  { step, actual, exitCode }: Failure,
  directive: BlockRule,
): boolean {
  const { text: command, expected, rules } = step;
  const { match = rules.match, ellipsis = [] } = directive;
  const seen = {
    command,
    expected,
    actual: actual.split("\n"),
    output: `${actual}\n`,
  };
  return judge({ ...seen, exitCode: exitCode ?? 0 }, {
    ...rules,
    match,
    ellipsis: [rules.ellipsis ?? [], ellipsis].flat(),
    "doctest-flags": [
      rules["doctest-flags"] ?? [],
      directive["doctest-flags"] ?? [],
    ].flat(),
  }).kind === "passed";
}

/** The flags that the project's own tools give to its examples, if some output matches only under them. */
export function projectFlags(pages: readonly Page[]): Offer[] {
  return distinct(pages.flatMap((page) => {
    const { path, project } = page;
    return failuresOf(page).flatMap((failure) => {
      const { step, problem } = failure;
      if (problem?.kind !== "wrong-output") return [];
      const advice = step.adapter.advise?.({
        command: step.text,
        path,
        project,
      });
      return (advice ?? []).flatMap(({ why, doctestFlags }) => {
        const options = { "doctest-flags": doctestFlags };
        return doctestFlags && passesUnder(failure, options)
          ? { why, targets: [step], options }
          : [];
      });
    });
  }));
}

/** The pages have a wildcard of their own. */
export function* ownEllipsis(page: Page): Generator<Offer> {
  for (const failure of failuresOf(page)) {
    const lines = failure.expected.split("\n").map((line) => line.trim());
    const ellipsis = ELLIPSES.filter((text) => lines.includes(text));
    if (ellipsis.length === 0 || !passesUnder(failure, { ellipsis })) continue;
    const why = "it stands for lines that are left out";
    yield { why, targets: [failure.step], options: { ellipsis } };
  }
}

function valuesIn(text: string, kind: KindName): string[] {
  return partsOf(text, kindsOf([kind]), "real").flatMap((part) =>
    typeof part === "string" ? [] : part.text
  );
}

/** What the command printed in earlier runs that it ended in the same way. */
function earlierOutputs({ earlier }: Page, failure: Failure): string[] {
  return earlier.flatMap((results) =>
    results.find(({ line, command, exitCode }) =>
      line === failure.line && exitCode === failure.exitCode &&
      command === failure.command
    )?.actual ?? []
  );
}

/** Whether a second run could tell that the command's output varies. */
export function awaitsEvidence(page: Page): boolean {
  return failuresOf(page).some((failure) => {
    const { varies, match } = remedyOf(failure);
    return (varies ? !varies.includes("float") : match === "unordered") &&
      earlierOutputs(page, failure).length === 0;
  });
}

/** Whether each value that differs from the page's is known to vary. One that is wrong in the same way each time is drift. */
function isVarying(
  page: Page,
  failure: Failure,
  kind: KindName,
  commits: readonly string[],
): boolean {
  // Only the scratch folder and the home match as a path.
  if (kind === "path") return true;
  if (kind === "float") return false;
  const values = valuesIn(failure.actual, kind);
  const others = earlierOutputs(page, failure)
    .map((output) => valuesIn(output, kind))
    .filter(({ length }) => length === values.length);
  return values.every((value, at) =>
    failure.expected.includes(value) ||
    others.some((other) => other[at] !== value) ||
    (kind === "date" && isToday(value) && !/^\d+:/.test(value)) ||
    (kind === "hash" && commits.some((hash) => value.startsWith(hash)))
  );
}

/** Whether the page only pads a table's columns in another way. Spaces that indent, or that stand in quotes, mean something. */
function isRespaced({ expected, actual }: Failure): boolean {
  const [shown, real] = [expected, actual].map((text) =>
    text.replace(/(?<=\S)[ \t]+/g, " ").replace(/ $/gm, "")
  );
  return shown === real && /[\t\n]/.test(actual) && !/["']/.test(actual);
}

/** The tolerance that a failure has earned, and why: it spells a list or a mapping in another way, or its output varies. */
function toleranceFor(
  page: Page,
  failure: Failure,
  commits: readonly string[],
): { why: string; directive: BlockRule } | undefined {
  const { problem, expected, actual } = failure;
  if (problem?.kind !== "wrong-output" && problem?.kind !== "id-conflict") {
    return;
  }
  if (
    LIST_OR_MAPPING.test(expected) && passesUnder(failure, { match: "value" })
  ) {
    return { why: "data in another spelling", directive: { match: "value" } };
  }
  if (isRespaced(failure)) {
    return { why: "columns with other padding", directive: { match: "words" } };
  }
  const { match, varies: names = [] } = remedyOf(failure);
  const varies = KIND_NAMES.filter((kind) => names.includes(kind));
  const isProved = match === "unordered"
    ? varies.length === 0 &&
      earlierOutputs(page, failure).some((other) => other !== actual)
    : varies.length > 0 &&
      varies.every((kind) => isVarying(page, failure, kind, commits));
  const directive = {
    ...varies.length > 0 && { varies },
    ...match && { match },
  };
  return isProved ? { why: "not the same in every run", directive } : undefined;
}

/** Each rule names its command, and if another with the same text needs no tolerance, its heading too. */
export function* looserMatch(page: Page): Generator<Offer> {
  const commits = page.results.filter(({ step }) =>
    callsOf(step).some(({ words }) => MAKES_COMMIT.test(words.join(" ")))
  ).flatMap(({ actual }) => valuesIn(actual, "hash"));
  const earned = new Map(
    failuresOf(page).map((
      failure,
    ) => [failure.step as Step, toleranceFor(page, failure, commits)]),
  );
  const shown = page.results.map(({ step }) => step).filter(showsOutput);
  const headingOf = ({ scope }: Step) => scope.headings.at(-1)?.text;
  for (const [step, tolerance] of earned) {
    if (!tolerance) continue;
    const command = linePattern(step.text.trimEnd().split("\n")[0]);
    const pattern = new RegExp(command, "m");
    const twins = shown.filter((other) =>
      pattern.test(other.text) &&
      JSON.stringify(earned.get(other)) !== JSON.stringify(tolerance)
    );
    const heading = twins.length > 0 ? headingOf(step) ?? "" : undefined;
    const isApart = ({ scope }: Step) =>
      heading && scope.headings.every(({ text }) => text !== heading);
    if (!twins.every(isApart)) continue;
    const rule = {
      command,
      ...heading && { heading: `^${escapeRegExp(heading)}$` },
      ...tolerance.directive,
    };
    yield {
      why: tolerance.why,
      targets: [step],
      options: { blocks: [rule] },
      isLocal: true,
    };
  }
}

/** Commands that work, and whose output the page never shows. In a docstring, those fail under doctest too. */
export function* unshownOutput(page: Page): Generator<Offer> {
  const shown = page.results.filter(({ step }) => showsOutput(step));
  for (const { step, problem, command: text } of failuresOf(page)) {
    if (problem?.kind !== "undocumented-output" || isSource(page)) continue;
    // The program and its verb, such as `git init`, or else the whole line.
    const call = /^[\w./-]+( [a-z][\w-]*)?(?= |$)/.exec(
      step.adapter.isShell ? text : "",
    );
    const command = [
      ...call ? [`^${escapeRegExp(call[0])}\\b`] : [],
      linePattern(text.split("\n")[0]),
    ].find((source) =>
      !shown.some((each) => RegExp(source, "m").test(each.command))
    );
    if (!command) continue;
    const blocks = [{ command, "undocumented-output": "ignore" as const }];
    yield {
      why: "output that the page leaves out",
      targets: [step],
      options: { blocks },
    };
  }
}
