import assert from "node:assert/strict";
import { join } from "node:path";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import { realPython } from "../support/python.ts";
import {
  fence,
  HERE,
  REHEARSE,
  ROOT,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

/** Each move is a pattern to wait for, and the keys or the signal that follow it. */
async function onTerminal(box, args, moves) {
  const { code, stdout, stderr } = await box.exec([
    realPython(),
    join(ROOT, "tests/support/on_terminal.py"),
    JSON.stringify(moves),
    ...REHEARSE,
    ...args,
  ], { env: { TERM: "xterm", NO_COLOR: "1" } });
  assert.equal(code, 0, stderr);
  const result = JSON.parse(stdout);
  assert.ok(result.isRestored, "the terminal's mode was not restored");
  await until("all is cleaned up", () => box.leftovers().length === 0);
  return result;
}

const page = (...shown) =>
  shell(
    ...["one", "two", "three"].map((word, at) =>
      `$ echo ${word}\n${shown[at]}`
    ),
  );
const question = (number) => `\\(${number}/3\\) Make this fix`;

Deno.test("--review takes single keys, and no arrow key for an answer", async () => {
  using box = new Sandbox({ "README.md": page(1, 2, 3) });
  const { code, output } = await onTerminal(box, ["--review"], [
    [question(1), "\x1b[A"],
    [question(1), "?"],
    [question(1), "y"],
    [question(2), "\rn"],
    [question(3), "Y"],
  ]);
  assert.equal(code, 1);
  assert.match(output, /n - leave it/);
  assert.equal(box.read("README.md"), page("one", 2, "three"));
});

for (
  const [name, ending, status] of [
    ["q", "q", 1],
    ["Ctrl-D", "\x04", 1],
    ["Ctrl-C", "\x03", 130],
    ["SIGTERM", "SIGTERM", 143],
    ["SIGHUP", "SIGHUP", 129],
  ]
) {
  Deno.test(`--review keeps accepted fixes after ${name}`, async () => {
    using box = new Sandbox({ "README.md": page(1, 2, 3) });
    const { code } = await onTerminal(box, ["--review"], [[question(1), "y"], [
      question(2),
      ending,
    ]]);
    assert.equal(code, status);
    assert.equal(box.read("README.md"), page("one", 2, 3));
  });
}

for (
  const [flag, prompt] of [["--review", question(1)], [
    "--debug",
    "Ctrl-D[^>]*> ",
  ]]
) {
  Deno.test(`the terminal is restored when ${flag} is killed`, async () => {
    using box = new Sandbox({ "README.md": page(1, 2, 3) });
    await onTerminal(box, [flag, "--workdir=temp"], [[prompt, "SIGKILL"]]);
    assert.equal(box.read("README.md"), page(1, 2, 3));
  });
}

for (const flags of [[], ["--sandbox"], ["--terminal"]]) {
  Deno.test(`--debug ${flags} recalls lines, and Ctrl-C stops only the command`, async () => {
    using box = new Sandbox({
      "README.md": shell("$ n=40; mkdir sub; cd sub", "$ echo new", "old"),
    });
    const { code, output } = await onTerminal(box, [
      "--debug",
      "--workdir=temp",
      ...flags,
    ], [
      ["in /\\S+/sub[^>]*> ", "echo $((n += 1))\r"],
      ["41[^>]*> ", "\x1b[A\r"],
      ["42[^>]*> ", "echo dropped\x03sleep 501\r\x03"],
      // Only on pipes is output shown while its command runs.
      ...flags[0] === "--terminal"
        ? [["sleep 501", 'touch "$REHEARSE_DOC_DIR/begun"; sleep 500\r'], [
          "./begun",
          "\x03",
        ]]
        : [["sleep 501", "echo $((n + 58)); sleep 500\r"], ["100\r", "\x03"]],
      ["interrupted[^>]*> ", "for i in 1; do\recho $((n + i))\rdone\r"],
      ["43[^>]*> ", "\x04"],
    ]);
    assert.equal(code, 1);
    assert.doesNotMatch(output, /\ndropped/);
  });
}

Deno.test("--debug ends at a signal", async () => {
  using box = new Sandbox({
    "README.md": fence("pycon", ">>> n = 6", ">>> n", "5"),
  });
  const { code } = await onTerminal(box, ["--debug", "--workdir=temp"], [
    ["Ctrl-D[^>]*> ", "n * 7\r"],
    ["42[^>]*> ", "SIGTERM"],
  ]);
  assert.equal(code, 143);
});

const LINGER = "echo $$ > pid; touch begun; sleep 500";

for (
  const [flag, text, moves] of [
    ["--debug", page(1, 2, 3), [["Ctrl-D[^>]*> ", `${LINGER}\r`]]],
    // A shell that outlasts Ctrl-C gives the progress line time to be drawn again.
    ["--watch", shell(`$ trap '' INT; ${LINGER}`), []],
  ]
) {
  Deno.test(`${flag} leaves nothing behind when its terminal closes`, async () => {
    using box = new Sandbox({ "README.md": text });
    const { code } = await onTerminal(box, [flag, HERE], [...moves, [
      "./begun",
      "HANGUP",
    ]]);
    assert.ok([1, 129].includes(code), `exit status ${code}`);
    await assertEnded(pidsIn(box.read("pid")));
  });
}

Deno.test("--review keeps accepted fixes when its terminal closes", async () => {
  using box = new Sandbox({ "README.md": page(1, 2, 3) });
  await onTerminal(box, ["--review"], [[question(1), "y"], [
    question(2),
    "HANGUP",
  ]]);
  assert.equal(box.read("README.md"), page("one", 2, 3));
});
