/** Adapters with no sentinel, where a screen could mislead. The recorded sessions are in scenarios/any-repl. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { openSession } from "../../mod.ts";
import { DENO } from "../../scripts/shell.ts";
import {
  assertPasses,
  checkPage,
  fence,
  REHEARSE,
  ROOT,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const LUA = { command: ["lua"], prompt: ">", continuation: ">>" };
const CONFIG = {
  "rehearse.yaml": JSON.stringify({
    adapters: {
      lua: { ...LUA, languages: ["lua"] },
      tcl: {
        command: ["tclsh"],
        prompt: "%",
        languages: ["tcl"],
        "started-by": "^tclsh$",
      },
      php: {
        command: ["php", "-a"],
        prompt: "php >",
        continuation: "php [{(]",
      },
      py: {
        command: ["python3"],
        prompt: ">>>",
        continuation: "\\.\\.\\.",
        languages: ["py"],
      },
      redis: {
        command: ["redis-cli", "-s", "none.sock"],
        prompt: "redis none\\.sock>",
      },
    },
  }),
};

const lua = (...lines) => fence("lua", ...lines);
const tcl = (...lines) => fence("tcl", ...lines);
const check = (page, ...args) => checkPage(page, args, CONFIG);

const RIGHT_PAGES = {
  "a tab, which an editor takes as pasted text": lua('> #"a\tb"', "3"),
  "a blank line below a command that fills its row": lua(
    `> print("\\n" .. #"${"a".repeat(60)}")`,
    "",
    "60",
  ),
  "a tab, with no editor": tcl('% string length "a\tb"', "3"),
  "a line that is longer than a terminal's": tcl(
    `% string length "${"xé".repeat(3000)}"`,
    "6000",
  ),
  "a question that ends as the prompt does":
    lua('> io.write("name> ") n = io.read()', "name> Ada", "> n", "Ada") +
    tcl(
      '% puts -nonewline "name% "; flush stdout; gets stdin',
      "name% Ada",
      "Ada",
    ),
  "output with no final newline that holds the prompt's text": tcl(
    '% puts "5% a"; puts -nonewline "50% b"',
    "5% a",
    "50% b",
  ),
  "output that begins as a continuation line does": lua(
    '> print(">> a\\nb")',
    ">> a",
    "b",
  ),
  "a banner, a cleared screen and Ctrl-D": lua(
    "Lua 5.0",
    "> x = 1",
    '> _ = os.execute("clear; echo top")',
    "top",
    "> ^D",
    "> x",
    "nil",
  ),
  "Ctrl-C": fence(
    "py",
    ">>> import time; time.sleep(100)",
    "^CTraceback (most recent call last):",
    "...",
    "KeyboardInterrupt",
    ">>> 1",
    "1",
  ),
  "a hand-over to a REPL whose prompt is also a shell's":
    shell("$ tclsh", "% set a 1", "1") +
    shell("% set a", "1", "% incr a", "2", "$ expr 1 + 2", "3"),
};

for (const [name, page] of Object.entries(RIGHT_PAGES)) {
  Deno.test(`a right page passes with ${name}`, async () => {
    assertPasses(await check(page));
  });
}

const REFUSED_PAGES = [
  [/holds a tab/, fence("", 'php > echo strlen("a\tb");', "3")],
  [
    /waits for input at "name>"/,
    lua('> io.write("name> ") n = io.read()', "name"),
  ],
  [/waits for input at ">"/, lua('> io.write("> ") n = io.read()')],
  [/looks like the continuation prompt/, lua('> _ = io.write(">")', "x = 1")],
  [/looks like the continuation prompt/, lua('> _ = io.write("a\\n>")', "a")],
  [
    /waits for input at "who%"/,
    tcl(
      '% puts -nonewline "who% "; flush stdout; gets stdin',
      "name% Ada",
      "Ada",
    ),
  ],
  [/had ended/, lua("> x = 1", ">>")],
  [/incomplete/, tcl("% if 1 {", "puts 1", "1")],
  // Ctrl-D would end the REPL with status 0.
  [/waits for input/, tcl("% puts a; gets stdin", "a")],
];

for (const [reason, page] of REFUSED_PAGES) {
  Deno.test(`${page.split("\n")[1]} fails with its cause, and is not fixed`, async () => {
    const result = await check(page, "--fix", "--force");
    assert.match(result.commands[0].reason, reason);
    assert.deepEqual([result.code, result.page], [1, page]);
  });
}

Deno.test("a typed line of three dots is no wildcard, and a fix writes below it", async () => {
  const loop = (...output) =>
    fence("py", ">>> for n in 1, 2: print(n)", "...", ...output);
  const { summary, page } = await check(loop("2"), "--fix");
  assert.deepEqual([summary.fixed, page], [1, loop("1", "2")]);
});

Deno.test("replace does not rewrite the lines that were typed", async () => {
  const page =
    "---\nrehearse: { replace: [{ pattern: '\\d+', with: N }] }\n---\n" +
    tcl("% expr {", "6 * 7}", "N");
  assertPasses(await check(page));
});

Deno.test("a client with no server shows the prompt that it has in its place", async () => {
  const { code, stderr } = await check(
    "---\nrehearse: { adapters: { lone: { extends: redis, prompt: 'lone>', startup-timeout: 2 } } }\n---\n" +
      fence("", "lone> PING", "PONG"),
  );
  assert.equal(code, 2);
  assert.match(
    stderr,
    /did not wait at its prompt[^]*Could not connect[^]*not connected>/,
  );
});

Deno.test("a REPL runs its init and its setup, in the sandbox too", async () => {
  const page =
    "---\nrehearse:\n  adapters: { ready: { extends: lua, languages: [ready], init: x = 6 } }\n" +
    '  setup: { ready: "function f()\\n  return x * y\\nend\\ny = 7" }\n---\n' +
    fence("ready", "> f()", "42");
  assertPasses(await check(page));
  assertPasses(await check(page, "--sandbox"));
});

Deno.test("--list and PATH:LINE know each prompt", async () => {
  using box = new Sandbox({
    ...CONFIG,
    "a.md": lua("> x = 1", "> x", "1", "> x", "2"),
  });
  assert.match(
    (await box.run(["--list", "a.md"])).stdout,
    /a.md:3: lua> x\na.md:5: lua> x\n/,
  );
  assertPasses(await box.check(["a.md:3"]));
  assert.equal((await box.check(["a.md:5"])).code, 1);
});

Deno.test("--debug takes a command of several lines", async () => {
  using box = new Sandbox({
    ...CONFIG,
    "a.md": lua("> x = 6", "> x", "7"),
    "typed": "if x then\nprint(x * 7)\nend\nx + 100\n",
  });
  const { stdout } = await box.exec([
    "sh",
    "-c",
    '"$@" --debug a.md <typed',
    "sh",
    ...REHEARSE,
  ]);
  assert.match(stdout, /end\n42\nlua> x \+ 100\n106\n/);
});

Deno.test("openSession drives a REPL from its prompt", async () => {
  await using session = await openSession(LUA);
  await session.run("x = 6\nfunction f()\n  return x * 7\nend");
  assert.equal(
    (await session.run("while true do end", { timeoutMs: 1000 })).kind,
    "timed-out",
  );
  assert.deepEqual(await session.run("f()"), {
    kind: "finished",
    output: "42\n",
    exitCode: 0,
  });
  await assert.rejects(
    openSession({ ...LUA, status: "$?" }),
    /status needs a sentinel/,
  );
});

Deno.test("with no /proc, slow commands and later lines get their verdicts", async () => {
  using box = new Sandbox({
    ...CONFIG,
    "a.md": lua(
      '> io.write("> "):flush() _ = os.execute("sleep 1; echo late")',
      "...late",
      "> if true then",
      ">> print(1) end",
      "1",
    ) +
      tcl(
        "% if 1 {",
        "puts a",
        "}",
        "a",
        "% after 1000",
        "set x 1",
        "% if 1 {",
      ),
  });
  const { stdout } = await box.exec([
    DENO,
    "run",
    "-qA",
    `--config=${join(ROOT, "deno.json")}`,
    join(ROOT, "tests/support/without_proc.ts"),
    "--reporter=json",
    "a.md",
  ]);
  const { commands } = JSON.parse(stdout).files[0];
  assert.deepEqual(commands.map(({ status }) => status), [
    "passed",
    "passed",
    "passed",
    "failed",
    "error",
  ]);
  assert.match(commands[4].reason, /incomplete/);
});

for (
  const [name, script] of [
    ["quoted", 'while read -r _ rest; do echo "\\"$rest\\""; done'],
    [
      "echoed",
      'while read -r verb rest; do echo "$verb $rest"; echo "$rest"; done',
    ],
  ]
) {
  Deno.test(`a sentinel that is ${name} is an error, which names the simpler kind`, async () => {
    const kv = {
      command: ["sh", "-c", script],
      prompt: "kv>",
      sentinel: "say {marker} {status}",
    };
    const { code, stderr } = await checkPage(fence("", "kv> a b", "b"), [], {
      "rehearse.yaml": JSON.stringify({ adapters: { kv } }),
    });
    assert.equal(code, 2);
    assert.match(stderr, /echoes or quotes[^]*remove sentinel/);
  });
}

Deno.test("the hints for an unknown REPL are config that runs it", async () => {
  const configIn = (text) => ({
    "rehearse.yaml": /adapters: .*/.exec(text)[0].replace("PROGRAM", "lua"),
  });
  for (
    const page of [
      shell("$ lua", "Lua 5.4", "> 6 * 7", "42"),
      shell("$ guile -q", "scheme@(guile-user)> (* 6 7)", "$1 = 42"),
    ]
  ) {
    const { commands: [{ hint }] } = await checkPage(page);
    assert.equal(
      (await checkPage(page, [], configIn(hint))).statuses,
      "passed passed",
    );
  }
  using box = new Sandbox({ "a.md": lua("> 6 * 7", "42") });
  const { stdout } = await box.run(["--list", "a.md"]);
  assert.equal(
    (await checkPage(box.read("a.md"), [], configIn(stdout))).statuses,
    "passed",
  );
});

Deno.test("a prompt that may be a shell's or a REPL's gets the hint for each", async () => {
  using box = new Sandbox({ "a.md": fence("", "> 6 * 8", "48") });
  const { stdout } = await box.run(["--list", "a.md"]);
  assert.match(stdout, /try blocks: .*; if it is a REPL's, .*adapters: /);
});

Deno.test("a session at any named prompt is counted as unread", async () => {
  using box = new Sandbox({
    "a.md": fence("scheme", "scheme@(guile-user)> (* 6 8)", "$1 = 48") +
      fence("", "db> get a", "1") + fence("", "if a> b", "then c"),
  });
  const { stdout } = await box.run(["--list", "a.md"]);
  assert.deepEqual(stdout.match(/(?<=not read\] ")[^"]*/g), [
    "scheme@(guile-user)>",
    "db>",
  ]);
});
