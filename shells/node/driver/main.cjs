// Serves rehearse's requests: a `typed` command, or a `step` of a pasted block. ../launch.ts makes them.
const process = require("node:process");
const { isPromise } = require("node:util").types;
const { paste } = require("./block.cjs");
const { type } = require("./prompt.cjs");
const requests = require("./requests.cjs");
const { describe } = require("./spelling.cjs");
const { originNow, print, running } = require("./traces.cjs");

process.on("SIGINT", () => running.endWait?.({ isInterrupted: true }));
process.on("uncaughtException", function uncaught(error) {
  const isHandled = process.listeners("uncaughtException").some((listener) =>
    listener !== uncaught && listener.name !== "domainUncaughtExceptionClear"
  );
  if (isHandled || originNow().block?.hasDied) return;
  if (running.block) running.block.takeUncaught(error);
  else print(describe(error));
});

const { exit } = process;
process.exit = function (code = process.exitCode) {
  running.block?.exit(code);
  exit(code);
};

function serve() {
  for (;;) {
    // As in a file, no timer and no promise runs between two statements.
    const request = running.block ? requests.takeSync() : requests.take();
    if (!request) return requests.fill(serve);
    const pending = request.step ? paste(request) : type(request.typed);
    if (isPromise(pending)) return void pending.then(serve);
  }
}

serve();
