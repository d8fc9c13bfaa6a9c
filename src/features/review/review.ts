import { objectionsTo } from "../../core/fix/decision.ts";
import { noticeOf } from "../../core/fix/fix.ts";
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
    { document, byStep }: Proposals,
    results: readonly CommandResult[],
  ): Promise<void> {
    const offered = results.flatMap((result) => {
      const { fix, evidence, refusal } = byStep.get(result.step) ?? {};
      return fix ? [{ result, fix, evidence, refusal }] : [];
    });
    for (const [at, { result, fix, evidence, refusal }] of offered.entries()) {
      const answer = this.#lastingAnswer ?? await this.ask({
        path: document.path,
        result: {
          ...result,
          diff: shortDiff(fix.changes, Infinity),
          warning: noticeOf(fix),
        },
        objections: evidence ? objectionsTo(evidence) : [],
        number: at + 1,
        count: offered.length,
      });
      if (answer === "all" || answer === "quit") this.#lastingAnswer = answer;
      const refusals = {
        yes: undefined,
        no: "it was declined",
        all: refusal,
        quit: refusal ?? "the review ended before it",
      };
      byStep.set(result.step, { fix, refusal: refusals[answer] });
    }
  }
}
