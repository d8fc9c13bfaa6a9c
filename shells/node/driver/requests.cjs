// Reads rehearse's requests, one a line, from descriptor 3.
const { Buffer } = require("node:buffer");
const { read, readSync } = require("node:fs");
const { channel, exit } = require("node:process");
const { divertErrors, print } = require("./traces.cjs");

// `cluster.fork()` starts the main file again, and its descriptor 3 is then the channel to its parent.
if (channel) {
  throw new Error(
    "a pasted block has no file to fork: use the directive `run`",
  );
}

const buffer = Buffer.alloc(65536);
const decoder = new TextDecoder();
/** The last has not ended yet. */
const lines = [""];

function receive(length) {
  if (!length) exit();
  const [first, ...rest] = decoder
    .decode(buffer.subarray(0, length), { stream: true }).split("\n");
  lines.push(lines.pop() + first, ...rest);
}

/** Gives the next request in JSON, if one has come. On the way it serves those of ../../repl/protocol.ts. */
function take() {
  while (lines.length > 1) {
    const [line, verb, text] = /^(\w*) ?(.*)/s.exec(lines.shift());
    if (verb === "say") print(`${text}\n`);
    else if (verb === "errors") divertErrors(text);
    else return JSON.parse(line);
  }
}

module.exports = {
  take,
  putBack: (request) => lines.unshift(JSON.stringify(request)),
  /** Waits for a request, and lets no timer or promise run meanwhile. */
  takeSync() {
    let request;
    while (!(request = take())) receive(readSync(3, buffer));
    return request;
  },
  fill: (done) => read(3, buffer, (_error, length) => done(receive(length))),
};
