import assert from "node:assert/strict";
import { relative } from "node:path";
import { findFiles } from "../../src/app/find_files.ts";
import { Sandbox, shell } from "../support/sandbox.ts";

function walk(box, pattern) {
  const short = ({ path }) => relative(box.folder, path);
  const found = findFiles(box.path(pattern));
  return {
    files: found.filter(({ link }) => !link).map(short),
    links: found.filter(({ link }) => link)
      .map((each) => `${each.link} ${short(each)}`),
  };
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
  const expected = {
    files: ["docs/a.md"],
    links: ["folder docs/chapters", "broken docs/loop"],
  };
  assert.deepEqual(walk(box, "docs"), expected);
  assert.deepEqual(walk(box, "docs/**/*.md"), expected);
  assert.deepEqual(walk(box, ".").links, ["broken docs/loop"]);
  assert.deepEqual(walk(box, "docs/chapters").files, ["docs/chapters/b.md"]);
});

Deno.test("the walk asks each repository, and heeds the user's own excludes", async () => {
  const pages = ["a", "mine", "inner/b", "inner/out", "out"];
  using box = new Sandbox({
    ...Object.fromEntries(pages.map((name) => [`${name}.md`, ""])),
    ".gitignore": "/out.md\nb.md\n",
    "inner/.gitignore": "out.md\n",
    excludes: "mine.md\n",
  });
  await box.sh(
    'git init -q; git init -q inner; git config core.excludesFile "$PWD/excludes"',
  );
  assert.deepEqual(walk(box, ".").files, ["a.md", "inner/b.md"]);
});

Deno.test("where git has no answer, the walk reads the .gitignore files", () => {
  const pages = ["a", "venv/b", "build/c", "deep/build/d", "deep/build/e.tmp"];
  using box = new Sandbox({
    ...Object.fromEntries(pages.map((name) => [`docs/${name}.md`, ""])),
    ".git": "gitdir: elsewhere\n",
    ".gitignore": "venv\nbuild/\n*.tmp.md\n",
    "docs/deep/.gitignore": "!build/\n",
  });
  assert.deepEqual(walk(box, "docs").files, [
    "docs/a.md",
    "docs/deep/build/d.md",
  ]);
  assert.deepEqual(walk(box, "docs/venv").files, ["docs/venv/b.md"]);
});

Deno.test("a broken link is passed over with a warning, also by --adopt", async () => {
  using box = new Sandbox({
    "docs/a.md": shell("$ true"),
    "docs/.gitignore": "own.md",
  });
  await box.sh(
    "cd docs; for name in b.md own.md logo.png; do ln -s nowhere $name; done",
  );
  for (const args of [["docs"], ["docs/*.md"], ["--adopt", "--force"]]) {
    const { code, stderr } = await box.run(args);
    assert.equal(code, 0, stderr);
    assert.deepEqual(stderr.match(/\S+(?= is a broken link)/g), ["docs/b.md"]);
  }
  assert.equal(
    (await box.run(["docs/b.md"])).code,
    2,
    "a named one is an error",
  );
});

Deno.test("source code is no document, whether a glob or the shell names it", async () => {
  const text = "\n    $ echo new\n    old\n    code();\n";
  const sources = ["a.C", "b.rb", "c.h.in", "Makefile", "tool"];
  using box = new Sandbox({
    ...Object.fromEntries(sources.map((name) => [name, `#!/bin/sh\n${text}`])),
    "notes.txt": text,
    NOTES: text,
  });
  const fixed = async (...args) =>
    (await box.check(["--fix", ...args])).files.map(({ path }) => path);
  assert.deepEqual(await fixed(...sources, "NOTES"), ["NOTES"]);
  assert.deepEqual(await fixed("*.{C,rb,txt}"), ["notes.txt"]);
  assert.match(
    (await box.run(["*.{C,rb}"])).stderr,
    /a\.C is source code, and was left out, with 1 more: set read-as/,
  );
  for (const name of sources) assert.ok(box.read(name).endsWith(text));
  assert.deepEqual(await fixed("--read-as=markdown", "b.rb"), ["b.rb"]);
});
