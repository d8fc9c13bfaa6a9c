import {
  adapterOf,
  type CommandStep,
  isExample,
  type ScriptStep,
  type Step,
} from "../read/steps.ts";
import { RehearseError } from "../model/errors.ts";
import type { Proposal } from "../fix/proposal.ts";
import { type Ending, INTERRUPTED } from "../model/ending.ts";
import type { Interpreter } from "../session/interpreter.ts";
import type { Document } from "../app/load.ts";
import { shownStatus } from "../match/verdict.ts";
import { isGap } from "../match/wildcards.ts";
import { type Mismatch, outcomeOf, uncompared } from "./outcome.ts";
import type { Plan, Restart } from "./plan.ts";
import {
  type CommandResult,
  type FileResult,
  hasFailed,
  resultOf,
} from "../report/results.ts";
import { runBlock } from "./run_block.ts";
import { actionsAfter, sendAhead } from "./send_ahead.ts";
import { runScript } from "./scripts.ts";
import type { Seat } from "./seat.ts";
import { Sessions } from "./sessions.ts";
import { Workspace } from "./workspace.ts";

export interface DocumentRunOptions {
  /** Stops the run; see `STOPPED_EARLY`. */
  readonly signal: AbortSignal;
  /** Set when mismatches are to be fixed. */
  readonly fix?: { readonly force: boolean };
  /** If given, is called at a failure that will not be fixed, and no command is sent ahead. */
  readonly onFailure?: () => void;
  readonly onStep?: (path: string, step: Step) => void;
}

export interface DocumentOutcome extends FileResult {
  readonly proposals: readonly Proposal[];
}

/** The abort reason that stops other documents without blaming their running commands. */
export const STOPPED_EARLY = "stopped at the first failure";

function programOf(step: Step): string | undefined {
  const adapter = adapterOf(step);
  return adapter && `${adapter.name} ${adapter.command[0]}`;
}

function isCompared(
  { expected, transcript: { rules } }: CommandStep,
  { actual }: CommandResult,
): boolean {
  const isClaim = (line: string) =>
    line.trim() !== "" && !isGap(line) &&
    !(rules["undocumented-output"] === "ignore" && rules.comment?.test(line));
  return actual !== "" && rules.match !== "ignore" && expected.some(isClaim);
}

/** Whether the page shows that a command's change of folder fails. */
function showsMisstep(
  step: CommandStep,
  ending: Ending,
  hasPassed: boolean,
): boolean {
  const { expected, nextCommand, transcript: { adapter, rules } } = step;
  const isError = (text: string) => adapter.conduct?.hasFolderError(text);
  if (isError(expected.join("\n"))) return true;
  if (!hasPassed) return false;
  const isSpelledOut = ending.output.trim() !== "" &&
    rules.match !== "ignore" && !expected.some(isGap);
  return Boolean(shownStatus(expected, rules)) ||
    (ending.exitCode !== 0 && Boolean(nextCommand?.includes("$?"))) ||
    (isSpelledOut && Boolean(ending.exitCode !== 0 || isError(ending.output)));
}

/** Carries out one document's plan. */
class DocumentRun {
  readonly #document: Document;
  readonly #plan: Plan;
  readonly #options: DocumentRunOptions;
  readonly #workspace: Workspace;
  readonly #sessions: Sessions;
  readonly #results: CommandResult[] = [];
  readonly #failures: CommandResult[] = [];
  readonly #proposals: Proposal[] = [];
  readonly #errors: string[] = [];
  readonly #warnings: { line: number; message: string }[];
  /** Why the rest of the document is skipped. */
  #stopped: string | undefined;
  /** Why an adapter's interpreter cannot be started, by its program. */
  readonly #unavailable = new Map<string | undefined, string>();
  #sentAhead: Promise<Ending>[] = [];

  constructor(document: Document, plan: Plan, options: DocumentRunOptions) {
    this.#document = document;
    this.#plan = plan;
    this.#options = options;
    const { path, settings, steps } = document;
    this.#workspace = new Workspace(
      path,
      settings,
      plan.workdir,
      options.signal,
    );
    const client = steps.filter(({ skipReason }) => !skipReason).map(adapterOf)
      .find((each) => each?.service);
    this.#sessions = new Sessions(this.#workspace, settings, client);
    this.#warnings = plan.idle.map(({ line, kind }) => ({
      line,
      message:
        `this ${kind} is not run, since no example is read that it could serve`,
    }));
  }

  async run(): Promise<DocumentOutcome> {
    const { signal } = this.#options;
    const interrupt = () => this.#sessions.interrupt();
    signal.addEventListener("abort", interrupt);
    try {
      for (const [index, action] of this.#plan.actions.entries()) {
        if (action.kind === "restart") await this.#restart(action);
        else await this.#attempt(action, index, await this.#skipReason(action));
      }
      signal.removeEventListener("abort", interrupt);
      for (const step of this.#plan.teardowns) {
        await this.#attempt(
          step,
          -1,
          step.skipReason ?? await this.#unmetNeed(step),
        );
      }
    } finally {
      await this.#cleanly(this.#sessions.close());
      await this.#workspace.discard();
    }
    return {
      path: this.#document.path,
      commands: this.#results,
      unread: this.#document.unread,
      failsUnread: this.#document.settings.unread === "fail",
      ...(this.#warnings.length > 0 && { warnings: this.#warnings }),
      proposals: this.#proposals,
      ...(this.#errors.length > 0 && { error: this.#errors.join("\n") }),
    };
  }

  async #cleanly(cleanup: Promise<void>): Promise<void> {
    await cleanup.catch((error) => {
      if (!(error instanceof RehearseError)) throw error;
      this.#errors.push(`${this.#document.path}: ${error.message}`);
    });
  }

  async #restart({ emptiesFolder }: Restart): Promise<void> {
    if (this.#stopped || this.#options.signal.aborted) return;
    await this.#cleanly(this.#sessions.restart(emptiesFolder));
    if (emptiesFolder) await this.#workspace.discard();
  }

  #abortReason(): string | undefined {
    const { aborted, reason } = this.#options.signal;
    if (!aborted) return undefined;
    return reason === STOPPED_EARLY ? STOPPED_EARLY : "the run was interrupted";
  }

  async #unmetNeed(step: Step): Promise<string | undefined> {
    const { requires } = step.scope;
    const place = requires.length > 0
      ? await this.#sessions.seatOf(step)?.look()
      : undefined;
    return this.#workspace.unmetRequirement(requires, place) ??
      this.#unavailable.get(programOf(step));
  }

  async #skipReason(step: Step): Promise<string | undefined> {
    const reason = step.skipReason ?? this.#stopped ?? this.#abortReason();
    if (reason !== undefined || this.#sentAhead.length > 0) return reason;
    return await this.#unmetNeed(step) ??
      await this.#sessions.seatOf(step)?.hindrance();
  }

  async #attempt(
    step: Step,
    index: number,
    reason: string | undefined,
  ): Promise<void> {
    const seat = this.#sessions.seatOf(step);
    if (reason !== undefined) {
      await seat?.miss(step);
      if (isExample(step) || step.skipReason) {
        this.#results.push(resultOf(step, "skipped", { reason }));
      }
      return;
    }
    this.#options.onStep?.(this.#document.path, step);
    try {
      if (step.kind === "file") {
        await this.#workspace.writeFile(step.path, step.text);
      } else if (step.kind === "run") {
        const env = await this.#sessions.environment();
        this.#record(
          await runBlock(step, this.#workspace, env, this.#options.signal),
        );
      } else if (step.kind === "command") {
        await this.#command(step, seat as Seat, index);
      } else await this.#script(step, seat as Seat);
    } catch (error) {
      if (!(error instanceof RehearseError)) throw error;
      this.#cannotRun(step, error.message);
    }
  }

  /** A fault of the machine or the config, rather than of the page. */
  #cannotRun(step: Step, cause: string): void {
    if (this.#options.signal.aborted) {
      return this.#record(resultOf(step, "error", { reason: INTERRUPTED }));
    }
    this.#errors.push(`${this.#document.path}:${step.line}: ${cause}`);
    this.#record(resultOf(step, "error", { reason: cause.split("\n")[0] }));
    if (step.kind === "file" || step.kind === "setup") {
      this.#stopped = `the preparation on line ${step.line} failed`;
    }
    const program = programOf(step);
    if (program) {
      this.#unavailable.set(
        program,
        `its interpreter did not start on line ${step.line}`,
      );
    }
  }

  #record(result: CommandResult, willBeFixed = false): void {
    if (
      result.status === "error" && this.#abortReason() === STOPPED_EARLY &&
      result.reason?.startsWith(INTERRUPTED)
    ) {
      this.#results.push({
        ...result,
        status: "skipped",
        reason: STOPPED_EARLY,
      });
      return;
    }
    this.#results.push(result);
    if (!hasFailed(result)) return;
    this.#failures.push(result);
    if (!willBeFixed) this.#options.onFailure?.();
  }

  #scriptFailed(
    step: Step,
    what: string,
    ending: Ending,
    command?: string,
  ): void {
    const reason = ending.reason === INTERRUPTED
      ? ending.reason
      : `${what} failed: ${ending.reason ?? `exit status ${ending.exitCode}`}`;
    this.#record(
      resultOf(step, "error", {
        ...uncompared(ending),
        reason,
        ...(command && { command, expected: "" }),
      }),
    );
    this.#stopped ??= `${what} failed on line ${step.line}`;
  }

  /** The step's interpreter, started and given its `setup` option if need be; undefined if that fails. */
  async #interpreterFor(
    step: Step,
    seat: Seat,
  ): Promise<Interpreter | undefined> {
    if (seat.interpreter) return seat.interpreter;
    const isTeardown = step.kind === "teardown";
    const { signal } = this.#options;
    const interpreter = await this.#sessions.start(
      seat,
      isTeardown ? undefined : signal,
    );
    if (signal.aborted && !isTeardown) throw new RehearseError(INTERRUPTED);
    const { settings } = this.#document;
    const { name } = seat.adapter;
    if (!Object.hasOwn(settings.setup, name)) return interpreter;
    const script = settings.setup[name];
    const { failure, warning } = await runScript(seat, interpreter, script, {
      ...settings,
      compat: undefined,
    });
    const what = `the setup option for ${name}`;
    if (warning) {
      this.#warnings.push({ line: step.line, message: `${what}: ${warning}` });
    }
    if (failure === undefined) return interpreter;
    if (failure.ended) await seat.end();
    this.#scriptFailed(step, what, failure, script.trimEnd());
  }

  async #script(step: ScriptStep, seat: Seat): Promise<void> {
    const { conduct } = seat.adapter;
    const refuge = step.kind === "teardown" && await seat.refuge();
    const interpreter = await this.#interpreterFor(step, seat);
    if (interpreter === undefined) return;
    const text = refuge && conduct
      ? `${conduct.goTo(refuge)}\n${step.text}`
      : step.text;
    const { failure, warning } = await runScript(
      seat,
      interpreter,
      text,
      step.scope.settings,
    );
    if (warning) {
      this.#warnings.push({
        line: step.line,
        message: `the ${step.kind}: ${warning}`,
      });
    }
    if (failure?.ended) await seat.end();
    if (failure) this.#scriptFailed(step, `the ${step.kind}`, failure);
    if (failure && conduct?.folderChanges(step.text).length) {
      seat.goAstray(step.line, "failed");
    } else if (this.#plan.teardowns.length > 0) await seat.look();
  }

  async #command(step: CommandStep, seat: Seat, index: number): Promise<void> {
    const interpreter = await this.#interpreterFor(step, seat);
    if (interpreter === undefined) {
      await seat.miss(step);
      this.#results.push(resultOf(step, "skipped", { reason: this.#stopped }));
      return;
    }
    // A teardown must know the shell's last folder, wherever a function took it.
    const isFollowed = this.#plan.teardowns.length > 0;
    const isAlone = isFollowed || this.#options.onFailure;
    if (
      this.#sentAhead.length === 0 && !isAlone && !seat.needsCare(step.text)
    ) {
      this.#sentAhead = sendAhead(
        seat,
        interpreter,
        step,
        actionsAfter(this.#plan.actions, index),
      );
    }
    const sent = this.#sentAhead.pop();
    const { ending, hasMisstepped } = sent
      ? { ending: await sent, hasMisstepped: false }
      : await seat.watch(
        step.text,
        (text) => interpreter.run(text, step.scope.settings.timeout * 1000),
      );
    const { result, mismatch, isLost } = outcomeOf(step, ending);
    const hasPassed = result.status === "passed";
    const isAstray = hasMisstepped && !showsMisstep(step, ending, hasPassed);
    if (ending.ended) {
      this.#sentAhead = [];
      await seat.end();
      if (isLost) seat.obstacle = `its interpreter ended on line ${step.line}`;
    } else if (isFollowed && !/pipestatus/i.test(step.nextCommand ?? "")) {
      await seat.look();
    }
    if (isAstray) seat.goAstray(step.line, "failed");
    if (mismatch) {
      return await this.#mismatch(
        { ...mismatch, isInWrongFolder: isAstray },
        result,
      );
    }
    if (!hasPassed || !isAstray) {
      return this.#record({
        ...result,
        isCompared: hasPassed && isCompared(step, result),
      });
    }
    const reason = "it failed to change folder";
    this.#record(
      step.transcript.rules["exit-codes"] === "ignore"
        ? { ...result, warning: reason }
        : {
          ...result,
          status: "failed",
          warning: undefined,
          reason,
          hint: "make the folder in a setup, or set cwd",
        },
    );
  }

  async #mismatch(mismatch: Mismatch, bare: CommandResult): Promise<void> {
    const { diagnose } = await import("./diagnosis.ts");
    const diagnosis = diagnose(mismatch, bare, this.#failures);
    const { fix } = this.#options;
    if (fix === undefined) return this.#record(diagnosis.result);
    const { propose } = await import("../fix/proposal.ts");
    const proposal = propose(mismatch, diagnosis, fix);
    if (typeof proposal === "string") {
      return this.#record({ ...diagnosis.result, unfixed: proposal });
    }
    this.#proposals.push(proposal);
    this.#record(diagnosis.result, true);
  }
}

/** Runs a document's steps, and leaves nothing behind. */
export function runDocument(
  document: Document,
  plan: Plan,
  options: DocumentRunOptions,
): Promise<DocumentOutcome> {
  return new DocumentRun(document, plan, options).run();
}
