import assert from "node:assert/strict";
import { bundle } from "../../scripts/bundle.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Each 100 kB costs every start some 5 ms. To stay under this, load new code with `await import`. */
const MOST_BYTES = 240_000;

Deno.test("the code that every run loads stays small", async () => {
  using box = new Sandbox();
  await bundle(box.folder);
  const loaded = new Set();
  /** The bytes that importing a chunk adds. */
  function load(name) {
    if (loaded.has(name)) return 0;
    loaded.add(name);
    const text = box.read(name);
    return [...text.matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)]
      .reduce((sum, [, other]) => sum + load(other), text.length);
  }
  const bytes = load("main.js");
  assert.ok(
    bytes > MOST_BYTES / 2 && bytes <= MOST_BYTES,
    `every run loads ${bytes} bytes, and the limit is ${MOST_BYTES}`,
  );
});
