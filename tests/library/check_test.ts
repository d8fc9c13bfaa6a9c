import assert from "node:assert/strict";
import * as library from "../../mod.ts";
import { jsonSchema } from "../../scripts/schema.ts";
import { fence, ROOT, Sandbox, shell } from "../support/sandbox.ts";

const { check } = library;

Deno.test("the library exports two functions", () => {
  assert.deepEqual(Object.keys(library), ["check", "openSession"]);
});

Deno.test("check returns the data of the JSON report", async () => {
  using box = new Sandbox({ "a.md": shell("$ echo new", "old") });
  const path = box.path("a.md");
  const timeless = (report) =>
    JSON.stringify(report, (key, value) => key === "durationMs" ? 0 : value);
  const report = await check([path], { config: false });
  assert.equal(
    timeless(report),
    timeless(JSON.parse((await box.check([path])).stdout)),
  );
  assert.deepEqual(Object.keys(report.files[0].commands[0]), [
    "line",
    "adapter",
    "command",
    "status",
    "expected",
    "actual",
    "exitCode",
    "durationMs",
    "reason",
    "hint",
  ]);
  assert.equal(
    (await check([path], { config: false, fix: true })).summary.fixed,
    1,
  );
});

Deno.test("check takes adapter objects, with functions", async () => {
  using box = new Sandbox({
    "a.md": fence("", "calc> echo $((1 +", "2))", "3"),
  });
  const calc = {
    name: "calc",
    command: ["sh"],
    prompt: "calc>",
    sentinel: "echo {marker} {status}",
    complete: (command) => command.endsWith("))"),
  };
  for (const adapters of [[calc], { calc }]) {
    assert.equal(
      (await check([box.path("a.md")], { config: false, adapters })).summary
        .passed,
      1,
    );
  }
});

Deno.test("check rejects on a bad option and on an abort", async () => {
  using box = new Sandbox({ "a.md": shell("$ sleep 100") });
  const run = (options) =>
    check([box.path("a.md")], { config: false, ...options });
  await assert.rejects(run({ timout: 1 }), /did you mean "timeout"/);
  await assert.rejects(run({ signal: AbortSignal.timeout(300) }), {
    name: "TimeoutError",
  });
});

Deno.test("the shipped JSON Schema is what `deno task schema` writes", () => {
  assert.equal(
    Deno.readTextFileSync(`${ROOT}/rehearse.schema.json`),
    jsonSchema(),
  );
});

Deno.test("check takes a line, and fixes only that example", async () => {
  using box = new Sandbox({
    "a.md": shell("$ echo 1", "old", "$ echo 2", "old"),
  });
  const { summary } = await check([`${box.path("a.md")}:4`], {
    config: false,
    fix: true,
  });
  assert.deepEqual([summary.fixed, summary.failed], [1, 0]);
  assert.equal(box.read("a.md"), shell("$ echo 1", "old", "$ echo 2", "2"));
  const { ok, files } = await check([`${box.path("a.md")}:90`], {
    config: false,
  });
  assert.equal(ok, false);
  assert.match(files[0].error, /the nearest example is .*a\.md:4/);
});
