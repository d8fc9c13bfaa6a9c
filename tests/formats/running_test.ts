import assert from "node:assert/strict";
import { openSession } from "../../mod.ts";
import { HERE, Sandbox } from "../support/sandbox.ts";

const docstring = (...lines) => `"""\n${lines.join("\n")}\n"""\n`;

async function statuses(box, ...args) {
  const { stdout } = await box.run(["--reporter=json", "--jobs=1", ...args]);
  return JSON.parse(stdout).files.flatMap(({ commands }) =>
    commands.map(({ status }) => status)
  );
}

Deno.test("modules of one name in two folders stay apart, and one may be named like a standard module", async () => {
  using box = new Sandbox({
    "a/helper.py": "name = 'a'",
    "a/tool.py": `${docstring(">>> name", "'a'")}from helper import name`,
    "b/helper.py": "name = 'b'",
    "b/tool.py": `${docstring(">>> name", "'b'")}from helper import name`,
    "c/os.py": `${docstring(">>> own, os.sep", "(1, '/')")}import os\nown = 1`,
    "c/my-tool.v2.py": docstring(">>> __name__", "'my-tool.v2'"),
    "d/pkg/__init__.py": "",
    "d/pkg/plain/deep.py": docstring(">>> __name__", "'pkg.plain.deep'"),
  });
  assert.deepEqual(await statuses(box, "*/**/*.py"), Array(5).fill("passed"));
});

Deno.test("a failed import names its Python, and the next module still runs", async () => {
  using box = new Sandbox({
    "a.py": `${docstring(">>> open('ran', 'w').close()")}import absent_module`,
    "b.py": docstring(">>> 1", "1"),
  });
  const { code, stdout } = await box.run([HERE, "a.py", "b.py"]);
  assert.equal(code, 1);
  assert.match(
    stdout,
    /cannot be imported by \/.*python.*\n.*adapters.python.command/,
  );
  assert.match(stdout, /ok +b.py/);
  assert.ok(!box.has("ran") && !box.has("__pycache__"));
});

Deno.test("only the definitions that an import leaves in place are checked", async () => {
  const defined = (result) =>
    `  def f():\n    """\n    >>> f()\n    ${result}"""\n    return ${result}\n`;
  using box = new Sandbox({
    "a.py": `if False:\n${defined(1)}else:\n${defined(2)}`,
  });
  assert.deepEqual(await statuses(box, "a.py"), ["skipped", "passed"]);
});

Deno.test("a docstring sees what the setup option defines, and an example can time out", async () => {
  using box = new Sandbox({
    "rehearse.yaml": "{ timeout: 1, setup: { python: import math } }",
    "a.py": docstring(">>> while True: pass", ">>> math.floor(1.5)", "1"),
  });
  assert.deepEqual(await statuses(box, "a.py"), ["error", "passed"]);
});

Deno.test("testcode must print what its testoutput shows, or nothing", async () => {
  const code = (text) => `.. testcode::\n\n   ${text}\n\n`;
  using box = new Sandbox({
    "a.rst": `${code("1")}${code("print(1)")}${
      code("print(1, 2, sep='\\n\\n')")
    }.. testoutput::\n\n   3\n`,
  });
  assert.deepEqual(await statuses(box, "--fix", "--force", "a.rst"), [
    "passed",
    "failed",
    "fixed",
  ]);
  assert.ok(box.read("a.rst").endsWith("::\n\n   1\n\n   2\n"));
});

Deno.test("a task lives on from one await to the next, also after a timeout", async () => {
  await using python = await openSession("python");
  await python.run("import asyncio");
  await python.run("task = asyncio.create_task(asyncio.sleep(0.01, 7))");
  const slow = await python.run("await asyncio.sleep(100)", { timeoutMs: 200 });
  assert.equal(slow.kind, "timed-out");
  assert.equal((await python.run("await task")).output, "7\n");
});

Deno.test("a named character in a docstring stands for that character alone", async () => {
  const shown = (name) => [">>> print('a \\u2022')", `a \\N{${name}}`];
  using box = new Sandbox({
    "a.py": docstring(...["BULLET", "SNOWMAN"].flatMap(shown), ">>> 1", "1"),
    "alias.py": docstring(
      ...["NBSP", "ZWJ"].flatMap((
        name,
      ) => [">>> print('a\\xa0b')", `a\\N{${name}}b`]),
    ),
  });
  assert.deepEqual(await statuses(box, "alias.py"), ["passed", "failed"]);
  assert.deepEqual(await statuses(box, "a.py"), ["passed", "failed", "passed"]);
});
