import assert from "node:assert/strict";
import {
  assertPasses,
  checkPage,
  directive,
  fence,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

Deno.test("every skip is counted and has a reason", async () => {
  const page = directive("skip") + shell("$ false") +
    directive("requires=no-such-tool") + shell("$ false") +
    shell("$ danger", "$ true") + fence("pycon", ">>> 1  # doctest: +SKIP");
  const { code, commands, summary } = await checkPage(page, [
    "--skip",
    "^danger",
  ]);
  assert.deepEqual([code, summary.skipped, summary.passed], [0, 4, 1]);
  assert.match(
    commands.map(({ reason }) => reason).join(),
    /marked skip,requires no-such-tool.*pattern \^danger,,.*SKIP/,
  );
});

Deno.test("named sessions keep their state apart", async () => {
  assertPasses(
    await checkPage(
      shell("$ x=main") + directive("session=other") +
        shell('$ echo "[$x]"', "[]") + shell("$ echo $x", "main"),
    ),
  );
});

Deno.test("file= and a shell setup move the page to a temporary folder", async () => {
  using box = new Sandbox({
    "README.md": directive("file=src/a.txt") + fence("text", "$HOME `x`") +
      shell("$ cat src/a.txt; ls", "$HOME `x`", "src"),
  });
  assertPasses(await box.check());
  assert.ok(!box.has("src"));
});

Deno.test("file= does not follow a link out of the working folder", async () => {
  using box = new Sandbox({
    "README.md": directive('setup ln -s "$REHEARSE_DOC_DIR" out') +
      directive("file=out/x") + fence("", "x") + shell("$ true"),
  });
  const { code, stderr } = await box.check();
  assert.equal(code, 2);
  assert.match(stderr, /link leads out/);
  assert.ok(!box.has("x"));
});

Deno.test("a failed setup stops its document, and the teardown still runs", async () => {
  using box = new Sandbox({
    "README.md": directive("teardown touch torn-down") +
      directive("setup\nfalse\ntrue\n") + shell("$ true") +
      fence("pycon", ">>> 1", "1"),
  });
  const { code, statuses } = await box.check(["--workdir", "here"]);
  assert.deepEqual([code, statuses], [1, "error skipped skipped"]);
  assert.ok(box.has("torn-down"));
});

Deno.test("a setup's command must succeed, though the next one reads its statuses", async () => {
  const page = directive("setup\nfalse\necho $PIPESTATUS\n") + shell("$ true");
  assert.equal((await checkPage(page)).statuses, "error skipped");
});

Deno.test("a setup may name an adapter, or take the next block", async () => {
  assertPasses(
    await checkPage(
      directive("setup:python import math") + directive("setup") +
        fence("sql", "CREATE TABLE t (n int);") +
        fence("pycon", ">>> math.floor(2.5)", "2") +
        fence("psql", "db=# INSERT INTO t VALUES (1);", "INSERT 0 1"),
    ),
  );
});

Deno.test("isolate: block starts afresh and replays the setups", async () => {
  const block = shell('$ mkdir once; echo "$base[$x]"; x=1', "set[]");
  assertPasses(
    await checkPage(directive("setup base=set") + block + block, [
      "--isolate",
      "block",
    ]),
  );
});

for (
  const [tag, exit] of Object.entries({
    python: "raise SystemExit(N)",
    bash: "[[ a ]] && exit N",
    sh: "exit N",
    zsh: "print -n; exit N",
    node: "process.exit(N)",
    deno: "Deno.exit(N as number)",
    ruby: "exit N",
    perl: "exit N;",
    php: "<?php exit(N);",
    lua: "os.exit(N)",
  })
) {
  Deno.test(`run: a ${tag} block passes only if it exits 0`, async () => {
    const block = (status) =>
      directive("run") + fence(tag, exit.replace("N", status));
    const { commands, statuses } = await checkPage(block("0") + block("7"));
    assert.equal(statuses, "passed failed");
    assert.equal(commands[1].exitCode, 7);
  });
}

Deno.test("run takes any program through cmd=, and leaves no file", async () => {
  using box = new Sandbox({
    "README.md": directive(
      `run cmd="sh -c 'case $0 in *.ini) grep -q key $0;; *) false;; esac'" ext=.ini`,
    ) + fence("ini", "key=1"),
  });
  assertPasses(await box.check());
  assert.equal(await box.sh("ls -A"), "README.md\n");
});

Deno.test("skip patterns reach setups and teardowns, and the page stays in its temporary folder", async () => {
  const touch = 'touch "$REHEARSE_DOC_DIR/ran"';
  using box = new Sandbox({
    "README.md": directive(`setup ${touch}`) + directive(`teardown ${touch}`) +
      shell("$ ls"),
  });
  assert.equal(
    (await box.check(["--skip", "^touch"])).statuses,
    "skipped passed skipped",
  );
  assert.ok(!box.has("ran"));
});

Deno.test("in a setup, a false test is no failure, but what a true one guards must succeed", async () => {
  assertPasses(
    await checkPage(
      directive("setup [ -d absent ] && false") + shell("$ true"),
    ),
  );
  assert.equal(
    (await checkPage(
      directive("setup\ntest -d . && false\ntrue\n") + shell("$ true"),
    )).statuses,
    "error skipped",
  );
});

Deno.test("--list shows the code that front matter would run", async () => {
  using box = new Sandbox({
    "README.md":
      `---\nrehearse: {adapters: {bash: {init: rm a}}, setup: {bash: touch b}}\n---\n${
        shell("$ true")
      }`,
  });
  assert.match(
    (await box.run(["--list"])).stdout,
    /start:bash> \[deletes\] bash\n.*rm a\n.*setup:bash> touch b/,
  );
});
