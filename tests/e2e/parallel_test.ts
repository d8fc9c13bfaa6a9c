import assert from "node:assert/strict";
import { assertEnded, pidsIn } from "../support/processes.ts";
import { assertPasses, HERE, Sandbox, shell } from "../support/sandbox.ts";

const signal = (name) => `$ touch "$TMPDIR/${name}"`;
const waitFor = (name) =>
  `$ until [ -e "$TMPDIR/${name}" ]; do sleep 0.05; done`;
/** The first page can end only after the second has run. */
const ENTWINED = {
  "a.md": shell(waitFor("b-ran")),
  "b.md": shell(signal("b-ran")),
};

Deno.test("documents in private folders overlap, and are reported in order", async () => {
  using box = new Sandbox(ENTWINED);
  const jobs = navigator.hardwareConcurrency > 1 ? [] : ["--jobs", "2"];
  const { code, stdout } = await box.run([".", "--workdir", "temp", ...jobs]);
  assert.equal(code, 0);
  assert.match(stdout, /a\.md[^]*b\.md/);
});

for (const workdir of ["here", "auto"]) {
  Deno.test(`under workdir: ${workdir} documents take turns, unless --jobs says otherwise`, async () => {
    using box = new Sandbox(ENTWINED);
    const args = [".", "--workdir", workdir];
    assert.equal(
      (await box.check([...args, "--timeout", "1"])).statuses,
      "error passed",
    );
    await box.sh("rm ../tmp/b-ran");
    assertPasses(await box.check([...args, "--jobs", "2"]));
  });
}

Deno.test("--fail-fast stops the rest, and cleans up", async () => {
  using box = new Sandbox({
    "a.md": shell("$ echo $$ >pid; touch $TMPDIR/a-runs; sleep 100"),
    "b.md": shell(waitFor("a-runs"), "$ echo new", "old", signal("too-late")),
    "c.md": shell(signal("too-late")),
  });
  const { code, statuses } = await box.check([
    ".",
    "--jobs",
    "2",
    "--fail-fast",
    HERE,
  ]);
  assert.deepEqual([code, statuses], [1, "skipped passed failed skipped"]);
  assert.ok(!box.has("../tmp/too-late"));
  await assertEnded(pidsIn(box.read("pid")));
});
