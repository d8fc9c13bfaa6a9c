import { matchLines, type MatchRules, outputLines } from "../match/compare.ts";
import { commentsStart, shownStatus } from "../match/verdict.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Ending } from "../model/ending.ts";
import type { CommandStep, ScriptStep } from "../read/steps.ts";
import type { Request } from "../session/driver.ts";
import { type Mismatch, type Outcome, outcomeOf } from "./outcome.ts";
import type { Seat } from "./seat.ts";
import type { Stage } from "./stage.ts";
import { retried, runInBackground } from "./waiting.ts";

/** Runs a document's commands on its stage, and judges each. */
export class Commands {
  /** What earlier commands printed that a later one is to be compared with. */
  #carried: { block: CodeBlock; ending: Ending } | undefined;

  constructor(readonly stage: Stage, readonly signal: AbortSignal) {}

  requestFor(
    step: CommandStep | ScriptStep,
    typed = this.stage.bindings.substitute(step.text),
  ): Request {
    const { timeout, stderr, terminal } = step.scope.settings;
    const { answers } = this.stage;
    const timeoutMs = timeout * 1000;
    if (step.kind !== "command") {
      return { text: step.text, timeoutMs, mode: "script", answers };
    }
    const { mode, expected, rules, adapter } = step;
    // Pasted text is a script, in which ! and # mean what they mean in a file.
    const text = mode && adapter.conduct?.shell
      ? adapter.notation.splitScript(typed).join("; ")
      : typed;
    const hasStatus = this.stage.hasTerminal &&
      shownStatus(expected, rules) !== undefined;
    return {
      text,
      timeoutMs,
      mode,
      splitsErrors: stderr === "ignore" && !terminal,
      shown: hasStatus
        ? expected.slice(0, commentsStart(expected, rules) - 1)
        : expected,
      matches: this.stage.hasTerminal ? this.#matcherFor(step) : undefined,
      answers,
    };
  }

  /** Runs a command that nothing may be sent along with. */
  async run(step: CommandStep, seat: Seat): Promise<Outcome | Mismatch> {
    if (step.staysRunning) {
      const window = await this.stage.openWindow(seat, this.signal);
      const outcome = await runInBackground(
        this.#withValues(step),
        this.requestFor(step),
        window,
        this.signal,
      );
      this.stage.keepDraining(window);
      return this.#accept({ ...outcome, step }, seat);
    }
    const attempt = async (limitMs: number) => {
      const { ending, hasMisstepped } = await seat.watch(
        { ...step, text: this.stage.bindings.substitute(step.text) },
        (text) => {
          const request = this.requestFor(step, text);
          return seat.run({
            ...request,
            timeoutMs: Math.min(request.timeoutMs, limitMs),
          });
        },
      );
      return {
        ending,
        hasMisstepped,
        outcome: this.#judge(step, ending, hasMisstepped),
      };
    };
    const { ending, hasMisstepped, outcome } =
      await (step.retry
        ? retried(step.retry, this.signal, attempt)
        : attempt(Infinity));
    if (hasMisstepped && outcome.status === "error") {
      seat.goAstray(step.line, step);
    }
    return this.#accept(outcome, seat, ending);
  }

  /** Judges a command that was sent in a batch. */
  settle(step: CommandStep, seat: Seat, ending: Ending): Outcome | Mismatch {
    return this.#accept(this.#judge(step, ending, false), seat, ending);
  }

  /** Finds a question's place on the page, which needs the lines in their order. */
  #matcherFor(step: CommandStep): Request["matches"] {
    const { rules: own } = this.#withValues(step);
    const rules: MatchRules = ["ignore", "unordered"].includes(own.match)
      ? { ...own, match: "normal" }
      : own;
    return (expected, lines) =>
      matchLines(
        { expected, actual: outputLines(lines.join("\n"), rules) },
        step.text,
        rules,
      ) !== undefined;
  }

  #withValues(step: CommandStep): CommandStep {
    const { bindings, folders } = this.stage;
    return { ...step, rules: { ...step.rules, bindings, folders } };
  }

  #judge(
    step: CommandStep,
    ending: Ending,
    hasMisstepped: boolean,
  ): Outcome | Mismatch {
    const earlier = this.#carried?.block === (step.joins ?? step.slot.block)
      ? this.#carried.ending
      : undefined;
    const isPlain = !earlier && !step.joins &&
      step.scope.settings.varies.length === 0;
    const plain = isPlain && outcomeOf(step, ending, hasMisstepped);
    if (plain && !("seen" in plain)) return plain;
    // With the folders, a hint can tell that only a path differs.
    if (plain) {
      return {
        ...plain,
        rules: { ...plain.rules, folders: this.stage.folders },
      };
    }
    const whole = earlier ? joinedEndings(earlier, ending) : ending;
    if (step.joins) this.#carried = { block: step.joins, ending: whole };
    return {
      ...outcomeOf(
        this.#withValues(step),
        step.joins ? ending : whole,
        hasMisstepped,
      ),
      step,
    };
  }

  #accept(
    outcome: Outcome | Mismatch,
    seat: Seat,
    ending?: Ending,
  ): Outcome | Mismatch {
    const { step, status, cause, met } = outcome;
    if (ending?.ended && status === "error") {
      seat.obstacle = {
        reason: `its interpreter ended on line ${step.line}`,
        blockedBy: step,
      };
    }
    if (cause?.kind === "wrong-folder") seat.goAstray(step.line, step);
    for (const meeting of met ?? []) this.stage.bindings.bind(meeting);
    return outcome;
  }
}

function joinedEndings(earlier: Ending, later: Ending): Ending {
  if (later.kind !== "finished") return later;
  const lines = (text = "") =>
    text === "" || text.endsWith("\n") ? text : `${text}\n`;
  return {
    ...later,
    output: lines(earlier.output) + later.output,
    errors: lines(earlier.errors) + (later.errors ?? ""),
    exitCode: later.exitCode || earlier.exitCode,
  };
}
