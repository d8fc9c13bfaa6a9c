/** Gathers the facts that `decision.ts` decides on. */
import { otherEnding, unshownFailure } from "../../guess/failures.ts";
import { afterPrompt } from "../adapter/notation.ts";
import {
  hasFailed,
  isMismatch,
  type Mismatch,
  type Outcome,
} from "../judge/outcome.ts";
import { textsOf } from "../match/line_change.ts";
import { commentsStart } from "../match/observation.ts";
import type { Document } from "../read/read.ts";
import { type Example, isExample } from "../read/steps.ts";
import { NO_VALUE } from "./authored_text.ts";
import type { FixEvidence } from "./decision.ts";
import type { Fix } from "./fix.ts";
import { areCommitted, Gaps } from "./gaps.ts";
import { localValueIn } from "./local_values.ts";
import { lostText, respelledCharacters } from "./lost_text.ts";

/** What the baseline says about an example, if anything: that it fails, or that it did not when the baseline was written. */
export type PastVerdict = "failed" | "passed";

/** Whether the change loses words or whole lines, and brings no new word or sign. `None`, which stands for an unset variable, is no word. */
function onlyRemoves({ removed, added }: Fix): boolean {
  const tokensOf = (lines: readonly string[]) =>
    lines.join("\n").match(/[\p{L}\p{N}]+|\S/gu) ?? [];
  const old = tokensOf(removed);
  const fresh = tokensOf(added).filter((token) => !NO_VALUE.test(token));
  if (fresh.length === 0) return old.length > 0;
  const lost = Map.groupBy(old, (token) => token);
  return fresh.every((token) => lost.get(token)?.pop()) &&
    /[\p{L}\p{N}]/u.test([...lost.values()].flat().join(""));
}

/** Whether the command has failed with the status that the next one shows, as `echo $?` does. */
function failsAsShownNext({ step, seen }: Mismatch, { steps }: Document) {
  if (!step.statusShownNext || seen.exitCode === 0) return false;
  const next = steps[steps.indexOf(step) + 1];
  return isExample(next) &&
    next.expected[0]?.match(/\d+/)?.[0] === String(seen.exitCode);
}

/** The last line of an example, with its output. */
function endOf({ line, slot }: Example): number {
  const last = Math.max(slot.inputEnd - 1, slot.places.at(-1) ?? 0);
  return (slot.block.places[last] ?? line - 1) + 1;
}

/** Follows the outcomes of documents that run together, and finds the evidence about each fix. */
export class EvidenceFinder {
  readonly gaps = new Gaps();
  /** The commands that a wrong output held behind a prompt. On the page, those lines are output too. */
  readonly #printedCommands = new Set<string | undefined>();

  /** Call it for each outcome, in order, after any `evidenceFor` it. */
  note(
    outcome: Outcome,
    { past, excuse }: { past?: PastVerdict; excuse?: object } = {},
  ): void {
    const { changes = [], step } = outcome;
    const prompt = isExample(step) && step.opening?.prompt;
    for (const line of textsOf(changes, "added")) {
      if (prompt) this.#printedCommands.add(afterPrompt(line, prompt));
    }
    // A linter may always have exited with 1, and its new count holds nothing back.
    const isAsBefore = past === "passed" && respelledCharacters({
      removed: textsOf(changes, "removed"),
      added: textsOf(changes, "added"),
    });
    const isError = isMismatch(outcome)
      ? unshownFailure(outcome) !== undefined && !isAsBefore &&
        !failsAsShownNext(outcome, this.gaps.document)
      : hasFailed(outcome);
    this.gaps.note(outcome, isError, excuse !== undefined);
  }

  evidenceFor(mismatch: Mismatch, fix: Fix, past?: PastVerdict): FixEvidence {
    const { step, seen, rules } = mismatch;
    const { document, errorAbove, isCommitted } = this.gaps;
    const trust = {
      isNamed: document.selection !== undefined,
      isKnownFailure: past === "failed",
    };
    // The author has said that the block is a copy of a file, which is the same in each run.
    if (step.kind === "source") {
      return { ...trust, hasPassed: false, showsOutput: false };
    }
    const gaps = this.gaps.above(step);
    const hasPassed = past === "passed" &&
      isCommitted(step.line, endOf(step)) && gaps.every(areCommitted);
    // One other letter in a word is no sign of a new failure, though another count is.
    const isReworded = hasPassed &&
      fix.added.every(({ length }) => length > 1) &&
      /^\p{L}+$/u.test(respelledCharacters(fix) ?? "");
    return {
      ...trust,
      hasPassed,
      showsOutput: commentsStart(seen.expected, rules) > 0,
      errorAbove,
      gapAbove: gaps[0]?.first,
      onlyRemoves: onlyRemoves(fix),
      otherEnding: isReworded || failsAsShownNext(mismatch, document)
        ? undefined
        : otherEnding(mismatch),
      localValue: localValueIn(fix, document),
      lostText: this.#printedCommands.has(step.text)
        ? "its own line may be output of a command above it"
        : lostText(fix, hasPassed),
    };
  }
}
