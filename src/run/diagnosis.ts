import {
  type Change,
  changesFor,
  MOST_ALIGNED_LINES,
} from "../match/changes.ts";
import type { Missing } from "../match/tolerance.ts";
import { commentsStart, judge } from "../match/verdict.ts";
import type { Mismatch } from "./outcome.ts";
import {
  clipped,
  type CommandResult,
  type DiffLine,
} from "../report/results.ts";

/** A mismatch, explained. */
export interface Diagnosis {
  readonly result: CommandResult;
  /** What would bring the page up to date; undefined if the output is too long to align. */
  readonly changes: readonly Change[] | undefined;
  /** What the command lacked, unless the page shows that too. */
  readonly missing: Missing | undefined;
  /** Whether the page shows, as its output, what someone typed at another prompt. */
  readonly showsInput: boolean;
}

const CONTEXT_LINES = 2;
const MOST_DIFF_LINES = 30;
const LONGEST_DIFF_LINE = 10_000;
/** How far back the cause of a failure is looked for. */
const MOST_SUSPECTS = 200;

const TYPED_INPUT =
  /^(>>>|[$❯]|[a-z][\w-]*(=#|=?>)|irb\S+[>*]|In \[\d+\]:|\S*\w@[\w.-]+[^$#%]{0,80}[$#%]) \S|^\^[CD]$/;

function showsInput({ seen }: Mismatch): boolean {
  const isTyped = (line: string) => TYPED_INPUT.test(line);
  return seen.expected.some(isTyped) && !seen.actual.some(isTyped);
}

function missingIn(
  { seen, rules }: Mismatch,
  actual: string,
): Missing | undefined {
  const missing = rules.tolerance.findMissing?.(actual);
  const shown = rules.tolerance.findMissing?.(seen.expected.join("\n"));
  return missing?.name === shown?.name ? undefined : missing;
}

function explain(
  mismatch: Mismatch,
  missing: Missing | undefined,
  hasTypedInput: boolean,
): [reason: string, hint: string] {
  const { seen, rules, verdict, step } = mismatch;
  if (mismatch.isInWrongFolder) {
    return [
      "it failed to change folder",
      "make the folder in a setup, or set cwd",
    ];
  }
  if (missing) {
    return [
      `missing ${missing.kind}: ${missing.name}`,
      missing.kind === "program"
        ? `install it, provide it in a setup, or put <!-- rehearse: requires=${missing.name} --> above the block`
        : `provide it in a setup: <!-- rehearse: setup:${step.transcript.adapter.name} ... -->, or setup in rehearse.yaml`,
    ];
  }
  if (hasTypedInput) {
    return [
      "the page shows typed input that the command does not print",
      "commands get no input: give another prompt a block of its own, or skip this block",
    ];
  }
  if (verdict.kind === "hidden-error") {
    return [
      `a wildcard hides an error: ${clipped(verdict.error, 200)}`,
      "if it is meant to fail, show its error on the page",
    ];
  }
  if (verdict.kind === "wrong-status") {
    return [
      `the exit status should be ${verdict.wanted}`,
      seen.exitCode === 0
        ? "the command now succeeds; --fix removes the status from the page"
        : rules.tolerance.assertsStatus
        ? `if it is meant to fail so, end its output with [${seen.exitCode}]`
        : "if it is meant to fail, show its error on the page",
    ];
  }
  if (commentsStart(seen.expected, rules) === 0 && seen.exitCode === 0) {
    return [
      "it prints output that the page leaves out",
      "--fix adds it; undocumented-output: ignore allows it",
    ];
  }
  if (
    rules.match === "normal" &&
    judge(seen, { ...rules, match: "unordered" }).kind === "passed"
  ) {
    return [
      "the same lines come in another order",
      "if the order varies, put <!-- rehearse: match=unordered --> above the block",
    ];
  }
  return [
    "the output differs",
    seen.exitCode === 0
      ? "if the new output is right, run --fix; where it varies, write ..."
      : "the command failed; if it is meant to, run --fix --force",
  ];
}

function shortDiff(changes: readonly Change[]): DiffLine[] {
  const lines: DiffLine[] = [];
  const isChanged = ({ kind }: Change) => kind !== "same";
  const end =
    changes.findLastIndex((change) => isChanged(change) || change.text.trim()) +
    1;
  let omitted = 0;
  for (let at = 0; at < end; at++) {
    const isShown = lines.length < MOST_DIFF_LINES &&
      changes.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)
        .some(isChanged);
    if (!isShown) {
      omitted++;
      continue;
    }
    if (omitted > 0) lines.push(omitted);
    omitted = 0;
    lines.push({
      kind: changes[at].kind,
      text: clipped(changes[at].text, LONGEST_DIFF_LINE),
    });
  }
  return omitted > 0 && lines.length > 0 ? [...lines, omitted] : lines;
}

function mentions(command: string, name: string): boolean {
  return command.includes(name) &&
    (/\W/.test(name) || new RegExp(`\\b${name}\\b`).test(command));
}

/** The line of the earlier failure that most likely led to this one. */
function likelyCause(
  { rules }: Mismatch,
  result: CommandResult,
  missing: Missing | undefined,
  failures: readonly CommandResult[],
): number | undefined {
  const suspects = failures.slice(-MOST_SUSPECTS).filter(({ exitCode }) =>
    exitCode !== 0
  );
  const cause = rules.tolerance.blamesEarlierFailure?.(result.actual)
    ? suspects.findLast(({ adapter }) => adapter === result.adapter)
    : missing &&
      suspects.findLast(({ reason, command }) =>
        reason === result.reason || mentions(command, missing.name)
      );
  return cause?.causedBy ?? cause?.line;
}

/** Says why a command failed and what to do, given the document's failures before it. */
export function diagnose(
  mismatch: Mismatch,
  bare: CommandResult,
  failures: readonly CommandResult[],
): Diagnosis {
  const { seen, rules } = mismatch;
  const missing = missingIn(mismatch, bare.actual);
  const hasTypedInput = showsInput(mismatch);
  const [reason, hint] = explain(mismatch, missing, hasTypedInput);
  const isAlignable = seen.actual.length <= MOST_ALIGNED_LINES;
  const changes = isAlignable ? changesFor(seen, rules) : undefined;
  const diff = changes && rules.match !== "ignore" ? shortDiff(changes) : [];
  const result = { ...bare, reason, hint, diff };
  const causedBy = likelyCause(mismatch, result, missing, failures);
  return {
    result: causedBy ? { ...result, causedBy } : result,
    changes,
    missing,
    showsInput: hasTypedInput,
  };
}
