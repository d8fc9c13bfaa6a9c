import assert from "node:assert/strict";
import { redrawTables } from "../../shells/sql/redraw.ts";
import { doubtAboutColumns } from "../../shells/sql/tolerance.ts";
import { psqlTolerance } from "../../shells/psql/tolerance.ts";
import { matchLines } from "../../src/core/match/compare.ts";

/** Tables are written on one line here, with `;` between their lines. */
const lines = (text) => text.split(";");

const RESULT = " name | n;------+----;" + " a|b  |  1; pear | 12;(2 rows)";
const LAST_NULL = " n;---; 1;;(2 rows)";

function matches(page, output, match = "normal") {
  const sides = { expected: lines(page), actual: lines(output) };
  const rules = { match, replace: [], tolerance: psqlTolerance };
  return matchLines(sides, "SELECT 1;", rules) !== undefined;
}

const STYLES = {
  "+---+":
    "+------+----+;| name | n  |;+------+----+;| a|b  | 1  |;| pear | 12 |;+------+----+",
  "a box":
    "┌──────┬────┐;│ name │ n  │;╞══════╪════╡;│ a|b  │  1 │;├──────┼────┤;│ pear │ 12 │;└──────┴────┘",
  "columns": "name  n;----  --;a|b   1;pear  12",
  "Markdown":
    "| name   |   n |;| :----- | --: |;| a\\|b   |   1 |;| `pear` |  12 |",
  "compact Markdown": "|name|n|;|-|-|;|a\\|b|1|;|pear|12|",
  "spaced Markdown": "| name | n |;|---|---|;| a\\|b | 1 |;| pear | 12 |",
  "open Markdown": "name | n;--- | ---;a\\|b | 1;pear | 12",
};

for (const [name, page] of Object.entries(STYLES)) {
  Deno.test(`a result is compared with, and drawn as, ${name}`, () => {
    assert.ok(matches(page, RESULT));
    assert.ok(matches(page.replace("pear", "p..."), RESULT));
    for (
      const [right, wrong] of [["12", "13"], ["name", "nome"], ["pear", "peas"]]
    ) {
      assert.ok(!matches(page.replace(right, wrong), RESULT), wrong);
    }
    const stale = lines(page.replace("12", "13"));
    assert.deepEqual(
      redrawTables({ expected: stale, actual: lines(RESULT) }),
      [...lines(page), "(2 rows)"],
    );
  });
}

for (
  const [rule, page, output, isMatch, match] of [
    [
      "rows count in order",
      "|name|n|;|-|-|;|pear|12|;|a\\|b|1|",
      RESULT,
      false,
    ],
    [
      "unless unordered",
      "|name|n|;|-|-|;|pear|12|;|a\\|b|1|",
      RESULT,
      true,
      "unordered",
    ],
    ["a missing row", "|name|n|;|-|-|;|pear|12|", RESULT, false],
    ["a gap for rows", "|name|n|;|-|-|;...;|pear|12|", RESULT, true],
    [
      "a bar that has moved",
      " x     | y;-------+---; a | b | c",
      " x | y;---+-------; a | b | c;(1 row)",
      false,
    ],
    [
      "a bar in a row that is out of line",
      " name | n;---+---; a|b | 1; pear | 12",
      RESULT,
      true,
    ],
    ["a last row of NULLs", LAST_NULL, LAST_NULL, true],
    ["a last row of NULLs that is left out", " n;---; 1", LAST_NULL, false],
    [
      "a last row of NULLs in Markdown",
      "| n |;|---|;| 1 |;|   |",
      LAST_NULL,
      true,
    ],
    ["spacing above a footer", " n;---; 1;;(1 row)", " n;---; 1;(1 row)", true],
    [
      "a row of dashes",
      "| a | b |;|---|---|;| - | - |",
      " a | b;---+---; - | -;(1 row)",
      true,
    ],
    [
      "a value of two lines",
      "| a |;|---|;| x<br>y |",
      " a;---; x+; y;(1 row)",
      true,
    ],
    [
      "the tag after RETURNING",
      "| n |;|---|;| 1 |",
      " n;---; 1;(1 row);;INSERT 0 1",
      true,
    ],
    [
      "a tag that a transcript leaves out",
      " n;---; 1",
      " n;---; 1;(1 row);;INSERT 0 1",
      false,
    ],
    [
      "a row that looks like a tag",
      "| w |;|---|",
      " w;----; OK;(1 row)",
      false,
    ],
  ]
) {
  Deno.test(`${rule}: ${isMatch ? "matches" : "differs"}`, () => {
    assert.equal(matches(page, output, match), isMatch);
  });
}

Deno.test("a table grows to fit, and markup in a value stays text", () => {
  const expected = lines("|  n  |;| :-: |;|  1  |");
  const actual = lines(" n | my_id;---+-------; 1 | <b>*");
  assert.deepEqual(
    redrawTables({ expected, actual }),
    lines("|  n  | my_id  |;| :-: | ------ |;|  1  | \\<b>\\* |"),
  );
});

Deno.test("a table is in doubt if it does not look like the result", () => {
  const doubt = (page) =>
    doubtAboutColumns({ expected: lines(page), actual: lines(RESULT) });
  const table = (...rows) =>
    rows.toSpliced(1, 0, "---|---").map((row) => `|${row}|`).join(";");
  for (
    const page of [
      table("Option|Meaning", "pear|12"),
      table("name|meaning", "name|What it is called"),
      table("name|meaning", "pear|A fruit"),
      table("name|n", "What it is called|How many there are"),
      " name | meaning;------+--------; n    | A count",
    ]
  ) assert.match(doubt(page), /does not look like/, page);
  for (
    const page of [
      "no table",
      table("colour|price"),
      table("Name|N", "fig|3"),
      table("name|count", "pear|12"),
      " name | colour;------+-------; pear | green",
    ]
  ) assert.equal(doubt(page), undefined, page);
});
