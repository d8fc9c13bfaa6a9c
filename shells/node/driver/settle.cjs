// Waits until a block is done. Node's own loop decides that, once all that need never end is unreferenced.
const { ChildProcess } = require("node:child_process");
const { Socket } = require("node:net");
const process = require("node:process");
const { setImmediate, setInterval, clearInterval } = require("node:timers");
const { isPromise } = require("node:util").types;
const { isPending } = require("./spelling.cjs");
const { timers } = require("./traces.cjs");

const POLL_MS = 10;
/** Nothing tells a connection that is kept for later from one that awaits its answer. */
const QUIET_MS = 2000;

/** The values of the block's statements that are promises. */
let promises = [];
/** Whether the block's intervals end by themselves, and the page shows what they print. */
let awaitsIntervals = false;
/** What was open before the block. */
let inherited = new Set();
/** For each socket, how many bytes it had carried, and since when. */
const traffic = new WeakMap();

function liveTimers() {
  for (const timer of timers.all) {
    if (timer._destroyed) timers.all.delete(timer);
  }
  return [...timers.all].filter((timer) => timer.hasRef());
}

function isPromised() {
  return (promises = promises.filter(isPending)).length > 0 ||
    (awaitsIntervals && liveTimers().some((timer) => timer._repeat));
}

function quietMsOf(socket) {
  const bytes = socket.bytesRead + socket.bytesWritten;
  if (traffic.get(socket)?.bytes !== bytes) {
    traffic.set(socket, { bytes, since: performance.now() });
  }
  return performance.now() - traffic.get(socket).since;
}

/** The open handles and the intervals that are not to hold the block. */
function bystanders() {
  const handles = process._getActiveHandles();
  const isChild = (each) =>
    each instanceof ChildProcess && !inherited.has(each);
  const isWaiting = isPromised();
  const needsSockets = isWaiting || handles.some(isChild);
  const holds = (handle) =>
    handle instanceof Socket && !handle.server
      ? handle.readable &&
        (quietMsOf(handle) < QUIET_MS || handle.connecting || needsSockets)
      : isChild(handle);
  return [
    ...handles.filter((handle) => !holds(handle)),
    ...liveTimers().filter((timer) => timer._repeat && !isWaiting),
  ];
}

module.exports = {
  startBlock() {
    promises = [];
    inherited = new Set(process._getActiveHandles());
    for (const timer of liveTimers()) timer.unref();
  },
  awaitIntervals: (isAwaited) => void (awaitsIntervals = isAwaited),
  track(value) {
    if (isPromise(value)) promises.push(value);
    return value;
  },
  /** `done` resolves when nothing holds the block. `onIdle` hears of the first `beforeExit`. */
  start(onIdle) {
    const released = new Set();
    let finish;
    const done = new Promise((resolve) => finish = resolve);
    const poll = () => {
      for (const each of bystanders()) {
        if (each.unref) released.add(each);
        each.unref?.();
      }
    };
    const poller = setInterval(poll, POLL_MS).unref();
    let wasIdle = false;
    // Other listeners may begin more work, as node:test's does to print its summary.
    const idle = () => {
      if (wasIdle) return finish();
      wasIdle = true;
      onIdle();
      setImmediate(poll);
    };
    process.on("beforeExit", idle);
    setImmediate(poll);
    // Whether an interval ticks once more before the end is chance, unless a timer comes after it.
    timers.isMuted = (timer) =>
      timer._repeat && !isPromised() &&
      liveTimers().every((other) => other._repeat);
    const stop = () => {
      clearInterval(poller);
      process.off("beforeExit", idle);
      timers.isMuted = () => false;
      for (const each of released) each.ref?.();
    };
    return { done, stop };
  },
};
