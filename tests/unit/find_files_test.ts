import assert from "node:assert/strict";
import { relative } from "node:path";
import { findFiles } from "../../src/app/find_files.ts";
import { Sandbox, shell } from "../support/sandbox.ts";

function walk(box, pattern) {
  const links = [];
  const short = (path) => relative(box.folder, path);
  const found = findFiles(box.path(pattern), {
    onLink: (link) => links.push(short(link)),
  });
  return { files: found.map(({ path }) => short(path)), links };
}

Deno.test("the walk takes the pages that git would", async () => {
  const pages = [
    "build/a.md",
    "docs/build/b.md",
    "docs/build/b.draft.md",
    "docs/build/deep/c.md",
    "docs/build/deep/build/d.md",
    "docs/build/out/e.md",
    "docs/[x]/build/f.md",
    "docs/tracked.draft.md",
    "out/deep/tracked.md",
    "out/deep/g.md",
  ];
  using box = new Sandbox({
    ...Object.fromEntries(pages.map((name) => [name, ""])),
    ".gitignore": "build/\nout\n*.draft.md\n",
    "docs/.gitignore": "!/build/\n!/*/build/\n",
    "out/.gitignore": "!*.md\n",
  });
  await box.sh("git init -q; git add -f docs/tracked* out/deep/tracked.md");
  for (const folder of [".", "docs", "docs/build", "docs/build/deep"]) {
    const listed = await box.sh(
      `git ls-files -co --exclude-standard -- ${folder} | grep 'md$'`,
    );
    assert.deepEqual(
      walk(box, folder).files.sort(),
      listed.trim().split("\n").sort(),
    );
  }
  assert.deepEqual(walk(box, "out").files.length, 2, "a named folder is taken");
});

Deno.test("the walk finds tracked pages under a hook's variables", async () => {
  using box = new Sandbox({
    ".gitignore": "build/\n",
    "docs/build/a.md": shell("$ true"),
  });
  await box.sh("git init -q; git add -f docs");
  const env = { GIT_DIR: ".git", GIT_INDEX_FILE: ".git/index" };
  assert.equal((await box.check(["docs"], { env })).statuses, "passed");
});

Deno.test("the walk names a linked folder only if it hides a page", async () => {
  using box = new Sandbox({ "docs/a.md": "", "manual/b.md": "", "art/c": "" });
  await box.sh(
    "cd docs; ln -s . again; ln -s ../manual chapters; ln -s ../art art; ln -s ../docs ../manual/back; ln -s loop loop",
  );
  const expected = { files: ["docs/a.md"], links: ["docs/chapters"] };
  assert.deepEqual(walk(box, "docs"), expected);
  assert.deepEqual(walk(box, "docs/**/*.md"), expected);
  assert.deepEqual(walk(box, ".").links, []);
  assert.deepEqual(walk(box, "docs/chapters").files, ["docs/chapters/b.md"]);
});
