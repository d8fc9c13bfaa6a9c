import assert from "node:assert/strict";
import { withOptionTable } from "../../scripts/schema.ts";
import { ROOT } from "../../scripts/shell.ts";
import { FLAGS, parseArguments } from "../../src/cli/arguments.ts";
import { flagGroups } from "../../src/cli/help.ts";
import { settingsFrom } from "../../src/core/config/settings.ts";

for (
  const [name, below, above, merged] of [
    ["timeout", 1, 2, 2],
    ["skip", "a", ["b"], ["a", "b"]],
    ["path", "a", "b", ["b"]],
    ["env", { A: "1", B: "1" }, { B: "2" }, { A: "1", B: "2" }],
    ["adapters", { x: { init: "a", env: { A: "" } } }, { x: { env: {} } }, {
      x: { init: "a", env: {} },
    }],
  ]
) {
  Deno.test(`two levels of ${name}`, () => {
    assert.deepEqual(
      settingsFrom([{ [name]: below }, { [name]: above }])[name],
      merged,
    );
  });
}

Deno.test("an option's row decides how its flag is repeated", () => {
  const args = "--shell a --shell b --skip a --skip b --env A=1 --env B=2=3"
    .split(" ");
  assert.deepEqual(parseArguments(args).flags, {
    shell: "b",
    skip: ["a", "b"],
    env: { A: "1", B: "2=3" },
  });
});

Deno.test("the manual's table of options is current", () => {
  const page = Deno.readTextFileSync(`${ROOT}/docs/reference.md`);
  assert.equal(page, withOptionTable(page), "run: scripts/deno task schema");
});

Deno.test("help describes every flag, once", () => {
  const flags = flagGroups().flatMap(([, flags]) => flags);
  assert.deepEqual(
    flags.map(([name]) => name).sort(),
    [...FLAGS.keys()].sort(),
  );
  assert.deepEqual(flags.filter(([, [about]]) => !about), []);
});
