import assert from "node:assert/strict";
import { PATH_WITH_BINARY, publishRepository } from "../support/release.ts";
import { BINARY, Sandbox, shell } from "../support/sandbox.ts";

const PAGES = {
  "repo/README.md": shell("$ echo new", "old"),
  "repo/prose.md": "# No transcript\n",
};

function preCommit(box, args, PATH = PATH_WITH_BINARY) {
  return box.exec(["pre-commit", ...args], {
    cwd: "repo",
    env: { PATH, PRE_COMMIT_HOME: box.path("cache") },
  });
}

Deno.test("the two hooks check and fix, from this repository's URL", async () => {
  using box = new Sandbox(PAGES);
  const url = await publishRepository(box);
  await box.sh("git init -q; git add -A", { cwd: "repo" });
  const hook = (id, file, path) =>
    preCommit(box, ["try-repo", url, id, "--files", file], path);

  assert.equal((await hook("rehearse", "prose.md")).code, 0);
  // With no binary on PATH, the hook runs from source.
  for (const path of [PATH_WITH_BINARY, Deno.env.get("PATH")]) {
    const { code, stdout } = await hook("rehearse", "README.md", path);
    assert.equal(code, 1);
    assert.match(stdout, /FAIL {2}README.md:2/);
  }
  assert.match(
    (await hook("rehearse-fix", "README.md")).stdout,
    /files were modified/,
  );
  assert.equal(box.read("repo/README.md"), shell("$ echo new", "new"));
  assert.equal((await hook("rehearse", "README.md")).code, 0);
});

Deno.test("the entry from --init needs no address, and runs the configured check whatever has changed", async () => {
  using box = new Sandbox({
    ...PAGES,
    "repo/OLD.MKD": PAGES["repo/README.md"],
  });
  await box.sh(`git init -q; "${BINARY}" --init; git add -A`, { cwd: "repo" });
  const { code, stdout } = await preCommit(box, ["run", "--files", "prose.md"]);
  assert.equal(code, 1);
  assert.match(stdout, /FAIL {2}README.md:2/);
  assert.doesNotMatch(stdout, /OLD.MKD/);
});
