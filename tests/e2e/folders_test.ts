import assert from "node:assert/strict";
import {
  checkPage,
  directive,
  fence,
  HERE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const FILES = { "sub/deep/keep": "" };

for (
  const [command, next] of [
    ["cd sub 2>/dev/null; true", "passed"],
    ["cd nowhere 2>/dev/null; true", "skipped"],
    ["cd sub; cd nowhere 2>/dev/null; true", "skipped"],
    ["cd sub && false && cd ..", "skipped"],
    ["cd sub && cd deep && false", "passed"],
    ['to=nowhere; cd "$to" 2>/dev/null; true', "skipped"],
    ['to=sub; cd "$to"; true', "passed"],
    ["cd nowhere 2>/dev/null || true", "passed"],
    ["(cd nowhere 2>/dev/null; true)", "passed"],
    ["sleep 9 && cd sub", "skipped"],
    ["cd sub && sleep 9", "passed"],
  ]
) {
  Deno.test(`the command after \`${command}\` is ${next}`, async () => {
    const { commands } = await checkPage(shell(`$ ${command}`, "$ true"), [
      "--timeout",
      "1",
    ], FILES);
    assert.equal(commands[1].status, next);
  });
}

for (const name of ["bash", "zsh", "sh"]) {
  Deno.test(`${name}: the exit of a nested shell keeps the folder and the variables`, async () => {
    const page = shell(
      "$ cd sub; kept=1",
      "$ sh",
      "$ cd deep",
      "$ exit 3",
      '$ echo "$? $kept ${PWD##*/}"',
      "3 1 sub",
    );
    const { code, stdout } = await checkPage(page, ["--shell", name], FILES);
    assert.equal(code, 0, stdout);
  });
}

Deno.test("skipped changes of folder that undo each other stop nothing", async () => {
  const page = directive("skip") + shell("$ cd sub", "$ make", "$ cd ..") +
    shell("$ true");
  assert.equal(
    (await checkPage(page, [HERE], FILES)).statuses,
    "skipped skipped skipped passed",
  );
});

Deno.test("a skipped os.chdir stops Python alone", async () => {
  const page = fence(
    "pycon",
    ">>> import os",
    ">>> os.chdir('sub')  # doctest: +SKIP",
    ">>> pass",
  ) + shell("$ true");
  assert.equal(
    (await checkPage(page, [HERE], FILES)).statuses,
    "passed skipped skipped passed",
  );
});

Deno.test("a teardown follows a function's cd, though the shell has died", async () => {
  using box = new Sandbox({
    ...FILES,
    "keep": "",
    "README.md": directive("teardown rm keep") +
      shell("$ enter() { cd sub/deep; }", "$ enter", "$ kill -9 $$"),
  });
  await box.check([HERE]);
  assert.deepEqual([box.has("keep"), box.has("sub/deep/keep")], [true, false]);
});

Deno.test("a failure in the middle of a setup's line warns, and fails in strict mode", async () => {
  const page = directive("setup false; true") + shell("$ true");
  const { code, files } = await checkPage(page);
  assert.equal(code, 0);
  assert.match(files[0].warnings[0].message, /status 1/);
  assert.equal(
    (await checkPage(page, ["--exit-codes", "strict"])).statuses,
    "error skipped",
  );
});

Deno.test("requires sees the PATH that the page has set", async () => {
  const page =
    shell('$ ln -s "$(command -v cat)" sub/own; PATH=$PWD/sub:$PATH') +
    directive("requires=own") + shell("$ own");
  assert.equal(
    (await checkPage(page, [HERE], FILES)).statuses,
    "passed passed",
  );
});

Deno.test("a run in which all is skipped says so", async () => {
  const { code, stderr } = await checkPage(directive("skip") + shell("$ true"));
  assert.equal(code, 0);
  assert.match(stderr, /every command was skipped/);
});
