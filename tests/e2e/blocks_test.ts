import assert from "node:assert/strict";
import {
  checkPage,
  directive,
  fence,
  HERE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const config = (text) => ({ "rehearse.yaml": text });

for (
  const [name, page, statuses] of [
    [
      "a pasted ! is no history",
      directive("paste") + fence("bash", 'a="x!y" # a comment'),
      "passed",
    ],
    [
      "nor in zsh",
      directive("paste") + fence("zsh", 'a="x!y" # (a comment'),
      "passed",
    ],
    [
      "an error block needs a failure",
      shell("$ echo no") + fence("error", "no"),
      "failed",
    ],
    [
      "an error block",
      shell("$ echo no; false") + fence("error", "no"),
      "passed",
    ],
    [
      "joined output keeps its order",
      shell("$ echo a", "$ echo b") + fence("output", "b", "a"),
      "passed failed",
    ],
    [
      "noise on stderr",
      directive("stderr=ignore") + shell("$ echo a >&2"),
      "passed",
    ],
    [
      "an error on stderr",
      directive("stderr=ignore") + shell("$ echo a >&2; false"),
      "failed",
    ],
    [
      "one that is shown",
      directive("stderr=ignore") + shell("$ echo a >&2; false", "a"),
      "passed",
    ],
    [
      "retry waits for a silent command",
      shell("$ (sleep 0.3; touch f) &") + directive("retry=9") +
      shell("$ test -e f"),
      "passed passed",
    ],
    ["and gives up", directive("retry=0.2") + shell("$ false"), "failed"],
    ...["bash", "zsh", "sh"].map((name) => [
      `a job whose program is missing in ${name}, and the command after it`,
      `---\nrehearse: {shell: ${name}}\n---\n` +
      shell("$ nosuch-server 80 &", "[1] 123", "$ echo $?", "0").repeat(10),
      Array(10).fill("failed passed").join(" "),
    ]),
    [
      "a job that is a function is not waited for",
      shell("$ serve() { sleep 99; }", "$ serve &", "$ echo up", "up"),
      "passed passed passed",
    ],
    [
      "a server with other words",
      directive("background") + shell("$ echo up; sleep 99", "down"),
      "failed",
    ],
    [
      "a server that ends in silence",
      directive("background") + shell("$ true"),
      "failed",
    ],
    [
      "a server that never speaks",
      directive("background timeout=1") + shell("$ sleep 99", "up"),
      "error",
    ],
    [
      "a test that hangs",
      directive('if="sleep 99" timeout=1') + shell("$ true") + shell("$ true"),
      "error skipped passed",
    ],
    [
      "a test that exits",
      directive('if="exit 1"') + shell("$ true") + shell("$ true"),
      "skipped passed",
    ],
    [
      "a REPL that is skipped",
      directive("skip=python3") + shell("$ python3", ">>> 1", "$ true"),
      "skipped skipped passed",
    ],
    [
      "a REPL that is missing",
      shell("$ nowhere/python3", ">>> 1", "$ true"),
      "failed skipped passed",
    ],
    [
      "a REPL's variables",
      shell(
        '$ A="b c" python3 -q',
        ">>> __import__('os').environ['A']",
        "'b c'",
      ),
      "passed passed",
    ],
  ]
) {
  Deno.test(`blocks: ${name}`, async () => {
    const result = await checkPage(page);
    assert.equal(result.statuses, statuses, result.stdout);
  });
}

Deno.test("a listing names the rule of each block, and a rule that selects nothing", async () => {
  using box = new Sandbox({
    "README.md": fence("bash", "true"),
    ...config(
      "blocks:\n  - { tag: bash, paste: true }\n  - { tag: c, skip: true }\n",
    ),
  });
  const { stdout, stderr } = await box.run(["--list"]);
  assert.match(stdout, /README.md:2: bash> \(rule at rehearse.yaml:2\) true/);
  assert.match(stderr, /rehearse.yaml:3: this rule selects no block/);
  assert.match((await box.run()).stderr, /rehearse.yaml:3: this rule/);
  assert.equal((await box.run(["README.md"])).stderr, "");
});

for (
  const [rule, message] of [["{ tag: a }", /needs a directive/], [
    "{ skip: true }",
    /needs a selector/,
  ], ["{ after: '(', skip: true }", /not a regular/]]
) {
  Deno.test(`the rule ${rule} is refused at its line`, async () => {
    using box = new Sandbox(config(`blocks:\n  - ${rule}\n`));
    const { code, stderr } = await box.run();
    assert.equal(code, 2);
    assert.match(stderr, /rehearse.yaml:2:/);
    assert.match(stderr, message);
  });
}

Deno.test("chapters run in the order of their numbers, and their teardowns last", async () => {
  using box = new Sandbox({
    "2.md": directive("teardown a=gone") +
      shell("$ a=kept", "$ false", "wrong"),
    "10.md": shell("$ echo $a", "kept"),
    "11.md": shell("$ touch later"),
    ...config("isolate: folder"),
  });
  const { code, files } = await box.check(["--fix", "--force", HERE, "10.md"]);
  assert.deepEqual([code, files.length, box.has("later")], [0, 1, false]);
  assert.match(files[0].warnings[0].message, /2.md:4 failed/);
  assert.match(box.read("2.md"), /wrong/);
});
