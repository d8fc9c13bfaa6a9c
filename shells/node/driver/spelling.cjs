// Writes values and errors as text.
const buffer = require("node:buffer");
const { inspect, types: { isPromise } } = require("node:util");

// The async hook of traces.cjs gives each promise properties that it would not have in a file.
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

/** Takes the driver's frames out of an error. */
function trim(error) {
  if (typeof error?.stack !== "string") return error;
  const [text] = error.stack.split(/\n +at .*__rehearse_program/);
  const lines = text.split("\n").filter((line) => !line.includes(__dirname));
  Reflect.set(error, "stack", lines.join("\n"));
  return error;
}

function describe(error, note = "") {
  if (typeof trim(error)?.stack === "string") {
    const stack = error.stack.replace(/\n +at .*node:internal\/.*/g, "");
    // With no frame, node would put the error in brackets, and its properties beside the message.
    const frame = /\n +at /.test(stack) ? "" : "\n    at <anonymous>";
    Reflect.set(error, "stack", stack + frame);
  }
  const text = inspect(error).replace(/\n +at <anonymous>$/, "");
  return `Uncaught ${note}${text}\n`;
}

/** Asking with `then` would count as handling a rejection. */
function isPending(value) {
  return isPromise(value) &&
    /\{\s+<pending>/.test(inspect(value, { depth: 0, maxStringLength: 0 }));
}

module.exports = { formsOf, trim, describe, isPending };
