import assert from "node:assert/strict";
import { pythonTolerance } from "../../shells/python/tolerance.ts";
import { outputLines } from "../../src/core/match/compare.ts";
import { judge } from "../../src/core/judge/verdict.ts";
import { observed, rulesWith } from "../support/matching.ts";

const TRACEBACK = "Traceback (most recent call last):|  File x|app.Boom: no";
const MISSING = "bash: tool: command not found";
const last = { isLastInBlock: true };
const failed = { exitCode: 1 };

for (
  const [wanted, page, output, seen = {}, rules = {}] of [
    ["passed", "a|...|z", "a|b|c|z"],
    ["passed", "a  |", "a"],
    ["passed", "a\tb", "a       b"],
    ["passed", "✅      b", "✅\tb"],
    ["passed", "e\u0301ש\u05b8      b", "e\u0301ש\u05b8\tb"],
    ["wrong-output", "a...", "ab", {}, { match: "exact" }],
    ["passed", "b|a...", "ax|b", {}, { match: "unordered" }],
    ["wrong-output", "a|a", "a|b", {}, { match: "unordered" }],
    ["passed", "a", "b", {}, { match: "ignore" }],
    ["passed", "", "a", {}, { "undocumented-output": "ignore" }],
    ["passed", "a|[1]", "a", failed],
    ["wrong-status", "a|[2]", "a", failed],
    ["passed", "a|[2]", "a|[2]"],
    ["wrong-status", "a", "a", failed, { "exit-codes": "strict" }],
    ["wrong-status", "...", "a", failed],

    ["warning", "", "", failed],
    ["warning", "", "", { exitCode: 255 }],
    ["passed", "", "", { ...failed, nextCommand: 'echo "$?"' }],
    ["passed", "", "", failed, { "exit-codes": "ignore" }],
    ["wrong-status", "", "", { exitCode: 126 }],
    ["wrong-status", "# Prose", "", { exitCode: 127 }],
    ["wrong-status", "", "", { exitCode: 139 }],
    ["warning", "", "", { exitCode: 130 }, {
      tolerance: { assertsStatus: true },
    }],
    ["passed", "[139]", "", { exitCode: 139 }],
    ["passed", "", "", { exitCode: 127, nextCommand: "echo $?" }],
    ["warning", "", "", { exitCode: 143, command: "kill %1; wait %1" }],

    ["hidden-error", "a|...", `a|${TRACEBACK}`, failed],
    ["hidden-error", "a|...", "a|fatal: no", { exitCode: 128 }],
    ["hidden-error", "a|...", "a|x.c:1:2: error: no", failed],
    ["hidden-error", "... found", MISSING, { exitCode: 127 }],
    ["hidden-error", "...", MISSING, { command: "tool | head" }],
    ["passed", "...: command not found", MISSING, { exitCode: 127 }],
    ["passed", "...x...", "cat: x: No such file or directory", failed],
    ["hidden-error", "a|...", "a|cat: x: No such file or directory", failed],
    ["hidden-error", "...tool...", MISSING, { exitCode: 127 }],
    ["passed", "a|...|app.Boom: ...", `a|${TRACEBACK}`, failed],
    ["passed", "a|...|[1]", `a|${TRACEBACK}`, failed],
    ["passed", "a|...", "a|fatal: no", failed, { "exit-codes": "ignore" }],
    ["passed", "1c1|...", "1c1|< error: a|-error: b", failed],
    ["passed", "a|...", "a|error: none"],
    ["warning", "...", MISSING, { command: "cat build.log" }],
    ["warning", "...", TRACEBACK, { command: "./report | head" }],
    ["hidden-error", "5|...", `5|${TRACEBACK}`, failed, {
      tolerance: pythonTolerance,
    }],

    ["passed", "a|# b|# c", "a|# b"],
    ["wrong-output", "a|# b|# c", "a|# b", last],
    ["wrong-output", "...|# b|# c", "a|# b", last],
    ["passed", "a|# b||# c", "a|# b", last],
    ["warning", "a|# b", "a", last],
    ["passed", "a||# b", "a", last],
    ["passed", `a${"|# b".repeat(30)}`, `a${"|# b".repeat(12)}`],
  ]
) {
  const name = JSON.stringify([page, output, seen, Object.keys(rules)]);
  Deno.test(`judge: ${wanted} for ${name}`, () => {
    const verdict = judge(observed(page, output, seen), rulesWith(rules));
    assert.equal(verdict.warning ? "warning" : verdict.kind, wanted);
  });
}

Deno.test("a replace pattern that never ends is given up, and its quick uses are not", () => {
  const replacing = (pattern) =>
    rulesWith({ replace: [{ pattern, with: "N" }] });
  assert.deepEqual(outputLines("1.2 ms", replacing("(\\d\\.?)+")), ["N ms"]);
  assert.throws(
    () => outputLines(`${"a".repeat(60)}.`, replacing("(\\w+\\s?)+(?= ms)")),
    /takes too long/,
  );
});
