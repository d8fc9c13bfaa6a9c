import { matchLines, type MatchRules, outputLines } from "../match/compare.ts";
import { commentsStart, shownStatus } from "../match/verdict.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Ending } from "../model/ending.ts";
import type { CommandStep, ScriptStep } from "../read/steps.ts";
import type { Request } from "../session/driver.ts";
import { type Mismatch, type Outcome, outcomeOf } from "./outcome.ts";
import type { SessionState } from "./session_state.ts";
import type { SessionPool } from "./session_pool.ts";
import { retried, runInBackground } from "./waiting.ts";

/** Runs a document's commands in its sessions, and judges each. */
export class Commands {
  /** What earlier commands printed that a later one is to be compared with. */
  #carried: { block: CodeBlock; ending: Ending } | undefined;

  constructor(readonly pool: SessionPool, readonly signal: AbortSignal) {}

  requestFor(
    step: CommandStep | ScriptStep,
    typed = this.pool.bindings.substitute(step.text),
  ): Request {
    const { timeout, stderr, terminal } = step.scope.settings;
    const { answers } = this.pool;
    const timeoutMs = timeout * 1000;
    if (step.kind !== "command") {
      return { text: step.text, timeoutMs, mode: "script", answers };
    }
    const { mode, expected, rules, adapter } = step;
    // Pasted text is a script, in which ! and # mean what they mean in a file.
    const text = mode && adapter.conduct?.shell
      ? adapter.notation.splitScript(typed).join("; ")
      : typed;
    const hasStatus = this.pool.hasTerminal &&
      shownStatus(expected, rules) !== undefined;
    return {
      text,
      timeoutMs,
      mode,
      splitsErrors: stderr === "ignore" && !terminal,
      shown: hasStatus
        ? expected.slice(0, commentsStart(expected, rules) - 1)
        : expected,
      matches: this.pool.hasTerminal ? this.#matcherFor(step) : undefined,
      answers,
    };
  }

  /** Runs a command that nothing may be sent along with. */
  async run(
    step: CommandStep,
    seat: SessionState,
  ): Promise<Outcome | Mismatch> {
    if (step.staysRunning) {
      const shell = await this.pool.openBackgroundShell(seat, this.signal);
      const outcome = await runInBackground(
        this.#withValues(step),
        this.requestFor(step),
        shell,
        this.signal,
      );
      this.pool.keepDraining(shell);
      return this.#accept({ ...outcome, step }, seat);
    }
    const attempt = async (limitMs: number) => {
      const { ending, hasLostFolder } = await seat.watch(
        { ...step, text: this.pool.bindings.substitute(step.text) },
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
        hasLostFolder,
        outcome: this.#judge(step, ending, hasLostFolder),
      };
    };
    const { ending, hasLostFolder, outcome } =
      await (step.retry
        ? retried(step.retry, this.signal, attempt)
        : attempt(Infinity));
    if (hasLostFolder && outcome.status === "error") {
      seat.markWrongFolder(step.line, step);
    }
    return this.#accept(outcome, seat, ending);
  }

  /** Judges a command that was sent in a batch. */
  settle(
    step: CommandStep,
    seat: SessionState,
    ending: Ending,
  ): Outcome | Mismatch {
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
    const { bindings, folders } = this.pool;
    return { ...step, rules: { ...step.rules, bindings, folders } };
  }

  #judge(
    step: CommandStep,
    ending: Ending,
    hasLostFolder: boolean,
  ): Outcome | Mismatch {
    const earlier = this.#carried?.block === (step.joins ?? step.slot.block)
      ? this.#carried.ending
      : undefined;
    const isPlain = !earlier && !step.joins &&
      step.scope.settings.varies.length === 0;
    const plain = isPlain && outcomeOf(step, ending, hasLostFolder);
    if (plain && !("seen" in plain)) return plain;
    // With the folders, a hint can tell that only a path differs.
    if (plain) {
      return {
        ...plain,
        rules: { ...plain.rules, folders: this.pool.folders },
      };
    }
    const whole = earlier ? joinedEndings(earlier, ending) : ending;
    if (step.joins) this.#carried = { block: step.joins, ending: whole };
    return {
      ...outcomeOf(
        this.#withValues(step),
        step.joins ? ending : whole,
        hasLostFolder,
      ),
      step,
    };
  }

  #accept(
    outcome: Outcome | Mismatch,
    seat: SessionState,
    ending?: Ending,
  ): Outcome | Mismatch {
    const { step, status, cause, captures } = outcome;
    if (ending?.ended && status === "error") {
      seat.skip = {
        reason: `its interpreter ended on line ${step.line}`,
        blockedBy: step,
      };
    }
    if (cause?.kind === "wrong-folder") seat.markWrongFolder(step.line, step);
    for (const capture of captures ?? []) this.pool.bindings.bind(capture);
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
