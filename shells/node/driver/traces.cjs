// Knows which line of the page each piece of output comes from. ../results.ts describes a trace.
const { createHook, executionAsyncResource } = require("node:async_hooks");
const { Buffer } = require("node:buffer");
const { stdout, stderr } = require("node:process");
const { format, types: { isPromise } } = require("node:util");
const { describe, formsOf } = require("./spelling.cjs");

// Output must keep its order, also with that of child processes.
for (const stream of [stdout, stderr]) stream._handle?.setBlocking(true);
const { write } = stdout;

/**
 * For each promise, timer and request, what led to it: a `block`, the trace of its `top` statement,
 * the traces of the `inner` lines with results, and any `timer` on the way.
 */
const origins = new WeakMap();
/** The watched lines that have not been reported, by id; those that have run; and those whose function was entered. */
const watched = new Map();
const recorded = new Map();
const entered = new Set();
const timers = { all: new Set(), isMuted: () => false };
/** The `block` that is running, and the trace of its running statement if that is `compared`. */
const running = {};
/** The arguments of the `console.log` that is running. */
let logging;
let heldErrors;

const originNow = () => origins.get(executionAsyncResource());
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
    if (type === "Timeout") timers.all.add(resource);
    if (!origin) return;
    origin.block?.own(type, resource, origin);
    const isTimer = type === "Timeout" && !origin.timer?._repeat;
    origins.set(resource, isTimer ? { ...origin, timer: resource } : origin);
  },
}).enable();

function newTrace({ depth, hasResult }) {
  const texts = { printed: "", logged: "", all: "", others: "", error: "" };
  return { ...texts, value: "", whole: "", depth, hasResult };
}

/** Whether a file would have ended before this code ran, or only chance lets it run. */
function isMuted({ block, timer } = {}) {
  return block?.hasDied ||
    (timer && (block !== running.block || timers.isMuted(timer)));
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
  const origin = originNow() ?? {};
  if (isMuted(origin)) return false;
  const { compared } = running;
  const text = typeof chunk === "string" ? chunk : `${Buffer.from(chunk)}`;
  for (const trace of takersOf(origin)) {
    trace.printed += text;
    if (trace !== origin.top) trace.all += text;
    trace.logged += logging && trace.depth ? loggedLiteral(trace.depth) : text;
  }
  if (origin.top?.hasResult) origin.top.all += text;
  if (!compared || !origin.block || origin.top === compared) return true;
  compared.others += text;
  return false;
}

for (const stream of [stdout, stderr]) {
  const { write } = stream;
  stream.write = function (chunk, ...rest) {
    const callback = rest.find((each) => typeof each === "function");
    if (stream === stderr && heldErrors !== undefined) {
      heldErrors += typeof chunk === "string" ? chunk : Buffer.from(chunk);
    } else if (passes(chunk)) {
      // The tick that follows a `console.log` is no work of the page's.
      const origin = logging ? undefined : originNow();
      return within(origin, () => write.call(this, chunk, ...rest));
    }
    callback?.();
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
  const origin = originNow() ?? {};
  if (holds || isMuted(origin)) return;
  const claimant = origin.inner?.findLast(({ hasResult }) => hasResult);
  if (claimant) claimant.hasFailed = true;
  else running.block?.failAssertion(origin.top);
};

/** Evaluates a watched expression. `action` gives its value in a list. */
function watch(id, action) {
  const origin = originNow() ?? {};
  if (!watched.has(id) || isMuted(origin)) return action();
  if (!recorded.has(id)) recorded.set(id, newTrace(watched.get(id)));
  const trace = recorded.get(id);
  const succeed = (list) => {
    const { value, whole } = formsOf(list[0], trace.depth);
    trace.value += value;
    trace.whole += whole;
    return list;
  };
  const fail = (error) => {
    trace.error += describe(error);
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

const print = (text) => void within(undefined, () => write.call(stdout, text));

module.exports = {
  print,
  running,
  timers,
  originNow,
  setOrigin,
  within,
  newTrace,
  watch,
  watchFor: ({ id, isRemark, switches }) =>
    watched.set(id, { ...switches, hasResult: !isRemark }),
  /** Notes that the function around these watched lines has begun. */
  enter(...ids) {
    if (!isMuted(originNow())) ids.forEach((id) => entered.add(id));
  },
  /** The traces of the lines that have run to their end. One that still awaits has not been reached. */
  takeRecorded() {
    const found = [...recorded].filter(([, { value, error }]) =>
      value || error
    );
    for (const [id] of found) {
      watched.delete(id);
      recorded.delete(id);
    }
    return found;
  },
  /** Sends the data of an answer, between two NULs. */
  send(data) {
    print(`\0${JSON.stringify({ ...data, entered: [...entered] })}\0`);
    entered.clear();
  },
  hold: () => void (heldErrors = ""),
  release() {
    print(heldErrors ?? "");
    heldErrors = undefined;
  },
};
