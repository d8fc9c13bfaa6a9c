import { Bindings } from "../match/bindings.ts";
import type { MatchRules } from "../match/compare.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Ending } from "../model/ending.ts";
import type { Example } from "../read/steps.ts";
import { hasFailed, isMismatch, type Outcome, outcomeOf } from "./outcome.ts";

/** A prompt opens a line of its own. The statements of a pasted block print on where the last left off. */
function joined(earlier: Ending, later: Ending, { pasted }: Example): Ending {
  if (later.kind !== "finished" && later.kind !== "exited") return later;
  const lines = (text = "") =>
    pasted || text === "" || text.endsWith("\n") ? text : `${text}\n`;
  return {
    ...later,
    output: lines(earlier.output) + later.output,
    errors: lines(earlier.errors) + (later.errors ?? ""),
    exitCode: later.ended || later.endsBlock
      ? later.exitCode
      : later.exitCode || earlier.exitCode,
  };
}

/** Judges the endings of examples that run together, in order. It knows nothing of interpreters. */
export class Judge {
  bindings = new Bindings();
  /** What a path on the page stands for. */
  folders: MatchRules["folders"];
  /** What earlier commands printed that a later one is to be compared with. */
  #carried: { block: CodeBlock; ending: Ending } | undefined;
  /** The current document's failures so far, one of which may be the cause of a later one. */
  #failures: Outcome[] = [];

  startDocument(): void {
    this.#failures = [];
  }

  /** The step, with rules that know the real values of its page's ids and paths. */
  withValues<Kind extends Example>(step: Kind): Kind {
    const { bindings, folders } = this;
    return { ...step, rules: { ...step.rules, bindings, folders } };
  }

  /** What an ending means. A command that is tried again may have several. */
  outcomeOf(
    step: Example,
    ending: Ending,
    hasLostFolder = false,
  ): Outcome {
    const forms =
      ending.kind === "finished" && step.adapter?.formsFor?.(ending, step) ||
      [];
    const { rules } = step.rules.varies?.length ? this.withValues(step) : step;
    const judged = (output: string) => {
      const form = output === ending.output ? ending : { ...ending, output };
      const whole = this.#withEarlier(step, form);
      const outcome = outcomeOf(step, whole, hasLostFolder, rules);
      outcome.ending = form;
      return outcome;
    };
    const first = judged(forms[0] ?? ending.output);
    if (!hasFailed(first) || step.joins) return first;
    return forms.slice(1).map(judged).find((outcome) => !hasFailed(outcome)) ??
      first;
  }

  /** The ending to judge. Output that a later command shows is carried on to that one. */
  #withEarlier(step: Example, ending: Ending): Ending {
    const whole = this.#carried?.block === (step.joins ?? step.slot.block)
      ? joined(this.#carried.ending, ending, step)
      : ending;
    if (!step.joins) return whole;
    this.#carried = { block: step.joins, ending: whole };
    return ending;
  }

  /** Takes a step's last outcome: binds its ids, or finds out why it failed. */
  async conclude(last: Outcome): Promise<Outcome> {
    last.captures?.forEach((capture) => this.bindings.bind(capture));
    if (!hasFailed(last)) return last;
    let outcome = last;
    if (isMismatch(last)) {
      const { diagnose } = await import("./diagnosis.ts");
      // With the folders, a hint can tell that only a path differs.
      const rules = { ...last.rules, folders: this.folders };
      outcome = diagnose({ ...last, rules }, this.#failures);
    }
    const { step, status, exitCode, missing, causedBy } = outcome;
    this.#failures.push({ step, status, exitCode, missing, causedBy });
    return outcome;
  }
}
