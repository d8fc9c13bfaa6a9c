import { unwritable } from "../../core/fix/fix_document.ts";
import { type Fix, noticeOf } from "../../core/fix/fix.ts";
import type { Step } from "../../core/read/steps.ts";
import { type CommandResult, shortDiff } from "../../report/results.ts";
import type { Ledger } from "../../app/ledger.ts";

/** A fix that waits for an answer. */
export interface Offer {
  readonly path: string;
  /** The failure, with the whole of the fix as its diff. */
  readonly result: CommandResult;
  /** Why `--fix` would leave it. */
  readonly doubt?: string;
  /** Its place among those of its file, from 1. */
  readonly number: number;
  readonly count: number;
}

export type Answer = "yes" | "no" | "all" | "quit";

/** Keeps only the fixes that the user accepts. An answer of `all` or `quit` holds for later documents too. */
export class Reviewer {
  #standing: "all" | "quit" | undefined;

  constructor(readonly ask: (offer: Offer) => Promise<Answer>) {}

  async review(ledger: Ledger): Promise<void> {
    const { document, doubtful } = ledger;
    const sure = new Map<Step, Fix>(ledger.fixes.map((fix) => [fix.step, fix]));
    const all = new Map([...doubtful, ...sure]);
    const refused = doubtful.size > 0
      ? unwritable(document, [...all.values()])
      : undefined;
    const results = ledger.results.filter(({ step }) =>
      sure.has(step) ||
      (all.has(step) && !refused?.has(step) && ledger.isWanted(step))
    );
    const declined = new Map<Step, string>();
    for (const [at, result] of results.entries()) {
      const { step, unfixed: doubt } = result;
      const fix = all.get(step) as Fix;
      const answer = this.#standing ?? await this.ask({
        path: document.path,
        result: {
          ...result,
          diff: shortDiff(fix.changes, Infinity),
          warning: noticeOf(fix),
        },
        doubt,
        number: at + 1,
        count: results.length,
      });
      if (answer === "all" || answer === "quit") this.#standing = answer;
      if (answer === "yes" && doubt) ledger.accept(fix);
      if (answer === "no") declined.set(step, "it was declined");
      if (answer === "quit") declined.set(step, "the review ended before it");
    }
    ledger.leave(declined);
    // Fixes that hold together need not hold apart.
    if (ledger.fixes.length > 0) {
      ledger.leave(unwritable(document, ledger.fixes));
    }
  }
}
