import assert from "node:assert/strict";
import { node } from "../../shells/node.ts";
import { outlineOf } from "../../shells/node/outline.ts";
import { resultCommentsIn } from "../../src/core/read/result_comments.ts";

await node.loadParser();

/** Each text is one whole statement. COMMENT marks the only real comments. */
const STATEMENTS = [
  "f(1, // COMMENT\n  2)",
  '"a // b (" // COMMENT',
  "/[/(]\\//.test(x) // COMMENT",
  "a / b / (c) // COMMENT",
  "if (a) /'/.test(b) // COMMENT",
  "`a ${{ b: `(` }.b}\n// c`",
  "list\n// COMMENT\n.map(f)",
  "if (a) {\n}\nelse {\n}",
  "do\nf()\nwhile (a)",
  "const f = (x) =>\nx * 2",
  "a(); b() // COMMENT",
  "'a\\\nb'",
  "'\u2028' // COMMENT",
  "import {\na } from 'b'",
];

for (const text of STATEMENTS) {
  Deno.test(`${JSON.stringify(text)} is one statement`, () => {
    const lines = text.split("\n");
    const to = lines.length;
    const { statements, comments } = outlineOf([...lines, "", ";[after]"]);
    assert.deepEqual(
      statements.map(({ from, to }) => [from, to]),
      [[0, to], [to + 1, to + 2]],
    );
    assert.deepEqual(
      comments,
      lines.map((each, line) => ({ line, column: each.indexOf("// COMMENT") }))
        .filter(({ column }) => column !== -1),
    );
  });
}

/** A block, and for each statement that has a result, its first line and that result. */
const RESULTS = [
  ["f() //=> 1\n// A note.\n//=> 2", { 0: "1\n2" }],
  ["f()\n//=> [\n//   '[',\n// ]\n// 3", { 0: "[\n  '[',\n]" }],
  ["f()\n//=>\n// {a: 1}", { 0: "\n{a: 1}" }],
  ["f() //=> :-(\n// A note.", { 0: ":-(" }],
  ["xs.map((x) => { f(x) }) //=> 1", { 0: "1" }],
  ["xs.map((x) => {\n  f(x)\n  //=> 1\n})\n//=> 2", { 0: "2", 1: "1" }],
  ["for (;;)\n  f()\n//=> 1", { 0: "1" }],
  ["function f() { //=> 1\n  g()\n}", {}],
  ["f() // throws", { 0: "throws" }],
  ["f() // throws Error: only if asked", { 0: "throws Error: only if asked" }],
  ["f() // throws a TypeError if x is null", {}],
  ["f() // 1", { 0: "1" }],
  ["const n = f() // 1", {}],
  ["f(1, // 1\n  2)", {}],
  ["f() // 1 or 2", {}],
  ["f() /* => 1 */", { 0: "1" }],
  ["f() /* 1 */", { 0: "1" }],
  ["f() /* one */", {}],
  ["f()\ng( /* => 1 */\n)", {}],
];

for (const [text, wanted] of RESULTS) {
  Deno.test(`the results of ${JSON.stringify(text)}`, () => {
    const lines = text.split("\n");
    const { results } = resultCommentsIn(
      lines,
      outlineOf(lines),
      node.paste,
      true,
    );
    const found = [...results].map((
      [{ from }, shown],
    ) => [from, shown.map(({ text }) => text).join("\n")]);
    assert.deepEqual(Object.fromEntries(found), wanted);
  });
}
