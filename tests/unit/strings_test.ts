import assert from "node:assert/strict";
import { nodeNotation } from "../../shells/node/notation.ts";
import { loadParser } from "../../shells/node/syntax.ts";
import { quotedInPython } from "../../shells/python/scanner.ts";
import {
  quotedInAnyCode,
  quotedInOutput,
  stripStrings,
} from "../../src/core/model/strings.ts";

await loadParser();

for (
  const [find, text, code, strings] of [
    [quotedInPython, "a(rb'x', 'it\\'s') # don't", "a(0, 0) 0", [
      "x",
      "it\\'s",
    ]],
    [quotedInPython, 'f"{d["k"]}" + b', "0 + b", ['{d["k"]}']],
    [quotedInPython, "a = '''x\n# y'''\nb // c", "a = 0\nb // c", ["x\n# y"]],
    [quotedInPython, "a('x\nb('y')", "a(0\nb(0)", ["y"]],
    [
      nodeNotation.findQuoted,
      "/'/.test(a) && b('x') /* ' */",
      "0.test(a) && b(0) 0",
      ["x"],
    ],
    [nodeNotation.findQuoted, "a(`x${'y'}`)", "a(0)", ["x${'y'}"]],
    [quotedInAnyCode, "a 'x' # y", "a 0 0", ["x"]],
    [quotedInOutput, "['#', 2] # two", "[0, 2] # two", ["#"]],
  ]
) {
  Deno.test(`strings are stripped from ${JSON.stringify(text)}`, () => {
    assert.deepEqual(stripStrings(text, find), { code, strings });
  });
}
