import { objectionsTo } from "../../core/fix/decision.ts";
import { type Fix, noticeOf } from "../../core/fix/fix.ts";
import type { Proposals } from "../../core/fix/proposals.ts";
import { type CommandResult, shortDiff } from "../../report/results.ts";

/** A fix that waits for an answer. */
export interface OfferedFix {
  readonly path: string;
  /** The failure, with the whole of the fix as its diff. */
  readonly result: CommandResult;
  /** Why `--fix` would leave it; empty if it would not. */
  readonly objections: readonly string[];
  /** Its place among those of its file, from 1. */
  readonly number: number;
  readonly count: number;
}

export type ReviewAnswer = "yes" | "no" | "all" | "quit";

/** Keeps only the fixes that the user accepts. An answer of `all` or `quit` holds for later documents too. */
export class Reviewer {
  #lastingAnswer: "all" | "quit" | undefined;

  constructor(readonly ask: (offer: OfferedFix) => Promise<ReviewAnswer>) {}

  /** Asks about each of a document's results that has a fix. */
  async review(
    { document, possible, evidence, left }: Proposals,
    results: readonly CommandResult[],
  ): Promise<void> {
    const offered = results.filter(({ step }) => possible.has(step));
    for (const [at, result] of offered.entries()) {
      const { step } = result;
      const fix = possible.get(step) as Fix;
      const facts = evidence.get(step);
      const answer = this.#lastingAnswer ?? await this.ask({
        path: document.path,
        result: {
          ...result,
          diff: shortDiff(fix.changes, Infinity),
          warning: noticeOf(fix),
        },
        objections: facts ? objectionsTo(facts) : [],
        number: at + 1,
        count: offered.length,
      });
      if (answer === "all" || answer === "quit") this.#lastingAnswer = answer;
      if (answer === "yes") left.delete(step);
      else if (answer === "no") left.set(step, "it was declined");
      else if (answer === "quit" && !left.has(step)) {
        left.set(step, "the review ended before it");
      }
    }
  }
}
