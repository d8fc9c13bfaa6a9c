import { because, INTERRUPTED } from "../model/cause.ts";
import type { Ending } from "../model/ending.ts";
import { ifOurs, RehearseError } from "../model/errors.ts";
import {
  type CommandStep,
  isExample,
  type ScriptStep,
  sessionKeyOf,
  type Step,
} from "../read/steps.ts";
import type { Request } from "../session/driver.ts";
import {
  hasFailed,
  type Mismatch,
  type Outcome,
  outcomeOf,
} from "./outcome.ts";
import type { Plan } from "./plan.ts";
import { runBlock } from "./run_block.ts";
import { runScript } from "./scripts.ts";
import type { Seat } from "./seat.ts";
import type { Stage } from "./stage.ts";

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

function requestFor({ text, scope }: CommandStep): Request {
  return { text, timeoutMs: scope.settings.timeout * 1000 };
}

/** Carries out one document's plan. */
class DocumentRun {
  readonly #failures: Outcome[] = [];
  /** Why the rest of the document is skipped. */
  #stopped: string | undefined;
  /** Why an interpreter cannot be started, by its session's key. */
  readonly #unavailable = new Map<string, string>();

  constructor(
    readonly plan: Plan,
    readonly stage: Stage,
    readonly options: DocumentRunOptions,
  ) {}

  async run(): Promise<void> {
    const { plan, stage, options: { signal, onFault } } = this;
    const interrupt = () => stage.interrupt();
    signal.addEventListener("abort", interrupt);
    for (const action of plan.actions) {
      if (action.kind === "batch") await this.#batch(action.steps);
      else if (action.kind !== "restart") {
        await this.#attempt(action, () => this.#perform(action));
      } else if (!this.#stopped && !signal.aborted) {
        await stage.restart(action.emptiesFolder).catch(ifOurs(onFault));
      }
    }
    signal.removeEventListener("abort", interrupt);
    for (const step of plan.teardowns) {
      await this.#attempt(step, () => this.#perform(step));
    }
  }

  async #skipReason(step: Step): Promise<string | undefined> {
    const { aborted, reason } = this.options.signal;
    const isTeardown = step.kind === "teardown";
    if (step.skipReason) return step.skipReason;
    if (!isTeardown && (this.#stopped || aborted)) {
      return this.#stopped ??
        (reason === STOPPED_EARLY ? reason.reason : "the run was interrupted");
    }
    const { requires } = step.scope;
    const seat = step.adapter && this.stage.seatOf(step, step.adapter);
    const place = requires.length > 0 ? await seat?.look() : undefined;
    return this.stage.workspace.unmetRequirement(requires, place) ??
      this.#unavailable.get(sessionKeyOf(step)) ??
      (isTeardown ? undefined : await seat?.hindrance());
  }

  /** Does `action` once the step's interpreter is ready, unless the step is to be skipped. */
  async #attempt(step: Step, action: () => Promise<void>): Promise<void> {
    try {
      const reason = await this.#skipReason(step) ?? await this.#prepare(step);
      if (reason === undefined) return await action();
      if (step.adapter) await this.stage.seatOf(step, step.adapter).miss(step);
      if (isExample(step) || step.skipReason) {
        this.#record({ step, status: "skipped", cause: because(reason) });
      }
    } catch (error) {
      ifOurs((message) => this.#cannotRun(step, message))(error);
    }
  }

  /** Starts the step's interpreter and gives it its `setup` option, if need be. Returns why that failed. */
  async #prepare(step: Step): Promise<string | undefined> {
    this.options.onStep?.(step);
    const { adapter, line } = step;
    const seat = adapter && this.stage.seatOf(step, adapter);
    if (!seat || seat.interpreter) return undefined;
    const signal = step.kind === "teardown" ? undefined : this.options.signal;
    await this.stage.start(seat, signal);
    if (signal?.aborted) throw new RehearseError(INTERRUPTED.reason);
    const settings = { ...this.stage.settings, ignoresScriptStatus: false };
    if (!Object.hasOwn(settings.setup, adapter.name)) return undefined;
    const [text, scope] = [settings.setup[adapter.name], {
      ...step.scope,
      settings,
    }];
    const what = `the setup option for ${adapter.name}`;
    const isReady = await this.#script({
      kind: "setup",
      line,
      scope,
      adapter,
      text,
    }, what);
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
      this.#stopped = `the preparation on line ${step.line} failed`;
    }
    if (step.adapter) {
      this.#unavailable.set(
        sessionKeyOf(step),
        `its interpreter did not start on line ${step.line}`,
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
    const { stage, plan, options } = this;
    if (step.kind === "file") {
      return await stage.workspace.writeFile(step.path, step.text);
    }
    if (step.kind === "run") {
      return this.#record(await runBlock(step, stage, options.signal));
    }
    const seat = stage.seatOf(step, step.adapter);
    if (step.kind === "command") {
      const { ending, hasMisstepped } = await seat.watch(
        step.text,
        (text) => seat.run({ ...requestFor(step), text }),
      );
      await this.#settle(step, seat, ending, hasMisstepped);
      if (/pipestatus/i.test(step.nextCommand ?? "")) return;
    } else {
      if (step.kind === "teardown") await seat.takeRefuge();
      await this.#script(step, `the ${step.kind}`);
    }
    // A teardown must know the shell's last folder, wherever a function took it.
    if (plan.teardowns.length > 0) await seat.look();
  }

  async #script(step: ScriptStep, what: string): Promise<boolean> {
    const outcome = await runScript(
      step,
      this.stage.seatOf(step, step.adapter),
      what,
    );
    this.#record(outcome);
    if (hasFailed(outcome)) {
      this.#stopped ??= `${what} failed on line ${step.line}`;
    }
    return !hasFailed(outcome);
  }

  async #batch(steps: readonly CommandStep[]): Promise<void> {
    for (let next = 0; next < steps.length;) {
      const first = next++;
      await this.#attempt(steps[first], async () => {
        const seat = this.stage.seatOf(steps[first], steps[first].adapter);
        next = first;
        for (
          const sent of seat.live.runAll(steps.slice(first).map(requestFor))
        ) {
          const step = steps[next++];
          if (next > first + 1) this.options.onStep?.(step);
          const ending = await sent;
          await this.#settle(step, seat, ending);
          if (ending.ended || this.options.signal.aborted) return;
        }
      });
    }
  }

  async #settle(
    step: CommandStep,
    seat: Seat,
    ending: Ending,
    hasMisstepped = false,
  ): Promise<void> {
    const outcome = outcomeOf(step, ending, hasMisstepped);
    const isError = outcome.status === "error";
    if (ending.ended) await seat.end();
    if (ending.ended && isError) {
      seat.obstacle = `its interpreter ended on line ${step.line}`;
    }
    if (isError ? hasMisstepped : outcome.cause?.kind === "wrong-folder") {
      seat.goAstray(step.line, "failed");
    }
    if (!("seen" in outcome)) return this.#record(outcome);
    const { diagnose } = await import("./diagnosis.ts");
    this.#record(diagnose(outcome, this.#failures));
  }
}

export function runDocument(
  plan: Plan,
  stage: Stage,
  options: DocumentRunOptions,
): Promise<void> {
  return new DocumentRun(plan, stage, options).run();
}
