import assert from "node:assert/strict";
import { Bindings } from "../../src/core/match/bindings.ts";
import { kindsOf } from "../../src/core/match/kinds.ts";
import { compareValues } from "../../src/core/match/value/compare.ts";
import { isLiteral, MAX_DEPTH } from "../../src/core/match/value/parse.ts";
import { repairValue } from "../../src/core/match/value/repair.ts";
import { varyingPattern } from "../../src/core/match/varying.ts";
import { literal, patternOf } from "../../src/core/match/wildcards.ts";
import { SYNTAXES } from "../support/matching.ts";

const VERDICTS = {
  "==": "equal",
  "!=": "different",
  "??": "not-literals",
};

/** Each line is the page's text, a verdict and the real text. `⏎` is a line break and `´` a backtick. */
function table(title, options, rows) {
  Deno.test(title, () => {
    for (const row of rows.trim().split(/\n */)) {
      const [shown, sign, real] = row.replaceAll("⏎", "\n").replaceAll("´", "`")
        .split(/ (==|!=|\?\?) /);
      const { kind } = compareValues(shown, real, options);
      assert.equal(kind, VERDICTS[sign], `${row} is ${kind}`);
      const repaired = repairValue(shown, real, options);
      if (sign === "!=") {
        assert.equal(
          compareValues(repaired ?? "", real, options).kind,
          "equal",
          `${row} is not repaired`,
        );
      } else assert.equal(repaired, sign === "==" ? shown : undefined, row);
    }
  });
}

const [js, python] = Object.values(SYNTAXES).map((language) => ({ language }));

table(
  "JSON of no known language",
  {},
  String.raw`
  {⏎  "b": [1, 2,],⏎  "a": null⏎} == {"a":null,"b":[1,2]}
  {a: 'x'} == {"a": "x"}
  "\u00e9\/\ud83d\ude00" == "é/😀"
  [1.50, 1e3] == [1.5, 1000.0]
  [1, // one⏎ 2 /* two */, # three⏎ 3] == [1,2,3]
  [1, 2] != [2, 1]
  {"a": 1} != {"a": 1, "b": 2}
  {"a": 1, "b": 2} != {"a": 1}
  "1" != 1
  1 != 1.0
  0 != -0
  1 != true
  true != True
  null != None
  {} != []
  {1: 2} != {"1": 2}
  {True: 2} != {"True": 2}
  9007199254740993 != 9007199254740992
  0.1 != 0.10000000000000000001
  1e400 != 1e401
  "a b" != "a  b"
  {"a": 1, "a": 2} ?? {"a": 2}
  {"a": 2} ?? {"a": 1, "a": 2}
  [1] ?? [1 /* printed */]
  [1] ?? [1] [2]
  "ab" ?? "a"⏎"b"
  [1 2] ?? [1, 2]
  007 ?? 7
  1,000 ?? 1000
  [1 ?? [1]
  "a ?? "a"
  {"a"=>1} ?? {"a": 1}
  <p> ?? <p>
`,
);

table(
  "JavaScript's source against node's forms",
  js,
  String.raw`
  {x: 1, 'y': "a", 3: ´b´}; == [Object: null prototype] { '3': 'b', y: 'a', x: 1 }
  [1.0, 0xff, 1_000, .5, +1, 1e21] == [ 1, 255, 1000, 0.5, 1, 1e+21 ]
  18446744073709551616 == 18446744073709552000
  9007199254740993 != 9007199254740992
  [NaN, -Infinity, -0, 0x10n] == [ NaN, -Infinity, -0, 16n ]
  0 != -0
  1.5 ?? 1.50
  16 ?? 0x10
  1; // one == 1
  1 != 1n
  null != undefined
  {} != { a: undefined }
  'a\nb\u{1F600}\d' == 'a\n' +⏎  'b😀d'
  new Map([['b', 2], ['a', 1]]) == Map(2) { 'a' => 1, 'b' => 2 }
  Map { 'a' => 1 } == Map(1) { 'a' => 1 }
  Map(2) { 'a' => 1 } != Map(1) { 'a' => 1 }
  Map(1) { 1 => 1 } != Map(1) { '1' => 1 }
  {a: 1} != Map(1) { 'a' => 1 }
  new Set([2, 1]) == Set(2) { 1, 2 }
  Set() == Set(0) {}
  [1] != Set(1) { 1 }
  Set { {}, {} } != Set(1) { {} }
  Bag(2) [Set] { 2, 1 } == Bag(2) { 1, 2 }
  new Uint8Array([1]) == Uint8Array(1) [ 1 ]
  Uint8Array [] == Uint8Array(0) []
  Int8Array [1] != Uint8Array(1) [ 1 ]
  [1] != Uint8Array(1) [ 1 ]
  Buffer.from([0x61, 9]) == <Buffer 61 09>
  <Buffer 61> != <Buffer >
  new Date('2001-02-03') == 2001-02-03T00:00:00.000Z
  new Date(0) == 1970-01-01T00:00:00.000Z
  '1970-01-01T00:00:00.000Z' != 1970-01-01T00:00:00.000Z
  [/a[/]/ig] == [ /a[/]/gi ]
  /a.../ != /abcd/
  {[Symbol('k')]: Symbol()} == { Symbol(k): Symbol() }
  {k: 1} != { [Symbol(k)]: 1 }
  {'__proto__': 1} == { ['__proto__']: 1 }
  [[Function: f],[class P]] == [ [Function: f], [class P] ]
  [Function] == [Function (anonymous)]
  [Function: f] != [Function: g]
  [Function: f] {a: 1} != [Function: f] { a: 2 }
  [1, , , 2, ,] == [ 1, <2 empty items>, 2, <1 empty item> ]
  [1, undefined] != [ 1, <1 empty item> ]
  [ <4000000000 empty items> ] != [ <4000000001 empty items> ]
  Point {y: 2, x: 1} == Point { x: 1, y: 2 }
  {x: 1} != Point { x: 1 }
  ['a'] != [ 'a', index: 0 ]
  Promise {<pending>} != Promise { 1 }
  URLSearchParams {'a' => '2', 'a' => '1'} != URLSearchParams { 'a' => '1', 'a' => '2' }
  [Set Iterator] {2, 1} != [Set Iterator] { 1, 2 }
  {a: 1} == Proxy({ a: 1 })
  ArrayBuffer { [Uint8Contents]: <00>, byteLength: 1 } == ArrayBuffer { [Uint8Contents]: <00>, [byteLength]: 1 }
  <ref *1> {c: [Circular *1]} == <ref *1> { c: [Circular *1] }
  {a: 1, ...} == <ref *1> { a: 1, c: [Circular *1] }
  {a: <ref *1> {c: [Circular *1]}} != <ref *1> { a: { c: [Circular *1] } }
  [alice, bob] ?? [ 1, 2 ]
  [f(1)] ?? [ 1 ]
  1 + 1 ?? 2
  {a: 1} (from the cache) ?? { a: 1 }
  about [1] ?? [ 1 ]
  {1, 2} ?? Set(2) { 1, 2 }
  True ?? true
`,
);

table(
  "a browser's console",
  js,
  String.raw`
  (3) [1, empty × 2] == [ 1, <2 empty items> ]
  (3) [1, 2] != [ 1, 2 ]
  {a: {…}, b: Array(2), f: ƒ, …} == { a: { x: 1 }, b: [ 1, 2 ], f: [Function: f], z: 1 }
  {b: Array(3)} != { b: [ 1, 2 ] }
  Array [ Object { a: 1 }, <1 empty slot> ] == [ { a: 1 }, <1 empty item> ]
  Map { a → 1, 2 → 3 } == Map(2) { 'a' => 1, 2 => 3 }
  Set(2) [ 2, 1 ] == Set(2) { 1, 2 }
  Map(2) {…} != Map(1) { 1 => 2 }
`,
);

table(
  "Python",
  python,
  String.raw`
  {"b": (1,), 'a': {2, 1}} == {'a': {1, 2}, 'b': (1,)}
  [r'\d', '\d', u"\N", '''a⏎b''', '\a\101\U0001F600'] == ['\\d', '\\d', '\\N', 'a\nb', '\x07A😀']
  'a b' == ('a '⏎ 'b')
  [0.10000000000000001, 1., 0b11, float('inf')] == [0.1, 1.0, 3, inf]
  [1.+2.j, 1j] == [(1+2j), 1j]
  1-2j != (1+2j)
  1 != 1.0
  1 != True
  0.0 != -0.0
  true != True
  (1) != (1,)
  (1, 2) != [1, 2]
  {1: 2} != {'1': 2}
  'a' != b'a'
  b"\x61" b'' ?? b'a'
  {} != set()
  set([2, 1]) == {1, 2}
  {1} != set()
  set(range(3)) != {3}
  {1} != frozenset({1})
  frozenset([2, 1]) == frozenset({1, 2})
  Decimal("1.5") == Decimal('1.5')
  Decimal('1.50') != Decimal('1.5')
  1.5 != Decimal('1.5')
  Point(y=2, x=1) == Point(x=1, y=2)
  Point(1, 2) != Point(x=1, y=2)
  date(2020, 2, 1) != date(2020, 1, 2)
  OrderedDict([('a', 1), ('b', 2)]) == OrderedDict({'a': 1, 'b': 2})
  OrderedDict({'b': 2, 'a': 1}) != OrderedDict({'a': 1, 'b': 2})
  [<A object at 0x1f>, <Color.RED: 1>] == [<A object at 0x7e>, <Color.RED: 1>]
  [<A object at 0x1f>] != [<B object at 0x1f>]
  array([1., 2.], dtype=float32) != array([1., 2.], dtype=float16)
  (1.5, True, 'a', nan, 2) == (np.float64(1.5), np.True_, np.str_('a'), np.float64(nan), np.int64(2))
  {'a': np.int64(1)} == {'a': 1}
  1 != np.float64(1.0)
  [np.float32(1.5)] != [np.float64(1.5)]
  {a: 1} ?? {'a': 1}
  [1, // 2⏎] ?? [1]
  f'a' ?? 'a'
`,
);

table(
  "wildcards",
  {},
  String.raw`
  [1, ...] == [1]
  [..., 3, 4, ..., 9] == [1, 3, 3, 4, 9]
  [⏎ 1,⏎ ...⏎ 9⏎] == [1, 5, 9]
  [1, ..., 1] != [1]
  [..., 2, ..., 1, ...] != [1, 2]
  {"a": ..., "b": [...]} == {"a": {"x": 1}, "b": []}
  {"a": ...} != {}
  {"a": 1, ...} == {"b": 2, "a": 1}
  {"a": 1, ...} != {"b": 1}
  {...} == {1, 2}
  {...} != [1]
  {'a...', '...b', ...} == {'ab', 'ac', 'x'}
  {'a...', '...b'} != {'ab', 'x'}
  {'k...': 1} == {'key': 1}
  Point(1, ...) == Point(1, 2, z=3)
  ["...", "a...z"] == ["x\ny", "abcz"]
  "..." != 1
  [0.33...] == [0.3333]
  [0.33...] != [0.34]
  [1, 2...] ?? [1, 2, 3]
`,
);

table(
  "without wildcards in strings",
  { patternOf: literal },
  `
  ["a...", ...] == ["a...", 1]
  ["a..."] != ["ab"]
`,
);

table(
  "values that were cut short",
  js,
  `
  [1, 2, ... 1 more item] == [ 1, 2, 3 ]
  [1, ... 3 more items] != [ 1, 2, 3 ]
  [1, ... 2 more items] == [ 1, ... 2 more items ]
  [1, ... 3 more items] != [ 1, ... 2 more items ]
  [1, ...] == [ 1, 2, ... 2 more items ]
  [1, 2] != [ 1, 2, ... 1 more item ]
  [1, 2, 3] != [ 1, 2, ... 1 more item ]
  Set {1, 2} != Set(2) { 1, ... 1 more item }
  {a: [Object], b: [Array], c: [Point]} == { a: { x: 1 }, b: [ 1 ], c: Point { x: 1 } }
  {a: [Object]} == { a: [Object] }
  {a: {...}} == { a: [Object] }
  {a: [...]} == { a: [Object] }
  {a: [1, ...]} != { a: [Object] }
  {a: [Array]} != { a: [Object] }
  {a: [...]} != { a: { x: 1 } }
  {a: [Object]} != { a: [ 1 ] }
  {a: [Object]} != { a: {} }
  {a: {x: 1}} != { a: [Object] }
  {a: {x: 1}, ...} != { a: [Object], b: 1 }
  {a: {}} != { a: [Object] }
  {a: 1} != { a: [Getter] }
  'ab'... 2 more characters == 'abcd'
  'ab'... 1 more character != 'abcd'
  'a...' == 'ab'... 2 more characters
  'ab' != 'ab'... 2 more characters
  <Buffer 61 ... 1 more byte> == <Buffer 61 62>
  <Buffer 61> != <Buffer 61 ... 1 more byte>
  <Buffer 61 ... 1 more byte> != <Buffer 61 62 ... 1 more byte>
`,
);

Deno.test("a wildcard does not make an unseen member pass", () => {
  for (
    const [shown, real] of [
      ["[..., 2]", "[ 1, 2, ... 1 more item ]"],
      ["[1, 2, ...]", "[ 1, ... 5 more items ]"],
      ["[0, ..., 8, 9]", "[0, ..., 9]"],
      ["{x: 1, ...}", "[Object]"],
      ["'...b'", "'ab'... 2 more characters"],
    ]
  ) assert.notEqual(compareValues(shown, real).kind, "equal", shown);
});

const leeway = {
  kinds: kindsOf(["float", "hash", "date"]),
  bindings: new Bindings(),
};
const varying = { patternOf: (text) => varyingPattern(text, leeway) };

table(
  "values that vary",
  varying,
  `
  {"at": "2020-01-02", "n": 0.33} == {"n": 0.3333, "at": "2031-05-06"}
  [2020-01-02T03:04:05.000Z] == [ 2031-05-06T07:08:09.000Z ]
  {"n": 0.33} != {"n": 0.34}
  {"n": 0.33} != {"n": "0.33"}
  ["id 1a2b3c4"] != ["ref 9f8e7d6"]
`,
);

Deno.test("the varying scalars that met are returned, so that ids can bind", () => {
  assert.deepEqual(
    compareValues(
      '{"id": "1a2b3c4", ...}',
      '{"n": 1, "id": "9f8e7d6"}',
      varying,
    ).texts,
    [["1a2b3c4", "9f8e7d6"]],
  );
});

Deno.test("a plain comment is a literal only if it cannot be prose or code", () => {
  const isOne = (text) => isLiteral(text, js.language);
  const literals = [
    "false",
    "-1.5",
    "'a'",
    "[1, ...]",
    "{a: 1}",
    "Map(0) {}",
    "new Set([1])",
    "[Function: f]",
    "/a/g",
  ];
  const others = [
    "",
    "...",
    "O(1)",
    "(1)",
    "1 item",
    "Returns [1]",
    "[TODO]",
    "[Note: later]",
    "<div>",
    "None",
    "it's",
    "`${a}`",
    "1.2.3",
  ];
  assert.deepEqual([...literals, ...others].filter(isOne), literals);
});

Deno.test("the depth is limited, and the stack holds up to the limit", () => {
  for (
    const [open, close] of [["[..., ", ", ...]"], ["{", ", ...}"], [
      "{'a': ",
      "}",
    ], ["f(", ")"]]
  ) {
    const nest = (depth, core) =>
      open.repeat(depth) + core + close.repeat(depth);
    const real = nest(MAX_DEPTH, 1).replace(/\.\.\., |, \.\.\./g, "");
    assert.equal(compareValues(nest(MAX_DEPTH, 1), real).kind, "equal");
    assert.equal(repairValue(nest(MAX_DEPTH, 2), real), nest(MAX_DEPTH, 1));
    assert.equal(compareValues(nest(MAX_DEPTH + 1, 1), "1").kind, "too-deep");
    assert.equal(compareValues("1", nest(100_000, 1)).kind, "too-deep");
  }
});

Deno.test("a member of a large set is tried only on those that may fit it", () => {
  const rows = [...Array(2000).keys()];
  let tries = 0;
  const counting = (text) => {
    const pattern = patternOf(text);
    return { ...pattern, fits: (line) => ++tries && pattern.fits(line) };
  };
  const shown = `{${rows.map((id) => `("a...", ${id})`)}}`;
  const real = `{${rows.toReversed().map((id) => `("ab", ${id})`)}}`;
  assert.equal(
    compareValues(shown, real, { patternOf: counting }).kind,
    "equal",
  );
  assert.ok(tries <= 2 * rows.length, `${tries} tries`);
});
