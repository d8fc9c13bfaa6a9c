import assert from "node:assert/strict";
import { openSession } from "../../mod.ts";
import { assertEnded } from "../support/processes.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

Deno.test("a session keeps its folder, variables and last status", async () => {
  using box = new Sandbox({ "src/a": "" });
  await using shell = await openSession("bash", {
    cwd: box.folder,
    env: { NAME: "x" },
  });
  assert.deepEqual(
    await shell.run("cd src; printf out; printf err >&2; (exit 3)"),
    {
      kind: "finished",
      output: "outerr",
      exitCode: 3,
    },
  );
  assert.equal((await shell.run("echo $? $NAME *")).output, "3 x a\n");
});

Deno.test("run tells the four endings apart", async () => {
  await using shell = await openSession("zsh");
  const kinds = [];
  for (const command of ["true", "sleep 100", "echo '", "exit 2", "true"]) {
    kinds.push((await shell.run(command, { timeoutMs: 1000 })).kind);
  }
  assert.deepEqual(kinds, [
    "finished",
    "timed-out",
    "incomplete",
    "exited",
    "exited",
  ]);
});

Deno.test("calls that overlap run in order", async () => {
  await using python = await openSession("python");
  const results = await Promise.all(
    ["a = 1", "a += 1", "a"].map((command) => python.run(command)),
  );
  assert.equal(results[2].output, "2\n");
});

Deno.test("an abort rejects, and the session goes on", async () => {
  await using shell = await openSession("sh");
  await assert.rejects(
    shell.run("sleep 100", { signal: AbortSignal.timeout(300) }),
    { name: "TimeoutError" },
  );
  assert.equal((await shell.run("echo on")).output, "on\n");
});

Deno.test("close ends the shell and its jobs", async () => {
  const shell = await openSession("bash");
  await shell.run("sleep 100 &");
  const { output } = await shell.run("echo $$ $!");
  await shell.close();
  await assertEnded(output.split(" ").map(Number));
  await assert.rejects(shell.run("true"), /closed/);
});

Deno.test("an adapter object works, and a bad one is refused", async () => {
  await using session = await openSession({
    command: ["sh"],
    sentinel: "echo {marker} {status}",
    status: "$?",
  });
  assert.equal((await session.run("(exit 5)")).exitCode, 5);
  await assert.rejects(
    openSession({ command: ["sh"] }),
    /needs a prompt, a sentinel/,
  );
  await assert.rejects(openSession("pyton"), /did you mean "python"/);
});

Deno.test("the example program prints what its comments promise, and exits", async () => {
  using box = new Sandbox();
  const { code, stdout } = await box.exec([
    Deno.execPath(),
    "run",
    "-qA",
    `${ROOT}/examples/session.ts`,
  ]);
  assert.deepEqual([code, stdout], [
    0,
    "timed-out: timed out after 0.2 s\nhello, world (exit status 0)\n",
  ]);
});

Deno.test("an option that is not known is refused", async () => {
  await assert.rejects(
    openSession("bash", { sandbox: true }),
    /unknown option "sandbox"/,
  );
  await using shell = await openSession("bash");
  await assert.rejects(
    shell.run("true", { timeout: 1 }),
    /did you mean "timeoutMs"/,
  );
});

for (const name of ["bash", "zsh"]) {
  for (const terminal of [false, true]) {
    Deno.test(`a line that ${name} throws away fails${terminal ? ", on a terminal" : ""}`, async () => {
      await using shell = await openSession(name, { terminal });
      await shell.run("true");
      assert.notEqual((await shell.run("echo !nosuch")).exitCode, 0);
      assert.equal((await shell.run("echo next")).output.trim(), "next");
    });
  }
}
