// Feeds rehearse's commands to node's own REPL. ../repl/protocol.ts lists the requests.
// This is a block, so that its names stay out of the page's way.
{
  const { Buffer } = require("node:buffer");
  const process = require("node:process");
  const { Socket } = require("node:net");
  const { createInterface } = require("node:readline");
  const { Recoverable, start } = require("node:repl");
  const { PassThrough, Writable } = require("node:stream");
  const { setTimeout: sleep } = require("node:timers/promises");

  const { stdout, stderr } = process;
  // Output must keep its order, also with that of child processes.
  for (const stream of [stdout, stderr]) stream._handle?.setBlocking(true);
  const print = stdout.write.bind(stdout);

  // These come with -e, and a prompt has none of them.
  process.execArgv.splice(-2);
  for (const name of ["__filename", "__dirname", "exports"]) {
    delete globalThis[name];
  }

  let status = 0;
  let value;
  let isQuiet = false;
  let isEvaluating = false;
  let heldErrors = "";
  let finish = () => {};

  const repl = start({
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
  repl.on("exit", () => process.exit());
  // The REPL prompts when a command has ended, however it has.
  repl.displayPrompt = () => finish();

  // The REPL itself stops code that runs; this stops an await.
  const interrupt = () => isEvaluating && repl.emit("SIGINT");

  const evaluate = repl.eval;
  repl.eval = (code, context, name, respond) => {
    // An error that is thrown passes the callback by.
    status = 1;
    isEvaluating = true;
    // A listener would take the signal from the REPL's own watchdog.
    process.off("SIGINT", interrupt);
    evaluate.call(repl, code, context, name, (error, result) => {
      value = result;
      if (error instanceof Recoverable) status = "open";
      else if (!error) status = 0;
      if (error) respond(error);
      else if (isQuiet) respond(null);
      else respond(null, result);
    });
    process.on("SIGINT", interrupt);
  };

  const run = async (hex, quietly) => {
    isQuiet = quietly;
    status = 0;
    await new Promise((resolve) => {
      finish = () => {
        isEvaluating = false;
        resolve();
      };
      repl.emit("line", Buffer.from(hex, "hex").toString());
    });
    repl.clearBufferedCommand();
    // What is due at once would show before a reader could type again.
    await sleep(1);
  };

  const verbs = {
    run: (hex) => run(hex, false),
    quiet: (hex) => run(hex, true),
    show: () => print(`${repl.writer(value)}\n`),
    offer: () => value === undefined || verbs.show(),
    hold() {
      stderr.write = (text, ...rest) => {
        heldErrors += typeof text === "string" ? text : Buffer.from(text);
        rest.find((each) => typeof each === "function")?.();
        return true;
      };
    },
    release() {
      delete stderr.write;
      print(heldErrors);
      heldErrors = "";
    },
    say: (text) => print(`${text.replace("%s", status)}\n`),
  };

  (async () => {
    const input = new Socket({ fd: 3, writable: false });
    for await (const request of createInterface({ input })) {
      const [verb, ...words] = request.split(" ");
      await verbs[verb](words.join(" "));
    }
    process.exit();
  })();
}
