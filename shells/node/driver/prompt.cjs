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

/** Leaves a line to the REPL, such as `.help` or one with a syntax error. Gives its `exitCode`, or a `refusal`. */
async function typeAtRepl(text) {
  const { lastError } = started();
  await new Promise((resolve) => {
    // The REPL prompts when a command has ended, however it has.
    repl.prompt = resolve;
    repl.emit("line", text);
  });
  const wantsMore = repl.getPrompt() !== "";
  repl.clearBufferedCommand();
  if (wantsMore) return { refusal: { kind: "incomplete" } };
  return { exitCode: repl.lastError === lastError ? 0 : 1 };
}

/** Has the REPL show an error, or else a value, as if a line had given it. That then becomes `_error` or `_`. */
function show(...errorAndValue) {
  const own = started().eval;
  repl.eval = (_code, _context, _name, respond) => respond(...errorAndValue);
  repl.emit("line", "_");
  repl.eval = own;
}

function run({ program, isQuiet, depth }) {
  let value;
  return scope.run(program, { keep: (kept) => value = kept }, (ending) => {
    if (ending.isInterrupted) return { exitCode: 130 };
    if ("error" in ending) {
      // To the REPL, `throw null` would be no error.
      if (isQuiet || !ending.error) print(describe(ending.error));
      else show(trim(ending.error));
      return { exitCode: 1 };
    }
    if (isQuiet) return { exitCode: 0 };
    show(null, value);
    const forms = depth ? formsOf(value, depth, repl.writer) : undefined;
    return { exitCode: 0, forms };
  });
}

exports.type = async function (typed) {
  running.block = undefined;
  const reply = await (typed.program ? run(typed) : typeAtRepl(typed.text));
  // What is due at once would show before a reader could type again.
  if (!typed.isQuiet) await pause(1);
  send({ ...reply, recorded: takeRecorded() });
};
