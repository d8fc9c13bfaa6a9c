/** Proposals that loosen one command, each on evidence. */
import { indentOf, isBlank } from "../../../formats/margins.ts";
import { judge } from "../../../core/judge/verdict.ts";
import {
  isToday,
  KIND_NAMES,
  kindsOf,
  partsOf,
} from "../../../core/match/kinds.ts";
import { compareValues } from "../../../core/match/value/compare.ts";
import type { BlockRule } from "../../../core/model/block_rule.ts";
import { forCommand, type Offer } from "../offer.ts";
import {
  callsOf,
  type Failure,
  failuresOf,
  keyOf,
  type Page,
  remedyOf,
  showsOutput,
} from "../page.ts";

type Kind = typeof KIND_NAMES[number];

const ELLIPSES = ["[...]", "(...)", "…", "[…]", "<snip>", "[snip]", "<...>"];
/** An author wraps no shorter line. */
const WRAPPED = 60;
const MAKES_COMMIT = /^git (commit|merge|cherry-pick|revert|stash)\b/;

/** Whether what a command printed would match under these options. */
export function passesUnder(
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

/**
 * Whether the spaces that differ mean something: in a string, as the nesting of YAML or a tree, or
 * between lines where no long one was wrapped.
 */
function hasTellingSpaces({ expected, actual }: Failure): boolean {
  if (compareValues(expected, actual).kind === "different") return true;
  const [shown, real] = [expected, actual].map((text) =>
    text.split("\n").filter((line) => !isBlank(line))
  );
  if (shown.length !== real.length) {
    return shown.length > real.length &&
      real.every(({ length }) => length < WRAPPED) &&
      !shown.slice(1).some(indentOf);
  }
  // Numbers are aligned on the right.
  if (real.every((line) => /^\s*\d/.test(line))) return false;
  const nesting = (lines: readonly string[]) =>
    lines.map(indentOf)
      .map((indent, at, all) => Math.sign(indent - (all[at - 1] ?? indent)));
  return nesting(shown).join() !== nesting(real).join();
}

/** The page shows the same thing in another way. */
export function* otherSpelling(page: Page): Generator<Offer> {
  for (const failure of failuresOf(page)) {
    const { step, problem, expected } = failure;
    const remedy = remedyOf(failure);
    if (problem?.kind !== "wrong-output" || !showsOutput(step)) continue;
    const lines = expected.split("\n").map((line) => line.trim());
    const ellipsis = ELLIPSES.filter((text) => lines.includes(text));
    if (ellipsis.length > 0 && passesUnder(failure, { ellipsis })) {
      yield* forCommand(page, step, "lines that are left out", { ellipsis });
    } else if (passesUnder(failure, { match: "value" })) {
      yield* forCommand(page, step, "data in another spelling", {
        match: "value",
      });
    } else if (
      remedy.match === "words" && !remedy.varies && !hasTellingSpaces(failure)
    ) {
      yield* forCommand(page, step, "only spaces differ", { match: "words" });
    }
  }
}

function valuesIn(text: string, kind: Kind): string[] {
  return partsOf(text, kindsOf([kind]), "real").flatMap((part) =>
    typeof part === "string" ? [] : part.text
  );
}

/** What the command printed in earlier runs that it ended in the same way. */
function earlierOutputs({ earlier }: Page, failure: Failure): string[] {
  return earlier.flatMap((results) =>
    results.find(({ line, step, exitCode }) =>
      line === failure.line && exitCode === failure.exitCode &&
      keyOf(step) === keyOf(failure.step)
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
  kind: Kind,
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

/** Values, or the order of lines, that are not the same in every run. */
export function* varyingValues(page: Page): Generator<Offer> {
  const commits = page.results.filter(({ step }) =>
    callsOf(step).some(({ words }) => MAKES_COMMIT.test(words.join(" ")))
  ).flatMap(({ actual }) => valuesIn(actual, "hash"));
  for (const failure of failuresOf(page)) {
    const { match, varies: names = [] } = remedyOf(failure);
    const varies = KIND_NAMES.filter((kind) => names.includes(kind));
    const isProved = match === "unordered"
      ? varies.length === 0 &&
        earlierOutputs(page, failure).some((other) => other !== failure.actual)
      : varies.length > 0 &&
        varies.every((kind) => isVarying(page, failure, kind, commits));
    if (!isProved) continue;
    yield* forCommand(page, failure.step, "not the same in every run", {
      ...varies.length > 0 && { varies },
      ...match && { match },
    });
  }
}

/** The commands that work, and whose output the page never shows. In a docstring, those fail under doctest too. */
export function unshownIn(page: Page): Failure[] {
  const shown = new Set(
    page.results.filter(({ step }) => showsOutput(step)).map(({ command }) =>
      command
    ),
  );
  return failuresOf(page).filter(({ problem, command, step }) =>
    problem?.kind === "undocumented-output" && !shown.has(command) &&
    !step.scope.group
  );
}

export function* unshownOutput(page: Page): Generator<Offer> {
  for (const { step } of unshownIn(page)) {
    const [offer] = forCommand(page, step, "output that the page leaves out", {
      "undocumented-output": "ignore",
    });
    if (offer) yield { ...offer, needsNoOutput: true };
  }
}
