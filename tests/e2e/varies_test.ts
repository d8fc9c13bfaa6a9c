import assert from "node:assert/strict";
import { join } from "node:path";
import {
  assertPasses,
  checkPage,
  directive,
  fence,
  ROOT,
  Sandbox,
  shell,
} from "../support/sandbox.ts";

Deno.test("the git tutorial passes, and --fix leaves it alone", async () => {
  const page = Deno.readTextFileSync(join(ROOT, "examples/git.md"));
  using box = new Sandbox({ "README.md": page });
  const { summary } = await box.check(["--fix"]);
  assert.deepEqual([summary.failed, summary.fixed, summary.skipped], [0, 0, 0]);
  assert.equal(box.read("README.md"), page);
});

Deno.test("an id goes from one interpreter to another, also from a line that is being fixed", async () => {
  const page = (word) =>
    directive("varies=hash") + shell("$ echo new 91c0d4a", `${word} f22b25e`) +
    directive("varies=hash") + fence("pycon", '>>> "f22b25e"[:3]', "'91c'");
  const result = await checkPage(page("old"), ["--fix"]);
  assert.deepEqual([result.statuses, result.page], [
    "fixed passed",
    page("new"),
  ]);
  assertPasses(await checkPage(result.page));
});

Deno.test("a second id for one value fails with that reason, and a fix writes the first", async () => {
  const page = (id) =>
    directive("varies=hash") +
    shell("$ echo 91c0d4a", "f22b25e", "$ echo 91c0d4a", id);
  assert.match(
    (await checkPage(page("0a1b2c3"))).commands[1].reason,
    /an id disagrees/,
  );
  assert.equal(
    (await checkPage(page("0a1b2c3"), ["--fix"])).page,
    page("f22b25e"),
  );
});

Deno.test("a hint names the option that would let the page pass", async () => {
  const cases = [
    [/varies: \[date\]/, "$ date +%F", "2021-03-04"],
    [/varies: \[path\]/, '$ echo "$PWD/a"', "/home/me/a"],
    [/match=words/, "$ echo a b", "a", "b"],
    [/terminal/, "$ seq 3", "1  2  3"],
    [/terminal/, "$ echo Sure?", "Sure? y"],
  ];
  const page = cases.map(([, ...lines]) => shell(...lines)).join("\n");
  const { commands } = await checkPage(page);
  cases.forEach(([hint], at) => assert.match(commands[at].hint, hint));
});

Deno.test("--fix says when it records a value that is likely to change", async () => {
  const { commands } = await checkPage(
    shell("$ echo 2ms", "1ms", "$ echo b", "a"),
    ["--fix"],
  );
  assert.match(commands[0].warning, /likely to change.*duration/);
  assert.equal(commands[1].warning, undefined);
});
