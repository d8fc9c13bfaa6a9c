/** Gathers the facts that `decision.ts` decides on. */
import { otherEnding, unshownFailure } from "../../guess/failures.ts";
import { hasFailed, type Mismatch, type Outcome } from "../judge/outcome.ts";
import { type Change, textsOf } from "../match/changes.ts";
import { commentsStart } from "../match/observation.ts";
import { type CommitTest, commitTestFor } from "../os/last_commit.ts";
import type { Document } from "../read/read.ts";
import type { Example } from "../read/steps.ts";
import type { FixEvidence } from "./decision.ts";
import type { Fix } from "./fix.ts";
import { Gaps } from "./gaps.ts";
import { LocalValues } from "./local_values.ts";
import { lostText, respelledCharacters } from "./lost_text.ts";

/** What the baseline says about an example: that it fails, nothing, or that it did not fail when the baseline was written. */
export type PastVerdict = "failed" | "unknown" | "passed";

/** Whether the change loses words or whole lines, and brings no new word or sign. */
function onlyRemoves(changes: readonly Change[]): boolean {
  const tokensOf = (kind: Change["kind"]) =>
    textsOf(changes, kind).join("\n").match(/[\p{L}\p{N}]+|\S/gu) ?? [];
  const [removed, added] = [tokensOf("removed"), tokensOf("added")];
  if (added.length === 0) return removed.length > 0;
  const lost = Map.groupBy(removed, (token) => token);
  return added.every((token) => lost.get(token)?.pop()) &&
    /[\p{L}\p{N}]/u.test([...lost.values()].flat().join(""));
}

/** The first and the last line of an example, with its output. */
function linesOf({ line, slot }: Example): [number, number] {
  const last = Math.max(slot.inputEnd - 1, slot.places.at(-1) ?? 0);
  return [line, (slot.block.places[last] ?? line - 1) + 1];
}

/** Follows the outcomes of documents that run together, and finds the evidence about each fix. */
export class EvidenceFinder {
  readonly #commitTests = new Map<Document, CommitTest>();
  readonly #localValues = new Map<Document, LocalValues>();
  readonly #gaps = new Gaps((...place) => this.#isCommitted(...place));

  /** With no baseline nothing has passed, so git is not asked. */
  constructor(readonly hasBaseline: boolean) {}

  #isCommitted(document: Document, from: number, to: number): boolean {
    if (!this.hasBaseline) return false;
    const test = this.#commitTests.get(document) ??
      commitTestFor(document.path);
    this.#commitTests.set(document, test);
    return test(from, to);
  }

  /** Call it for each outcome, in order, after any `evidenceFor` it. */
  note(
    document: Document,
    outcome: Outcome | Mismatch,
    { past, isKnown }: { past: PastVerdict; isKnown: boolean },
  ): void {
    const isError = "seen" in outcome
      ? unshownFailure(outcome) !== undefined &&
        !(past === "passed" && respelledCharacters(outcome.changes ?? []))
      : hasFailed(outcome);
    this.#gaps.reach(outcome.step, document);
    this.#gaps.note(outcome, isError, isKnown);
  }

  evidenceFor(
    document: Document,
    mismatch: Mismatch,
    fix: Fix,
    past: PastVerdict,
  ): FixEvidence {
    const { step, seen, rules } = mismatch;
    const trust = {
      isNamed: document.selection !== undefined,
      isKnownFailure: past === "failed",
    };
    // The author has said that the block is a copy of a file, which is the same in each run.
    if (step.kind === "source") {
      return { ...trust, hasPassed: false, showsOutput: false };
    }
    this.#gaps.reach(step, document);
    const gaps = this.#gaps.above(step);
    const hasPassed = past === "passed" &&
      this.#isCommitted(document, ...linesOf(step)) &&
      !gaps.some(({ hasNew }) => hasNew);
    // A linter may always have exited with 1. One other letter is no sign of a new failure, though another count is.
    const isReworded = hasPassed &&
      /^\p{L}+$/u.test(respelledCharacters(fix.changes) ?? "");
    const values = this.#localValues.get(document) ?? new LocalValues(document);
    this.#localValues.set(document, values);
    return {
      ...trust,
      hasPassed,
      showsOutput: commentsStart(seen.expected, rules) > 0,
      errorAbove: this.#gaps.errorAbove,
      gapAbove: gaps[0]?.first,
      onlyRemoves: onlyRemoves(fix.changes),
      otherEnding: isReworded ? undefined : otherEnding(mismatch),
      localValue: values.addedBy(fix),
      lostText: lostText(mismatch, fix.changes, hasPassed),
    };
  }
}
