// Serves rehearse's requests. Beside `hold`, `release` and `say` of ../../repl/protocol.ts they are:
//
//   type JSON     runs a command as the REPL would
//   paste JSON    runs some statements of a block; after its last, waits until the block is done
//   settle JSON   waits for those statements' promise, or for all that is going on
//   recall JSON   gives the trace of a watched statement
//
// ../results.ts describes a trace, which is sent between two NULs.
const { Buffer } = require("node:buffer");
const { read, readSync } = require("node:fs");
const process = require("node:process");
const { setInterval, clearInterval, setTimeout } = require("node:timers");
const { isPromise } = require("node:util").types;
const output = require("./output.cjs");
const prompt = require("./prompt.cjs");
const scope = require("./scope.cjs");
const settle = require("./settle.cjs");

const INTERRUPTED = 130;

// These come with -e, and a prompt has none of them.
process.execArgv.splice(-2);
for (const name of ["__filename", "__dirname", "exports"]) {
  delete globalThis[name];
}

let status = 0;
/** Whether the next request is likely to be the next statement of a block. */
let isMidBlock = false;
/** The trace of the last statements that were pasted, and their value. */
let current;
/** What nobody caught, until a pasted statement fails for it. */
let strays = "";
let isPasting = false;
let interrupt = () => {};

process.on("SIGINT", () => interrupt());
process.on("uncaughtException", function uncaught(error) {
  const isHandled = process.listeners("uncaughtException").some((listener) =>
    listener !== uncaught && listener.name !== "domainUncaughtExceptionClear"
  );
  if (isHandled) return;
  if (!isPasting) return output.print(output.describe(error));
  strays += output.describe(
    error,
    output.isFromEarlier() ? "(in an earlier statement) " : "",
  );
  // A file would have ended here, so nothing more is waited for.
  interrupt(true);
});

/** Waits for a promise, but not beyond Ctrl-C or an uncaught error. Gives what stopped it. */
function wait(promise) {
  return new Promise((resolve, reject) => {
    interrupt = (isError) => {
      if (!isError) status = INTERRUPTED;
      resolve();
    };
    promise.then(resolve, reject);
  }).finally(() => interrupt = () => {});
}

/** Runs a program, and then `done` with how it ended. Gives a promise only if it must wait. */
function run(program, trace, done) {
  const fail = (error) => {
    const isStopped = error?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    status = isStopped ? INTERRUPTED : 1;
    scope.dropUnset(program.names);
    return done({ error });
  };
  status = 0;
  let ending;
  try {
    ending = scope.run(program, trace);
  } catch (error) {
    return fail(error);
  }
  if (!isPromise(ending)) return done(ending);
  const keeper = setInterval(() => {}, 1e6);
  return wait(ending).finally(() => clearInterval(keeper))
    .then((ending) => done(ending ?? {}), fail);
}

function send(data) {
  output.print(`\0${JSON.stringify(data)}\0`);
}

function report() {
  if (strays && status === 0) status = 1;
  current.trace.error += strays;
  strays = "";
  send({ ...current.trace, ...output.promiseIn(current.value) });
}

async function waitFor(isDone) {
  const waiting = settle.start(isDone);
  await wait(waiting.done);
  waiting.stop();
}

async function endBlock() {
  if (status !== INTERRUPTED && !strays) await waitFor();
  if (process.exitCode) strays += `Uncaught exit code ${process.exitCode}\n`;
  process.exitCode = undefined;
  report();
  output.endBlock();
  isPasting = false;
}

const verbs = {
  async type(json) {
    const { text, program, isQuiet, depth, fixedName } = JSON.parse(json);
    isMidBlock = isPasting = false;
    output.endBlock();
    if (!program) status = await prompt.type(text);
    else {
      await run(
        { ...program, isTyped: true, fixedName },
        undefined,
        (ending) => {
          if (status !== INTERRUPTED || "error" in ending) {
            prompt.show(ending, isQuiet);
          }
          if (depth && status === 0) {
            send(output.formsOf(ending.value, depth, prompt.writer));
          }
        },
      );
    }
    // What is due at once would show before a reader could type again.
    if (!isQuiet) await new Promise((done) => setTimeout(done, 1));
  },
  paste(json) {
    const {
      program,
      functions,
      watched,
      isLast,
      mode,
      depth,
      awaitsIntervals,
    } = JSON.parse(json);
    settle.awaitIntervals(awaitsIntervals);
    if (watched) {
      output.startBlock(watched);
      settle.startBlock();
    }
    [isMidBlock, isPasting] = [!isLast, true];
    const trace = output.startStatement(depth, mode === "result");
    return run({ ...program, functions }, trace, (ending) => {
      current = { trace, value: ending.value };
      if ("error" in ending) trace.error = output.describe(ending.error);
      else if (mode !== "script") {
        Object.assign(trace, output.formsOf(ending.value, depth));
      }
      return isLast ? endBlock() : report();
    });
  },
  async settle(json) {
    const isAll = JSON.parse(json);
    await waitFor(() => !isAll && !output.isPending(current.value));
    report();
  },
  recall(json) {
    const id = JSON.parse(json);
    const trace = output.recall(id);
    status = !trace && output.isExpected(id) ? "unreached" : 0;
    if (trace) send(trace);
  },
  hold: output.hold,
  release: output.release,
  say: (text) => output.print(`${text.replace("%s", status)}\n`),
};

const buffer = Buffer.alloc(65536);
const decoder = new TextDecoder();
const requests = [];
let partial = "";

function receive(length) {
  if (!length) process.exit();
  const [first, ...rest] = decoder
    .decode(buffer.subarray(0, length), { stream: true }).split("\n");
  requests.push(partial + first, ...rest);
  partial = requests.pop();
}

function serve() {
  for (;;) {
    if (requests.length > 0) {
      const [, verb, rest] = /^(\w*) ?(.*)/s.exec(requests.shift());
      const pending = verbs[verb](rest);
      if (isPromise(pending)) return void pending.then(serve);
    } else if (isMidBlock) {
      // As in a file, no timer and no promise runs between two statements.
      receive(readSync(3, buffer));
    } else {
      return read(3, buffer, 0, buffer.length, null, (_error, length) => {
        receive(length);
        serve();
      });
    }
  }
}

serve();
