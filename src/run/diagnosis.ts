import {
  type Change,
  changesFor,
  MOST_ALIGNED_LINES,
} from "../match/changes.ts";
import { type Remedy, remedyFor } from "../match/remedy.ts";
import { needsTerminal } from "../match/terminal_signs.ts";
import type { Missing } from "../match/tolerance.ts";
import { commentsStart, judge } from "../match/verdict.ts";
import { because, type Cause } from "../model/cause.ts";
import { clipped, type Mismatch, type Outcome } from "./outcome.ts";

/** How far back the cause of a failure is looked for. */
const MOST_SUSPECTS = 200;

const TYPED_INPUT =
  /^(>>>|[$❯]|[a-z][\w-]*(=#|=?>)|irb\S+[>*]|In \[\d+\]:|\S*\w@[\w.-]+[^$#%]{0,80}[$#%]) \S|^\^[CD]$/;

const SHOW_ERROR = "if it is meant to fail, show its error on the page";

function missingIn(
  { seen, rules, actual = "" }: Mismatch,
): Missing | undefined {
  const missing = rules.tolerance.findMissing?.(actual);
  const shown = rules.tolerance.findMissing?.(seen.expected.join("\n"));
  return missing?.name === shown?.name ? undefined : missing;
}

function remedyOf(
  { seen, rules, verdict, step }: Mismatch,
  changes: readonly Change[] | undefined,
): Remedy | undefined {
  if (changes === undefined || verdict.kind !== "wrong-output") return;
  const leeway = remedyFor(seen, rules);
  const wantsTerminal = !leeway?.varies && !step.scope.settings.terminal &&
    needsTerminal(seen, changes);
  return wantsTerminal ? { ...leeway, terminal: true } : leeway;
}

function explainRemedy({ varies, match, terminal }: Remedy): Cause {
  const above = (directive: string) =>
    `put <!-- rehearse: ${directive} --> above the block`;
  if (terminal) {
    return because(
      "the output differs",
      `the page seems to show a terminal, and this ran on pipes: ${
        above("terminal")
      }, or set terminal: true`,
    );
  }
  if (varies) {
    return because(
      "the output differs in values that may vary",
      `if they do, add varies: [${varies.join(", ")}]${
        match ? ` and match: ${match}` : ""
      } to rehearse.yaml`,
    );
  }
  return match === "words"
    ? because(
      "the output differs only in spaces and line ends",
      `run --fix; if they vary, ${above("match=words")}`,
    )
    : because(
      "the same lines come in another order",
      `if the order varies, ${above("match=unordered")}`,
    );
}

function explain(
  { seen, rules, verdict, step }: Mismatch,
  missing: Missing | undefined,
  remedy: Remedy | undefined,
): Cause {
  if (missing) {
    return {
      kind: "missing",
      reason: `missing ${missing.kind}: ${missing.name}`,
      hint: missing.kind === "program"
        ? `install it, provide it in a setup, or put <!-- rehearse: requires=${missing.name} --> above the block`
        : `provide it under setup in rehearse.yaml, or put <!-- rehearse: setup:${step.adapter.name} ... --> above the block`,
    };
  }
  const isTyped = (line: string) => TYPED_INPUT.test(line);
  if (seen.expected.some(isTyped) && !seen.actual.some(isTyped)) {
    return {
      kind: "typed-input",
      reason: "the page shows typed input that the command does not print",
      hint: remedy?.terminal
        ? explainRemedy(remedy).hint
        : "commands get no input: give another prompt a block of its own, or skip this block",
    };
  }
  if (verdict.kind === "hidden-error") {
    return because(
      `a wildcard hides an error: ${clipped(verdict.error, 200)}`,
      SHOW_ERROR,
    );
  }
  if (verdict.kind === "wrong-status") {
    return because(
      `the exit status should be ${verdict.wanted}`,
      seen.exitCode === 0
        ? "the command now succeeds; --fix removes the status from the page"
        : rules.tolerance.assertsStatus
        ? `if it is meant to fail so, end its output with [${seen.exitCode}]`
        : SHOW_ERROR,
    );
  }
  if (
    rules.varies?.length &&
    judge(seen, { ...rules, bindings: undefined }).kind === "passed"
  ) {
    return because(
      "an id disagrees with the earlier commands",
      "the page must write one real value as one id throughout; --fix does that",
    );
  }
  if (remedy) return explainRemedy(remedy);
  if (commentsStart(seen.expected, rules) === 0 && seen.exitCode === 0) {
    return because(
      "it prints output that the page leaves out",
      "--fix adds it; undocumented-output: ignore allows it",
    );
  }
  return because(
    "the output differs",
    seen.exitCode === 0
      ? "if the new output is right, run --fix; where it varies, write ..."
      : "the command failed; if it is meant to, run --fix --force",
  );
}

function mentions(command: string, name: string): boolean {
  return command.includes(name) &&
    (/\W/.test(name) || new RegExp(`\\b${name}\\b`).test(command));
}

/** The line of the earlier failure that most likely led to this one. */
function likelyCause(
  { rules, step, actual = "" }: Mismatch,
  missing: Missing | undefined,
  failures: readonly Outcome[],
): number | undefined {
  const suspects = failures.slice(-MOST_SUSPECTS).filter(({ exitCode }) =>
    exitCode !== 0
  );
  const cause = rules.tolerance.blamesEarlierFailure?.(actual)
    ? suspects.findLast((each) => each.step.adapter?.name === step.adapter.name)
    : missing &&
      suspects.findLast((each) =>
        each.missing?.name === missing.name ||
        mentions(each.step.text, missing.name)
      );
  return cause?.causedBy ?? cause?.step.line;
}

/** Says why a command failed and what would mend its page, given the document's failures before it. */
export function diagnose(
  mismatch: Mismatch,
  failures: readonly Outcome[],
): Mismatch {
  const { seen, rules, cause } = mismatch;
  const missing = missingIn(mismatch);
  const changes = seen.actual.length <= MOST_ALIGNED_LINES
    ? changesFor(seen, rules)
    : undefined;
  const remedy = missing ? undefined : remedyOf(mismatch, changes);
  return {
    ...mismatch,
    missing,
    cause: cause ?? explain(mismatch, missing, remedy),
    causedBy: likelyCause(mismatch, missing, failures),
    changes,
    remedy,
  };
}
