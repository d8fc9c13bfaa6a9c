import assert from "node:assert/strict";
import { delay } from "../../src/core/os/wait.ts";

export async function until(what, condition) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 600, `gave up waiting until ${what}`);
    await delay(50);
  }
}

/** A zombie has ended, though no parent has collected it. */
async function isAlive(pid) {
  assert.ok(pid > 1, `not a process id: ${pid}`);
  const { stdout } = await new Deno.Command("ps", {
    args: ["-o", "stat=", "-p", `${pid}`],
  }).output();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

export async function assertEnded(pids) {
  for (const pid of pids) {
    await until(`process ${pid} has ended`, async () => !await isAlive(pid));
  }
}

export function pidsIn(text) {
  return text.match(/\d+/g).map(Number);
}
