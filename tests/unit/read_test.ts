import assert from "node:assert/strict";
import { entriesOf } from "../../src/core/read/entries.ts";
import { brief, documentOf } from "../support/reading.ts";
import { directive, fence, shell } from "../support/sandbox.ts";

for (
  const [name, page, steps] of [
    ["commands and output", shell("$ a", "1", "", "$ b"), [
      "2 bash: a -> 1|",
      "5 bash: b",
    ]],
    ["an open quote", shell("$ echo 'a", "> b'", "> c"), [
      "2 bash: echo 'a|b' -> > c",
    ]],
    ["a quoted fence", "> ```\n> >>> 1\n> 1\n> ```\n", ["2 python: 1 -> 1"]],
    ["a skip pattern", directive("skip=^a") + shell("$ a", "$ b"), [
      "3 skip bash: a",
      "4 bash: b",
    ]],
    [
      "a skip above a script",
      directive("skip") + directive("setup x") + shell("$ a"),
      ["2 setup: x", "4 skip bash: a"],
    ],
    ["a file", directive("file=a") + fence("", "$ x"), ["2 file: $ x"]],
    ["MyST options", fence("{doctest}", ":options: +SKIP", "", ">>> 1"), [
      "4 skip python: 1",
    ]],
    ["a markdown fence", fence("markdown", "$ a"), []],
  ]
) {
  Deno.test(`read: ${name}`, () =>
    assert.deepEqual(documentOf(page).steps.map(brief), steps));
}

for (
  const [page, message] of [
    [directive("skip") + "\nProse.\n", /^a\.md:1: .* needs a code block/],
    [directive("timeuot=1") + shell("$ a"), /did you mean "timeout"/],
    [directive("workdir=temp") + shell("$ a"), /whole document/],
    [directive('requires="python 3.9"') + shell("$ a"), /no version/],
    [directive("file=../a") + shell("x"), /not inside the working folder/],
  ]
) {
  Deno.test(`read refuses: ${message}`, () =>
    assert.throws(() => documentOf(page), { message }));
}

for (
  const [tag, line, isUnread] of [
    ["bash", "make", true],
    ["python", "x = 1", true],
    ["output", "1", true],
    ["", "~/app$ ls", true],
    ["text", "In [1]: x", true],
    ["", "irb(main):001> 1", true],
    ["", "mysql> SELECT 1;", true],
    ["", "PS C:\\> dir", true],
    ["json", '{ "a": "$ b" }', false],
    ["text", "a > b", false],
    ["markdown", "~/app$ ls", false],
    ["bash", "", false],
  ]
) {
  Deno.test(`unread is ${isUnread} for "${tag}" with ${line}`, () => {
    assert.equal(documentOf(fence(tag, line)).unread.length, Number(isUnread));
  });
}

Deno.test("a block knows the next tag under its heading, also on a page with no rule", () => {
  const text = fence("py", "a") + directive("setup x") + fence("text", "b") +
    "# Next\n\n" + fence("sh", "c");
  const page = documentOf(text);
  const entries = entriesOf(page.format.scan(page.source, page.path), page);
  assert.deepEqual(
    entries.filter(({ around }) => around).map(({ around }) => around.nextTag),
    ["text", undefined, undefined],
  );
});

Deno.test("a skipped command hides only the REPL that it would open", () => {
  const page = shell("$ psql a", "a=# \\q", "$ psql b", "b=# SELECT 1;") +
    fence("psql", "b=# SELECT 2;");
  const sessionAfter = (skip) =>
    documentOf(page, { skip: [skip] }).steps.at(-1).scope.session;
  assert.notEqual(sessionAfter("^psql a"), "");
  assert.equal(sessionAfter("^psql b"), "");
});
