import assert from "node:assert/strict";
import { failedInAny, updated, withKnown } from "../../src/app/baseline.ts";

/** Results from words such as "ls:failed". */
function run(text) {
  return text.split(" ").map((word, at) => {
    const [command, status, cause] = word.split(":");
    return {
      line: at + 1,
      command,
      status,
      causedBy: Number(cause) || undefined,
    };
  });
}

const ls = (occurrence, more) => ({ command: "ls", occurrence, ...more });

Deno.test("only the listed occurrence of a command is known", () => {
  const results = withKnown(run("ls:failed pwd:failed ls:error ls:failed:3"), [
    ls(2),
  ]);
  assert.deepEqual(results.map(({ status }) => status), [
    "failed",
    "failed",
    "known",
    "failed",
  ]);
  assert.equal(
    results[3].causedBy,
    undefined,
    "a known failure hides no new one",
  );
});

Deno.test("a listed command that passes is ready to be dropped, unless it is flaky", () => {
  const results = withKnown(run("ls:passed ls:passed"), [
    ls(1),
    ls(2, { flaky: true }),
  ]);
  assert.match(results[0].warning, /--update-baseline/);
  assert.equal(results[1].warning, undefined);
});

Deno.test("an update keeps what was skipped or is flaky, and drops what passes or is gone", () => {
  const before = [ls(1), ls(2), ls(3, { flaky: true }), ls(9)];
  assert.deepEqual(
    updated(before, run("ls:passed ls:skipped ls:passed ls:failed ls:skipped")),
    [ls(2), ls(3, { flaky: true }), ls(4)],
  );
});

Deno.test("a failure that comes and goes is flaky", () => {
  assert.deepEqual(
    failedInAny([
      run("ls:failed ls:passed ls:passed"),
      run("ls:failed ls:failed ls:passed"),
    ]),
    [ls(1), ls(2, { flaky: true })],
  );
});
