// Serves rehearse's requests. Beside `hold`, `release` and `say` of ../../repl/protocol.ts they are:
//
//   type JSON     runs a command as the REPL would
//   paste JSON    starts a block's program, and runs some of its lines; after its last, waits until it is done
//   step JSON     runs more lines of the program, which has stood still in between
//
// The status of a `step` is `lost` if the program cannot go on at those lines.
const { executionAsyncResource } = require("node:async_hooks");
const process = require("node:process");
const { setInterval, clearInterval, setTimeout } = require("node:timers");
const { isPromise } = require("node:util").types;
const { Block } = require("./block.cjs");
const prompt = require("./prompt.cjs");
const requests = require("./requests.cjs");
const scope = require("./scope.cjs");
const settle = require("./settle.cjs");
const { describe, formsOf } = require("./spelling.cjs");
const traces = require("./traces.cjs");

const { running, send } = traces;
const INTERRUPTED = 130;

let status = 0;
/** Whether the step that was last asked for has had its answer. */
let isAnswered = true;
let interrupt = () => {};

process.on("SIGINT", () => interrupt());
process.on("uncaughtException", function uncaught(error) {
  const isHandled = process.listeners("uncaughtException").some((listener) =>
    listener !== uncaught && listener.name !== "domainUncaughtExceptionClear"
  );
  if (isHandled || traces.originNow()?.block?.hasDied) return;
  if (!running.block) traces.print(describe(error));
  else if (running.block.takeUncaught(error)) interrupt(true);
});

const { exit } = process;
process.exit = function (code = process.exitCode) {
  const { block } = running;
  // Only the end of the process stops what is under way. With nothing under way, the page keeps its names.
  if (block && !block.isAsync && scope.canAbort()) {
    const exitCode = Number(code ?? 0) & 255;
    Object.assign(block.step, { exitCode, isLast: true, endsBlock: true });
    scope.abort();
  }
  if (block) process.once("exit", () => send(block.close()));
  exit(code);
};

/** Waits for a promise, but not beyond Ctrl-C or an uncaught error. */
function wait(promise) {
  return new Promise((resolve, reject) => {
    interrupt = (isError) => {
      if (!isError) status = INTERRUPTED;
      resolve();
    };
    promise.then(resolve, reject);
  }).finally(() => interrupt = () => {});
}

/** Runs a program, and then `done` with any `error`. Gives a promise only if it must wait. */
function run(program, hooks, done) {
  const fail = (error) => {
    const isStopped = error?.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    status = isStopped ? INTERRUPTED : 1;
    return done({ error });
  };
  status = 0;
  let ending;
  try {
    ending = traces.within(undefined, () => scope.run(program, hooks));
  } catch (error) {
    return fail(error);
  }
  if (!isPromise(ending)) return done({});
  const keeper = setInterval(() => {}, 1e6);
  return wait(ending).finally(() => clearInterval(keeper))
    .then(() => done({}), fail);
}

function begin(request) {
  [status, isAnswered] = [0, false];
  running.block.begin(request);
}

function answer(data) {
  const { error, hasFailed } = data.trace;
  if (status === 0 && (error || hasFailed)) status = 1;
  isAnswered = true;
  send(data);
}

async function endBlock(block) {
  const { step } = block;
  const hasExited = step.exitCode !== undefined;
  const isOver = () => hasExited || block.isFatal || status === INTERRUPTED;
  if (!isOver()) {
    const waiting = settle.start(() => block.takeListeners("beforeExit"));
    await wait(waiting.done);
    waiting.stop();
  }
  if (!isOver()) block.checkStatus();
  const code = step.exitCode ?? (process.exitCode || Number(isOver()));
  try {
    for (const listener of block.takeListeners("exit")) listener(code);
  } catch (error) {
    step.trace.error += describe(error);
  }
  if (isOver()) block.die();
  if (hasExited) status = step.exitCode;
  process.exitCode = undefined;
  answer({ ...block.close(), endsBlock: step.endsBlock });
}

/** Answers the step, now that its program has ended or there is none. */
function conclude(block) {
  const { step } = block;
  if (status === INTERRUPTED) step.isFatal = true;
  if (!step.hasBegun && !step.isFirst && step.mode !== "end") {
    status = "lost";
    return;
  }
  return step.isLast ? endBlock(block) : answer(block.report());
}

/** Serves requests without leaving the program, and says whether the next was for more of it. */
function awaitStep() {
  for (;;) {
    requests.fillSync();
    const [verb, rest] = requests.queue[0];
    if (verb !== "step" && !(verb in plumbing)) return false;
    requests.queue.shift();
    if (verb === "step") {
      begin(JSON.parse(rest));
      return true;
    }
    plumbing[verb](rest);
  }
}

/** Runs a block's program, which asks `at` before each statement whether to run it. */
function runBlock(block, program) {
  let isStopped = false;
  /** The async resource in which the statement began: it is in another once it has awaited. */
  let start;
  const hooks = {
    at(line) {
      while (!isStopped && (line >= block.step.to || block.step.trace.error)) {
        const { step } = block;
        step.hasAwaited = start !== executionAsyncResource();
        block.closeStep();
        isStopped = step.isLast || !step.hasBegun || line < step.to;
        if (isStopped) break;
        answer(block.report());
        isStopped = !awaitStep();
      }
      if (isStopped || line < block.step.from) return false;
      Object.assign(block.step, { hasBegun: true, value: undefined });
      start = executionAsyncResource();
      traces.setOrigin({ block, top: block.step.trace });
      return true;
    },
    keep: (value) => isStopped ? value : block.step.value = value,
    track: (value) => hooks.keep(settle.track(value)),
    fail(error) {
      if (!isStopped) block.step.trace.error += describe(error);
    },
  };
  return run(program, hooks, (ending) => {
    const { step } = block;
    const hasReturned = !isStopped && step.hasBegun && status === 0 &&
      !step.trace.error;
    isStopped = true;
    if (isAnswered) return;
    if (hasReturned) {
      block.closeStep();
      step.isLast = step.endsBlock = true;
    }
    if (step.exitCode !== undefined) status = 0;
    else if ("error" in ending) step.trace.error += describe(ending.error);
    return conclude(block);
  });
}

const plumbing = {
  hold: traces.hold,
  release: traces.release,
  say: (text) => traces.print(`${text.replace("%s", status)}\n`),
};

const verbs = {
  ...plumbing,
  async type(json) {
    const { text, program, mode, depth, refusesRedeclaring } = JSON.parse(json);
    const isQuiet = mode !== undefined;
    running.block = running.compared = undefined;
    let value, echo;
    if (!program) status = await prompt.type(text);
    else {
      await run({ ...program, refusesRedeclaring }, {
        keep: (kept) => value = kept,
      }, (ending) => {
        if (status !== INTERRUPTED || "error" in ending) {
          prompt.show({ value, ...ending }, isQuiet);
        }
        if (depth && status === 0) echo = formsOf(value, depth, prompt.writer);
      });
    }
    // What is due at once would show before a reader could type again.
    if (!isQuiet) await new Promise((done) => setTimeout(done, 1));
    send({ echo, recorded: traces.takeRecorded() });
  },
  paste(json) {
    const { program, block, step } = JSON.parse(json);
    if (running.block?.id !== block.id) new Block(block);
    running.block.code += program.code;
    begin({ ...step, isFirst: true });
    return runBlock(running.block, program);
  },
  step(json) {
    const request = JSON.parse(json);
    if (!running.block) {
      return void (status = request.mode === "end" ? 0 : "lost");
    }
    begin(request);
    return conclude(running.block);
  },
};

function serve() {
  for (;;) {
    // As in a file, no timer and no promise runs between two statements.
    if (running.block) requests.fillSync();
    if (requests.queue.length === 0) return requests.fill(serve);
    const [verb, rest] = requests.queue.shift();
    const pending = verbs[verb](rest);
    if (isPromise(pending)) return void pending.then(serve);
  }
}

serve();
