import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { compareValues } from "../../src/core/match/value/compare.ts";
import { repairValue } from "../../src/core/match/value/repair.ts";
import { SYNTAXES } from "../support/matching.ts";
import { holds, textOf } from "../support/properties.ts";

// A value is a scalar's spellings, a string, or a group of values.
const CHARS = [
  ..."ab '\"`\\\n\t#/,:]}é😀\x1b\u2028",
  "${",
  "a long run of words ",
];
const strings = textOf(CHARS, 6).map((string) => ({ string }));
const keys = fc.oneof(
  strings,
  fc.constantFrom("a", "b", "1").map((string) => ({ string })),
);
const words = (...rows) =>
  fc.constantFrom(...rows.map((row) => ({ words: row.split(" | ") })));
const group = (open, close, member, isOrdered = true) =>
  fc.uniqueArray(member, {
    maxLength: 4,
    selector: isOrdered
      ? () => Symbol()
      : (each) => JSON.stringify(each.key ?? each),
  }).map((members) => ({ open, close, members, isOrdered }));
const recursive = (scalars, groups) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(scalars, strings),
      ...groups(tie("value")),
    ),
  })).value;

const JAVASCRIPT = {
  name: "javascript",
  comment: "//",
  values: recursive(
    words(
      "1 | 1.0 | 0x1",
      "0",
      "-0",
      "1n",
      "1e21 | 1000000000000000000000",
      "0.5 | .5",
      "NaN",
      "true",
      "null",
      "undefined",
      "/a/g",
      "new Date(0) | new Date('1970-01-01')",
      "Buffer.from([1])",
      "new Uint8Array([1])",
      "[, , 1]",
    ),
    (value) => [
      group("[", "]", value),
      group("{", "}", fc.record({ key: keys, value }), false),
      group(
        "new Set([",
        "])",
        fc.oneof(strings, group("[", "]", value)),
        false,
      ),
      group(
        "new Map([",
        "])",
        fc.record({ key: keys, value, isPair: fc.constant(true) }),
        false,
      ),
    ],
  ),
  oracle: [
    "node",
    "-e",
    `
    const { inspect, isDeepStrictEqual } = require("node:util");
    const read = (text) => eval("(" + text + ")");
    const pairs = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
    console.log(JSON.stringify(pairs.map((pair) => pair.map(read)).map(([a, b]) => ({
      isSame: isDeepStrictEqual(a, b),
      printed: [a, b].map((value) => [{}, { breakLength: 20, compact: false, sorted: true }]
        .map((options) => inspect(value, { depth: null, ...options }))),
    }))));`,
  ],
};

const PYTHON = {
  name: "python",
  comment: "#",
  values: recursive(
    words(
      "1 | 0x1",
      "1.0 | 1. | 1e0",
      "True",
      "None",
      "0.0",
      "-0.0",
      "9007199254740993",
      "9007199254740992",
      "b'a' | b\"\\x61\"",
      "1+2j",
      "float('nan')",
      "Decimal('1.5')",
      "P(x=1, y=2) | P(y=2, x=1)",
    ),
    (value) => [
      group("[", "]", value),
      group("(", ")", value),
      group(
        "{",
        "}",
        fc.record({ key: fc.oneof(keys, words("1")), value }),
        false,
      ),
      group("set([", "])", strings, false),
      group("frozenset([", "])", strings, false),
    ],
  ),
  oracle: [
    "python3",
    "-c",
    `
import collections, json, pprint, sys
from decimal import Decimal
P = collections.namedtuple("P", "x y")
def typed(v):
    if isinstance(v, dict): return "dict", sorted(repr(typed(item)) for item in v.items())
    if isinstance(v, (set, frozenset)): return str(type(v)), sorted(v)
    if isinstance(v, (list, tuple)): return str(type(v)), [typed(item) for item in v]
    return repr(v)
pairs = [[eval(text) for text in pair] for pair in json.load(sys.stdin.buffer)]
print(json.dumps([{
    "isSame": typed(a) == typed(b),
    "printed": [[repr(v), pprint.pformat(v, width=20)] for v in (a, b)],
} for a, b in pairs]))`,
  ],
};

/** Chooses among options by a list of numbers. */
const choosers = fc.array(fc.nat(), { minLength: 31, maxLength: 31 }).map(
  (numbers) => {
    let at = 0;
    return (...options) =>
      options[numbers[at++ % numbers.length] % options.length];
  },
);

/** Writes a value as source, in any of its spellings. */
function spell(node, pick, dialect) {
  const write = (each) => spell(each, pick, dialect);
  if (node.words) return pick(...node.words);
  if (node.isPair) return `[${write(node.key)}, ${write(node.value)}]`;
  if (node.key) {
    const isBare = dialect === JAVASCRIPT &&
      /^(a|b|1)$/.test(node.key.string) && pick(true, false);
    return (isBare ? node.key.string : write(node.key)) + pick(":", ": ") +
      write(node.value);
  }
  if (!node.members) {
    const quote = pick("'", '"');
    const escape = (char) =>
      pick("\\x", "\\u00") + char.charCodeAt(0).toString(16).padStart(2, "0");
    return quote +
      node.string.replace(RegExp(`[${quote}\\\\\n]`, "g"), escape) + quote;
  }
  const members = node.isOrdered
    ? node.members
    : pick(node.members, node.members.toReversed());
  const space = () =>
    pick("", " ", " ", "\n  ", "\r\n\t", ` ${dialect.comment} it's, [\n`);
  const isSingle = node.open === "(" && members.length === 1;
  return node.open +
    members.map((member) => space() + write(member)).join(",") +
    (isSingle ? "," : members.length ? pick("", ",") : "") + space() +
    node.close;
}

/** Changes one place in a value. The interpreter says whether that made another value. */
function change(node, other, pick) {
  if (node.key) return { ...node, value: change(node.value, other, pick) };
  if (!node.members?.length) return other;
  const at = pick(...node.members.keys());
  const { members } = node;
  const mayHoldAny = node.isOrdered || members[at].key;
  return {
    ...node,
    members: pick(
      members.toSpliced(at, 1),
      members.toReversed(),
      node.isOrdered ? members.toSpliced(at, 0, other) : [],
      mayHoldAny
        ? members.with(at, change(members[at], other, pick))
        : members.slice(1),
    ),
  };
}

/** Puts `...` in the place of some members. */
function abridge(node, pick) {
  if (node.key) {
    return {
      ...node,
      value: pick(abridge(node.value, pick), { words: ["..."] }),
    };
  }
  if (!node.members) return node;
  const members = node.members.map((member) =>
    pick(abridge(member, pick), member, { words: ["..."] })
  );
  return { ...node, members };
}

for (const dialect of [JAVASCRIPT, PYTHON]) {
  const { name, values, oracle: [program, ...args] } = dialect;
  const language = SYNTAXES[name];
  const ask = (pairs) =>
    JSON.parse(
      execFileSync(program, args, {
        input: JSON.stringify(pairs),
        encoding: "utf8",
        maxBuffer: Infinity,
      }),
    );

  Deno.test(`${name}: a value equals its respellings and no other, and a repair converges`, async () => {
    const cases = [];
    await holds(
      fc.property(values, values, choosers, (a, other, pick) => {
        const pair = [
          a,
          pick(change(a, other, pick), change(a, other, pick), other),
        ];
        const [sources, abridged] = [
          pair,
          pair.map((value) => abridge(value, pick)),
        ]
          .map((each) => each.map((value) => spell(value, pick, dialect)));
        cases.push({ sources, abridged });
      }),
      150,
    );
    const answers = ask(cases.map(({ sources }) => sources));
    assert.equal(new Set(answers.map(({ isSame }) => isSame)).size, 2);
    const repairs = [];
    for (const [at, { isSame, printed }] of answers.entries()) {
      const { sources, abridged } = cases[at];
      for (const [own, other] of [[0, 1], [1, 0]]) {
        for (const shown of [sources[own], ...printed[own], abridged[own]]) {
          const verdict = (text, real) =>
            compareValues(text, real, { language }).kind;
          const [right, real] = [own, other].map((side) =>
            printed[side][at % 2]
          );
          const story = `${shown}\nagainst\n${right}\nand\n${real}`;
          assert.equal(verdict(shown, right), "equal", story);
          const repaired = repairValue(shown, real, { language });
          assert.equal(verdict(repaired ?? "", real), "equal", story);
          assert.equal(
            repaired === shown,
            verdict(shown, real) === "equal",
            story,
          );
          const beside = repairValue(`[${shown}, 'old']`, `[${right}, 'new']`, {
            language,
          });
          assert.equal(beside, `[${shown}, 'new']`, story);
          if (shown === abridged[own]) continue;
          assert.equal(
            verdict(shown, real),
            isSame ? "equal" : "different",
            story,
          );
          // The interpreter reads a repair back, unless it took a form that is only printed.
          if (
            shown === sources[own] && !/\bnan\b|\(\d\) |<|Z\b/.test(repaired)
          ) repairs.push([repaired, sources[other]]);
        }
      }
    }
    assert.ok(repairs.length > cases.length / 2);
    assert.deepEqual(
      ask(repairs).flatMap(({ isSame }, at) => isSame ? [] : [repairs[at]]),
      [],
    );
  });
}

Deno.test("any text gets a verdict, and a difference gets a repair", async () => {
  const parts = [
    ..."[](){},:'1 \n#",
    "...",
    "[1]",
    "'a'",
    "a: ",
    "Map(1) ",
    "=>",
    "[Object]",
    "... 2 more items",
    "f(",
    "x=",
    ", ",
  ];
  const texts = fc.tuple(fc.constantFrom("[]", "{}", "()"), textOf(parts, 4))
    .map(([[open, close], inside]) => open + inside + close);
  const verdicts = new Set();
  await holds(
    fc.property(
      texts,
      texts,
      fc.constantFrom(undefined, ...Object.values(SYNTAXES)),
      (shown, real, language) => {
        const { kind } = compareValues(shown, real, { language });
        verdicts.add(kind);
        // No page can say how many members `[..., ... 2 more items]` has.
        if (real.includes("more items") && kind === "different") return;
        assert.equal(
          repairValue(shown, real, { language }) !== undefined,
          kind === "equal" || kind === "different",
        );
      },
    ),
    5000,
  );
  assert.equal(verdicts.size, 3);
});
