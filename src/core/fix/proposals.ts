import type { Document } from "../read/read.ts";
import type { Step } from "../read/steps.ts";
import { type FixEvidence, reasonToLeave } from "./decision.ts";
import { splicesOf } from "./edits.ts";
import type { Fix } from "./fix.ts";
import { soundFixes } from "./verify.ts";

const MISREAD =
  "written into the page, its output would be read as a prompt, as input or as a different result";

/** The fixes for one document: those that are to be written, and why each of the others is left. */
export class Proposals {
  /** Every fix that could be written, left or not. `--review` offers these. */
  readonly possible = new Map<Step, Fix>();
  /** Absent for a fix that needs none, as under `--force`. */
  readonly evidence = new Map<Step, FixEvidence>();
  readonly left = new Map<Step, string>();

  constructor(readonly document: Document) {}

  get accepted(): Fix[] {
    return [...this.possible.values()].filter(({ step }) =>
      !this.left.has(step)
    );
  }

  /** Leaves the step's fix, unless the evidence allows it. */
  decide(step: Step, evidence: FixEvidence): void {
    this.evidence.set(step, evidence);
    const reason = reasonToLeave(evidence);
    if (reason) this.left.set(step, reason);
  }

  /** Gives up those of the fixes that the page cannot hold. */
  dropUnwritable(fixes = this.accepted): void {
    if (fixes.length === 0) return;
    const { format, source } = this.document;
    const writable = fixes.filter((fix) => {
      const written = format.write(fix.step.slot.block, splicesOf(fix), source);
      if ("refusal" in written) this.#drop(fix, written.refusal);
      return !("refusal" in written);
    });
    const sound = new Set(soundFixes(this.document, writable));
    for (const fix of writable) if (!sound.has(fix)) this.#drop(fix, MISREAD);
  }

  #drop({ step }: Fix, reason: string): void {
    this.possible.delete(step);
    this.left.set(step, reason);
  }
}
