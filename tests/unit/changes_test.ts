import assert from "node:assert/strict";
import { changesFor } from "../../src/core/match/changes.ts";
import { linesOf, observed, rulesWith } from "../support/matching.ts";

const MARKS = { same: "", removed: "-", added: "+" };
const marked = ({ kind, text }) => MARKS[kind] + text;
const last = { isLastInBlock: true };

for (
  const [page, output, wanted, seen = {}, rules = {}] of [
    ["a|x|c", "a|b|c", "a|-x|+b|c"],
    ["a|c", "a|b|c", "a|+b|c"],
    ["a|b", "b", "-a|b"],
    ["a|x|...|z", "a|b|c|z", "a|-x|+b|...|z"],
    ["...|cat 1|...", "a|cat 2|z", "...|-cat 1|+cat 2|..."],
    ["a...", "ab", "-a...|+ab", {}, { match: "exact" }],
    ["c|x|a", "a|b|c", "c|-x|+b|a", {}, { match: "unordered" }],
    ["a|a", "a|b|a", "a|a|+b", {}, { match: "unordered" }],
    ["x||# Prose", "a", "-x|+a||# Prose"],
    ["a|# old", "a|# new", "a|-# old|+# new"],
    ["a|# b|# c", "a|# b", "a|# b|-# c", last],
    ["a|# old|# Prose", "a|# new", "a|-# old|+# new|+|# Prose", last],
    ["a|[1]", "a", "a|-[1]|+[2]", { exitCode: 2 }],
    ["a|[1]", "a", "a|-[1]"],
    ["a", "a", "a|+[2]", { exitCode: 2 }, { "exit-codes": "strict" }],
  ]
) {
  Deno.test(`changes: ${page} becomes ${wanted}`, () => {
    const changes = changesFor(observed(page, output, seen), rulesWith(rules));
    assert.deepEqual(changes.map(marked), linesOf(wanted));
  });
}

for (
  const [what, line] of [
    ["distinct lines", (n) => `line ${n}`],
    ["repeated lines", (n) => `line ${n % 400}`],
    ["blank lines among others", (n) => n % 2 ? "" : `line ${n}`],
  ]
) {
  Deno.test(`changes: in a long elided output of ${what}, only wrong lines change`, () => {
    const actual = Array.from({ length: 40_001 }, (_, n) => line(n));
    const expected = actual.flatMap((text, n) =>
      n % 400 < 3 ? [text] : n % 400 === 3 ? ["..."] : []
    );
    for (const at of [42, 202, 362]) expected[at] += " drifted";
    const changes = changesFor(
      observed("", "", { expected, actual }),
      rulesWith(),
    );
    assert.deepEqual(
      changes.filter(({ kind }) => kind !== "same").map(marked),
      [42, 202, 362].flatMap((at) => [
        `-${expected[at]}`,
        `+${expected[at].replace(" drifted", "")}`,
      ]),
    );
  });
}
