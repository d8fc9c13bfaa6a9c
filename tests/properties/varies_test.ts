import assert from "node:assert/strict";
import * as fc from "fast-check";
import { changesFor } from "../../src/core/match/changes.ts";
import { KIND_NAMES } from "../../src/core/match/kinds.ts";
import { judge } from "../../src/core/judge/verdict.ts";
import { observed, rulesWith } from "../support/matching.ts";
import { holds } from "../support/properties.ts";

const pairOf = (value) => fc.tuple(value, value);
const date = fc.tuple(
  fc.date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true }),
  fc.constantFrom(
    (at) => at.toISOString(),
    (at) => at.toISOString().slice(0, 10),
    (at) => at.toISOString().slice(11, 19),
    (at) => at.toUTCString(),
    (at) =>
      at.toUTCString().replace(
        /(\w+), 0?(\d+) (\w+) (\d+) (\S+) GMT/,
        "$1 $3 $2 $5 $4 -0400",
      ),
  ),
).map(([at, format]) => format(at));
const duration = fc.tuple(
  fc.nat(999),
  fc.constantFrom("ms", ".5 s", "m2.25s", " seconds"),
)
  .map((parts) => parts.join(""));

/** What the page shows, and what is printed. */
const value = fc.oneof(
  pairOf(date),
  pairOf(duration),
  fc.tuple(fc.nat(9), fc.nat(9), fc.nat(9)).map(([id, short, long]) => [
    `a${id}b2c3d` + "e".repeat(short),
    `${id}000000` + "9".repeat(long),
  ]),
  fc.nat(9).map((id) =>
    [0, 1].map((side) => `0000000${id}-000${side}-4000-8000-00000000000a`)
  ),
  fc.integer({ min: -1e6, max: 1e6 }).map((
    n,
  ) => [(n / 7).toFixed(2), (n / 7).toFixed(9)]),
  fc.constantFrom("", "/a", "/b/c.txt").map((
    below,
  ) => [`/home/me${below}`, `/tmp/work${below}`]),
);
const word = fc.constantFrom("at", "GET", "x=", "7", "é", "(ok)", "May");
const line = fc.array(fc.tuple(word, value), { minLength: 1, maxLength: 3 });
const example = fc.record({
  lines: fc.array(line, { minLength: 1, maxLength: 4 }),
  match: fc.constantFrom("normal", "words", "unordered"),
  hasGap: fc.boolean(),
});

function sidesOf({ lines, match, hasGap }) {
  const side = (at) =>
    lines.map((parts, row) =>
      parts.map(([word, value]) => `${word}; ${value[at]};`).join(" ") +
      ` end${row}`
    );
  const [expected, actual] = [side(0), side(1)];
  if (hasGap) expected.unshift("..."), actual.unshift("more");
  if (match === "unordered") actual.reverse();
  const rules = rulesWith({
    match,
    varies: KIND_NAMES,
    folders: { work: "/tmp/work" },
  });
  return { seen: observed("", "", { expected, actual }), rules };
}

Deno.test("a page passes whatever the values of its kinds are", () =>
  holds(
    fc.property(example, (example) => {
      const { seen, rules } = sidesOf(example);
      assert.equal(judge(seen, rules).kind, "passed");
    }),
    1000,
  ));

Deno.test("a page fails when any other word changes, and a fix changes only that word", () =>
  holds(
    fc.property(example, fc.nat(), (example, choice) => {
      const { seen, rules } = sidesOf(example);
      const lines = structuredClone(example.lines);
      const parts = lines.flat();
      parts[choice % parts.length][0] = "stale";
      const stale = sidesOf({ ...example, lines }).seen.expected;
      const drifted = { ...seen, expected: stale };
      assert.equal(judge(drifted, rules).kind, "wrong-output");
      // Out of order, a gap leaves it open which line is meant.
      if (example.hasGap && example.match === "unordered") return;
      const fixed = changesFor(drifted, rules).filter(({ kind }) =>
        kind !== "removed"
      );
      assert.deepEqual(fixed.map(({ text }) => text), seen.expected);
    }),
    1000,
  ));
