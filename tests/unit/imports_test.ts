import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/shell.ts";
import { optionsAt } from "../../src/core/config/option_table.ts";
import { profile } from "../../src/features/compat/mdoctest.ts";

const STAGES = "model os match session adapter config read judge run fix"
  .split(" ").map((name) => `src/core/${name}/`);
const PURE = /^src\/(core\/(model|match|read|judge)|formats|report)\//;

const FILES = globSync("{src/*,shells}/**/*.{ts,py,rb,cjs,sh}", { cwd: ROOT })
  .map((path) => ({ path, text: Deno.readTextFileSync(join(ROOT, path)) }));
const IMPORTS = FILES.filter(({ path }) => path.endsWith(".ts")).flatMap((
  { path, text },
) =>
  [...text.matchAll(/(from |import\(\s*)"(\.[^"]+\.ts)"/g)].map((
    [, keyword, target],
  ) => ({
    from: path,
    to: join(dirname(path), target),
    isLazy: keyword !== "from ",
  }))
);

/** The imports that loading the files under `folder` leads to. */
function loadedBy(folder) {
  const files = new Set(
    FILES.map(({ path }) => path).filter((path) => path.startsWith(folder)),
  );
  const byFile = Map.groupBy(IMPORTS, ({ from }) => from);
  const loaded = [];
  for (const file of files) {
    for (const each of byFile.get(file) ?? []) {
      if (each.isLazy && !file.startsWith(folder)) continue;
      loaded.push(each);
      files.add(each.to);
    }
  }
  return loaded;
}

Deno.test("the core imports no feature, also by way of another folder", () => {
  const imports = loadedBy("src/core/");
  assert.ok(imports.length > 100);
  assert.deepEqual(
    imports.filter(({ to }) => /^src\/(features|app|cli|report)\//.test(to)),
    [],
  );
});

Deno.test("a stage of the core imports only from those before it", () => {
  const stageOf = (path) => STAGES.findIndex((each) => path.startsWith(each));
  assert.deepEqual(
    IMPORTS.filter(({ from, to }) =>
      from.startsWith("src/core/") && stageOf(to) > stageOf(from)
    ),
    [],
  );
});

Deno.test("the pure stages do not reach the system", () => {
  assert.deepEqual(
    IMPORTS.filter(({ from, to }) =>
      PURE.test(from) && to.startsWith("src/core/os/")
    ),
    [],
  );
});

Deno.test("few files outside formats know that a document is a module", () => {
  const files = FILES.filter(({ path, text }) =>
    /^src\/(?!formats\/)/.test(path) && /\bis(Module|Prelude)\b/.test(text)
  ).map(({ path }) => path);
  assert.ok(files.length > 0 && files.length <= 6, files.join(", "));
});

Deno.test("no two files import each other, types included", () => {
  const pairs = new Set(IMPORTS.map(({ from, to }) => `${from} ${to}`));
  assert.deepEqual(
    IMPORTS.filter(({ from, to }) => pairs.has(`${to} ${from}`)),
    [],
  );
});

Deno.test("at most ten type names are declared more than once", () => {
  const declarations = FILES.filter(({ path }) => path.endsWith(".ts"))
    .flatMap(({ text }) =>
      text.match(
        /(?<=^(export )?(abstract )?(interface|type|class|enum) )\w+/gm,
      ) ?? []
    );
  const shared = [...Map.groupBy(declarations, (name) => name)]
    .filter(([, all]) => all.length > 1).map(([name]) => name);
  assert.ok(declarations.length > 100);
  assert.ok(shared.length <= 10, shared.join(", "));
});

const outsideCompat = (pattern) =>
  FILES.filter(({ path, text }) =>
    !path.startsWith("src/features/compat/") && pattern.test(text)
  ).map(({ path }) => path).sort();

Deno.test("outside compat, mdoctest is only a value of two options and a comment's first word", () => {
  assert.deepEqual(outsideCompat(/mdoctest/i), [
    "src/core/config/option_table.ts",
    "src/core/match/compare.ts",
    "src/core/match/observation.ts",
    "src/core/model/block_rule.ts",
    "src/core/model/options.ts",
    "src/formats/markdown/scan.ts",
  ]);
});

Deno.test("a profile sets only options that a user can, and few stages consult it", () => {
  const options = optionsAt("document");
  assert.ok(Object.keys(profile.preset).every((name) => options.has(name)));
  assert.deepEqual(
    outsideCompat(/\bprofile\??\.\w|!profile|\.compat\b|\/compat\//),
    [
      "src/app/load.ts",
      "src/core/read/block_steps.ts",
      "src/core/read/read.ts",
      "src/core/run/plan.ts",
      "src/core/run/workspace.ts",
      "src/features/adopt/hints.ts",
      "src/features/adopt/pytest.ts",
      "src/features/watch/pages.ts",
    ],
  );
});
