import assert from "node:assert/strict";
import { judge } from "../../src/core/judge/verdict.ts";
import { changesFor } from "../../src/core/match/changes.ts";
import { loadValues } from "../../src/core/match/values.ts";
import { observed, rulesWith, SYNTAXES } from "../support/matching.ts";

await loadValues();

const ROWS = '{"id":1}|{"id":2}|{"id":3}';

for (
  const [passes, page, output, language] of [
    [true, '{"id": 1}|...', ROWS],
    [true, '...|{"id": 3}', ROWS],
    [true, '...|{|  "id": 2|}|...', ROWS],
    [true, '{"id": 1}|...', '{"id":1}'],
    [true, "...|[1]|...", "a|[1]|  b|[2]"],
    [false, '{"id": 2}|...', ROWS],
    [false, '...|{"id": 2}', ROWS],
    [false, '...|{"id": 3}|...|{"id": 1}|...', ROWS],
    [false, '{"id": 1}|...|{"id": 1}', '{"id":1}'],

    [false, "3.1", "3.10"],
    [false, "3.10", "3.1"],
    [false, "[1]|3.1", "[1]|3.10"],
    [false, "2.5", "2.50", "python"],
    [false, "3.1", "3.10", "javascript"],
    [true, "3.10", "3.10"],
    [true, "19.90", "19.9", "javascript"],
    [true, "[3.1]", "[3.10]"],
  ]
) {
  const rules = rulesWith({
    match: "value",
    tolerance: { language: SYNTAXES[language] },
  });
  const verdict = (text) => judge(observed(text, output), rules).kind;
  const fixed = () =>
    changesFor(observed(page, output), rules)
      .filter(({ kind }) => kind !== "removed").map(({ text }) => text).join(
        "|",
      );

  Deno.test(`as ${language ?? "any"} values, ${page} ${passes ? "matches" : "is not"} ${output}`, () => {
    assert.equal(verdict(page), passes ? "passed" : "wrong-output");
    if (!passes) assert.equal(verdict(fixed()), "passed", fixed());
  });
}

Deno.test("a fix above a closing gap keeps the page's spelling", () => {
  const changes = changesFor(
    observed('{"id": 1}|{"id": 5}|...', ROWS),
    rulesWith({ match: "value" }),
  );
  assert.deepEqual(
    changes.filter(({ kind }) => kind !== "removed").map(({ text }) => text),
    ['{"id": 1}', '{"id": 2}', "..."],
  );
});
