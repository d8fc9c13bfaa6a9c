import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/shell.ts";
import { tryToLoad } from "../../src/app/load.ts";
import { brief } from "../support/reading.ts";

const layer = { options: { use: ["node", "sqlite3"] }, locate: String };
const project = { flags: layer, layers: [layer], layersFor: () => [layer] };

async function readingOf(path, loadsAll) {
  const { steps, unread, error, adapters } = await tryToLoad(
    { path: join(ROOT, path) },
    project,
    loadsAll,
  );
  return [{ steps: steps?.map(brief), unread, error }, adapters];
}

Deno.test("a page reads the same with only the languages that it may need", async () => {
  const paths = globSync("{tests/cases,docs,examples}/**/*.md", { cwd: ROOT });
  assert.ok(paths.length > 300);
  for (const path of paths) {
    const [some] = await readingOf(path, false);
    const [all] = await readingOf(path, true);
    assert.deepEqual(some, all, path);
  }
});

Deno.test("a page loads no language that it does not use", async () => {
  const [, adapters] = await readingOf("examples/python.md", false);
  assert.deepEqual([...adapters.keys()], ["bash", "python"]);
});
