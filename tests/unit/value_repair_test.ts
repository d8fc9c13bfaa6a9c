import assert from "node:assert/strict";
import { repairValue } from "../../src/core/match/value/repair.ts";
import { SYNTAXES } from "../support/matching.ts";

for (
  const [language, rows] of [
    [undefined, [
      [
        '{\n  "b": 11,\n  "a": [1, 2]\n}',
        '{"a":[1,2],"b":12}',
        '{\n  "b": 12,\n  "a": [1, 2]\n}',
      ],
      [
        '{\r\n\t"a": 1\r\n}',
        '{"a":1,"b":{"c":2}}',
        '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}',
      ],
      [
        '{\n  "a": [1]\n}',
        '{"a":[1],"b":[2,3]}',
        '{\n  "a": [1],\n  "b": [2, 3]\n}',
      ],
      [
        '{"a":1,"b":2}',
        '{"a": 1, "b": 2, "c": [3, 4]}',
        '{"a":1,"b":2,"c":[3,4]}',
      ],
      ['{"old": 1, "b": 2}', '{"b":2,"new":1}', '{"new": 1, "b": 2}'],
      ['{"a": 1, ...}', '{"z":0,"a":2}', '{"a": 2, ...}'],
      [
        '{"a": "x...", "b": 1.50, "c": 1}',
        '{"a":"xy","b":1.5,"c":2}',
        '{"a": "x...", "b": 1.50, "c": 2}',
      ],
      ["[1, 2, ..., 9]", "[1,3,4,5,8]", "[1, 3, ..., 8]"],
      ["[1, 2, ...]", "[1,7,7,7,7,7,7,2]", "[1, 7, ...]"],
      ["[\n  1,\n  ...\n  9\n]", "[2,5,9]", "[\n  2,\n  ...\n  9\n]"],
      [
        '{\n  "a": 1\n}',
        '{"a":[{"b":[2]}]}',
        '{\n  "a": [\n    {\n      "b": [2]\n    }\n  ]\n}',
      ],
      ["null", "{ a: [ 1 ] }", "{ a: [ 1 ] }"],
      ["[ 2, 3 ]", "[1,2,3,4]", "[ 1, 2, 3, 4 ]"],
      ["[1, 2, 3]", "[2]", "[2]"],
      ["[ 1 ]", "[]", "[]"],
      ["[1, 2,\n 3, 4]", "[1,2,4]", "[1, 2,\n 4]"],
      [
        "[\n  1, // one\n  2 // two\n]",
        "[1,2,3]",
        "[\n  1, // one\n  2, // two\n  3\n]",
      ],
      [
        "[\n  // All\n  1, // one\n  2, // two\n]",
        "[2]",
        "[\n  // All\n  2, // two\n]",
      ],
      ["[1, // one\n 2]", "[1]", "[1 // one\n]"],
    ]],
    ["javascript", [
      [
        "{a: 'x'};",
        `{ a: "it's", 'b-c': [ 1 ], d: { e: 'f' } }`,
        "{a: 'it\\'s', 'b-c': [1], d: {e: 'f'}};",
      ],
      [
        `{ "a": "x" }`,
        "[Object: null prototype] { a: 'x', b: [Object: null prototype] { c: 'y' } }",
        `{ "a": "x", "b": { "c": "y" } }`,
      ],
      ["`a`", "'${b}`'", "`\\${b}\\``"],
      ["[1, 2]", "[ '1', '2' ]", "['1', '2']"],
      [
        "new Map([['a', 1]])",
        "Map(2) { 'a' => 1, 'b' => 2 }",
        "new Map([['a', 1], ['b', 2]])",
      ],
      ["Set(2) {2, 1}", "Set(3) { 1, 2, 3 }", "Set(3) {2, 3, 1}"],
      [
        "new Date('2001-02-03')",
        "2002-02-03T00:00:00.000Z",
        "new Date('2002-02-03T00:00:00.000Z')",
      ],
      ["[1, ... 5 more items]", "[ 1, 2, 3 ]", "[1, ... 2 more items]"],
      ["[1, ... 5 more items]", "[ 1 ]", "[1]"],
      ["[1, , 2]", "[ 1, <1 empty item> ]", "[1, ,]"],
      ["{a: [Object], b: 1}", "{ a: { x: 1 }, b: 2 }", "{a: [Object], b: 2}"],
    ]],
    ["python", [
      ["(1, 2)", "(1,)", "(1,)"],
      ["(1,)", "(1, 2)", "(1, 2)"],
      [
        "{'fig', 'kiwi', 'pear'}",
        "{'pear', 'plum', 'fig'}",
        "{'fig', 'plum', 'pear'}",
      ],
      [
        "{'a': 1,\n 'b': 2}",
        "{'a': 1, 'b': 2, 'c': 3}",
        "{'a': 1,\n 'b': 2,\n 'c': 3}",
      ],
      ["(2.5, True)", "(np.float64(1.5), np.True_)", "(1.5, True)"],
      ["[np.float32(1.5)]", "[np.float64(1.5)]", "[np.float64(1.5)]"],
      ['P(y="a", x=1)', "P(x=1, y='b', z='c')", 'P(y="b", z="c", x=1)'],
    ]],
  ]
) {
  for (const [shown, real, wanted] of rows) {
    Deno.test(`${JSON.stringify(shown)} is repaired to equal ${real}`, () => {
      assert.equal(
        repairValue(shown, real, { language: SYNTAXES[language] }),
        wanted,
      );
    });
  }
}
