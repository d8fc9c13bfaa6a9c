// A pasted block, from its first statement until a file would have ended.
const { ChildProcess } = require("node:child_process");
const process = require("node:process");
const { clearImmediate, clearTimeout } = require("node:timers");
const { inspect, types: { isPromise } } = require("node:util");
const settle = require("./settle.cjs");
const { describe, formsOf } = require("./spelling.cjs");
const traces = require("./traces.cjs");

const CUT_SHORT = "an error ended its block before it was done";
const CANCEL = { Timeout: clearTimeout, Immediate: clearImmediate };

/** A statement's trace, with how its promise stands now. */
function reportOf({ trace, value }) {
  const promise = isPromise(value) ? `${inspect(value)}\n` : undefined;
  return { ...trace, promise };
}

class Block {
  /** The lines that rehearse has last asked for, with their `trace` and `value`. */
  step;
  /** The text of its programs. */
  code = "";
  /** Whether an error or an exit has ended it. */
  hasDied = false;
  /** Whether it has begun anything that may go on by itself. */
  isAsync = false;
  /** The steps whose results wait for the block's end, by their traces. */
  #pending = new Map();
  #timers = [];
  #tests = [];
  /** The id of each top-level result, by its last line. */
  #ids = new Map();

  constructor({ id, watched, endsIntervals }) {
    Object.assign(this, { id, endsIntervals });
    this.hasResults = watched.some(({ isRemark }) => !isRemark);
    for (const line of watched) {
      if (line.kind === "top" && !line.isRemark) {
        this.#ids.set(line.to, line.id);
      } else traces.watchFor(line);
    }
    traces.running.block = this;
    settle.startBlock();
  }

  /** Hears of each async resource that its code makes, and of the lines that led to it. */
  own(type, resource, { top = {}, inner = [] }) {
    this.isAsync = top.isAsync = true;
    if (type in CANCEL) this.#timers.push([CANCEL[type], resource, inner]);
    if (type === "Test") this.#tests.push(resource);
    if (type === "PROCESSWRAP") top.hasChild = true;
  }

  begin(request) {
    const hasResult = request.mode === "result";
    const trace = traces.newTrace({ ...request, hasResult });
    const mayThrow = hasResult && request.mayThrow;
    // An `end` asks for no line, and keeps the reason why the block stopped.
    const ending = request.mode === "end" &&
      { from: 0, to: 0, isLast: true, isFatal: this.isFatal };
    this.step = { ...request, trace, hasResult, mayThrow, ...ending };
    this.hasDied &&= request.mode === "end";
    traces.running.compared = hasResult ? trace : undefined;
    settle.awaitIntervals(
      this.endsIntervals && (this.hasResults || request.showsOutput),
    );
  }

  /** Whether the step has met what would end a file, and its page does not go on from that. */
  get isFatal() {
    const { isFatal, trace, mayThrow } = this.step;
    return isFatal || (trace.error !== "" && !mayThrow);
  }

  /** Spells the step's value before any later code can change it. */
  closeStep() {
    const { step } = this;
    traces.setOrigin({ block: this });
    if (step.isClosed) return;
    step.isClosed = true;
    if (!/result|cell/.test(step.mode) || step.trace.error) return;
    Object.assign(step.trace, formsOf(step.value, step.depth));
  }

  failAssertion(trace) {
    (this.#pending.has(trace) ? trace : this.step.trace).hasFailed = true;
  }

  /** Takes an error that nobody caught, and says whether it stops the running step. */
  takeUncaught(error) {
    const { top = this.step.trace } = traces.originNow() ?? {};
    if (this.#pending.get(top)?.mayThrow) {
      top.error += describe(error);
      return false;
    }
    const isEarlier = this.step.hasResult && top !== this.step.trace;
    const note = isEarlier ? "(in an earlier statement) " : "";
    this.step.trace.error += describe(error, note);
    // At once, since the next timer may be due in the same turn.
    if (this.isFatal) this.die();
    return true;
  }

  /** The answer to a step that is not the last. */
  report() {
    const { step, step: { trace } } = this;
    // What a child process prints is in no trace, and so can be compared only at once.
    const isPending = step.hasResult && !trace.error && !trace.hasFailed &&
      (trace.isAsync || isPromise(step.value)) &&
      !(trace.hasChild && step.hasAwaited);
    if (isPending) {
      trace.early = trace.all;
      this.#pending.set(trace, step);
    }
    return { trace: reportOf(step), isPending };
  }

  /** Drops what the end of its process would have dropped. Unreferenced timers are libraries' own. */
  die() {
    this.hasDied = true;
    for (const [cancel, timer, inner] of this.#timers) {
      if (!timer.hasRef() || timer._destroyed) continue;
      cancel(timer);
      for (const trace of inner) if (!trace.error) trace.skipReason = CUT_SHORT;
    }
  }

  /** Takes off the listeners that the page's own code has added. A library's last as long as the library. */
  takeListeners(event) {
    const own = process.listeners(event).filter((listener) =>
      this.code.includes(`${listener}`)
    );
    for (const listener of own) process.off(event, listener);
    return own;
  }

  /** Fails the last step for what would give a file a status other than 0. */
  checkStatus() {
    // node:test itself sets the status only once in a process, and so only for the first block.
    const failed = this.#tests.filter(({ parent, passed, isTodo }) =>
      parent && !passed && !isTodo
    ).map(({ name, error }) =>
      `the test "${name}" failed: ${error?.message ?? "it never ended"}`
    );
    const why = failed.at(0) ??
      (process.exitCode && `exit code ${process.exitCode}`);
    if (why) this.step.trace.error += `Uncaught ${why}\n`;
  }

  /** Why a pending result cannot be compared. */
  #whyUnknown({ value, hasAwaited }) {
    if (value instanceof ChildProcess && value.stdout === null) {
      return "its child process prints along with the rest of the block";
    }
    if (this.isFatal && !hasAwaited) return CUT_SHORT;
  }

  /** The last answer. */
  close() {
    const late = [...this.#pending.values()].map((step) => [
      this.#ids.get(step.to),
      { ...reportOf(step), skipReason: this.#whyUnknown(step) },
    ]);
    traces.running.block = traces.running.compared = undefined;
    return {
      trace: reportOf(this.step),
      recorded: [...late, ...traces.takeRecorded()],
    };
  }
}

module.exports = { Block };
