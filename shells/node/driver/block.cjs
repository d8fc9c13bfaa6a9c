// Runs a pasted block, from its first statement until a file would have ended.
const { executionAsyncResource } = require("node:async_hooks");
const { ChildProcess } = require("node:child_process");
const process = require("node:process");
const { isPromise } = require("node:util").types;
const { Lifetime } = require("./lifetime.cjs");
const requests = require("./requests.cjs");
const scope = require("./scope.cjs");
const { describe, formsOf } = require("./spelling.cjs");
const traces = require("./traces.cjs");

const { CUT_SHORT, reportOf, running, send } = traces;
const INTERRUPTED = 130;

class Block extends Lifetime {
  /** The trace of the lines that rehearse has last asked for, with that request's fields. */
  step;
  /** The steps whose results wait for the block's end. */
  #pending = new Set();

  constructor({ id, watched }) {
    super();
    this.id = id;
    traces.watchFor(watched);
  }

  /** Whether the step has met what would end a file, and its page does not go on from that. */
  get #isFatal() {
    const { isFatal, forms, mayThrow } = this.step;
    return isFatal || (forms.error !== "" && !mayThrow);
  }

  begin(request) {
    const hasResult = request.mode === "result";
    // An `end` keeps the reason why the block stopped.
    const isFatal = request.mode === "end" && this.#isFatal;
    const mayThrow = hasResult && request.mayThrow;
    this.step = traces.newTrace({ ...request, hasResult, isFatal, mayThrow });
    this.hasDied &&= isFatal;
  }

  /** Runs a program, which stands still in `at` between two steps. */
  run(program) {
    let { step } = this;
    let isStopped = false;
    /** The async resource in which the statement began: it is in another once it has awaited. */
    let start;
    const at = (line) => {
      if (isStopped) return false;
      if (line >= step.to || step.forms.error) {
        step.hasAwaited = start !== executionAsyncResource();
        this.#spellValue();
        isStopped = step.isLast || !this.#pause(line);
        if (isStopped) return false;
      }
      ({ step } = this);
      step.kept = undefined;
      start = executionAsyncResource();
      traces.setOrigin({ block: this, top: step });
      return true;
    };
    const wants = (line) => line >= step.from;
    const keep = (value) => step.kept = value;
    const track = (value) => keep(this.track(value));
    const fail = (error) => step.forms.error += describe(error);
    return scope.run(program, { at, wants, keep, track, fail }, (ending) => {
      if (step.isAnswered) return;
      if ("error" in ending) fail(ending.error);
      if (ending.isInterrupted) this.#interrupt();
      else if (!isStopped && !step.forms.error) {
        // The block has a `return` at its top level.
        this.#spellValue();
        step.isLast = step.endsBlock = true;
      }
      isStopped = true;
      return step.isLast ? this.end() : this.#answer();
    });
  }

  /** Answers the step, and says whether the next one goes on from this line. */
  #pause(line) {
    this.#answer(line < this.step.to ? undefined : line);
    const request = requests.takeSync();
    if (request.goesOn) this.begin(request.step);
    else requests.putBack(request);
    return request.goesOn;
  }

  /** Spells the step's value before any later code can change it. */
  #spellValue() {
    const { mode, forms, kept, depth } = this.step;
    traces.setOrigin({ block: this });
    if (!/result|cell/.test(mode) || forms.error) return;
    Object.assign(forms, formsOf(kept, depth));
  }

  /** Answers a step that is not the last. `pausedAt` is the line from which its program can go on. */
  #answer(pausedAt) {
    const { step } = this;
    const trace = reportOf(step);
    // What a child process prints is in no trace, and so can be compared only at once.
    const isPending = step.hasResult && trace.exitCode === 0 &&
      (step.isAsync || isPromise(step.kept)) &&
      !(step.hasChild && step.hasAwaited);
    if (isPending) {
      step.forms.early = step.forms.all;
      this.#pending.add(step);
    }
    step.isAnswered = true;
    send({ trace, isPending, pausedAt });
  }

  #interrupt() {
    if (this.step.exitCode !== undefined) return;
    Object.assign(this.step, { exitCode: INTERRUPTED, isFatal: true });
  }

  /** Hears of a `process.exit`, and returns only if the process must really end. */
  exit(code = 0) {
    // Only the end of the process stops what is under way. With nothing under way, the page keeps its names.
    if (!this.isAsync && scope.canAbort()) {
      const exitCode = Number(code) & 255;
      Object.assign(this.step, { exitCode, isLast: true, endsBlock: true });
      scope.abort();
    }
    process.once("exit", () => this.#close());
  }

  failAssertion(top) {
    (this.#pending.has(top) ? top : this.step).hasFailed = true;
  }

  /** Takes an error that nobody caught. It stops the running step, unless an earlier one's result shows it. */
  takeUncaught(error) {
    const { top = this.step } = traces.originNow();
    if (this.#pending.has(top) && top.mayThrow) {
      top.forms.error += describe(error);
      return;
    }
    const isEarlier = this.step.hasResult && top !== this.step;
    const note = isEarlier ? "(in an earlier statement) " : "";
    this.step.forms.error += describe(error, note);
    // At once, since the next timer may be due in the same turn.
    if (this.#isFatal) this.die();
    running.endWait?.({});
  }

  /** Does what node does after a file's last statement, and then answers the last step. */
  async end() {
    const { step, step: { forms } } = this;
    const isOver = () => step.exitCode !== undefined || this.#isFatal;
    if (!isOver()) {
      const { isInterrupted } = await this.untilDone(step.awaitsIntervals);
      if (isInterrupted) this.#interrupt();
    }
    if (!isOver()) forms.error += this.failure();
    const code = step.exitCode ?? (process.exitCode || Number(isOver()));
    try {
      for (const listener of this.takeListeners("exit")) listener(code);
    } catch (error) {
      forms.error += describe(error);
    }
    if (isOver()) this.die();
    process.exitCode = undefined;
    this.#close();
  }

  /** Why a pending result cannot be compared. */
  #whyUnknown({ kept, hasAwaited }) {
    if (kept instanceof ChildProcess && kept.stdout === null) {
      return "its child process prints along with the rest of the block";
    }
    if (this.#isFatal && !hasAwaited) return CUT_SHORT;
  }

  #close() {
    const late = [...this.#pending].map((step) =>
      reportOf({ ...step, skipReason: this.#whyUnknown(step) })
    );
    running.block = undefined;
    send({
      trace: reportOf(this.step),
      recorded: [...late, ...traces.takeRecorded()],
      endsBlock: this.step.endsBlock,
    });
  }
}

/** Serves a step that no paused program takes. Only an `end` comes with no `program`. */
exports.paste = function ({ step, program, block }) {
  if (program && running.block?.id !== block.id) {
    running.block = new Block(block);
  }
  if (!running.block) return send({ exitCode: 0 });
  running.block.begin(step);
  return program ? running.block.run(program) : running.block.end();
};
