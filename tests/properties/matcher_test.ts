import assert from "node:assert/strict";
import * as fc from "fast-check";
import { matchInOrder } from "../../src/core/match/ordered.ts";
import { matchInAnyOrder } from "../../src/core/match/unordered.ts";
import { patternOf } from "../../src/core/match/wildcards.ts";
import { holds, textOf } from "../support/properties.ts";

const patterns = fc.array(textOf(["a", "b", "...", "...", "."], 3), {
  maxLength: 5,
});
const lines = fc.array(textOf(["a", "b", "."], 3), { maxLength: 5 });

function matchesInOrder(patterns, lines) {
  return matchInOrder(patterns.map(patternOf), lines) !== undefined;
}

function matchesInAnyOrder(patterns, lines) {
  return matchInAnyOrder(patterns.map(patternOf), lines) !== undefined;
}

function fits(pattern, line) {
  return new RegExp(`^${pattern.split("...").map(RegExp.escape).join(".*")}$`)
    .test(line);
}

function slowlyInOrder([pattern, ...rest], lines) {
  if (pattern === undefined) return lines.length === 0;
  if (pattern !== "...") {
    return lines.length > 0 && fits(pattern, lines[0]) &&
      slowlyInOrder(rest, lines.slice(1));
  }
  return slowlyInOrder(rest, lines) ||
    (lines.length > 0 && slowlyInOrder([pattern, ...rest], lines.slice(1)));
}

function slowlyInAnyOrder(patterns, lines) {
  const at = patterns.findIndex((pattern) => pattern !== "...");
  if (at === -1) return patterns.length > 0 || lines.length === 0;
  return lines.some((line, index) =>
    fits(patterns[at], line) &&
    slowlyInAnyOrder(patterns.toSpliced(at, 1), lines.toSpliced(index, 1))
  );
}

for (
  const [quick, slow] of [[matchesInOrder, slowlyInOrder], [
    matchesInAnyOrder,
    slowlyInAnyOrder,
  ]]
) {
  Deno.test(`${quick.name} agrees with trying every way`, async () => {
    const verdicts = new Set();
    await holds(
      fc.property(patterns, lines, (expected, actual) => {
        verdicts.add(slow(expected, actual));
        assert.equal(quick(expected, actual), slow(expected, actual));
      }),
      10_000,
    );
    assert.equal(verdicts.size, 2);
  });
}
