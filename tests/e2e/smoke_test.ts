import assert from "node:assert/strict";
import { DENO } from "../../scripts/shell.ts";
import { fence, REHEARSE, ROOT, Sandbox, shell } from "../support/sandbox.ts";

const SOURCE = [
  DENO,
  "run",
  "-qA",
  "--config",
  `${ROOT}/deno.json`,
  `${ROOT}/src/main.ts`,
];

const page = (answer) =>
  shell("$ echo $((6 * 7))", answer) +
  fence("pycon", ">>> 6 * 7", answer) +
  fence("psql", "db=# SELECT 6 * 7 AS n \\gset", "db=# \\echo :n", answer);

// These take the system's own interpreters, such as bash 3.2 on macOS.
for (
  const [name, argv] of [["the source", SOURCE], [
    "the build under test",
    REHEARSE,
  ]]
) {
  Deno.test(`${name} fails, fixes and passes a page in three languages`, async () => {
    using box = new Sandbox({ "README.md": page("41") });
    assert.match((await box.exec(argv)).stdout, /3 failed/);
    await box.exec([...argv, "--fix"]);
    assert.equal(box.read("README.md"), page("42"));
    const { code, stdout, stderr } = await box.exec(argv);
    assert.equal(code, 0, stdout + stderr);
  });
}
