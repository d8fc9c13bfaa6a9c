import assert from "node:assert/strict";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import { assertPasses, REHEARSE, Sandbox } from "../support/sandbox.ts";

const module = (...lines) => `"""\n${lines.join("\n")}\n"""\n`;
const LOGS_IMPORT = `import os
with open(os.environ["LOG"], "a") as log:
    log.write("imported\\n")
state = []
`;

/** A package of these modules, whose import leaves a line in a log outside the project. */
function packageOf(modules, init = "", config = "") {
  const box = new Sandbox({
    "rehearse.yaml": `files: [shop]\nformats: [python]\n${config}`,
    "shop/__init__.py": LOGS_IMPORT + init,
    ...Object.fromEntries(
      modules.map((
        text,
        at,
      ) => [`shop/m${String(at).padStart(2, "0")}.py`, text]),
    ),
  });
  const log = box.path("../log");
  return Object.assign(box, {
    async go(...args) {
      Deno.writeTextFileSync(log, "");
      const result = await box.check(args, { env: { LOG: log } });
      assert.deepEqual(box.leftovers(), []);
      const imports = Deno.readTextFileSync(log).split("\n").length - 1;
      return { ...result, imports };
    },
  });
}

const meet = (mine, other) =>
  module(
    ">>> import os, time",
    `>>> open(os.environ["LOG"] + "${mine}", "w").close()`,
    `>>> while not os.path.exists(os.environ["LOG"] + "${other}"): time.sleep(0.02)`,
  );

for (
  const [flags, imports] of [["temp", 1], ["temp --home temp", 1], ["copy", 2]]
) {
  Deno.test(`modules run side by side under --workdir ${flags}, with ${imports} import`, async () => {
    using box = packageOf([meet("a", "b"), meet("b", "a")]);
    const result = await box.go("-j2", "--workdir", ...flags.split(" "));
    assertPasses(result);
    assert.equal(result.imports, imports);
  });
}

for (
  const flags of [
    "temp",
    "copy",
    "temp --sandbox",
    "copy --sandbox --home temp",
  ]
) {
  Deno.test(`no verdict depends on the number of jobs under --workdir ${flags}`, async () => {
    // Each passes only as the first of its shard, in memory and on disk.
    const leaks = module(
      ">>> import os, shop",
      ">>> shop.state.append(1); len(shop.state)",
      "1",
      '>>> os.mkdir("made")',
    );
    using box = packageOf(Array(12).fill(leaks));
    box.write("shop/__init__.py", "state = []\n");
    const verdicts = [];
    for (const jobs of ["-j1", "-j5"]) {
      const { files } = await box.go(jobs, "--workdir", ...flags.split(" "));
      verdicts.push(
        files.map(({ path, commands }) =>
          `${path} ${commands.map(({ status }) => status)}`
        ),
      );
    }
    assert.deepEqual(verdicts[0], verdicts[1]);
    assert.equal(
      verdicts[0].filter((line) => line.endsWith("passed,passed,passed"))
        .length,
      8,
    );
    assert.equal(
      verdicts[0].filter((line) => line.endsWith("passed,failed,failed"))
        .length,
      4,
    );
    assert.ok(!box.has("made"));
  });
}

Deno.test("a module that hangs or kills its Python costs only itself", async () => {
  const fine = module(">>> 1 + 1", "2");
  const bad = (command) =>
    module(`>>> import os, signal, subprocess, time; ${command}`, ">>> 1", "1");
  using box = packageOf([
    bad("time.sleep(100)"),
    fine,
    bad("_ = signal.signal(2, signal.SIG_IGN); time.sleep(100)"),
    fine,
    bad("os._exit(3)"),
    fine,
    bad("os.kill(0, 9)"),
    fine,
    bad(
      '_ = subprocess.Popen("echo $$ >$LOG.pid; sleep 100", shell=True); time.sleep(0.3); os.abort()',
    ),
    ...Array(8).fill(fine),
  ]);
  const { statuses, commands, imports } = await box.go(
    "--workdir=temp",
    "--timeout=2",
    "-j4",
  );
  assert.equal(
    statuses,
    `error passed passed ${"error skipped passed ".repeat(4)}${
      "passed ".repeat(7)
    }`.trim(),
  );
  assert.deepEqual([6, 9, 12].map((at) => commands[at].exitCode), [
    3,
    137,
    134,
  ]);
  assert.equal(imports, 1);
  await assertEnded(pidsIn(box.read("../log.pid")));
});

Deno.test("a fork has what the setup and the import made, and leaves it for the next", async () => {
  const uses = module(
    ">>> import shop, os",
    ">>> random.random(), calls, os.path.isdir(shop.folder.name), os.listdir()",
    "(0.8444218515250481, [1], True, [])",
    ">>> import tempfile; shop.kept = tempfile.NamedTemporaryFile()",
    '>>> os.environ["PWD"] == os.getcwd()',
    "True",
  );
  using box = packageOf(
    [uses, uses, uses],
    "import asyncio, logging, multiprocessing, sysconfig, tempfile\nsysconfig.get_paths()\nfolder = tempfile.TemporaryDirectory()\n",
    "setup: { python: \"import random; random.seed(0); calls = globals().get('calls', []) + [1]\" }",
  );
  const result = await box.go("--workdir=temp", "--home=temp", "-j1");
  assertPasses(result);
  assert.equal(result.imports, 1);
});

for (
  const [what, workdir, init, command, output] of [
    [
      "a thread",
      "temp",
      "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int).result()",
      "shop.pool.submit(abs, -1).result()",
      "1",
    ],
    [
      "an open file",
      "temp",
      "file = open(__file__)",
      "os.lseek(shop.file.fileno(), 1, 1) == len(shop.state)",
      "True",
    ],
    [
      "its folder's path",
      "temp",
      "def base(path=os.getcwd()): return path",
      "shop.base() == os.getcwd()",
      "True",
    ],
    [
      "its home's path",
      "temp",
      'class C: home = [os.path.expanduser("~")]',
      'shop.C.home == [os.environ["HOME"]]',
      "True",
    ],
    ["a new file", "temp", 'os.mkdir("data")', 'os.path.isdir("data")', "True"],
    ["a new file", "copy", 'os.mkdir("data")', 'os.path.isdir("data")', "True"],
  ]
) {
  Deno.test(`modules share one Python if their import leaves ${what} in ${workdir}`, async () => {
    const uses = module(
      ">>> import os, shop; shop.state.append(1)",
      `>>> ${command}`,
      output,
    );
    const last = module(">>> import shop; len(shop.state)", "2");
    using box = packageOf([uses, uses, last], init);
    assertPasses(
      await box.go("--workdir", workdir, "--home=temp", "--timeout=5"),
    );
  });
}

Deno.test("a failed setup or import is reported as it is in one Python", async () => {
  const fine = module(">>> 1", "1");
  using box = packageOf([
    `${fine}import nosuch`,
    fine,
    `${fine}import os; os._exit(1)`,
    fine,
  ]);
  for (
    const flags of [[], ["--setup", "python=1/0"], ["--exclude", "**/m02.py"]]
  ) {
    const [shared, split] = [
      await box.go("--workdir=here", ...flags),
      await box.go("--workdir=temp", ...flags),
    ].map((
      { code, files },
    ) => [
      code,
      files.map((
        { error, commands },
      ) => [
        error?.split("\n")[0],
        commands.map(({ status, reason }) => [status, reason]),
      ]),
    ]);
    assert.notEqual(shared[0], 0);
    assert.deepEqual(split, shared);
  }
});

Deno.test("--fix mends every shard, and records no path of a copy", async () => {
  const stale = module(">>> 1 + 1", "3");
  using box = packageOf([
    stale,
    stale,
    module(">>> import os; len(os.getcwd()) > 0, hash(os.getcwd())", "old"),
  ]);
  box.write("shop/__init__.py", "");
  const { statuses } = await box.go("--fix", "--workdir=copy", "--sandbox");
  assert.equal(statuses, "fixed fixed failed");
  assert.equal(box.read("shop/m01.py"), module(">>> 1 + 1", "2"));
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  Deno.test(`${signal} leaves no fork behind`, async () => {
    const waits = (name) =>
      module(
        `>>> import os, time; print(os.getpid(), file=open("../../work/${name}", "w"), flush=True); time.sleep(100)`,
      );
    using box = packageOf([waits("a.pid"), waits("b.pid")]);
    const child = box.spawn([...REHEARSE, "--workdir=temp", "-j2"], {
      env: { LOG: box.path("../log") },
    });
    const written = () =>
      ["a.pid", "b.pid"].filter((name) => box.has(name)).map((name) =>
        box.read(name)
      ).join("");
    await until("both have started", () => /^(\d+\n){2}$/.test(written()));
    const pids = pidsIn(written());
    child.kill(signal);
    await child.output();
    await assertEnded(pids);
  });
}
