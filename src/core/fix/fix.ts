import { afterPrompt } from "../adapter/notation.ts";
import { type Change, MOST_ALIGNED_LINES, textsOf } from "../match/changes.ts";
import type { MatchRules } from "../match/compare.ts";
import { type Capture, kindsOf, partsOf, type Value } from "../match/kinds.ts";
import { hasControlCharacters } from "../match/terminal.ts";
import type { Observation } from "../match/observation.ts";
import { judge } from "../judge/verdict.ts";
import type { Example } from "../read/steps.ts";
import type { Mismatch } from "../judge/outcome.ts";
import { withKeptWildcards } from "./kept_wildcards.ts";

/** A change to one command's output that would make it pass, if the page then reads back right. */
export interface Fix {
  readonly step: Example;
  readonly seen: Observation;
  readonly rules: MatchRules;
  readonly changes: readonly Change[];
  /** What the fixed page binds. */
  readonly captures?: readonly Capture[];
  /** The values that it records, of kinds that often vary. */
  readonly varying: readonly Value[];
}

const VARYING_KINDS = ["hash", "uuid", "date", "duration"] as const;

function capturesAfter({ seen, rules }: Mismatch, changes: readonly Change[]) {
  const expected = changes.filter(({ kind }) => kind !== "removed").map((
    { text },
  ) => text);
  const verdict = judge({ ...seen, expected }, rules);
  return verdict.kind === "passed" ? verdict.captures : undefined;
}

/** The values in new lines that another run is likely to print differently. */
function varyingValues(
  { rules }: Mismatch,
  changes: readonly Change[],
): Value[] {
  const listed = rules.varies ?? [];
  const unlisted = VARYING_KINDS.filter((name) => !listed.includes(name));
  // The listed kinds take their values first, or the pieces of a UUID would pass for hashes.
  const kinds = kindsOf([...listed, ...unlisted], rules.folders);
  const valuesIn = (kind: Change["kind"]) =>
    textsOf(changes, kind).flatMap((line) => partsOf(line, kinds, "shown"))
      .filter((part) => typeof part !== "string");
  const old = new Set(valuesIn("removed").map(({ text }) => text));
  return valuesIn("added").filter(({ kind, text }) =>
    !old.has(text) && unlisted.some((name) => name === kind.name)
  );
}

/** The warning for a fixed command. */
export function noticeOf({ varying }: Fix): string | undefined {
  if (varying.length === 0) return undefined;
  const kinds = new Set(varying.map(({ kind }) => kind.name));
  return `the fix records a value that is likely to change: add varies: [${
    [...kinds].join(", ")
  }] to rehearse.yaml`;
}

/** A slip in the page that makes other text look like output. */
function markupFault(
  { seen, step }: Mismatch,
  changes: readonly Change[],
): string | undefined {
  const removed = textsOf(changes, "removed");
  if (removed.length === 0) return;
  if (/(?<!\\)\\[ \t]+(#.*)?$/.test(seen.command)) {
    return "a space follows the backslash that ends its line, so the command does not go on: remove the space";
  }
  const isCutShort = removed.some((line) => line.trim() === "") ||
    removed.length > textsOf(changes, "added").length;
  if (step.slot.block.isUnclosed && isCutShort) {
    return "its block has no closing fence, so the text below it may not be output: close the block";
  }
}

/** The change that would mend a mismatch, or why there is none, even under `--force`. */
export function fixFor(mismatch: Mismatch): Fix | string {
  const { step, seen, rules } = mismatch;
  if (mismatch.problem.kind === "wrong-folder") {
    return "the rest of the page would then run in the wrong folder";
  }
  if (step.mustFail && seen.exitCode === 0) {
    return "no change to its output would make it pass";
  }
  if (step.slot.leads && /[\u2028\u2029]/.test(seen.actual.join(""))) {
    return "its output holds one of Unicode's line separators, which can end a comment";
  }
  if (step.joins) return "its output stands in a later block";
  if (rules.match === "ignore") {
    return step.scope.settings.match === "ignore"
      ? "match=ignore checks only the exit status"
      : "the page shows no output for it";
  }
  const caution = rules.tolerance.caution?.(seen.command, rules);
  if (caution) return caution;
  if (mismatch.changes === undefined) {
    return `the output has more than ${
      MOST_ALIGNED_LINES.toLocaleString("en")
    } lines`;
  }
  const changes = rules.match === "exact"
    ? mismatch.changes
    : withKeptWildcards(
      rules.tolerance.restyle?.(
        mismatch.changes,
        rules,
        seen.command,
        seen.output,
      ) ??
        mismatch.changes,
      rules.ellipsis,
    );
  const fault = markupFault(mismatch, changes);
  if (fault) return fault;
  if (changes.every(({ kind }) => kind === "same")) {
    return "no change to its output would make it pass";
  }
  const added = textsOf(changes, "added");
  const prompt = step.opening?.prompt;
  if (prompt && added.some((line) => afterPrompt(line, prompt) !== undefined)) {
    return "a line of its output would be read as a prompt, and run";
  }
  if (added.some(hasControlCharacters)) {
    return "its output holds escape codes, which match=normal would apply";
  }
  const captures = rules.varies?.length
    ? capturesAfter(mismatch, changes)
    : undefined;
  return {
    step,
    seen,
    rules,
    changes,
    captures,
    varying: step.kind === "source" ? [] : varyingValues(mismatch, changes),
  };
}
