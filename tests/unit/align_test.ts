import assert from "node:assert/strict";
import { alignInAnyOrder, alignInOrder } from "../../src/core/match/align.ts";
import { patternOf } from "../../src/core/match/wildcards.ts";
import { linesOf } from "../support/matching.ts";

function written({ row, line, fits }) {
  if (fits) return `${row}=${line ?? ""}`;
  return [`-${row}`, `+${line}`].filter((part) => /\d/.test(part)).join(" ");
}

for (
  const [align, page, output, wanted] of [
    [alignInOrder, "", "a", "+0"],
    [alignInOrder, "a", "", "-0"],
    [alignInOrder, "a...|b", "ax|b", "0=0 1=1"],
    [alignInOrder, "a|b", "b|a", "-0 1=0 +1"],
    [alignInOrder, "a|...|z", "a|b|c|z", "0=0 1= 2=3"],
    [alignInOrder, "...|x", "a|b", "0= -1 +1"],
    [alignInOrder, "size 1", "name|size 2", "+0 -0 +1"],
    [alignInAnyOrder, "b|a", "a|b", "0=1 1=0"],
    [alignInAnyOrder, "a...|...b", "ab|ac", "0=1 1=0"],
    [alignInAnyOrder, "x|a", "a|b|c", "-0 +1 1=0 +2"],
    [alignInAnyOrder, "x|...", "a|b", "-0 +0 1="],
  ]
) {
  Deno.test(`${align.name}: ${page} against ${output}`, () => {
    const steps = align(linesOf(page).map(patternOf), linesOf(output));
    assert.equal(steps.map(written).join(" "), wanted);
  });
}

const many = (word) => Array.from({ length: 5000 }, (_, n) => `${word} ${n}`);

for (
  const [what, page, output, changed] of [
    ["a line is put in at each end", many("a"), ["x", ...many("a"), "y"], 2],
    [
      "a line is put in, and every third differs",
      many("a"),
      ["x", ...many("a").map((line, n) => n % 3 ? line : `${line}!`)],
      1 + 2 * 1667,
    ],
    [
      "every hundredth line is gone",
      many("a"),
      many("a").filter((_, n) => n % 100 !== 50),
      50,
    ],
    [
      "every hundredth line is new",
      many("a").filter((_, n) => n % 100 !== 50),
      many("a"),
      50,
    ],
    [
      "the first lines have moved to the end",
      many("a"),
      [...many("a").slice(50), ...many("a").slice(0, 50)],
      100,
    ],
    ["every line differs", many("a"), many("b"), 10_000],
    ["every line after a gap differs", ["...", ...many("a")], [
      ...many("b"),
      "c",
    ], 10_000],
  ]
) {
  Deno.test(`alignInOrder: in a long output where ${what}`, () => {
    const steps = alignInOrder(page.map(patternOf), output);
    assert.equal(steps.map(written).join(" ").match(/[-+]/g).length, changed);
  });
}
