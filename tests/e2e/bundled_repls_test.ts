import assert from "node:assert/strict";
import {
  assertPasses,
  checkPage,
  directive,
  fence,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const REPLS = {
  node: {
    tag: "js",
    prompt: ">",
    echo: (value) => value,
    slow: ["while (true);", "await new Promise(() => {})"],
    failure: "absent",
    complaint: 'console.error("noise"), 1',
    astray: 'process.chdir("absent")',
    exit: ".exit",
    opening: "node --no-warnings",
    variable: "+process.env.ANSWER",
    paste: [
      "function twice(n) {",
      "",
      "  return n * 2 // not a result",
      "}",
      "const four = twice(2) // => 4",
      'console.log("// => printed")',
      "// => // => printed",
      "await twice(3) // => 6",
    ],
  },
  irb: {
    tag: "ruby",
    prompt: ">>",
    echo: (value) => `=> ${value}`,
    slow: ["loop {}", "sleep"],
    failure: "absent",
    complaint: 'system("echo noise >&2") && 1',
    astray: 'Dir.chdir("absent")',
    exit: "exit",
    opening: "irb --simple-prompt -r set",
    variable: 'ENV["ANSWER"].to_i',
    paste: [
      "def twice(n)",
      "",
      "  n * 2 # not a result",
      "end",
      "four = twice(2) # => 4",
      'puts "# => printed"',
      "# => # => printed",
      "twice(3) #=> 6",
    ],
  },
  ipython: {
    tag: "ipython",
    prompt: "In [9]:",
    echo: (value) => `Out[9]: ${value}`,
    slow: ["while True: pass", "await __import__('asyncio').sleep(99)"],
    failure: "absent",
    complaint: '__import__("os").system("echo noise >&2") + 1',
    astray: "%cd absent",
    exit: "exit",
    opening: "ipython --no-banner",
    variable: 'int(__import__("os").environ["ANSWER"])',
    paste: [
      "def twice(n):",
      "",
      "    return n * 2  # not a result",
      'print("# => printed")',
      "# => # => printed",
      "twice(3)  # => 6",
    ],
  },
};

for (const [name, repl] of Object.entries(REPLS)) {
  const { tag, prompt, echo } = repl;
  const files = { "rehearse.yaml": `use: [${name}]` };
  const typed = (command) => `${prompt} ${command}`;

  Deno.test(`${name} keeps its state after a timeout, and has a status`, async () => {
    const page = fence(tag, typed("kept = 42")) + directive("timeout=0.5") +
      fence(tag, ...repl.slow.map(typed)) +
      fence(tag, typed("kept"), echo("42"), typed(repl.failure), "...");
    const { statuses, commands } = await checkPage(page, [], files);
    assert.equal(statuses, "passed error error passed failed");
    assert.equal(commands[4].exitCode, 1);
  });

  Deno.test(`${name} sets standard error aside, and stops after a failed change of folder`, async () => {
    const page = directive("stderr=ignore") +
      fence(tag, typed(repl.complaint), echo("1")) +
      fence(tag, typed(repl.astray), typed("1"), echo("1"));
    assert.equal(
      (await checkPage(page, [], files)).statuses,
      "passed failed skipped",
    );
  });

  Deno.test(`${name} checks and fixes a pasted block`, async () => {
    const page = directive(`paste=${name}`) + fence(tag, ...repl.paste) + "\n" +
      directive(`paste=${name}`) + fence(tag, "twice(4)", "twice(5)") +
      fence("output", "10");
    const fix = await checkPage(
      page.replace("=> 6", "=> 7").replace("\n10\n", "\n11\n"),
      ["--fix"],
      files,
    );
    assert.deepEqual([fix.code, fix.summary.fixed, fix.page], [0, 2, page]);
  });

  Deno.test(`the shell hands over to ${name}, and goes on after it`, async () => {
    assertPasses(
      await checkPage(shell(
        "$ export ANSWER=42",
        `$ ${repl.opening}`,
        typed(repl.variable),
        echo("42"),
        typed(repl.exit),
        "$ echo back",
        "back",
      )),
    );
  });

  Deno.test(`a missing ${name} says how to install it`, async () => {
    using box = new Sandbox({
      "README.md": fence(tag, typed("1")),
      "rehearse.yaml": `use: [${name}]`,
    });
    const { code, stdout, stderr } = await box.run([
      "--env",
      `PATH=${box.temp}`,
    ]);
    assert.equal(code, 2);
    assert.match(
      stdout + stderr,
      /cannot find .*install it with/,
    );
  });
}

Deno.test("node and irb refuse an open command at once, and go on", async () => {
  const page = fence("js", "> [1,") + fence("js", "> 2", "2") +
    fence("ruby", ">> if true") +
    fence("ruby", ">> 2", "=> 2");
  const { statuses, commands } = await checkPage(page, [], {
    "rehearse.yaml": "use: [node, irb]",
  });
  assert.equal(statuses, "error passed error passed");
  assert.match(commands[2].reason, /incomplete/);
});
