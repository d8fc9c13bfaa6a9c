import assert from "node:assert/strict";
import { matchLines } from "../../src/core/match/compare.ts";
import { BUILT_INS } from "../support/reading.ts";

const { node, irb, ipython } = Object.fromEntries(
  BUILT_INS.map((each) => [each.name, each]),
);
import { loadValues } from "../../src/core/match/values.ts";

await loadValues();

const NODE_ERROR =
  "Uncaught TypeError: no\n    at f (REPL1:1:2) {\n  code: 'A'\n}";
const RUBY_ERROR =
  "(irb):2:in `/': divided by 0 (ZeroDivisionError)\n\tfrom (irb):2:in `<main>'";
const IPYTHON_ERROR = `${
  "-".repeat(75)
}\nKeyError    Traceback (most recent call last)\nCell In[4], line 1\n----> 1 a[0]\n\nKeyError: 0`;

/** A command, its output, pages that are right, and pages that are wrong. */
const PAGES = [
  [node, "let a = f()", "hi\nundefined", [
    "hi",
    "hi\nundefined",
    "...\nundefined",
  ], ["", "undefined", "hi\n1"]],
  [node, "a.b = c", "{\n  n: 1\n}", ["", "{\n  n: 1\n}"], [
    "{",
    "{\n  n: 2\n}",
  ]],
  [node, "a === 1", "true", ["true", "// => true"], ["", "// => false"]],
  [node, "a => 1", "[Function (anonymous)]", [], [""]],
  [node, "let a = f()", NODE_ERROR, [
    "Uncaught TypeError: no",
    "Thrown:\nTypeError: no\n    at repl:1:1",
    "TypeError: no",
  ], [
    "",
    "Uncaught TypeError: yes",
    "Uncaught RangeError: no",
    NODE_ERROR.replace("'A'", "'B'"),
  ]],
  [node, "f()", "Uncaught TypeError [E_NO]: no if", [
    "TypeError",
    "TypeError: no if",
    "TypeError: …",
    "throws",
    "Throws an error!",
    "throws Error",
    "throws a TypeError, since it is empty",
    "throws TypeError: no if",
    "throws new TypeError('no if')",
    "throws 'no if'",
    "throws: no if",
    "throws: TypeError",
  ], [
    "RangeError",
    "TypeError: no",
    "TypeError [E_YES]: no if",
    "throws RangeError",
    "throws Error: no if",
    "throws TypeError('yes')",
    "throws: yes",
    "throws on bad input",
  ]],
  [node, "f()", "hi\nundefined", ["hi", "hi\n< undefined"], [
    "",
    "undefined",
    "hi\n< 1",
  ]],
  [node, "f()", "TypeError: no\nundefined", [], [
    "Uncaught TypeError: no\nundefined",
  ]],
  [
    irb,
    "a, b = f",
    "hi\n=> [1, 2]",
    ["hi", "hi\n=> [1, 2]", "hi\n#=> [1, 2]"],
    ["", "hi\n=> [1]"],
  ],
  [irb, "def f; end", "=> :f", ["", "=> :f"], ["=> :g"]],
  [irb, "a", '=> {:a=>1, "b"=>2}', ['=> {a: 1, "b" => 2}'], [
    "=> {a: 1, b: 2}",
  ]],
  [irb, "a", '=> "a=>b"', [], ['=> "a => b"']],
  [irb, "a = b", '=> "a b c"', ['=>\n"a b...', '=>\n"a b c"'], [
    '=>\n"a  b...',
    '=>\n"a b"',
    '=>\n"a\nb c"',
  ]],
  [irb, "a <= b", "=> true", ["=> true"], [""]],
  [irb, 'puts "a = b"', "a = b\n=> nil", ["a = b"], ["", "a = b\n=> 1"]],
  [irb, "p 1", "1\n=> 1", [], ["1"]],
  [irb, "nil", "=> nil", [], [""]],
  [irb, 'require "set"', "=> false", ["", "=> true"], ["=> nil"]],
  [irb, "a", "=>\n[1,\n 2]", ["=> [1, 2]", "=>\n[1,\n..."], [
    "=> [1, 3]",
    "=> [1,",
  ]],
  [irb, "a", "=> #<A:0x00ff12 @n=1>", ["=> #<A:0x007a00 @n=1>"], [
    "=> #<A:0x00ff12 @n=2>",
  ]],
  [irb, "a", '=> "0x00ff12"', [], ['=> "0x007a00"']],
  [irb, "a = 1 / 0", RUBY_ERROR, [
    "(irb):9:in 'Integer#/': divided by 0 (ZeroDivisionError)",
    "Traceback (most recent call last):\n        1: from (irb):1:in `/'\nZeroDivisionError (divided by 0)",
    "ZeroDivisionError: divided by 0\nfrom (irb):1",
    "divided by 0 (ZeroDivisionError)",
    "... (ZeroDivisionError)",
  ], ["", "ZeroDivisionError: divided by 1", "TypeError (divided by 0)"]],
  [ipython, "a", "Out[1]: 2", ["Out[7]: 2"], ["", "2", "Out[1]: 3"]],
  [ipython, "a[0]", IPYTHON_ERROR, [
    "KeyError: 0",
    "KeyError  Traceback (most recent call last)\n<ipython-input-1-ab> in <module>()\n----> 1 a[0]\nKeyError: 0",
    "KeyError  Traceback (most recent call last)\n...\nKeyError: 0",
  ], [
    "",
    "KeyError: 1",
    IPYTHON_ERROR.replace("KeyError: 0", "IndexError: 0"),
  ]],
];

for (const [{ name, tolerance }, command, output, right, wrong] of PAGES) {
  Deno.test(`${name}: what a page may show for ${command}, ${JSON.stringify(output.slice(0, 20))}`, () => {
    const rules = { match: "normal", replace: [], tolerance };
    const passes = (page) =>
      matchLines(
        { expected: page ? page.split("\n") : [], actual: output.split("\n") },
        command,
        rules,
      );
    assert.deepEqual([...right, ...wrong].filter(passes), right);
  });
}

for (
  const [adapter, opening, others] of [
    [node, ["node", "/usr/bin/node -i", "node -r ./setup.js"], [
      "node a.js",
      "node -i a.js",
      "node -e 1",
      "node -p 1",
      "node --eval=1",
      "node -v",
      "node --test",
      "node -",
      "nodemon",
    ]],
    [irb, ["irb", "irb -r json -I lib", "irb --prompt simple"], [
      "irb a.rb",
      "irb -v",
      "irb --help",
    ]],
    [ipython, ["ipython", "ipython3 --pylab", "ipython -i a.py b"], [
      "ipython a.py",
      "ipython -c 1",
      "ipython -m a",
      "ipython locate",
      "ipython --version",
    ]],
  ]
) {
  Deno.test(`which commands open ${adapter.name}`, () => {
    const opens = (line) => adapter.handOver.opens(line.split(" "));
    assert.deepEqual([...opening, ...others].filter(opens), opening);
  });
}
