/** What an adopted project checks, and what would make it check more. Pure. */
import { kindsOf, partsOf } from "../../core/match/kinds.ts";
import { compareValues } from "../../core/match/value/compare.ts";
import { isLiteral } from "../../core/match/value/parse.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import type { CommandStep, Step } from "../../core/read/steps.ts";
import { headOf, oneLine, plural } from "../../report/text.ts";
import { isMiss, likeness, remedyOf, showsOutput } from "./page.ts";

export interface Adopted {
  /** Of the last plain run. */
  readonly files: readonly FileResult[];
  /** For each page, the commands whose output differed in a trial that was not kept. */
  readonly nearMisses: ReadonlyMap<string, readonly CommandResult[]>;
  /** How many files cannot be run. */
  readonly excluded: number;
}

type Placed = CommandResult & { readonly path: string };

const MOST_DRIFT = 10;
const MOST_MENDS = 8;
const WIDTH = 70;

function placeOf({ path, line }: Placed): string {
  return `${path}:${line}`;
}

/** Whether the page shows the right result and then words of its own, or only describes a value. */
function hasRemark({ step, expected, actual }: CommandResult): boolean {
  if (!isResultComment(step)) return false;
  const { language } = step.rules.tolerance;
  const squeezed = (text: string) => text.replace(/\s/g, "");
  const starts = [...expected.matchAll(/\s+(?=[(a-z])/gi)]
    .map(({ index }) => expected.slice(0, index));
  const isRight = (start: string) =>
    squeezed(start) === squeezed(actual) ||
    compareValues(start, actual, { language }).kind === "equal";
  return starts.some(isRight) ||
    (/^\p{L}+ \p{L}/u.test(expected) && isLiteral(actual, language) &&
      ![...starts, expected].some((text) => isLiteral(text, language)));
}

function isResultComment(step: Step): step is CommandStep {
  return step.kind === "command" && step.mode === "result";
}

/** Whether it prints a hash or a date, which makes it flaky, and something else in it is wrong too. */
function isStaleBesideValue(result: CommandResult): boolean {
  return !remedyOf(result).varies &&
    partsOf(result.actual, kindsOf(["hash", "date"]), "real").length > 1;
}

/** It ran well, shows output, and prints something else, the same each time. */
function isDrift(result: CommandResult): boolean {
  const { step, baselineMatch, causedBy, actual } = result;
  return isMiss(result) && actual !== "" &&
    showsOutput(step) &&
    (!baselineMatch?.excuse?.flaky || isStaleBesideValue(result)) &&
    causedBy === undefined &&
    !hasRemark(result);
}

/** Takes each wrong output below an error in its block for a result of that error. */
function blamed(results: readonly CommandResult[]): CommandResult[] {
  let error: CommandResult | undefined;
  return results.map((result) => {
    const { step, status, exitCode, causedBy } = result;
    if (error?.step.scope.block !== step.scope.block) error = undefined;
    if (status !== "known") return result;
    if (exitCode) error ??= result;
    return exitCode ? result : { ...result, causedBy: causedBy ?? error?.line };
  });
}

function driftLines(result: Placed): string[] {
  const { path, line, command, diff = [], status } = result;
  const [removed, added] = (["removed", "added"] as const).map((kind) =>
    diff.flatMap((each) =>
      typeof each === "object" && each.kind === kind && each.text.trim() || []
    )
  );
  const sides = [[removed, added], [added, removed]].map(([own, other]) => {
    const lines = own.filter((text) => !other.includes(text));
    // A bracket alone says nothing.
    return /\w/.test(lines[0] ?? "") ? lines[0] : lines.join(" ");
  });
  let same = 0;
  while (same < sides[0].length && sides[0][same] === sides[1][same]) same++;
  const from = same < WIDTH - 10 ? 0 : same - 20;
  return [
    `  ${oneLine(path)}:${line}: ${headOf(command, WIDTH)}${
      status === "known" ? "" : " (seen in a trial)"
    }`,
    ...sides.some(Boolean)
      ? []
      : ["      the lines differ in their order or their spaces"],
    ...sides.flatMap((text, at) =>
      text &&
        `      ${"-+"[at]} ${from ? "…" : ""}${
          headOf(text.slice(from), WIDTH)
        }` || []
    ),
  ];
}

/** What would mend a failure, or the one that it follows from. */
function mendOf(result: Placed, all: ReadonlyMap<string, Placed>): string {
  const { path, step, problem, baselineMatch, blockedBy, causedBy, exitCode } =
    result;
  const cause = all.get(`${path}:${blockedBy?.line ?? causedBy}`);
  if (cause && cause.line < result.line) return mendOf(cause, all);
  if (baselineMatch?.excuse?.flaky) {
    return "write ... where the output differs from run to run";
  }
  if (problem?.kind === "missing") {
    const { kind, name } = problem.missing;
    // The start of a long path is the scratch folder.
    const end = name.length > WIDTH
      ? name.split("/").slice(-2).join("/")
      : name;
    const what = `\`${headOf(end, WIDTH)}\``;
    if (/^(program|module)$/.test(kind) && !name.includes("/")) {
      return `install ${what}`;
    }
    if (kind === "identity") return `give ${what} an identity in a setup`;
    return `provide the ${kind} ${what}`;
  }
  if (problem?.kind === "wrong-folder") {
    return `make the folder for \`${headOf(result.command, WIDTH)}\``;
  }
  if (problem?.kind === "typed-input") {
    return "give typed input a block of its own";
  }
  if (hasRemark(result)) {
    return "show the result alone, with any remark on a line of its own";
  }
  if (step.kind === "setup" && step.title) {
    return "mend the import of the module";
  }
  return exitCode === 0
    ? "show what the command prints now"
    : "mend the command, which ends with an error";
}

function mendLines(rest: readonly Placed[], all: readonly Placed[]): string[] {
  const byPlace = new Map(
    all.map((each) => [placeOf(each), each]),
  );
  const groups = [...Map.groupBy(rest, (each) => mendOf(each, byPlace))]
    .sort(([, a], [, b]) => b.length - a.length);
  const others = groups.slice(MOST_MENDS).flatMap(([, some]) => some).length;
  return [
    ...groups.slice(0, MOST_MENDS).map(([mend, [{ path, line }, ...more]]) =>
      `  ${mend}: ${more.length + 1} (${more.length ? "first " : ""}at ${
        oneLine(path)
      }:${line})`
    ),
    ...others > 0 ? [`  others: ${others}`] : [],
  ];
}

export function summaryOf({ files, nearMisses, excluded }: Adopted): string[] {
  const placed = (path: string, results: readonly CommandResult[]) =>
    results.map((result) => ({ ...result, path }));
  const all = files.flatMap(({ path, commands }) =>
    placed(path, blamed(commands))
  );
  const count = (test: (result: Placed) => unknown) => all.filter(test).length;
  const failures = all.filter(({ status, blockedBy }) =>
    status === "known" || blockedBy
  );
  const likenessOf = ({ expected, actual }: Placed) =>
    likeness(expected, actual);
  const hasOtherNumbers = ({ expected, actual }: Placed) =>
    expected.trim().replace(/\d+/g, "0") === actual.replace(/\d+/g, "0");
  // Most blocks that fail on trial were never an example and its output.
  const missed = [...nearMisses].flatMap(([path, some]) => placed(path, some))
    .filter((each) =>
      isDrift(each) &&
      (likenessOf(each) >= 0.5 || hasOtherNumbers(each) ||
        isResultComment(each.step))
    );
  const drifted = new Map(
    [...missed, ...failures.filter(isDrift)].map((
      each,
    ) => [placeOf(each), each]),
  );
  const drift = [...drifted.values()]
    .map((result) => ({ result, likeness: likenessOf(result) }))
    .sort((a, b) => b.likeness - a.likeness).map(({ result }) => result);
  const rest = failures.filter((result) => !drifted.has(placeOf(result)));
  const unread = files.flatMap(({ unread }) => unread).length;
  const skipped = count(({ status, blockedBy }) =>
    status === "skipped" && !blockedBy
  );
  const compared = count(({ isCompared }) => isCompared);
  const left = [
    skipped > 0 && `${plural(skipped, "command")} skipped`,
    unread > 0 && `${plural(unread, "block")} not read`,
    excluded > 0 && `${plural(excluded, "file")} excluded`,
  ].filter(Boolean);
  return [
    `Compared: ${compared} of ${
      plural(count(({ step }) => showsOutput(step)), "shown output")
    }. ${
      compared > 0
        ? "The check fails if one of these changes."
        : "The check is worth little until some are."
    }`,
    `Only run: ${
      plural(
        count(({ status, isCompared }) => status === "passed" && !isCompared),
        "command",
      )
    }, with no output to compare.`,
    ...drift.length > 0 ? [`Likely drift: ${drift.length}.`] : [],
    ...drift.slice(0, MOST_DRIFT).flatMap(driftLines),
    ...drift.length > MOST_DRIFT
      ? [`  and ${drift.length - MOST_DRIFT} more`]
      : [],
    ...rest.length > 0
      ? [
        `Other known failures: ${rest.length}. To mend them:`,
        ...mendLines(rest, all),
      ]
      : [],
    ...left.length > 0 ? [`Not checked: ${left.join(", ")}.`] : [],
  ];
}
