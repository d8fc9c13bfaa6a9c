// What the process of a file would do for a block: keep it running while it has work, and drop that work when it dies.
const { ChildProcess } = require("node:child_process");
const { Socket } = require("node:net");
const process = require("node:process");
const timers = require("node:timers");
const { isPromise } = require("node:util").types;
const { isPending } = require("./spelling.cjs");
const { CUT_SHORT, liveTimers, running } = require("./traces.cjs");

const POLL_MS = 10;
/** Nothing tells a connection that is kept for later from one that awaits its answer. */
const QUIET_MS = 2000;
const CANCEL = {
  Timeout: timers.clearTimeout,
  Immediate: timers.clearImmediate,
};

/** For each socket, how many bytes it had carried, and since when. */
const traffic = new WeakMap();

function quietMsOf(socket) {
  const bytes = socket.bytesRead + socket.bytesWritten;
  if (traffic.get(socket)?.bytes !== bytes) {
    traffic.set(socket, { bytes, since: performance.now() });
  }
  return performance.now() - traffic.get(socket).since;
}

const isInterval = (timer) => Boolean(timer._repeat);

exports.Lifetime = class {
  /** The text of the block's programs. */
  code = "";
  /** Whether an error or an exit has ended it. */
  hasDied = false;
  /** Whether it has begun anything that may go on by itself. */
  isAsync = false;
  /** Given from its last statement on: whether it waits for something that an interval may bring about. */
  #needsIntervals;
  #promises = [];
  #timers = [];
  #tests = [];
  /** What was open before the block. */
  #inherited = new Set(process._getActiveHandles());

  constructor() {
    for (const timer of liveTimers()) timer.unref();
  }

  /** Hears of each async resource that its code makes, and of the lines that led to it. */
  own(type, resource, { top = {}, inner = [] }) {
    this.isAsync = top.isAsync = true;
    if (type in CANCEL) this.#timers.push([CANCEL[type], resource, inner]);
    if (type === "Test") this.#tests.push(resource);
    if (type === "PROCESSWRAP") top.hasChild = true;
  }

  /** Hears of each statement's value. */
  track(value) {
    if (isPromise(value)) this.#promises.push(value);
    return value;
  }

  /** Whether only chance lets this timer tick again: it is an interval, and the block waits for nothing else. */
  isSpare(timer) {
    return isInterval(timer) && this.#needsIntervals?.() === false &&
      liveTimers().every(isInterval);
  }

  /** The open handles and the intervals that are not to hold the block. */
  #bystanders() {
    const handles = process._getActiveHandles();
    const isChild = (each) =>
      each instanceof ChildProcess && !this.#inherited.has(each);
    const isWaiting = this.#needsIntervals();
    const needsSockets = isWaiting || handles.some(isChild);
    const holds = (handle) =>
      handle instanceof Socket && !handle.server
        ? handle.readable &&
          (quietMsOf(handle) < QUIET_MS || handle.connecting || needsSockets)
        : isChild(handle);
    return [
      ...handles.filter((handle) => handle.unref && !holds(handle)),
      ...isWaiting ? [] : liveTimers().filter(isInterval),
    ];
  }

  /** Waits until the block is done. Node's own loop decides that, once all that need never end is unreferenced. */
  async untilDone(awaitsIntervals) {
    this.#needsIntervals = () =>
      (this.#promises = this.#promises.filter(isPending)).length > 0 ||
      (awaitsIntervals && liveTimers().some(isInterval));
    const released = new Set();
    const poll = () => {
      for (const each of this.#bystanders()) {
        released.add(each);
        each.unref();
      }
    };
    let wasIdle = false;
    // Other listeners may begin more work, as node:test's does to print its summary.
    const idle = () => {
      if (wasIdle) return running.endWait({});
      wasIdle = true;
      this.takeListeners("beforeExit");
      timers.setImmediate(poll);
    };
    const poller = timers.setInterval(poll, POLL_MS).unref();
    process.on("beforeExit", idle);
    timers.setImmediate(poll);
    const ending = await new Promise((resolve) => running.endWait = resolve);
    timers.clearInterval(poller);
    process.off("beforeExit", idle);
    for (const each of released) each.ref?.();
    return ending;
  }

  /** Takes off the listeners that the page's own code has added. A library's last as long as the library. */
  takeListeners(event) {
    const own = process.listeners(event).filter((listener) =>
      this.code.includes(`${listener}`)
    );
    for (const listener of own) process.off(event, listener);
    return own;
  }

  /** What would give a file a status other than 0, as the text of an error, or else "". */
  failure() {
    // node:test itself sets the status only once in a process, and so only for the first block.
    const test = this.#tests.find(({ parent, passed, isTodo }) =>
      parent && !passed && !isTodo
    );
    const why = test?.error?.message ?? "it never ended";
    if (test) return `Uncaught the test "${test.name}" failed: ${why}\n`;
    return process.exitCode ? `Uncaught exit code ${process.exitCode}\n` : "";
  }

  /** Drops what the end of its process would have dropped. Unreferenced timers are libraries' own. */
  die() {
    this.hasDied = true;
    for (const [cancel, timer, inner] of this.#timers) {
      if (!timer.hasRef() || timer._destroyed) continue;
      cancel(timer);
      for (const trace of inner) {
        if (!trace.forms.error) trace.skipReason = CUT_SHORT;
      }
    }
  }
};
