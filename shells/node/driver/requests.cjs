// Reads rehearse's requests, one a line, from descriptor 3.
const { Buffer } = require("node:buffer");
const { read, readSync } = require("node:fs");
const process = require("node:process");

// `cluster.fork()` starts the main file again, and its descriptor 3 is then the channel to its parent.
if (process.channel) {
  throw new Error(
    "a pasted block has no file to fork: use the directive `run`",
  );
}

const buffer = Buffer.alloc(65536);
const decoder = new TextDecoder();
const { exit } = process;
/** Each is a verb and the rest of its line. */
const queue = [];
let partial = "";

function receive(length) {
  if (!length) exit();
  const [first, ...rest] = decoder
    .decode(buffer.subarray(0, length), { stream: true }).split("\n");
  const lines = [partial + first, ...rest];
  partial = lines.pop();
  for (const line of lines) queue.push(/^(\w*) ?(.*)/s.exec(line).slice(1));
}

module.exports = {
  queue,
  /** Waits for a request, and lets no timer or promise run meanwhile. */
  fillSync() {
    while (queue.length === 0) receive(readSync(3, buffer));
  },
  fill(done) {
    read(3, buffer, 0, buffer.length, null, (_error, length) => {
      receive(length);
      done();
    });
  },
};
