import assert from "node:assert/strict";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import {
  assertPasses,
  directive,
  fence,
  finished,
  HERE,
  REHEARSE,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

const EVERYTHING = directive("teardown touch torn-down") +
  fence(
    "psql",
    "db=# \\! head -1 $PGHOST/data/postmaster.pid >>pids; echo $PPID >>pids",
  ) +
  fence("pycon", ">>> import os; _ = os.system('echo $PPID >>pids')") +
  fence("zsh", "% echo $$ >>pids") +
  shell(
    "$ sleep 100 & echo $$ $! >>pids",
    "$ sh -c 'echo $$ >>pids; touch ready; exec sleep 100'",
    "$ touch too-late",
  );

async function startEverything(box) {
  box.write("README.md", EVERYTHING);
  const child = box.spawn([...REHEARSE, HERE]);
  await until("the last command runs", () => box.has("ready"));
  return child;
}

async function assertNothingLeft(box) {
  const pids = pidsIn(box.read("pids"));
  assert.equal(pids.length, 7);
  await assertEnded(pids);
  await until(
    "the temporary folders are gone",
    () => box.leftovers().length === 0,
  );
  assert.ok(!box.has("too-late"));
}

for (const [signal, status] of [["SIGINT", 130], ["SIGTERM", 143]]) {
  Deno.test(`${signal} names the running command, reports and cleans up`, async () => {
    using box = new Sandbox();
    const child = await startEverything(box);
    child.kill(signal);
    const { code, stdout, stderr } = await finished(child);
    assert.equal(code, status);
    assert.match(stderr, /while running README.md:13: sh -c/);
    assert.match(stdout, /4 passed, 1 failed, 1 skipped/);
    assert.ok(box.has("torn-down"));
    await assertNothingLeft(box);
  });
}

Deno.test("SIGKILL leaves no process and no folder", async () => {
  using box = new Sandbox();
  const child = await startEverything(box);
  child.kill("SIGKILL");
  await finished(child);
  await assertNothingLeft(box);
});

Deno.test("a closed stdout ends the run in the middle of a command", async () => {
  using box = new Sandbox();
  const child = await startEverything(box);
  await child.stdout.cancel();
  assert.equal(await new Response(child.stderr).text(), "");
  assert.equal((await child.status).code, 141);
  await assertNothingLeft(box);
});

for (const name of ["bash", "zsh", "sh"]) {
  Deno.test(`${name}: background jobs end with their document`, async () => {
    using box = new Sandbox({
      "README.md": shell(
        "$ sleep 100 & echo $! >>pids",
        "$ nohup sleep 100 2>&1 & echo $! >>pids",
      ),
    });
    assertPasses(await box.check([HERE, "--shell", name]));
    await assertEnded(pidsIn(box.read("pids")));
    assert.deepEqual(box.leftovers(), []);
  });
}

Deno.test("a Python child that made a group of its own ends too", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox({
    "README.md": fence(
      "pycon",
      ">>> import os, subprocess",
      ">>> subprocess.Popen(['sleep', '100'], preexec_fn=os.setpgrp).pid",
      "0",
    ),
  });
  await assertEnded(pidsIn((await box.check()).commands[1].actual));
});

Deno.test("a shell started for a page that turns out not to need it leaves nothing", async () => {
  using box = new Sandbox({ "README.md": fence("markdown", "$ true") });
  assert.equal(
    (await box.run(["--workdir", "temp", "--shell", "zsh", "--allow-empty"]))
      .code,
    0,
  );
  assert.deepEqual(box.leftovers(), []);
});
