// Knows which statement each piece of output comes from, and writes values and errors.
const { createHook, executionAsyncResource } = require("node:async_hooks");
const buffer = require("node:buffer");
const { stdout, stderr } = require("node:process");
const { inspect, types: { isPromise } } = require("node:util");

const { Buffer } = buffer;

// Output must keep its order, also with that of child processes.
for (const stream of [stdout, stderr]) stream._handle?.setBlocking(true);
const print = (text) => void write.call(stdout, text);
const { write } = stdout;

/** For each promise, timer and request: the traces of the statements that led to it, and any timer on the way. */
const origins = new WeakMap();
/** The origin of the code that is running, where that is not its resource's. */
let override;
/** The running block: its traces, and for each watched statement, how deep to write its values and whether it has a result. */
let block;
/** The trace of a statement whose output is compared, and so must be only its own. */
let compared;
/** The one argument of the `console.log` that is running. */
let logging;
let heldErrors;

const timers = { all: new Set(), isMuted: () => false };

function originNow() {
  return override ?? origins.get(executionAsyncResource());
}

createHook({
  init(_id, type, _trigger, resource) {
    const origin = originNow();
    if (type === "Timeout") timers.all.add(resource);
    if (!origin) return;
    const isTimer = type === "Timeout" && !origin.timer?._repeat;
    origins.set(resource, isTimer ? { ...origin, timer: resource } : origin);
  },
}).enable();

// The hook gives each promise properties that it would not have in a file.
Object.defineProperty(Promise.prototype, inspect.custom, {
  configurable: true,
  writable: true,
  value() {
    for (const key of Object.getOwnPropertySymbols(this)) {
      if (!key.description?.endsWith("async_id_symbol")) continue;
      Reflect.defineProperty(this, key, { enumerable: false });
    }
    return this;
  },
});

function within(origin, action) {
  const outer = override;
  override = origin;
  try {
    return action();
  } finally {
    override = outer;
  }
}

function newTrace(depth, hasResult) {
  const texts = { printed: "", logged: "", value: "", whole: "" };
  return { ...texts, others: "", error: "", depth, hasResult };
}

function wholeOf(value, depth) {
  const all = { maxArrayLength: null, maxStringLength: null, depth };
  const { INSPECT_MAX_BYTES } = buffer;
  buffer.INSPECT_MAX_BYTES = Infinity;
  // With no frames, an error is a literal: `[Error: no fig]`.
  const stacks = new Map();
  const own = Error.prototype[inspect.custom];
  Error.prototype[inspect.custom] = function () {
    if (!stacks.has(this)) stacks.set(this, this.stack);
    Reflect.set(this, "stack", `${this.stack}`.split(/\n +at /)[0]);
    return this;
  };
  try {
    return `${
      inspect(value, { ...all, compact: true, breakLength: Infinity })
    }\n`;
  } finally {
    buffer.INSPECT_MAX_BYTES = INSPECT_MAX_BYTES;
    if (own) Error.prototype[inspect.custom] = own;
    else delete Error.prototype[inspect.custom];
    for (const [error, stack] of stacks) Reflect.set(error, "stack", stack);
  }
}

/** A value as the REPL shows it, and with nothing cut short down to `depth`. */
function formsOf(value, depth, writer = inspect) {
  const text = `${writer(value)}\n`;
  const mayBeCut = depth > 0 &&
    /\[\w[\w :]*\]|\.\.\. \d+ more|\n +at /.test(text);
  return { value: text, whole: mayBeCut ? wholeOf(value, depth) : text };
}

/** Notes what is written, and says whether it may go out. */
function passes(chunk) {
  const origin = originNow();
  if (!origin) return true;
  const { timer, traces } = origin;
  if (timer && (origin.block !== block || timers.isMuted(timer))) return false;
  const text = typeof chunk === "string" ? chunk : `${Buffer.from(chunk)}`;
  const isOwn = !compared || traces[0] === compared;
  if (!isOwn) compared.others += text;
  // A line with a result of its own keeps its output from its callers' traces.
  const claimant = traces.findLastIndex(({ hasResult }) => hasResult);
  for (const trace of traces.slice(Math.max(claimant, 0))) {
    if (trace === traces[0] && trace !== compared) continue;
    trace.printed += text;
    trace.logged += logging && trace.depth
      ? formsOf(logging[0], trace.depth).whole
      : text;
  }
  if (isOwn && compared && claimant > 0) compared.isShownInside = true;
  return isOwn;
}

for (const stream of [stdout, stderr]) {
  const { write } = stream;
  stream.write = function (chunk, ...rest) {
    if (stream === stderr && heldErrors !== undefined) {
      heldErrors += typeof chunk === "string" ? chunk : Buffer.from(chunk);
    } else if (passes(chunk)) return write.call(this, chunk, ...rest);
    rest.find((each) => typeof each === "function")?.();
    return true;
  };
}

const { log } = console;
console.log = {
  log(...values) {
    logging = values.length === 1 ? values : undefined;
    try {
      log(...values);
    } finally {
      logging = undefined;
    }
  },
}.log;

/** Takes the driver's frames out of an error. */
function trim(error) {
  if (typeof error?.stack !== "string") return error;
  const [text] = error.stack.split(/\n +at .*__rehearse_program/);
  Reflect.set(error, "stack", text.replace(/\n +at .*\[eval\]:.*/g, ""));
  return error;
}

function describe(error, note = "") {
  if (typeof trim(error)?.stack !== "string") {
    return `Uncaught ${note}${inspect(error)}\n`;
  }
  Reflect.set(
    error,
    "stack",
    error.stack.replace(/\n +at .*node:internal\/.*/g, ""),
  );
  // With no frame, node would put the error in brackets, and its properties beside the message.
  if (!/\n +at /.test(error.stack)) {
    Reflect.set(error, "stack", `${error.stack}\n    at <anonymous>`);
  }
  return `Uncaught ${note}${
    inspect(error).replace(/\n +at <anonymous>$/, "")
  }\n`;
}

/** Runs a statement inside a function or a loop. `action` gives its value in a list. */
function watch(id, action) {
  const origin = originNow();
  if (!block || origin?.block !== block) return action();
  if (!block.traces.has(id)) {
    block.traces.set(id, newTrace(...block.watched.get(id) ?? []));
  }
  const trace = block.traces.get(id);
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
  const traces = [...new Set([...origin.traces, trace])];
  let list;
  try {
    list = within({ ...origin, traces }, action);
  } catch (error) {
    fail(error);
  }
  return isPromise(list) ? list.then(succeed, fail) : succeed(list);
}

/** Asking with `then` would count as handling a rejection. */
function isPending(value) {
  return isPromise(value) &&
    /\{\s+<pending>/.test(inspect(value, { depth: 0, maxStringLength: 0 }));
}

let lastBlock;

module.exports = {
  print,
  formsOf,
  describe,
  trim,
  watch,
  /** Notes that the code around these watched statements has begun. */
  expect: (...ids) => ids.forEach((id) => block?.expected.add(id)),
  isPending,
  timers,
  promiseIn: (value) =>
    isPromise(value) &&
    { promise: `${inspect(value)}\n`, isPending: isPending(value) },
  /** Runs code as part of the pasted statement with this trace, if there is one. */
  as: (trace, action) =>
    trace ? within({ block, traces: [trace] }, action) : action(),
  startBlock(watched) {
    block = lastBlock = {
      watched: new Map(watched),
      traces: new Map(),
      expected: new Set(),
    };
  },
  endBlock() {
    block = compared = undefined;
  },
  startStatement(depth, isCompared) {
    const trace = newTrace(depth);
    compared = isCompared ? trace : undefined;
    return trace;
  },
  recall: (id) => lastBlock?.traces.get(id),
  /** Whether the running code comes from another statement than the one that is compared. */
  isFromEarlier: () =>
    compared && (originNow()?.traces[0] ?? compared) !== compared,
  isExpected: (id) => lastBlock?.expected.has(id),
  hold: () => void (heldErrors = ""),
  release() {
    print(heldErrors ?? "");
    heldErrors = undefined;
  },
};
