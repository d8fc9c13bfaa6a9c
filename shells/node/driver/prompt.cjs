// Runs typed commands. Node's own REPL shows their results, and takes those that are not JavaScript.
const process = require("node:process");
const { PassThrough, Writable } = require("node:stream");
const { setTimeout: pause } = require("node:timers/promises");
const scope = require("./scope.cjs");
const { describe, formsOf, trim } = require("./spelling.cjs");
const { print, running, send, takeRecorded } = require("./traces.cjs");

let repl;

function started() {
  if (repl) return repl;
  // The REPL takes `_` for its last value, but a page may have given that name to lodash already.
  const underscore = Object.getOwnPropertyDescriptor(globalThis, "_");
  const globals = new Set(Object.getOwnPropertyNames(globalThis));
  repl = require("node:repl").start({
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
  return repl;
}

/** Gives the REPL a line, for which it calls `evaluate` in place of its own function. */
function enter(line, evaluate) {
  const own = started().eval;
  repl.eval = evaluate;
  repl.emit("line", line);
  repl.eval = own;
}

/** Leaves a line to the REPL, such as `.help` or one with a syntax error. Gives its `exitCode`, or a `refusal`. */
async function typeAtRepl(text) {
  const own = started().eval;
  let reply = { exitCode: 0 };
  const finished = new Promise((resolve) => repl.displayPrompt = resolve);
  enter(text, (code, context, name, respond) => {
    // An error that is thrown passes the callback by.
    reply = { exitCode: 1 };
    own.call(repl, code, context, name, (error, ...result) => {
      const isOpen = error instanceof require("node:repl").Recoverable;
      if (isOpen) reply = { refusal: { kind: "incomplete" } };
      else if (!error) reply = { exitCode: 0 };
      respond(error, ...result);
    });
  });
  // The REPL prompts when a command has ended, however it has.
  await finished;
  repl.clearBufferedCommand();
  return reply;
}

/** Runs a command, and has the REPL show its value or its error, which then becomes `_` or `_error`. */
function run({ program, isQuiet, depth }) {
  let value;
  return scope.run(program, { keep: (kept) => value = kept }, (ending) => {
    if (ending.isInterrupted) return { exitCode: 130 };
    if ("error" in ending) {
      // To the REPL, `throw null` would be no error.
      if (isQuiet || !ending.error) print(describe(ending.error));
      else enter("_", (...given) => given.at(-1)(trim(ending.error)));
      return { exitCode: 1 };
    }
    if (isQuiet) return { exitCode: 0 };
    enter("_", (...given) => given.at(-1)(null, value));
    return { exitCode: 0, echo: depth && formsOf(value, depth, repl.writer) };
  });
}

exports.type = async function (typed) {
  running.block = undefined;
  const reply = await (typed.program ? run(typed) : typeAtRepl(typed.text));
  // What is due at once would show before a reader could type again.
  if (!typed.isQuiet) await pause(1);
  send({ ...reply, recorded: takeRecorded() });
};
