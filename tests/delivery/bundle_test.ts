import assert from "node:assert/strict";
import { bundle } from "../../scripts/bundle.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Each 100 kB costs every start some 5 ms. To stay under these, load new code with `await import`. */
const MOST_BYTES = { "every run": 205_000, "a Markdown page": 42_000 };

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
  const markdown = [...Deno.readDirSync(box.folder)]
    .find(({ name }) => name.startsWith("markdown-"));
  const sizes = {
    "every run": load("main.js"),
    "a Markdown page": load(markdown.name),
  };
  for (const [what, bytes] of Object.entries(sizes)) {
    const most = MOST_BYTES[what];
    assert.ok(
      bytes > most / 2 && bytes <= most,
      `${what} loads ${bytes} bytes, and the limit is ${most}`,
    );
  }
});
