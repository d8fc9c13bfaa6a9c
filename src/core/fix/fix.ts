import { afterPrompt } from "../adapter/notation.ts";
import {
  type Change,
  MOST_ALIGNED_LINES,
  textsOf,
} from "../match/line_change.ts";
import { type Capture, kindsOf, partsOf } from "../match/kinds.ts";
import { hasControlCharacters } from "../match/terminal.ts";
import { judge } from "../judge/verdict.ts";
import type { Mismatch } from "../judge/outcome.ts";
import { withKeptWildcards } from "./kept_wildcards.ts";

/** A change to one command's output that would make it pass, if the page then reads back right. */
export interface Fix extends Mismatch {
  readonly changes: readonly Change[];
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** The ids that the fixed page binds. */
  readonly captures: readonly Capture[];
}

const VARYING_KINDS = ["hash", "uuid", "date", "duration"] as const;

/** The warning for a fix whose new lines hold a value that another run is likely to print differently. */
export function noticeOf(
  { step, rules, removed, added }: Fix,
): string | undefined {
  const listed = rules.varies ?? [];
  const unlisted = VARYING_KINDS.filter((name) => !listed.includes(name));
  // The listed kinds take their values first, or the pieces of a UUID would pass for hashes.
  const kinds = kindsOf([...listed, ...unlisted], rules.folders);
  const valuesIn = (lines: readonly string[]) =>
    lines.flatMap((line) => partsOf(line, kinds, "shown"))
      .filter((part) => typeof part !== "string");
  const old = new Set(valuesIn(removed).map(({ text }) => text));
  const fresh = valuesIn(added).filter(({ text }) => !old.has(text));
  const names = unlisted.filter((name) =>
    fresh.some(({ kind }) => kind.name === name)
  ).join(", ");
  return names && step.kind !== "source"
    ? `the fix records a value that is likely to change: add varies: [${names}] to rehearse.yaml`
    : undefined;
}

/** Why the page cannot take these changes: a slip in it makes other text look like output, or the new lines would not be output. */
function faultIn({ seen, step, removed, added }: Fix): string | undefined {
  if (removed.length > 0 && /(?<!\\)\\[ \t]+(#.*)?$/.test(seen.command)) {
    return "a space follows the backslash that ends its line, so the command does not go on: remove the space";
  }
  const isCutShort = removed.some((line) => line.trim() === "") ||
    removed.length > added.length;
  if (step.slot.block.isUnclosed && isCutShort) {
    return "its block has no closing fence, so the text below it may not be output: close the block";
  }
  const hasNoEffect = removed.length + added.length === 0;
  if (hasNoEffect || (step.mustFail && seen.exitCode === 0)) {
    return "no change to its output would make it pass";
  }
  const prompt = step.opening?.prompt;
  if (prompt && added.some((line) => afterPrompt(line, prompt) !== undefined)) {
    return "a line of its output would be read as a prompt, and run";
  }
  if (step.slot.leads && /[\u2028\u2029]/.test(seen.actual.join(""))) {
    return "its output holds one of Unicode's line separators, which can end a comment";
  }
  if (added.some(hasControlCharacters)) {
    return "its output holds escape codes, which match=normal would apply";
  }
}

/** The change that would mend a mismatch, or why there is none, even under `--force`. */
export function fixFor(mismatch: Mismatch): Fix | string {
  const { step, seen, rules, problem } = mismatch;
  const { caution, restyle } = rules.tolerance;
  if (problem.kind === "wrong-folder") {
    return "the rest of the page would then run in the wrong folder";
  }
  if (step.joins) return "its output stands in a later block";
  if (rules.match === "ignore") {
    return step.scope.settings.match === "ignore"
      ? "match=ignore checks only the exit status"
      : "the page shows no output for it";
  }
  const doubt = caution?.(seen.command, rules);
  if (doubt) return doubt;
  let { changes } = mismatch;
  if (changes === undefined) {
    const most = MOST_ALIGNED_LINES.toLocaleString("en");
    return `the output has more than ${most} lines`;
  }
  if (rules.match !== "exact") {
    changes = restyle?.(changes, rules, seen.command, seen.output) ?? changes;
    changes = withKeptWildcards(changes, rules.ellipsis);
  }
  const expected = changes.filter(({ kind }) => kind !== "removed")
    .map(({ text }) => text);
  const verdict = rules.varies?.length
    ? judge({ ...seen, expected }, rules)
    : undefined;
  const fix = {
    ...mismatch,
    changes,
    removed: textsOf(changes, "removed"),
    added: textsOf(changes, "added"),
    captures: verdict?.kind === "passed" && verdict.captures || [],
  };
  return faultIn(fix) ?? fix;
}
