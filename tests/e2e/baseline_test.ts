import assert from "node:assert/strict";
import { Sandbox, shell } from "../support/sandbox.ts";

const STALE = shell("$ echo new", "old");

function project(files = {}) {
  return new Sandbox({
    "rehearse.yaml": "files: docs\nbaseline: known.json\n",
    "docs/a.md": STALE + shell("$ true"),
    "docs/b.md": STALE + shell("$ ls /nowhere", "x"),
    ...files,
  });
}

function listed(box) {
  return Object.entries(JSON.parse(box.read("known.json")).files).flatMap((
    [path, entries],
  ) => entries.map(({ command }) => `${path} ${command}`));
}

Deno.test("a known failure is skipped in JUnit, and gets no annotation", async () => {
  using box = project();
  await box.run(["--update-baseline"]);
  const { code, stdout, stderr } = await box.run(
    ["--reporter=junit", "--annotate=always", "--fail-fast", "."],
    { cwd: "docs" },
  );
  assert.equal(code, 0);
  assert.match(
    stdout,
    /<testsuites [^>]*tests="4" failures="0" errors="0" skipped="3"/,
  );
  assert.equal(stderr, "");
});

Deno.test("--update-baseline and --fix change only the entries of the files run", async () => {
  using box = project();
  await box.run(["--update-baseline", "docs/b.md"]);
  await box.run(["--update-baseline", "docs/a.md"]);
  const all = [
    "docs/a.md echo new",
    "docs/b.md echo new",
    "docs/b.md ls /nowhere",
  ];
  await box.run(["--diff"]);
  assert.deepEqual(listed(box), all);
  const { code, statuses } = await box.check(["--fix", "docs/b.md:2"]);
  assert.deepEqual([code, statuses], [0, "fixed"]);
  assert.deepEqual(listed(box), [all[0], all[2]]);
});

Deno.test("a damaged or newer baseline is an error, and stays", async () => {
  for (
    const [text, message] of [
      ["<<<<<<< HEAD", /known.json: the baseline is damaged/],
      [
        '{"version": 1, "files": {"a": [{}]}}',
        /damaged \(at files.a.0.command/,
      ],
      ['{"version": 3}', /known.json: .* newer rehearse/],
    ]
  ) {
    using box = project({ "known.json": text });
    const { code, stderr } = await box.run(["--update-baseline"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
    assert.equal(box.read("known.json"), text);
    assert.equal((await box.run(["--update-baseline", "--force"])).code, 0);
  }
});
