// deno-lint-ignore-file no-control-regex
import assert from "node:assert/strict";
import { shellQuote } from "../../src/core/os/quote.ts";
import { until } from "../support/processes.ts";
import {
  checkPage,
  directive,
  fence,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

async function reportOf(page, args = [], options = {}) {
  using box = new Sandbox({ "README.md": page });
  return await box.run(args, options);
}

const DRIFTED = shell("$ printf 'at 9:41\\nnew\\n'", "at ...", "old");

Deno.test("a failure shows its place, command, diff, status and a hint", async () => {
  const { code, stdout } = await reportOf(DRIFTED);
  assert.equal(code, 1);
  assert.deepEqual(stdout.split("\n"), [
    "FAIL  README.md:2: the output differs",
    "  bash> printf 'at 9:41\\nnew\\n'",
    "    at ...",
    "  - old",
    "  + new",
    "  exit status 0",
    "  hint: if the new output is right, run --fix; where it varies, write ...",
    "",
    "0 passed, 1 failed in 1 file",
    "",
  ]);
});

Deno.test("invisible differences are made visible", async () => {
  const { stdout } = await reportOf(
    shell("$ echo 'a  b'", "a b", "$ echo 'c d'", "c\u00a0d"),
  );
  assert.match(stdout, /- a·b\n {2}\+ a··b[^]*- c\\xa0d/);
});

Deno.test("colour comes only when asked for, off a terminal", async () => {
  assert.doesNotMatch((await reportOf(DRIFTED)).stdout, /\x1b/);
  assert.match(
    (await reportOf(DRIFTED, ["--color", "always"])).stdout,
    /\x1b\[31m- old/,
  );
});

Deno.test("-q leaves the summary, and -v adds each command and the slowest", async () => {
  const page = shell("$ true", "$ sleep 0.5");
  assert.equal(
    (await reportOf(page, ["-q"])).stdout,
    "2 passed, 0 failed in 1 file\n",
  );
  assert.match(
    (await reportOf(page, ["-v"])).stdout,
    /pass {2}README.md:2: true[^]*Slowest commands:\n.*:3: sleep/,
  );
});

Deno.test("-V and --help run nothing", async () => {
  assert.match(
    (await reportOf(DRIFTED, ["-V"])).stdout,
    /^rehearse \d+\.\d+\.\d+\n$/,
  );
  assert.match(
    (await reportOf(DRIFTED, ["--help"])).stdout,
    /^Usage:[^]*On a page:/,
  );
});

Deno.test("each kind of failure has its own reason and hint", async () => {
  const { commands } = await checkPage(
    shell(
      "$ no-such-tool",
      "done",
      "$ echo extra",
      "$ printf 'a\\nb\\n'",
      "b",
      "a",
    ) +
      fence("pycon", ">>> import no_such_module") +
      fence("psql", "db=# TABLE absent;", "1"),
  );
  const wanted = [
    /missing program: no-such-tool .*requires=no-such-tool/,
    /page leaves out .*--fix/,
    /another order .*match=unordered/,
    /missing module: no_such_module .*setup:python/,
    /missing table: absent .*setup:psql/,
  ];
  wanted.forEach((pattern, at) =>
    assert.match(`${commands[at].reason} ${commands[at].hint}`, pattern)
  );
});

Deno.test("failures with one cause are folded into it", async () => {
  const { stdout } = await reportOf(
    fence(
      "pycon",
      ">>> import absent",
      ">>> absent.a",
      "1",
      ">>> absent.b",
      "2",
    ),
  );
  assert.equal(stdout.match(/FAIL/g).length, 1);
  assert.match(stdout, /likely cause of 2 more failures \(lines 3, 5\)/);
});

Deno.test("many wildcards against long output give a verdict and a short diff", async () => {
  const patterns = Array.from({ length: 30 }, () => ["...", "...1...1..."])
    .flat();
  const { code, stdout } = await reportOf(
    shell("$ seq 20000", ...patterns, "never"),
  );
  assert.equal(code, 1);
  assert.match(stdout, /- never/);
  assert.ok(stdout.split("\n").length < 50);
});

const HOSTILE = directive("match=exact") + shell(
  "$ printf '\\033]0;title\\007\\033[2J\\0\\377\\302\\233 ]]></failure>&\\n::error::forged\\r::warning::x ##[error]y\\n'",
  "calm",
  "$ printf '::error::forged\\n'; sleep 0",
  "::error::forged",
  "more",
);

Deno.test("output can neither drive a terminal nor forge a workflow command", async () => {
  for (
    const args of [[], ["-v"], ["--reporter=json"], ["--reporter=junit"], [
      "--list",
    ]]
  ) {
    const { stdout, stderr } = await reportOf(HOSTILE, args, {
      env: { GITHUB_ACTIONS: "true" },
    });
    const log = (stdout + stderr).replace(
      /^::error file=README.md,line=[35],title=rehearse::/gm,
      "ours ",
    );
    assert.doesNotMatch(
      log,
      /[\x00-\x08\x0b-\x1f\x7f-\x9f]|^\s*::|##\[/m,
      args.join(),
    );
    assert.match(log, /forged/);
  }
});

Deno.test("the JUnit report is XML with a case for each command", async () => {
  using box = new Sandbox({
    "a&b.md": HOSTILE + shell("$ true", "$ echo '") + directive("skip") +
      shell("$ x"),
  });
  box.write(
    "report.xml",
    (await box.run(["--reporter", "junit", "a&b.md"])).stdout,
  );
  const script = "import xml.etree.ElementTree as E\n" +
    "for case in E.parse('report.xml').iter('testcase'): print(case.get('file'), *(c.tag for c in case))";
  assert.equal(
    (await box.exec(["python3", "-c", script])).stdout,
    "a&b.md failure\na&b.md failure\na&b.md\na&b.md error\na&b.md skipped\n",
  );
});

Deno.test("annotations name the prompt's line, from the repository's root", async () => {
  using box = new Sandbox({ "docs/a,b.md": DRIFTED });
  const options = {
    cwd: "docs",
    env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: box.folder },
  };
  assert.match(
    (await box.run(["."], options)).stdout,
    /^::error file=docs\/a%2Cb.md,line=2,.*%0A- old%0A/m,
  );
  assert.doesNotMatch(
    (await box.run([".", "--annotate=never"], options)).stdout,
    /::error/,
  );
  assert.match(
    (await box.run(["docs", "--annotate=always"])).stdout,
    /::error/,
  );
});

Deno.test("--list marks risks, gives reasons, and runs nothing", async () => {
  using box = new Sandbox({
    "README.md": directive("setup touch ran") +
      shell(
        "$ touch ran",
        "$ false && sudo apt install x",
        "$ false && rm x",
        "$ false && curl x",
      ) +
      directive('skip reason="too slow"') + fence("pycon", ">>> 1"),
  });
  const { code, stdout } = await box.run(["--list", "--workdir", "here"]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /:3: bash> touch ran\n.*\[installs, sudo\].*\n.*\[deletes\].*\n.*\[network\].*\n.*python> \[skipped: too slow\]/,
  );
  assert.ok(!box.has("ran"));
});

Deno.test("on a terminal, a live line shows the running command, which cannot reach that terminal", async () => {
  using box = new Sandbox({
    "README.md": shell(
      "$ echo intruder >/dev/tty",
      "...tty...",
      "$ until [ -e go ]; do sleep 0.1; done",
    ),
  });
  const tmux = `tmux -f /dev/null -S ${box.temp}/tmux`;
  const screen = () => box.sh(`${tmux} capture-pane -p`);
  await box.sh(
    `${tmux} new -d ${
      shellQuote(`${[...REHEARSE, HERE].map(shellQuote).join(" ")}; sleep 100`)
    }`,
  );
  try {
    await until(
      "the line shows",
      async () => /README.md:4 .*until/.test(await screen()),
    );
    box.write("go", "");
    await until(
      "the run ends",
      async () => (await screen()).includes("2 passed, 0 failed"),
    );
    assert.doesNotMatch(await screen(), /until|intruder/);
  } finally {
    await box.sh(`${tmux} kill-server`);
  }
});
