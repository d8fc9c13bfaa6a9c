import assert from "node:assert/strict";
import { psqlTolerance } from "../../shells/psql/tolerance.ts";
import { sqliteTolerance } from "../../shells/sqlite3/tolerance.ts";
import { changesFor } from "../../src/core/match/changes.ts";
import { matchLines } from "../../src/core/match/compare.ts";
import { rulesWith } from "../support/matching.ts";

/** Tables are written on one line here, with `;` between their lines. */
const lines = (text) => text.split(";");

/** Each case is whether the page is right, the page, and what a fix makes of it if not the output. */
function testPages(title, output, cases, options = {}) {
  const rules = rulesWith({ tolerance: psqlTolerance, ...options });
  const seen = (expected) => ({
    command: "SELECT 1;",
    expected,
    actual: lines(output),
    exitCode: 0,
  });
  const matches = (page) =>
    matchLines(seen(page), "SELECT 1;", rules) !== undefined;
  for (const [isRight, page, wanted = output] of cases) {
    Deno.test(`${title}: ${page} ${isRight ? "matches" : "is fixed"}`, () => {
      assert.equal(matches(lines(page)), isRight);
      if (isRight) return;
      const fixed = rules.tolerance
        .restyle(changesFor(seen(lines(page)), rules), rules)
        .filter(({ kind }) => kind !== "removed").map(({ text }) => text);
      assert.equal(fixed.join(";"), wanted);
      assert.ok(matches(fixed));
    });
  }
}

const HEAD = "  tree  | n;--------+----;";
const framed = (...rows) =>
  [
    "+--------+----+",
    "| tree   | n  |",
    "+--------+----+",
    ...rows,
    "+--------+----+",
  ].join(";");
const FRAMED_TREE = framed(
  "| fruit  |  1 |",
  "|   pear | 12 |",
  "|   x    |  3 |",
);

testPages("a tree", `${HEAD} fruit  |  1;   pear | 12;   x    |  3`, [
  [true, " tree | n;------+---; fruit | 1;   pear | 12;   x | 3"],
  [true, `${HEAD}...;   x    |  3`],
  [true, `${HEAD} fruit  |  1;   p... | 12; ...    |  3`],
  [true, FRAMED_TREE],
  [true, "|tree|n|;|-|-|;|fruit|1|;|pear|12|;|x|3|"],
  [false, `${HEAD} fruit  |  1; pear   | 12; x      |  3`],
  [false, `${HEAD} fruit  |  1;   pear | 12;     x  |  3`],
  [
    false,
    framed("| fruit  |  1 |", "| pear   | 12 |", "| x      |  3 |"),
    FRAMED_TREE,
  ],
  [
    false,
    framed("| fruit  |  1 |", "|   pear | 13 |", "|   x    |  3 |"),
    FRAMED_TREE,
  ],
]);

testPages("a flat list", `${HEAD} fruits |  1; pear   | 12; x      |  3`, [
  [true, `${HEAD}  fruits | 1;  pear | 12;  x | 3`],
  [true, framed("| fruits |  1 |", "|   pear | 12 |", "|      x |  3 |")],
  [true, framed("| fruits |  1 |", "|  pear  | 12 |", "|   x    |  3 |")],
  [false, `${HEAD} fruits |  1;   pear | 12;   x    |  3`],
  [
    false,
    framed("| fruits |  1 |", "|   pear | 12 |", "|   x    |  3 |"),
    framed("| fruits |  1 |", "| pear   | 12 |", "| x      |  3 |"),
  ],
  [
    false,
    framed("| fruits |  1 |", "|   pear | 12 |", "|      y |  3 |"),
    framed("| fruits |  1 |", "|   pear | 12 |", "|      x |  3 |"),
  ],
]);

testPages("one indented text", "  a;-----;   x", [[false, "  a;-----; x"]]);
testPages("a word for null", " count;-------;  null;    12", [
  [true, " count;---; null; 12"],
]);
testPages("texts beside a number", "   a;-------; pear;   fig; 12", [
  [false, "   a;-------; pear; fig; 12"],
]);
testPages("a record", "-[ RECORD 1 ];k    | 1;name |   fig", [
  [true, "-[ RECORD 1 ];k |  1;name |   fig"],
  [false, "-[ RECORD 1 ];k    | 1;name | fig"],
]);
testPages("a plan with no header", " Sort;   Sort Key: a;   ->  Seq Scan", [
  [true, "...;   ->  Seq Scan"],
  [true, "Sort;  Sort Key: a;  ->  Seq Scan"],
  [false, " Sort;   Sort Key: a;     ->  Seq Scan"],
]);

const unordered = { match: "unordered" };
const TALL = " k |  v;---+-----;";

testPages("tall rows", `${TALL} 1 | a  +;   | b; 2 | c  +;   | d; 3 | C++`, [
  [true, `${TALL} 3 | C++; 2 | c  +;   | d; 1 | a  +;   | b`],
  [true, `${TALL} 2 | c+; | d; 3 | C++; 1 | a+; | b`],
  [true, `${TALL} 2 | c  +;...`],
  [
    true,
    "+---+-----+;| k | v   |;+---+-----+;| 2 | c  +|;|   | d   |;| 1 | a  +|;|   | b   |;| ... | C++ |;+---+-----+",
  ],
  [true, `${TALL}...; 1 | a  +;   | ...`],
  [
    true,
    "+---+-----+;| k | v   |;+---+-----+;| 3 | C++ |;| 2 | c  +|;|   | d   |;| 1 | a  +|;|   | b   |;+---+-----+",
  ],
  [false, `${TALL} 1 | a  +;   | d; 2 | c  +;   | b; 3 | C++`],
  [false, `${TALL} 1 | a; 2 | c  +;   | d; 3 | C++`],
  [
    false,
    `${TALL} 2 | c  +;   | x  +;   | d; 3 | C++; 1 | a  +;   | b`,
    `${TALL} 2 | c  +;   | d; 3 | C++; 1 | a  +;   | b`,
  ],
], unordered);

const records = (...values) =>
  values.map((value, at) =>
    `-[ RECORD ${at + 1} ];k | ${value[0]};v | ${value[1]}`
  ).join(";");

testPages("records", records("1a", "2b"), [
  [true, records("2b", "1a")],
  [true, "-[ RECORD 1 ];k | 2;..."],
  [false, records("1b", "2a")],
], unordered);

const boxed = (...rows) =>
  `┌───┬───┐;│ k │ v │;├───┼───┤;${
    rows.map(([k, a, b]) => `│ ${k} │ ${a} │;│   │ ${b} │`).join(";├───┼───┤;")
  };└───┴───┘`;

testPages("sqlite3's tall rows", boxed("1ab", "2cd"), [
  [true, boxed("2cd", "1ab")],
  [false, boxed("1ad", "2cb")],
], { ...unordered, tolerance: sqliteTolerance });

const DATED = "    note    | n;------------+---;";
testPages(
  "a row of two lines, with values that vary",
  `${DATED} 2021-03-04+| 1; 2021-03-05 |; c          | 2`,
  [[
    false,
    `${DATED} 1999-01-01+| 9; 1999-01-02 |; c          | 2`,
    `${DATED} 1999-01-01+| 1; 1999-01-02 |; c          | 2`,
  ]],
  { match: "unordered", varies: ["date"] },
);

testPages("a row that looks like a gap", "  x;-----; a; ...; b", [
  [true, "| x |;|---|;| a |;| ... |;| b |"],
  [false, "| x |;|---|;| a |;| b |", "| x   |;|-----|;| a   |;| ... |;| b   |"],
]);
