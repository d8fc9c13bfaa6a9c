/** Gathers the facts that `decision.ts` decides on. */
import { otherEnding } from "../../guess/failures.ts";
import type { Mismatch } from "../judge/outcome.ts";
import { type Change, textsOf } from "../match/changes.ts";
import { commentsStart } from "../match/observation.ts";
import { type CommitTest, commitTestFor } from "../os/last_commit.ts";
import type { Document } from "../read/read.ts";
import type { Example } from "../read/steps.ts";
import type { FixEvidence } from "./decision.ts";
import type { Fix } from "./fix.ts";
import type { Gap, Gaps } from "./gaps.ts";
import { LocalValues } from "./local_values.ts";
import { lostText } from "./lost_text.ts";

/** What the baseline says about an example: that it fails, nothing, or that it did not fail when the baseline was written. */
export type PastVerdict = "failed" | "unknown" | "passed";

/** A directive stands this many lines above its block at most, as a rule. */
const DIRECTIVE_LINES = 2;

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

/** Finds the evidence about the fixes of one document. */
export class EvidenceFinder {
  #isCommitted: CommitTest | undefined;
  #localValues: LocalValues | undefined;

  constructor(readonly document: Document, readonly gaps: Gaps) {}

  #holds(from: number, to: number): boolean {
    return (this.#isCommitted ??= commitTestFor(this.document.path))(from, to);
  }

  /** An example cannot have passed below a gap that was made after the last commit. */
  #isNew({ document, lines: [from, to] }: Gap): boolean {
    return document === this.document &&
      !this.#holds(from - DIRECTIVE_LINES, to);
  }

  evidenceFor(mismatch: Mismatch, fix: Fix, past: PastVerdict): FixEvidence {
    const { step, seen, rules } = mismatch;
    const trust = {
      isNamed: this.document.selection !== undefined,
      isKnownFailure: past === "failed",
    };
    // The author has said that the block is a copy of a file, which is the same in each run.
    if (step.kind === "source") {
      return { ...trust, hasPassed: false, showsOutput: false };
    }
    const gaps = this.gaps.above(step);
    const hasPassed = past === "passed" && this.#holds(...linesOf(step)) &&
      !gaps.some((gap) => this.#isNew(gap));
    this.#localValues ??= new LocalValues(this.document);
    return {
      ...trust,
      hasPassed,
      showsOutput: commentsStart(seen.expected, rules) > 0,
      errorAbove: this.gaps.errorAbove,
      gapAbove: gaps[0]?.name,
      onlyRemoves: onlyRemoves(fix.changes),
      otherEnding: otherEnding(mismatch),
      localValue: this.#localValues.addedBy(fix),
      lostText: lostText(mismatch, fix.changes, hasPassed),
    };
  }
}
