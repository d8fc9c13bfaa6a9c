import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/shell.ts";
import { profile } from "../../src/features/compat/mdoctest.ts";
import { optionsAt } from "../../src/core/config/option_table.ts";

const ORDER =
  "model os match session terminal adapter shells config formats read judge run fix baseline report compat adopt app cli"
    .split(" ");
const PURE = ["model", "match", "formats", "read", "judge", "report"];

const folderOf = (path) => path.replace(/^src\//, "").split("/")[0];
const FILES = globSync("{src/*,shells}/**/*.{ts,py,rb,cjs,sh}", { cwd: ROOT })
  .map((path) => ({
    path,
    text: Deno.readTextFileSync(join(ROOT, path)),
  }));
const IMPORTS = FILES.filter(({ path }) => path.endsWith(".ts")).flatMap((
  { path, text },
) =>
  [...text.matchAll(/(?:from |import\(\s*)"(\.[^"]+\.ts)"/g)].map((
    [, target],
  ) => ({
    path,
    from: folderOf(path),
    to: folderOf(join(dirname(path), target)),
  }))
);

Deno.test("a folder imports only from those before it", () => {
  assert.ok(IMPORTS.length > 100);
  const isWrong = ({ from, to }) =>
    !ORDER.includes(to) || ORDER.indexOf(to) > ORDER.indexOf(from);
  assert.deepEqual(IMPORTS.filter(isWrong), []);
});

Deno.test("the pure stages do not reach the system", () => {
  assert.deepEqual(
    IMPORTS.filter(({ from, to }) => PURE.includes(from) && to === "os"),
    [],
  );
});

const outsideCompat = (pattern) =>
  FILES.filter(({ path, text }) =>
    !path.startsWith("src/compat/") && pattern.test(text)
  ).map(({ path }) => path).sort();

Deno.test("outside compat, mdoctest is only a value of two options and a comment's first word", () => {
  assert.deepEqual(outsideCompat(/mdoctest/i), [
    "src/config/option_table.ts",
    "src/formats/markdown/scan.ts",
    "src/match/compare.ts",
    "src/match/observation.ts",
    "src/model/options.ts",
  ]);
});

Deno.test("a profile sets only options that a user can, and few stages consult it", () => {
  const options = optionsAt("document");
  assert.ok(Object.keys(profile.preset).every((name) => options.has(name)));
  assert.deepEqual(
    outsideCompat(/\bprofile\??\.\w|!profile|\.compat\b|\/compat\//),
    [
      "src/app/load.ts",
      "src/read/block_steps.ts",
      "src/read/read.ts",
      "src/run/plan.ts",
      "src/run/workspace.ts",
    ],
  );
});
