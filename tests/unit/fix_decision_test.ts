import assert from "node:assert/strict";
import { reasonToLeave } from "../../src/core/fix/decision.ts";
import { spellingsOf } from "../../src/core/fix/local_values.ts";

const EXAMPLES = {
  new: {},
  passed: { hasPassed: true },
  named: { isNamed: true },
  empty: { showsOutput: false },
};

for (
  const [fact, leftFor] of [
    [{}, ""],
    [{ isKnownFailure: true }, "new passed empty"],
    [{ errorAbove: "an error" }, "new passed named"],
    [{ gapAbove: "a gap" }, "new"],
    [{ onlyRemoves: true }, "new"],
    [{ otherEnding: "it failed" }, "new passed named empty"],
    [{ secondRunDiffers: "it varies" }, "new passed named empty"],
    [{ localValue: "a token" }, "new passed named empty"],
    [{ lostText: "a remark" }, "new passed named empty"],
  ]
) {
  Deno.test(`with ${JSON.stringify(fact)}, a fix is left for: ${leftFor || "none"}`, () => {
    const reasons = Object.entries(EXAMPLES).map(([name, example]) => [
      name,
      reasonToLeave({ showsOutput: true, ...example, ...fact }),
    ]).filter(([, reason]) => reason);
    assert.equal(reasons.map(([name]) => name).join(" "), leftFor);
    const way = leftFor.includes("named") ? "--force" : "--fix PATH:LINE";
    for (const [, reason] of reasons) {
      assert.ok(reason.endsWith(`--review or ${way}`), reason);
    }
  });
}

for (
  const [line, wanted] of [
    ["2031-03-04T08:00:00Z", "today's date"],
    ["backup-20310304.tar", "today's date"],
    ["datetime.date(2031, 3, 4)", "today's date"],
    ["04.03.2031", "today's date"],
    ["03/04/31", "today's date"],
    ["March 4th, 2031", "today's date"],
    ["-rw-r--r-- 1 me me 0 Mar  4 09:00 a", "today's date"],
    ["It is Tuesday.", "today's weekday"],
    ["12:29:58 started", "the time of day"],
    ["2031-03-14", undefined],
    ["Tue Mar 4 12:30:00 2014", undefined],
    ["Wednesday, at 18:30", undefined],
    ["0:12:30", undefined],
  ]
) {
  Deno.test(`at 12:30 on Tuesday 4 March 2031, "${line}" holds ${wanted ?? "nothing of the day"}`, () => {
    const spellings = spellingsOf(new Date("2031-03-04T12:30:10Z"));
    assert.equal(
      spellings.find(([, pattern]) => pattern.test(line))?.[0],
      wanted,
    );
  });
}
