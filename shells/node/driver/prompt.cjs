// Node's own REPL, which shows the results of typed commands and takes those that are not JavaScript.
const process = require("node:process");
const { PassThrough, Writable } = require("node:stream");
const { describe, trim } = require("./spelling.cjs");
const { print } = require("./traces.cjs");

let repl;
/** Stands in for the REPL's evaluation of the next line. */
let answer;
let status;
let finish = () => {};

function started() {
  if (repl) return repl;
  const { Recoverable, start } = require("node:repl");
  // The REPL takes `_` for its last value, but a page may have given that name to lodash already.
  const underscore = Object.getOwnPropertyDescriptor(globalThis, "_");
  const globals = new Set(Object.getOwnPropertyNames(globalThis));
  repl = start({
    input: new PassThrough(),
    output: new Writable({
      write(text, _encoding, done) {
        print(text);
        done();
      },
    }),
    terminal: false,
    useGlobal: true,
    breakEvalOnSigint: true,
    prompt: "",
  });
  if (underscore) Object.defineProperty(globalThis, "_", underscore);
  // It makes `fs` and the like global. Typed commands get those from scope.cjs, and pasted blocks must not.
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!globals.has(name) && !name.startsWith("_")) delete globalThis[name];
  }
  repl.on("exit", () => process.exit());
  // The REPL prompts when a command has ended, however it has.
  repl.displayPrompt = () => finish();
  const evaluate = repl.eval;
  repl.eval = (code, context, name, respond) => {
    if (answer) return answer(respond);
    // An error that is thrown passes the callback by.
    status = 1;
    evaluate.call(repl, code, context, name, (error, result) => {
      if (error instanceof Recoverable) status = "open";
      else if (!error) status = 0;
      if (error) respond(error);
      else respond(null, result);
    });
  };
  return repl;
}

module.exports = {
  writer: (value) => started().writer(value),
  /** Gives the status. */
  async type(text) {
    status = 0;
    await new Promise((resolve) => {
      finish = resolve;
      started().emit("line", text);
    });
    repl.clearBufferedCommand();
    return status;
  },
  /** Shows a value or an error, which then becomes `_` or `_error`. */
  show(ending, isQuiet) {
    const hasFailed = "error" in ending;
    if (isQuiet) return hasFailed && print(describe(ending.error));
    if (hasFailed && !ending.error) {
      return print(`Uncaught ${started().writer(ending.error)}\n`);
    }
    answer = (respond) =>
      hasFailed ? respond(trim(ending.error)) : respond(null, ending.value);
    started().emit("line", "_");
    answer = undefined;
  },
};
