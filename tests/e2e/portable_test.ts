/** What macOS does otherwise. On Linux these run from source, with no /proc and a bash that starts with job control. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { DENO } from "../../scripts/shell.ts";
import { withOddVariables } from "../../src/core/os/environment.ts";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import {
  directive,
  HERE,
  REHEARSE,
  ROOT,
  Sandbox,
  shell,
} from "../support/sandbox.ts";
import { Watching } from "../support/watching.ts";

const isLinux = Deno.build.os === "linux";
const COMMAND = isLinux
  ? [
    DENO,
    "run",
    "-qA",
    "--config",
    join(ROOT, "deno.json"),
    join(ROOT, "tests/support/without_proc.ts"),
  ]
  : REHEARSE;

async function check(page, ...args) {
  using box = new Sandbox({
    "README.md": page,
    "kept": "",
    "bash": `#!/bin/sh\nexec ${
      isLinux ? "env SHELLOPTS=monitor " : ""
    }/bin/bash "$@"\n`,
  });
  await box.sh("chmod +x bash; : >../pids");
  const { stdout, stderr } = await box.exec(
    [...COMMAND, "--reporter=json", "--shell=./bash", ...args],
    { env: { PIDS: box.path("../pids") } },
  );
  assert.match(stdout, /^\{/, stderr);
  assert.deepEqual([box.has("kept"), box.leftovers()], [true, []]);
  const [{ commands }] = JSON.parse(stdout).files;
  const statuses = commands.map(({ status }) => status).join(" ");
  return { commands, statuses, pids: box.read("../pids") };
}

for (const flags of [[], ["--terminal"]]) {
  const where = flags.length > 0 ? "on a terminal" : "on pipes";

  Deno.test(`${where}, a timeout ends its command and keeps the shell`, async () => {
    const { statuses, pids } = await check(
      shell("$ x=1") + directive("timeout=1") +
        shell("$ sh -c 'echo $$ >>$PIDS; exec sleep 100'") +
        shell("$ echo $x", "1"),
      ...flags,
    );
    assert.equal(statuses, "passed error passed");
    await assertEnded(pidsIn(pids));
  });

  for (const last of ["true", "exit"]) {
    Deno.test(`${where}, a background job ends with a page whose last command is ${last}`, async () => {
      const { statuses, pids } = await check(
        shell(
          "$ nohup sleep 100 >/dev/null 2>&1 & echo $! >>$PIDS",
          `$ ${last}`,
        ),
        ...flags,
      );
      assert.equal(statuses, "passed passed");
      await assertEnded(pidsIn(pids));
    });
  }
}

Deno.test("on a terminal, a job that has lost its parent ends with the page", async () => {
  const { statuses, pids } = await check(
    shell("$ (nohup sleep 100 >/dev/null 2>&1 & echo $! >>$PIDS)"),
    "--terminal",
  );
  assert.equal(statuses, "passed");
  await assertEnded(pidsIn(pids));
});

Deno.test("a page works in a copy, and borrows no real file", async () => {
  const { statuses } = await check(shell("$ rm kept; ls", "README.md", "bash"));
  assert.equal(statuses, "passed");
});

Deno.test("a question is answered, and a changed one fails before its timeout", async () => {
  const ask = "$ read -p 'Name: ' name; echo \"<$name>\"";
  const { statuses, commands } = await check(
    shell(ask, "Name: Ada", "<Ada>") + shell(ask, "Who? Ada", "<Ada>") +
      shell(
        "$ printf 'Working: '; sleep 3; echo done",
        "Working: done",
        "$ echo next",
        "next",
      ),
    "--terminal",
  );
  assert.equal(statuses, "passed error passed passed");
  assert.match(commands[1].reason, /waits for input at "Name:"/);
});

Deno.test("--watch sees a save", async () => {
  await using watch = new Watching(
    { "README.md": shell("$ echo new", "old") },
    [],
    COMMAND,
  );
  assert.match(await watch.next(), /1 failed/);
  assert.match(await watch.edit("README.md", "old", "new"), /1 passed/);
});

Deno.test("the dynamic linker's variables are passed around /bin/sh", () => {
  assert.deepEqual(
    withOddVariables(["python3"], { DYLD_LIBRARY_PATH: "/lib", HOME: "/" }),
    ["/usr/bin/env", "--", "DYLD_LIBRARY_PATH=/lib", "python3"],
  );
});

Deno.test("with no /proc, the watchdog ends a job that has a group of its own", async () => {
  using box = new Sandbox({
    "watchdog.sh": Deno.readTextFileSync(join(ROOT, "src/core/os/watchdog.sh"))
      .replaceAll("/proc/", "/nowhere/"),
  });
  const leader = box.spawn(
    [
      "/bin/bash",
      "-c",
      "set -m; sleep 100 & echo $$ $! >draft; mv draft pids; wait",
    ],
    { detached: true, stdout: "null", stderr: "null" },
  );
  await until("the job runs", () => box.has("pids"));
  await box.exec([
    "/bin/sh",
    "-c",
    `. ./watchdog.sh; end_session ${leader.pid}`,
  ]);
  await leader.status;
  await assertEnded(pidsIn(box.read("pids")));
});

Deno.test("with no /proc, another terminal of the same name is left alone", {
  ignore: !isLinux,
}, async () => {
  const wait = "touch ready; until [ -e finish ]; do sleep 0.05; done";
  using box = new Sandbox({
    "other.md": shell(`$ tty; ${wait}`, "/dev/pts/0"),
    "README.md": shell("$ tty", "/dev/pts/0"),
  });
  // Each run gets a /dev of its own, where terminals are counted from 0.
  const run = (...argv) =>
    box.exec(["bwrap", "--bind", "/", "/", "--dev", "/dev", ...argv]);
  const other = run(...REHEARSE, HERE, "--terminal", "other.md");
  await until("the other page waits", () => box.has("ready"));
  const own = await run(...COMMAND, "--terminal", "README.md");
  box.write("finish", "");
  for (const { code, stdout, stderr } of [own, await other]) {
    assert.equal(code, 0, stdout + stderr);
  }
});
