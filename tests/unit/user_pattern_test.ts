import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { assertQuick } from "../../src/core/match/user_pattern.ts";

Deno.test("a quick pattern is never called slow, however the threads take turns", async () => {
  const text = "ab".repeat(2000);
  assert.doesNotThrow(() => {
    for (let trial = 0; trial < 10_000; trial++) assertQuick(/(ab)+/g, text);
  });
  // The idle worker is dismissed by a timer.
  await sleep(300);
});
