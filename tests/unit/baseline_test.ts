import assert from "node:assert/strict";
import { excuses, Identities } from "../../src/features/baseline/entry.ts";

/** Commands from words such as "ls>a", where the page shows "a" under ls. */
function page(text) {
  return new Identities(
    text.split(" ").map((word) => {
      const [command, shown] = word.split(">");
      return { command, shown };
    }),
  );
}

for (
  const [name, before, at, after, meant] of [
    ["edits around it", "ls>a pwd", 0, "id who ls>a", [2]],
    ["a namesake above", "ls>a", 0, "ls>b ls>a", [1]],
    ["its own removal", "ls>a ls>b", 0, "ls>b", []],
    ["a change to its output", "ls>a", 0, "ls>c", []],
    ["edits among equals", "a ls b ls", 3, "c ls d e ls", [4]],
    ["the removal of an equal", "a ls b ls", 3, "a b ls", [2]],
    ["its removal from among equals", "a ls b ls", 1, "a b ls", []],
    ["an equal above", "a ls b ls", 1, "c ls a ls b ls", [3]],
  ]
) {
  Deno.test(`an entry finds the right command after ${name}`, () => {
    const entry = { ...page(before).of(at), kind: "output" };
    assert.deepEqual(page(after).find(entry), meant);
  });
}

Deno.test("an entry of version 1 counts by the command alone", () => {
  const entry = { command: "ls", occurrence: 2 };
  assert.deepEqual(page("ls>a pwd ls>b").find(entry), [2]);
});

Deno.test("an entry excuses only its own kind of failure", () => {
  for (
    const [listed, failure, isExcused] of [
      [{ kind: "output" }, { kind: "output" }, true],
      [{ kind: "output" }, { kind: "error" }, false],
      [{ kind: "output", flaky: true }, { kind: "error" }, true],
      [{ kind: "output", flaky: true }, { kind: "crash" }, false],
      [{ kind: "blocked", by: "a" }, { kind: "blocked", by: "b" }, false],
      [{}, { kind: "timeout" }, true],
    ]
  ) assert.equal(excuses(listed, failure), isExcused, JSON.stringify(failure));
});
