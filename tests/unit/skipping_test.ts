import assert from "node:assert/strict";
import { format as python } from "../../src/formats/python.ts";
import { documentOf } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

const running = (...page) =>
  documentOf(...page).steps.filter(({ skipReason }) => !skipReason)
    .map(({ text }) => text.trim());

Deno.test("a fence's label keeps it from running, and a title does not", () => {
  for (
    const info of [
      "console,ignore",
      "sh skip",
      "Console  IGNORE",
      "sh dir=a,skip",
      "{.console .ignore}",
      'console title="a b" skip',
    ]
  ) assert.deepEqual(running(fence(info, "$ a")), [], info);
  for (
    const info of [
      'console title="what to skip here"',
      "console title=skip",
      "console ignore-case",
      "console skip=false",
    ]
  ) assert.deepEqual(running(fence(info, "$ a")), ["a"], info);
});

Deno.test("a label in a docstring's fence is obeyed", () => {
  const module = `"""\n${fence("sh skip", "$ a")}${fence("sh", "$ b")}"""\n`;
  const blocks = [{ tag: "sh", paste: true }];
  assert.deepEqual(running(module, { blocks }, python, "a.py"), ["b"]);
});

Deno.test("mdx's comment marks only the block below it", () => {
  const page = (comment) => `${comment}\n${shell("$ a")}${shell("$ b")}`;
  assert.deepEqual(running(page("<!-- $MDX dir=x,skip -->")), ["b"]);
  assert.deepEqual(running(page("<!-- $MDX dir=skip -->")), ["a", "b"]);
  assert.deepEqual(running(page("<!-- $MDX skip -->\n\nText\n")), ["a", "b"]);
  assert.deepEqual(
    running(page("<!-- $MDX skip -->\n<!-- rehearse: skip=false -->")),
    ["a", "b"],
  );
});

Deno.test("a marked block is still compared with its source", () => {
  const page = `<!-- rehearse: source=a.rs -->\n${fence("rust,ignore", "a")}`;
  assert.deepEqual(running(page), ["source=a.rs"]);
});

Deno.test("a command rule's skip reaches every way to run a block", () => {
  const page = fence("sh", "echo a", "rm b") + fence("sh", "echo c");
  const under = (rule) =>
    running(page, {
      blocks: [{ command: "^rm ", skip: true }, { tag: "sh", ...rule }],
    });
  assert.deepEqual(under({ run: true }), ["echo c"]);
  assert.deepEqual(under({ teardown: true }), ["echo c"]);
  assert.ok(under({ paste: true }).includes("echo c"));
  assert.doesNotMatch(under({ paste: true }).join(), /rm b/);
});

Deno.test("skip: true leaves a page nothing to run, write or count", () => {
  const page = "<!-- rehearse: setup a -->\n<!-- rehearse: file=b -->\n" +
    fence("text", "b") + shell("$ false") + fence("sh", "c");
  assert.deepEqual(running(page, { skip: true }), []);
  assert.deepEqual(documentOf(page, { skip: true }).unread, []);
  assert.deepEqual(running(page, { skip: false }), ["a", "b", "false"]);
});
