// Knows which line of the page each piece of output comes from. ../results.ts describes a trace.
const { createHook, executionAsyncResource } = require("node:async_hooks");
const { Buffer } = require("node:buffer");
const { appendFileSync } = require("node:fs");
const { stdout, stderr } = require("node:process");
const { format, inspect, types: { isPromise } } = require("node:util");
const { describe, formsOf } = require("./spelling.cjs");

/**
 * For each promise, timer and request, what led to it: a `block`, the trace of its `top` statement,
 * the traces of the `inner` lines with results, and any `timer` on the way.
 */
const origins = new WeakMap();
/** The traces of the watched lines that have not been reported, by id; those that have run; and the ids whose function was entered. */
const watched = new Map();
const recorded = new Set();
const entered = new Set();
const timers = new Set();
/** The `block` that is running, and the function `endWait`, which stops the driver's waiting for the page's code. */
const running = {};
/** The arguments of the `console.log` that is running. */
let logging;
/** The file that takes standard error, if that is wanted apart. */
let errorPath;

const originNow = () => origins.get(executionAsyncResource()) ?? {};
const setOrigin = (origin) => origins.set(executionAsyncResource(), origin);

function within(origin, action) {
  const outer = originNow();
  setOrigin(origin);
  try {
    return action();
  } finally {
    setOrigin(outer);
  }
}

createHook({
  init(_id, type, _trigger, resource) {
    const origin = originNow();
    if (type === "Timeout") timers.add(resource);
    if (!origin.block && !origin.inner) return;
    origin.block?.own(type, resource, origin);
    const isTimer = type === "Timeout" && !origin.timer?._repeat;
    origins.set(resource, isTimer ? { ...origin, timer: resource } : origin);
  },
}).enable();

function liveTimers() {
  for (const timer of timers) if (timer._destroyed) timers.delete(timer);
  return [...timers].filter((timer) => timer.hasRef());
}

function newTrace(fields) {
  const prints = { printed: "", logged: "", all: "", others: "" };
  return { ...fields, forms: { ...prints, value: "", whole: "", error: "" } };
}

/** A trace as it is sent, with how its statement's promise stands now. */
function reportOf(trace) {
  const { id, forms, kept, hasResult, hasFailed, skipReason } = trace;
  const promise = isPromise(kept) ? `${inspect(kept)}\n` : undefined;
  const exitCode = trace.exitCode || (hasFailed || forms.error ? 1 : 0);
  return { id, forms: { ...forms, promise }, hasResult, exitCode, skipReason };
}

/** Whether a file would have ended before this code ran, or only chance lets it run. */
function isMuted({ block, timer }) {
  return block?.hasDied ||
    (timer && (block !== running.block || block?.isSpare(timer)));
}

/** The traces that get some output. A line with a result of its own keeps it from its callers. */
function takersOf({ top, inner = [] }) {
  const claimant = inner.findLastIndex(({ hasResult }) => hasResult);
  if (claimant !== -1) return inner.slice(claimant);
  return top?.hasResult ? [top, ...inner] : inner;
}

/** What is being logged, as one literal: `console.log("a", 1)` gives `'a 1'`. */
function loggedLiteral(depth) {
  const value = logging.length === 1 ? logging[0] : format(...logging);
  return formsOf(value, depth).whole;
}

/** Notes what is written, and says whether it may go out. */
function passes(chunk) {
  const origin = originNow();
  if (isMuted(origin)) return false;
  const text = typeof chunk === "string" ? chunk : `${Buffer.from(chunk)}`;
  for (const { forms, depth } of takersOf(origin)) {
    forms.printed += text;
    forms.logged += logging && depth ? loggedLiteral(depth) : text;
    if (forms !== origin.top?.forms) forms.all += text;
  }
  if (origin.top?.hasResult) origin.top.forms.all += text;
  const step = running.block?.step;
  if (!step?.hasResult || !origin.block || origin.top === step) return true;
  step.forms.others += text;
  return false;
}

const { write } = stdout;
const print = (text) => void within({}, () => write.call(stdout, text));

for (const stream of [stdout, stderr]) {
  // Output must keep its order, also with that of child processes.
  stream._handle?.setBlocking(true);
  const { write } = stream;
  stream.write = function (chunk, ...rest) {
    if (stream === stderr && errorPath) appendFileSync(errorPath, chunk);
    else if (passes(chunk)) {
      // The tick that follows a `console.log` is no work of the page's.
      const origin = logging ? {} : originNow();
      return within(origin, () => write.call(this, chunk, ...rest));
    }
    rest.find((each) => typeof each === "function")?.();
    return true;
  };
}

for (const name of ["log", "info", "debug", "warn", "error"]) {
  const log = console[name];
  console[name] = {
    [name](...values) {
      logging = values;
      try {
        log(...values);
      } finally {
        logging = undefined;
      }
    },
  }[name];
}

const { assert } = console;
console.assert = (holds, ...values) => {
  assert(holds, ...values);
  const origin = originNow();
  if (holds || isMuted(origin)) return;
  const claimant = origin.inner?.findLast(({ hasResult }) => hasResult);
  if (claimant) claimant.hasFailed = true;
  else running.block?.failAssertion(origin.top);
};

/** Evaluates a watched expression. `action` gives its value in a list. */
function watch(id, action) {
  const origin = originNow();
  const trace = watched.get(id);
  if (!trace || isMuted(origin)) return action();
  recorded.add(trace);
  const succeed = (list) => {
    const { value, whole } = formsOf(list[0], trace.depth);
    trace.forms.value += value;
    trace.forms.whole += whole;
    return list;
  };
  const fail = (error) => {
    trace.forms.error += describe(error);
    throw error;
  };
  const inner = [...new Set([...origin.inner ?? [], trace])];
  let list;
  try {
    list = within({ ...origin, inner }, action);
  } catch (error) {
    fail(error);
  }
  return isPromise(list) ? list.then(succeed, fail) : succeed(list);
}

module.exports = {
  CUT_SHORT: "an error ended its block before it was done",
  print,
  running,
  liveTimers,
  originNow,
  setOrigin,
  within,
  newTrace,
  reportOf,
  watch,
  divertErrors: (path) => errorPath = path,
  watchFor(lines) {
    for (const { id, isRemark, switches } of lines) {
      watched.set(id, newTrace({ ...switches, id, hasResult: !isRemark }));
    }
  },
  /** Notes that the function around these watched lines has begun. */
  enter(...ids) {
    if (!isMuted(originNow())) ids.forEach((id) => entered.add(id));
  },
  /** Reports the lines that have run to their end. One that still awaits has not been reached. */
  takeRecorded: () =>
    [...recorded].filter(({ forms }) => forms.value || forms.error)
      .map((trace) => {
        watched.delete(trace.id);
        recorded.delete(trace);
        return reportOf(trace);
      }),
  /** Sends the data of an answer, between two NULs. */
  send(data) {
    print(`\0${JSON.stringify({ ...data, entered: [...entered] })}\0`);
    entered.clear();
  },
};
