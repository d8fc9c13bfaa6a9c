import { because, INTERRUPTED } from "../model/cause.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import {
  type CommandStep,
  type HandOver,
  isExample,
  isTest,
  type Scope,
  type ScriptStep,
  sessionKey,
  sessionKeyOf,
  type Step,
  type TestStep,
} from "../read/steps.ts";
import { Commands } from "./commands.ts";
import {
  hasFailed,
  type Mismatch,
  type Outcome,
  type Skip,
} from "./outcome.ts";
import type { Batch, Plan } from "./plan.ts";
import { runBlock } from "./run_block.ts";
import { runScript, runTest, scriptOutcome } from "./scripts.ts";
import { NOT_OPENED, type SessionState } from "./session_state.ts";
import type { SessionPool } from "./session_pool.ts";

export interface DocumentRunOptions {
  /** Stops the run; see `STOPPED_EARLY`. */
  readonly signal: AbortSignal;
  readonly onStep?: (step: Step) => void;
  readonly onOutcome: (outcome: Outcome | Mismatch) => void;
  /** Hears of a fault of the machine or the config, rather than of the page. */
  readonly onFault: (message: string, line?: number) => void;
}

/** The abort reason that stops other documents without blaming their running commands. */
export const STOPPED_EARLY = because("stopped at the first failure");

/** Carries out one document's plan. */
export class DocumentRun {
  readonly #failures: Outcome[] = [];
  /** Why the rest of the document is skipped. */
  #stopped: Skip | undefined;
  /** Why an interpreter cannot be started, by its session's key. */
  readonly #unavailable = new Map<string, Skip>();

  /** The last test that did not let its block run, and why. */
  #exclusion: { readonly scope: Scope; readonly reason: string } | undefined;
  /** For each test of a mark that has been made, why its steps are skipped. */
  readonly #marked = new Map<TestStep, string | undefined>();
  readonly #commands: Commands;

  constructor(
    readonly plan: Plan,
    readonly pool: SessionPool,
    readonly options: DocumentRunOptions,
  ) {
    this.#commands = new Commands(pool, options.signal);
  }

  /** Runs all but the teardowns. */
  async run(): Promise<void> {
    const { plan, pool, options: { signal, onFault } } = this;
    const interrupt = () => pool.interrupt();
    signal.addEventListener("abort", interrupt);
    for (const action of plan.actions) {
      if (action.kind === "batch") await this.#batch(action.steps);
      else if (action.kind !== "restart") {
        await this.#attempt(action, () => this.#perform(action));
      } else if (!this.#stopped && !signal.aborted) {
        await pool.restart(action.emptiesFolder).catch(ifOurs(onFault));
      }
    }
    signal.removeEventListener("abort", interrupt);
  }

  async tearDown(): Promise<void> {
    for (const step of this.plan.teardowns) {
      await this.#attempt(step, () => this.#perform(step));
    }
  }

  async #skipReason(step: Step): Promise<Skip | undefined> {
    const { aborted, reason } = this.options.signal;
    const isTeardown = step.kind === "teardown";
    if (step.skipReason) return { reason: step.skipReason };
    if (!isTeardown && (this.#stopped || aborted)) {
      return this.#stopped ??
        {
          reason: reason === STOPPED_EARLY
            ? reason.reason
            : "the run was interrupted",
        };
    }
    const { requires } = step.scope;
    const seat = this.pool.sessionOf(step);
    const place = requires.length > 0 ? await seat?.queryFolder() : undefined;
    const unmet = this.#whyExcluded(step) ??
      this.pool.workspace.unmetRequirement(requires, place) ??
      await this.#whyMarked(step);
    if (unmet) return { reason: unmet };
    const timeout = this.plan.leftOut?.get(step);
    return this.#unavailable.get(sessionKeyOf(step)) ??
      (isTeardown ? undefined : await seat?.skipReason()) ??
      (timeout &&
        {
          blockedBy: timeout,
          reason: timeout === step
            ? "it does not end, so only --update-baseline runs it"
            : `line ${timeout.line} does not end, and takes its interpreter with it`,
        });
  }

  async #whyMarked({ tests = [] }: Step): Promise<string | undefined> {
    for (const test of tests) {
      if (!this.#marked.has(test)) {
        this.#marked.set(test, `${test.reason}, which could not be tested`);
        await this.#attempt(test, async () => {
          const result = await runTest(
            test,
            this.pool.sessionOf(test) as SessionState,
          );
          if (typeof result === "object") this.#record(result);
          else if (result === (test.kind === "if")) {
            this.#marked.set(test, undefined);
          } else this.#marked.set(test, test.reason);
        });
      }
      if (this.#marked.get(test)) return this.#marked.get(test);
    }
  }

  #whyExcluded(step: Step): string | undefined {
    // Sphinx's blocks may be read several times, each under a test of its own.
    if (isTest(step) && step.scope !== this.#exclusion?.scope) {
      this.#exclusion = undefined;
    }
    return step.scope.block === this.#exclusion?.scope.block
      ? this.#exclusion.reason
      : undefined;
  }

  /** Does `action` once the step's interpreter is ready, unless the step is to be skipped. */
  async #attempt(step: Step, action: () => Promise<void>): Promise<void> {
    try {
      const skip = await this.#skipReason(step) ??
        await this.#prepare(step);
      if (skip === undefined) return await action();
      const { reason, blockedBy } = skip;
      if (step.adapter && step.kind !== "if") {
        await this.pool.sessionOf(step)?.miss(step);
      }
      if (isTest(step)) this.#exclusion = { scope: step.scope, reason };
      if (isExample(step) || step.skipReason) {
        this.#record({
          step,
          status: "skipped",
          cause: because(reason),
          blockedBy,
        });
      }
    } catch (error) {
      ifOurs((message) => this.#cannotRun(step, message))(error);
    }
  }

  /** Makes the step's interpreter ready. Returns why that failed. */
  async #prepare(step: Step): Promise<Skip | undefined> {
    this.options.onStep?.(step);
    const seat = step.adapter && this.pool.sessionOf(step);
    if (isExample(step)) await seat?.closeGuest();
    return seat && !seat.interpreter
      ? await this.#start(seat, step)
      : undefined;
  }

  /** Starts an interpreter and gives it its `setup` option. Returns why that failed. */
  async #start(seat: SessionState, step: Step): Promise<Skip | undefined> {
    const { adapter } = seat;
    const signal = step.kind === "teardown" ? undefined : this.options.signal;
    await this.pool.start(seat, signal);
    if (signal?.aborted) throw new RehearseError(INTERRUPTED.reason);
    const settings = { ...this.pool.settings, ignoresScriptStatus: false };
    if (!Object.hasOwn(settings.setup, adapter.name)) return undefined;
    const [text, scope] = [settings.setup[adapter.name], {
      ...step.scope,
      settings,
    }];
    const what = `the setup option for ${adapter.name}`;
    const isReady = await this.#script(
      {
        kind: "setup",
        line: step.line,
        scope,
        adapter,
        text,
        effects: adapter.conduct?.effectsReader()(text),
      },
      seat,
      what,
    );
    return isReady ? undefined : this.#stopped;
  }

  #cannotRun(step: Step, message: string): void {
    const { signal, onFault } = this.options;
    if (signal.aborted) {
      return this.#record({ step, status: "error", cause: INTERRUPTED });
    }
    onFault(message, step.line);
    this.#record({
      step,
      status: "error",
      cause: because(message.split("\n")[0]),
    });
    if (step.kind === "file" || step.kind === "setup") {
      this.#stopped = {
        reason: `the preparation on line ${step.line} failed`,
        blockedBy: step,
      };
    }
    if (step.adapter) {
      this.#unavailable.set(
        sessionKeyOf(step),
        {
          reason: `its interpreter did not start on line ${step.line}`,
          blockedBy: step,
        },
      );
    }
  }

  #record(outcome: Outcome): void {
    const { signal, onOutcome } = this.options;
    if (
      outcome.cause?.kind === "interrupted" && signal.reason === STOPPED_EARLY
    ) {
      return onOutcome({ ...outcome, status: "skipped", cause: STOPPED_EARLY });
    }
    const { step, status, exitCode, missing, causedBy } = outcome;
    if (hasFailed(outcome)) {
      this.#failures.push({ step, status, exitCode, missing, causedBy });
    }
    onOutcome(outcome);
  }

  async #perform(step: Step): Promise<void> {
    const { pool, plan, options } = this;
    const seat = pool.sessionOf(step) as SessionState;
    switch (step.kind) {
      case "file":
        return pool.workspace.writeFile(
          step.path,
          step.text,
          await pool.baseOf(step),
        );
      case "run":
        return this.#record({
          ...await runBlock(this.#withIds(step), pool, options.signal),
          step,
        });
      case "if":
      case "unless":
        return await this.#test(step, seat);
      case "command":
        if (step.handOver) {
          return await this.#handOver(step, step.handOver, seat);
        }
        await this.#report(await this.#commands.run(step, seat));
        if (/pipestatus/i.test(step.nextCommand ?? "")) return;
        break;
      default:
        if (step.kind === "teardown") await seat.enterTeardownFolder();
        await this.#script(step, seat, `the ${step.kind}`);
    }
    // A teardown must know the shell's last folder, wherever a function took it.
    if (plan.followsFolder) await seat.queryFolder();
  }

  /** The step as it runs, with the real value of each id. Reports show it as the page has it. */
  #withIds<Kind extends Step>(step: Kind): Kind {
    return { ...step, text: this.pool.bindings.substitute(step.text) };
  }

  async #test(step: TestStep, seat: SessionState): Promise<void> {
    const { kind, text, scope } = step;
    const result = await runTest(this.#withIds(step), seat);
    if (typeof result === "object") this.#record({ ...result, step });
    if (result === (kind === "if")) return;
    const verdict = typeof result === "object"
      ? "could not be tested"
      : result
      ? "holds"
      : "does not hold";
    this.#exclusion = { scope, reason: `the condition ${text} ${verdict}` };
  }

  async #handOver(
    step: CommandStep,
    handOver: HandOver,
    shell: SessionState,
  ): Promise<void> {
    const startedAt = performance.now();
    const fault = await this.pool.openGuest(handOver, shell).then((guest) =>
      this.#start(guest, step)
    ).catch(ifOurs((reason) => ({ reason })));
    const durationMs = performance.now() - startedAt;
    if (fault === undefined && shell.guest) {
      const { greeting } = shell.guest.live;
      return await this.#report(
        this.#commands.settle(step, shell, { ...greeting, durationMs }),
      );
    }
    await shell.closeGuest();
    this.#unavailable.set(sessionKey(handOver.guest, handOver.guestSession), {
      ...NOT_OPENED,
      blockedBy: step,
    });
    this.#record({
      step,
      status: "failed",
      cause: this.options.signal.aborted
        ? INTERRUPTED
        : because((fault ?? NOT_OPENED).reason),
      durationMs,
    });
  }

  async #script(
    step: ScriptStep,
    seat: SessionState,
    what: string,
  ): Promise<boolean> {
    const outcome = await runScript(this.#withIds(step), seat, what);
    return this.#recordScript({ ...outcome, step }, what);
  }

  #recordScript(outcome: Outcome, what: string): boolean {
    this.#record(outcome);
    if (hasFailed(outcome)) {
      this.#stopped ??= {
        reason: `${what} failed on line ${outcome.step.line}`,
        blockedBy: outcome.step,
      };
    }
    return !hasFailed(outcome);
  }

  async #batch(steps: Batch["steps"]): Promise<void> {
    const { pool, options: { onStep, signal } } = this;
    for (let next = 0; next < steps.length;) {
      const first = next++;
      await this.#attempt(steps[first], async () => {
        const seat = pool.sessionOf(steps[first]) as SessionState;
        next = first;
        for (
          const sent of seat.live.runAll(
            steps.slice(first).map((step) => this.#commands.requestFor(step)),
          )
        ) {
          const step = steps[next++];
          if (next > first + 1) onStep?.(step);
          const ending = await sent;
          if (ending.ended) await seat.end(ending.exitCode);
          const outcome = step.kind === "command"
            ? this.#commands.settle(step, seat, ending)
            : undefined;
          if (!outcome) {
            this.#recordScript(
              scriptOutcome(step, ending, "the setup"),
              "the setup",
            );
          } else if (outcome.status === "passed") this.#record(outcome);
          else await this.#report(outcome);
          if (ending.ended || signal.aborted || this.#stopped) return;
        }
      });
    }
  }

  async #report(outcome: Outcome | Mismatch): Promise<void> {
    if (!("seen" in outcome)) return this.#record(outcome);
    const { diagnose } = await import("./diagnosis.ts");
    this.#record(diagnose(outcome, this.#failures));
  }
}
