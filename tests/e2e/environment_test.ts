import assert from "node:assert/strict";
import { until } from "../support/processes.ts";
import {
  assertPasses,
  fence,
  finished,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

for (const mode of [[], ["--compat", "mdoctest"]]) {
  Deno.test(`git's repository variables are dropped ${mode.join(" ")}`, async () => {
    using box = new Sandbox({
      "README.md": shell(
        "$ printenv $(git rev-parse --local-env-vars) GIT_AUTHOR_NAME; true",
        "Ada",
      ),
    });
    const names = (await box.sh("git rev-parse --local-env-vars")).split("\n");
    const env = Object.fromEntries(
      [...names.filter(Boolean), "GIT_AUTHOR_NAME"].map((
        name,
      ) => [name, "Ada"]),
    );
    assertPasses(await box.check(mode, { env }));
  });
}

Deno.test("Python's hash seed is pinned, unless the env option chooses one", async () => {
  using box = new Sandbox({
    "README.md": shell("$ echo $PYTHONHASHSEED", "0") +
      fence("pycon", ">>> import sys; sys.flags.hash_randomization", "0"),
  });
  assertPasses(await box.check([], { env: { PYTHONHASHSEED: "random" } }));
  const { commands } = await box.check(["--env", "PYTHONHASHSEED=7"]);
  assert.deepEqual(commands.map(({ actual }) => actual.trim()), ["7", "1"]);
});

Deno.test("dotted names and exported functions arrive, beside a value that is not UTF-8", async () => {
  using box = new Sandbox({
    "README.md": shell("$ printenv my.var", "a b", "$ greet", "hello") +
      fence("pycon", ">>> import os; os.environ['my.var']", "'a b'"),
  });
  const start = "greet() { echo hello; }; export -f greet; " +
    `CITY=$'Z\\xfcrich' exec env 'my.var=a b' "$@"`;
  const { code, stdout } = await box.exec([
    "bash",
    "-c",
    start,
    "",
    ...REHEARSE,
  ]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /3 passed/);
});

Deno.test("sh may be bash", async () => {
  using box = new Sandbox({
    "README.md": shell(
      "$ echo ${BASH_VERSION:+bash}",
      "bash",
      "$ set -o vi",
      "$ for n in 1 2; do",
      ">   echo $n",
      "> done",
      "1",
      "2",
    ),
  });
  await box.sh('mkdir bin; ln -s "$(command -v bash)" bin/sh');
  const env = { PATH: `${box.path("bin")}:${Deno.env.get("PATH")}` };
  assertPasses(await box.check(["--shell", "sh"], { env }));
});

/** Each job has a group of its own, and says so if it outlives the cleanup. */
const FORKER = `set -m; touch ready
for _ in $(seq 1000); do
  (while [ ! -e ended ] && [ -e ready ]; do sleep 0.1; done; touch survived) &
  sleep 0.002
done`;

for (const how of ["ends", "is killed"]) {
  Deno.test(`no fork outlives the cleanup when rehearse ${how}`, {
    ignore: Deno.build.os !== "linux",
  }, async () => {
    using box = new Sandbox({
      "forker.bash": FORKER,
      "README.md": shell(
        "$ timeout 20 bash forker.bash &",
        "$ until [ -e ready ]; do sleep 0.05; done",
        `$ sleep ${how === "ends" ? 0.1 : 20}`,
      ),
    });
    // The watchdog removes sh's scratch folder once it has ended the session.
    const child = box.spawn([...REHEARSE, HERE, "--shell", "sh"]);
    await until("jobs are starting", () => box.has("ready"));
    if (how !== "ends") child.kill("SIGKILL");
    await finished(child);
    await until("the cleanup is over", () => box.leftovers().length === 0);
    await box.sh("touch ended; sleep 0.5");
    assert.ok(!box.has("survived"));
  });
}
