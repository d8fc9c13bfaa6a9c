import assert from "node:assert/strict";
import { runScenario } from "../support/scenarios.ts";

const PAGE =
  "-- README.md --\n```console\n$ touch made; rm kept\n```\n-- kept --\n";

Deno.test("a check of a marker fails when its command runs", async () => {
  await assert.rejects(
    runScenario(`in_place; run; absent made\n${PAGE}`),
    /made exists/,
  );
  await assert.rejects(
    runScenario(`in_place; run; exists kept\n${PAGE}`),
    /kept is gone/,
  );
});

Deno.test("a check of a marker is refused after a run in a copy", async () => {
  await assert.rejects(
    runScenario(`run; absent made\n${PAGE}`),
    /could not fail/,
  );
});
