import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/shell.ts";

const ORDER =
  "model os match session terminal adapter shells config formats read judge run fix baseline report compat app cli"
    .split(" ");
const PURE = ["model", "match", "formats", "read", "judge", "report"];

const folderOf = (path) => path.replace(/^src\//, "").split("/")[0];
const FILES = globSync("{src/*,shells}/**/*.ts", { cwd: ROOT }).map((path) => ({
  path,
  text: Deno.readTextFileSync(join(ROOT, path)),
}));
const IMPORTS = FILES.flatMap(({ path, text }) =>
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

Deno.test("at most five files outside compat name mdoctest", () => {
  const paths = FILES.filter(({ path, text }) =>
    /^src\/(?!compat)/.test(path) && /mdoctest/i.test(text)
  )
    .map(({ path }) => path);
  assert.ok(paths.length <= 5, paths.join(" "));
});
