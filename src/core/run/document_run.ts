import {
  hasFailed,
  type Outcome,
  type Outcomes,
  type Skip,
} from "../judge/outcome.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import {
  type CommandStep,
  type Condition,
  firstFolderOf,
  type HandOver,
  isExample,
  scriptName,
  type ScriptStep,
  sessionKey,
  sessionKeyOf,
  type Step,
} from "../read/steps.ts";
import { requestFor, runCommand, scriptOutcome } from "./commands.ts";
import type { PastedBlocks } from "./pasted_blocks.ts";
import { type Batch, grouped, type Plan } from "./plan.ts";
import type { SessionPool } from "./session_pool.ts";
import { NOT_OPENED, type SessionState } from "./session_state.ts";
import type { Drafts } from "./source_file.ts";

export interface DocumentRunOptions {
  /** Stops the run, though not its teardowns. See `STOPPED_EARLY`. */
  readonly signal: AbortSignal;
  /** Hears of each step as it starts. */
  readonly onStep?: (path: string, step: Step) => void;
  readonly drafts?: Drafts;
}

/** Yields a batch's outcomes many at a time, since each yield costs as much as an `echo`. */
export type OutcomeLists = AsyncGenerator<Outcome | Outcome[], void>;

/** The abort reason that stops documents without blaming their running commands. */
export const STOPPED_EARLY: Skip = { reason: "stopped at the first failure" };

/**
 * Carries out one document's plan, and yields the outcome of each step. Nothing more is started
 * until the consumer asks for the next, but for the rest of a batch.
 */
export class DocumentRun {
  /** Why the rest of the document is skipped. */
  #stopped: Skip | undefined;
  /** Why an interpreter cannot be started, by its session's key. */
  readonly #unavailable = new Map<string, Skip>();
  /** For each condition that has been tested, why its steps are skipped. */
  readonly #tested = new Map<Condition, Skip | undefined>();
  /** For each teardown among the actions, whether it ran at the last of its places. If the run had stopped, it runs at the document's end. */
  readonly #isDone = new Map<Step, boolean>();
  /** The files that `source=` blocks have shown since anything last ran, by their paths. */
  readonly #shownTexts = new Map<string, string>();
  /** Made at the first pasted block. */
  #blocks: PastedBlocks | undefined;

  constructor(
    readonly path: string,
    readonly plan: Plan,
    readonly pool: SessionPool,
    readonly options: DocumentRunOptions,
  ) {}

  /** Runs all but the teardowns that wait for the document's end. */
  async *run(): OutcomeLists {
    const { plan, pool, options: { signal } } = this;
    const interrupt = () => pool.interrupt();
    signal.addEventListener("abort", interrupt);
    pool.judge.startDocument();
    for (const action of plan.actions) {
      const goesOn = !this.#stopped && !signal.aborted;
      if (action.kind !== "source" || action.conditions) {
        this.#shownTexts.clear();
      }
      if (action.kind === "paste") {
        this.#blocks ??= await this.#pastedBlocks();
        yield* this.#blocks.run(action.steps);
      } else if (action.kind === "restart") {
        if (goesOn) await pool.restart(action.emptiesFolder);
      } else if (action.kind === "teardown") {
        this.#isDone.set(action, goesOn);
        if (goesOn) yield* this.#step(action);
      } else {
        const lists = action.kind === "batch"
          ? this.#batch(action.steps)
          : this.#step(action);
        for await (const outcomes of lists) {
          yield outcomes;
          if (this.#blocks?.isWaiting) yield* this.#blocks.after(outcomes);
        }
      }
    }
    if (this.#blocks) yield* this.#blocks.close(this.#whyStopped());
    signal.removeEventListener("abort", interrupt);
  }

  async *tearDown(): OutcomeLists {
    const due = this.plan.teardowns.filter((step) => !this.#isDone.get(step));
    for (const each of grouped(due, () => true)) {
      yield* "steps" in each ? this.#batch(each.steps) : this.#step(each);
    }
  }

  async #pastedBlocks(): Promise<PastedBlocks> {
    const { pool, options } = this;
    const { PastedBlocks } = await import("./pasted_blocks.ts");
    return new PastedBlocks({
      run: (step, skip) => this.#step(step, undefined, skip),
      check: (step) => this.#step(step, (async function* () {})()),
      endBlock: async (step) => {
        const session = this.#sessionOf(step);
        if (!session.interpreter || options.signal.aborted) return undefined;
        return await session.run({
          ...requestFor(step, pool, ""),
          mode: "end",
        });
      },
    }, pool.judge);
  }

  #sessionOf(step: Step): SessionState {
    return this.pool.sessionOf(step) as SessionState;
  }

  /** Does `action` once the step's interpreter is ready. Returns why it was skipped, if it was. */
  async *#step(
    step: Step,
    action = this.#perform(step),
    blocked?: Skip,
  ): Outcomes<Skip | void> {
    try {
      return (yield* this.#approach(step, blocked)) ?? (yield* action);
    } catch (error) {
      yield await this.#conclude(this.#cannotRun(step, error));
    }
  }

  /** Makes the step's interpreter ready, or else skips the step and returns why. */
  async *#approach(step: Step, blocked?: Skip): Outcomes<Skip | undefined> {
    const skip = (yield* this.#skipOf(step)) ?? blocked ??
      (yield* this.#prepare(step));
    if (skip === undefined) return undefined;
    // A known timeout is left out, but had changed its folder before it began to wait.
    const folder = skip.blockedBy === step && firstFolderOf(step);
    if (folder && !(yield* this.#prepare(step))) {
      const session = this.#sessionOf(step);
      if (!await session.enter(folder)) {
        session.markWrongFolder(step.line, step);
      }
    } else if (step.adapter) await this.#sessionOf(step).miss(step);
    if (isExample(step) || step.skipReason) {
      yield { step, status: "skipped", skip };
    }
    return skip;
  }

  /** Why no more of the document is run, if that is so. */
  #whyStopped(): Skip | undefined {
    const { aborted, reason } = this.options.signal;
    if (this.#stopped || !aborted) return this.#stopped;
    return reason === STOPPED_EARLY
      ? reason
      : { reason: "the run was interrupted" };
  }

  async *#skipOf(step: Step): Outcomes<Skip | undefined> {
    const isTeardown = step.kind === "teardown";
    if (step.skipReason) return { reason: step.skipReason };
    if (!isTeardown && this.#whyStopped()) return this.#whyStopped();
    if (this.plan.callers?.has(step) && !this.#blocks?.isWaiting) {
      return { reason: "it stands after the chosen line" };
    }
    const { requires } = step.scope;
    const session = this.pool.sessionOf(step);
    const place = requires.length > 0
      ? await session?.queryFolder()
      : undefined;
    const unmet = this.pool.workspace.unmetRequirement(requires, place);
    if (unmet) return { reason: unmet };
    for (const condition of step.conditions ?? []) {
      if (!this.#tested.has(condition)) {
        this.#tested.set(condition, yield* this.#test(condition));
      }
      if (this.#tested.get(condition)) return this.#tested.get(condition);
    }
    const timeout = this.plan.leftOut?.get(step);
    return this.#unavailable.get(sessionKeyOf(step)) ??
      (isTeardown ? undefined : await session?.skipReason()) ??
      (timeout &&
        {
          blockedBy: timeout,
          reason: timeout === step
            ? "it does not end, so only --update-baseline runs it"
            : `line ${timeout.line} does not end, and takes its interpreter with it`,
        });
  }

  /** Returns why the condition's steps are skipped, if they are. */
  async *#test(condition: Condition): Outcomes<Skip | undefined> {
    const { evaluate, skipUnder } = await import("./scripts.ts");
    const text = this.pool.judge.bindings.substitute(condition.text);
    let holds: boolean | undefined;
    const test = async function* (this: DocumentRun): Outcomes {
      const result = await evaluate(
        condition,
        text,
        this.#sessionOf(condition),
      );
      if (typeof result === "boolean") holds = result;
      else yield await this.#conclude(result);
    };
    const skip = yield* this.#step(condition, test.call(this));
    return skip ?? skipUnder(condition, holds);
  }

  /** Makes the step's interpreter ready. Returns why that failed. */
  async *#prepare(step: Step): Outcomes<Skip | undefined> {
    this.options.onStep?.(this.path, step);
    const session = step.adapter && this.#sessionOf(step);
    if (isExample(step)) await session?.closeGuest();
    return session && !session.interpreter
      ? yield* this.#start(session, step)
      : undefined;
  }

  /** Starts an interpreter and gives it its `setup` option. Returns why that failed. */
  async *#start(session: SessionState, step: Step): Outcomes<Skip | undefined> {
    const { adapter } = session;
    const signal = step.kind === "teardown" ? undefined : this.options.signal;
    await this.pool.start(session, signal);
    if (signal?.aborted) throw new RehearseError("interrupted");
    const { settings } = this.pool;
    if (!Object.hasOwn(settings.setup, adapter.name)) return undefined;
    const text = settings.setup[adapter.name];
    const outcome = await this.#script({
      kind: "setup",
      isOption: true,
      line: step.line,
      scope: { ...step.scope, settings },
      adapter,
      text,
      effects: adapter.semantics?.effectsReader()(text),
    }, session);
    yield outcome;
    return hasFailed(outcome) ? this.#stopped : undefined;
  }

  #cannotRun(step: Step, error: unknown): Outcome {
    if (!(error instanceof RehearseError)) throw error;
    const { message } = error;
    if (this.options.signal.aborted) {
      return { step, status: "error", problem: { kind: "interrupted" } };
    }
    if (step.adapter) {
      this.#unavailable.set(sessionKeyOf(step), {
        reason: `its interpreter did not start on line ${step.line}`,
        blockedBy: step,
      });
    }
    return { step, status: "error", problem: { kind: "cannot-run", message } };
  }

  /** Takes note of what an outcome means for the steps after it. */
  async #conclude(outcome: Outcome): Promise<Outcome> {
    const { step, problem, isEnded } = outcome;
    if (
      problem?.kind === "interrupted" &&
      this.options.signal.reason === STOPPED_EARLY
    ) {
      return {
        ...outcome,
        status: "skipped",
        problem: undefined,
        skip: STOPPED_EARLY,
      };
    }
    if (isEnded && step.kind === "command") {
      this.#sessionOf(step).skip = {
        reason: `its interpreter ended on line ${step.line}`,
        blockedBy: step,
      };
    }
    if (hasFailed(outcome) && (step.kind === "setup" || step.kind === "file")) {
      this.#stopped ??= {
        reason: `${scriptName(step)} failed on line ${step.line}`,
        blockedBy: step,
      };
    }
    return await this.pool.judge.conclude(outcome);
  }

  async *#perform(step: Step): Outcomes {
    const { pool, plan, options: { signal } } = this;
    if (step.kind === "file") {
      return pool.workspace.writeFile(
        step.path,
        step.text,
        await pool.baseOf(step),
      );
    }
    if (step.kind === "source") {
      const { checkSource } = await import("./source_file.ts");
      return yield await this.#conclude(
        checkSource(step, pool.judge, this.#shownTexts, this.options.drafts),
      );
    }
    if (step.kind === "run") {
      const { runBlock } = await import("./run_block.ts");
      return yield await this.#conclude(await runBlock(step, pool, signal));
    }
    const session = this.#sessionOf(step);
    if (step.kind === "command") {
      if (step.handOver) {
        return yield* this.#handOver(step, step.handOver, session);
      }
      yield await this.#conclude(await runCommand(step, session, pool, signal));
      if (step.statusShownNext === "stages") return;
    } else if (step.kind === "setup" || step.kind === "teardown") {
      if (step.kind === "teardown") await session.enterTeardownFolder();
      yield await this.#script(step, session);
    }
    // A teardown must know the shell's last folder, wherever a function took it.
    if (plan.followsFolder) await session.queryFolder();
  }

  async #script(step: ScriptStep, session: SessionState): Promise<Outcome> {
    const { runScript } = await import("./scripts.ts");
    const text = this.pool.judge.bindings.substitute(step.text);
    return await this.#conclude(await runScript(step, text, session));
  }

  async *#handOver(
    step: CommandStep,
    handOver: HandOver,
    shell: SessionState,
  ): Outcomes {
    const startedAt = performance.now();
    let message: string | undefined;
    try {
      const guest = await this.pool.openGuest(handOver, shell);
      message = (yield* this.#start(guest, step))?.reason;
    } catch (error) {
      message = ifOurs((text) => text)(error);
    }
    const durationMs = performance.now() - startedAt;
    if (message === undefined && shell.guest) {
      const { greeting } = shell.guest.live;
      return yield await this.#conclude(
        this.pool.judge.outcomeOf(step, { ...greeting, durationMs }),
      );
    }
    await shell.closeGuest();
    this.#unavailable.set(sessionKey(handOver.guest, handOver.guestSession), {
      ...NOT_OPENED,
      blockedBy: step,
    });
    yield await this.#conclude({
      step,
      status: "failed",
      problem: this.options.signal.aborted
        ? { kind: "interrupted" }
        : { kind: "not-opened", message: message ?? NOT_OPENED.reason },
      durationMs,
    });
  }

  async *#batch(steps: Batch["steps"]): OutcomeLists {
    const { pool, options: { onStep } } = this;
    for (let next = 0; next < steps.length;) {
      const first = steps[next];
      const session = this.#sessionOf(first);
      const isTeardown = first.kind === "teardown";
      if (isTeardown && !session.interpreter) return;
      const isOver = () =>
        !session.interpreter || (!isTeardown && this.#whyStopped());
      const outcomes: Outcome[] = [];
      try {
        if (yield* this.#approach(first)) {
          next++;
          continue;
        }
        const requests = steps.slice(next).map((step) =>
          requestFor(step, pool)
        );
        for await (const endings of session.live.runAll(requests)) {
          for (const ending of endings) {
            const step = steps[next];
            if (ending.ended) await session.end(ending.exitCode);
            const outcome = step.kind === "command"
              ? pool.judge.outcomeOf(step, ending)
              : scriptOutcome(step, ending);
            // A page in a batch binds no id, so a pass leaves nothing to note.
            outcomes.push(
              outcome.status === "passed"
                ? outcome
                : await this.#conclude(outcome),
            );
            // A result that this command has reached is reported straight after it.
            if (this.#blocks?.isWaiting) yield outcomes.splice(0);
            if (++next === steps.length || isOver()) break;
            onStep?.(this.path, steps[next]);
          }
          yield outcomes.splice(0);
          if (isOver()) break;
        }
      } catch (error) {
        const failure = this.#cannotRun(steps[next++], error);
        yield [...outcomes, await this.#conclude(failure)];
      }
    }
  }
}
