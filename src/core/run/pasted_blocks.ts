/** Steps through a page's pasted blocks, and gives each result inside them its verdict. */
import type { Judge } from "../judge/judge.ts";
import {
  hasFailed,
  type Outcome,
  type Outcomes,
  type Skip,
} from "../judge/outcome.ts";
import { loadValues } from "../match/values.ts";
import { type Ending, finished, type Result } from "../model/ending.ts";
import { type CommandStep, sessionKeyOf, type Step } from "../read/steps.ts";

/** What the run of a document does for its pasted blocks. */
export interface StepRunner {
  /** Runs a step, or skips it for a reason of its own or else for this one. */
  run(step: CommandStep, skip?: Skip): Outcomes<unknown>;
  /** Skips a step if it has a reason to, and returns that. Runs nothing. */
  check(step: CommandStep): Outcomes<Skip | void>;
  /** Tells the step's interpreter that no more of its block will come. */
  endBlock(step: CommandStep): Promise<Ending | undefined>;
}

const LONGEST_QUOTE = 80;
/** As in `json.JSONDecodeError: …` and `Uncaught TypeError: …`. */
const ERROR_NAME = /^(?:Uncaught )?(?:\w+\.)*(\w+)(?: \[\w+\])?(?::|$)/gm;

/** Names a watched line. One block may be pasted into several interpreters. */
function keyOf(step: Step, id: number | undefined): string {
  return `${sessionKeyOf(step)}\0${id}`;
}

/** Whether the page names the error that was raised. Its message may have drifted, and one `--fix` then mends all the block. */
function namesError({ expected }: CommandStep, { output }: Result): boolean {
  const [raised] = [...output.matchAll(ERROR_NAME)].at(-1)?.slice(1) ?? [];
  return expected.some((line) => line.split(/\W+/).includes(raised));
}

/** Whether a file would run no further. A shell goes on after a command that fails. */
function stopsBlock(outcome: Outcome, ending: Ending): boolean {
  const step = outcome.step as CommandStep;
  if (ending.endsBlock || ending.kind !== "finished") return true;
  if (ending.exitCode === 0 || step.adapter.semantics?.shell) return false;
  return step.joins !== undefined ||
    (hasFailed(outcome) && !namesError(step, ending));
}

function blockedBy({ step }: Outcome): Skip {
  return { reason: `its block ended on line ${step.line}`, blockedBy: step };
}

export class PastedBlocks {
  /** The results whose lines have not run yet. A later block may call their functions. */
  readonly #held = new Map<string, CommandStep>();
  readonly #recorded = new Map<string, Ending>();
  readonly #entered = new Set<string>();

  constructor(readonly runner: StepRunner, readonly judge: Judge) {}

  /** Whether any result waits for its line to run. */
  get isWaiting(): boolean {
    return this.#held.size > 0;
  }

  /** Runs the steps of one block. */
  async *run(steps: readonly CommandStep[]): Outcomes {
    /** The outcomes from the first pending result on, which keep the page's order. */
    const delayed: Outcome[] = [];
    const inner = steps.filter(({ mode }) => mode === "inner");
    let stop: Outcome | undefined;
    let unfinished: CommandStep | undefined;
    for (const step of steps.filter(({ mode }) => mode !== "inner")) {
      const outcomes = stop ? this.#below(stop, step) : this.runner.run(step);
      for await (const outcome of outcomes) {
        const ending = stop ? undefined : outcome.ending;
        if (ending) {
          this.#note(step, ending);
          if (
            stopsBlock(outcome, ending) || this.#hidesError(step, ending, inner)
          ) {
            stop = outcome;
          }
          const isOver = step.pasted?.isLast || ending.endsBlock;
          unfinished = isOver ? undefined : step;
        }
        const warning = outcome.warning ??
          (ending && await this.#doubt(step, ending));
        const noted = warning ? { ...outcome, warning } : outcome;
        if (delayed.length > 0 || ending?.isPending) delayed.push(noted);
        else yield noted;
      }
    }
    if (unfinished) {
      this.#note(unfinished, await this.runner.endBlock(unfinished));
    }
    for (const outcome of delayed) {
      const step = outcome.step as CommandStep;
      if (!outcome.ending?.isPending) yield outcome;
      else {
        this.#entered.add(keyOf(step, step.watchedId));
        yield* this.#settle(step, stop);
      }
    }
    for (const step of inner) {
      const hasRun = this.#recorded.has(keyOf(step, step.watchedId));
      const skip = hasRun && !step.skipReason
        ? undefined
        : yield* this.runner.check(step);
      if (!skip) yield* this.#settle(step, stop);
    }
    yield* this.#release();
  }

  /** Hears of commands outside a pasted block, which may have called one of its functions. */
  async *after(some: Outcome | Outcome[]): Outcomes {
    for (const { step, ending } of [some].flat()) this.#note(step, ending);
    yield* this.#release();
  }

  /** Gives the verdicts of the results whose lines never ran. `stopped` is why the page was not run to its end. */
  async *close(stopped?: Skip): Outcomes {
    for (const [key, step] of this.#held) {
      yield this.#entered.has(key) && !stopped
        ? await this.judge.conclude({
          step,
          status: "error",
          problem: { kind: "not-reached" },
        })
        : {
          step,
          status: "skipped",
          skip: stopped ?? { reason: "the page never runs its function" },
        };
    }
    this.#held.clear();
  }

  /** A recording in the middle of a block is of a line inside the statement that raised. Its page may show another error. */
  #hidesError(
    step: CommandStep,
    { recordings = [] }: Ending,
    inner: readonly CommandStep[],
  ): boolean {
    return !step.pasted?.isLast && recordings.some((recording) => {
      const line = inner.find(({ watchedId }) => watchedId === recording.id) ??
        this.#held.get(keyOf(step, recording.id));
      return line && !namesError(line, recording);
    });
  }

  /** A statement below the one that ended its block. An output block is still compared with what was printed. */
  async *#below(stop: Outcome, step: CommandStep): Outcomes<unknown> {
    if ((stop.step as CommandStep).joins !== step.slot.block) {
      return yield* this.runner.run(step, blockedBy(stop));
    }
    yield await this.#judged(step, finished({ output: "", exitCode: 0 }));
  }

  /** Judges a result at the end of its block, or else holds it. */
  async *#settle(step: CommandStep, stop?: Outcome): Outcomes {
    const key = keyOf(step, step.watchedId);
    const ending = this.#recorded.get(key);
    if (ending) return yield await this.#judged(step, ending);
    // After an error, the lines that it kept from running are not to blame.
    const isBlocked = stop && (step.line >= stop.step.line ||
      (hasFailed(stop) && this.#entered.has(key)));
    if (isBlocked) yield { step, status: "skipped", skip: blockedBy(stop) };
    else this.#held.set(key, step);
  }

  async *#release(): Outcomes {
    for (const [key, ending] of this.#recorded) {
      const step = this.#held.get(key);
      this.#held.delete(key);
      if (step) yield await this.#judged(step, ending);
    }
    this.#recorded.clear();
  }

  #note(step: Step, ending: Ending | undefined): void {
    for (const id of ending?.entered ?? []) this.#entered.add(keyOf(step, id));
    for (const { id, ...result } of ending?.recordings ?? []) {
      const key = keyOf(step, id);
      if (!this.#recorded.has(key)) this.#recorded.set(key, finished(result));
    }
  }

  #judged(step: CommandStep, ending: Ending): Promise<Outcome> {
    return this.judge.conclude(this.judge.outcomeOf(step, ending));
  }

  /** Warns of the first remark, such as `# 42`, that differs from what its line gave. */
  async #doubt(step: CommandStep, own: Ending): Promise<string | undefined> {
    const { remarks = [], adapter: { paste } } = step;
    if (remarks.length === 0 || (paste?.isUnit && !own.recordings)) return;
    await loadValues();
    for (const remark of remarks) {
      const { line, text, rules, expected, scope, watchedId } = remark;
      // Where nothing is recorded, a statement that ran alone has its own output.
      const ending = paste?.isUnit
        ? this.#recorded.get(keyOf(step, watchedId))
        : line === step.line && text === step.text && own;
      if (!ending) continue;
      const outcomes = [rules.match, "value" as const].map((match) =>
        this.judge.outcomeOf({ ...remark, rules: { ...rules, match } }, ending)
      );
      const real = outcomes[0].actual?.trim().split("\n")[0];
      // Beside a call that gives nothing, a literal shows some state.
      if (!real || real === paste?.nothing || !outcomes.every(hasFailed)) {
        continue;
      }
      // A list under `Output:` may begin with what the statements above it printed.
      if (expected.join("\n").endsWith(`\n${ending.output.trimEnd()}`)) {
        continue;
      }
      const option = scope.settings.results === "plain"
        ? ""
        : " or set results: plain";
      return `"${text.split("\n")[0].trim()}" gives ${
        real.slice(0, LONGEST_QUOTE)
      }, unlike its comment; if that is a result, write ${paste?.commentMark} =>${option}`;
    }
  }
}
