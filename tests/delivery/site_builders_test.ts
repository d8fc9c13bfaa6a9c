import assert from "node:assert/strict";
import { PATH_WITH_BINARY } from "../support/release.ts";
import { ROOT, Sandbox, shell } from "../support/sandbox.ts";

const BUILDERS = {
  MkDocs: {
    argv: ["mkdocs", "build"],
    files: (options) => ({
      "mkdocs.yml": JSON.stringify({
        site_name: "x",
        hooks: [`${ROOT}/integrations/rehearse_mkdocs.py`],
        extra: { rehearse: options },
      }),
    }),
  },
  Sphinx: {
    argv: ["sphinx-build", "-q", "docs", "site"],
    files: (options) => ({
      "docs/conf.py": `import json, sys
sys.path.append("${ROOT}/integrations")
extensions = ["myst_parser", "rehearse_sphinx"]
globals().update({"rehearse_" + k: v for k, v in json.loads('${
        JSON.stringify(options)
      }').items()})`,
    }),
  },
};

const RIGHT = shell("$ echo new", "new");
const WRONG = shell("$ echo new", "old");
const DRIFT = /index\.md:4: .*the output differs/;

for (const [name, { argv, files }] of Object.entries(BUILDERS)) {
  for (
    const [what, page, options, passes, message] of [
      ["passes a right page", RIGHT, {}, true],
      ["fails a wrong page, with file and line", WRONG, {}, false, DRIFT],
      ["only warns when not strict", WRONG, { strict: false }, true, DRIFT],
      ["can be turned off", WRONG, { enabled: false }, true],
      ["passes on files and flags", WRONG, {
        files: ["index.md"],
        args: ["--match", "ignore"],
      }, true],
      [
        "fails on a file that rehearse cannot read",
        `<!-- rehearse: skp -->\n${RIGHT}`,
        {},
        false,
        /index.md:3: unknown/,
      ],
      [
        "fails when there is nothing to check",
        "",
        {},
        false,
        /nothing to check/,
      ],
      [
        "fails without the binary",
        RIGHT,
        { binary: "absent" },
        false,
        /cannot run absent/,
      ],
    ]
  ) {
    Deno.test(`${name} ${what}`, async () => {
      using box = new Sandbox({
        ...files(options),
        "docs/index.md": `# Title\n\n${page}`,
      });
      const { code, stdout, stderr } = await box.exec(argv, {
        env: { PATH: PATH_WITH_BINARY },
      });
      assert.equal(code === 0, passes, stdout + stderr);
      if (message) assert.match(stdout + stderr, message);
      else assert.doesNotMatch(stdout + stderr, /index\.md:\d/);
    });
  }
}

Deno.test("MkDocs, as it serves, runs a page again only once its text changes", async () => {
  using box = new Sandbox({
    ...BUILDERS.MkDocs.files({}),
    "docs/index.md": shell("$ echo ran >>$TMPDIR/note.txt"),
    // Each build loads the config anew in one process, as under `mkdocs serve`.
    "serve.py": `from mkdocs.commands.build import build
from mkdocs.config import load_config
for addition in "", "", "More prose.", "":
    with open("docs/index.md", "a") as page:
        page.write(addition)
    build(load_config())`,
  });
  await box.sh(`$(sed -n '1s/^#!//p' "$(command -v mkdocs)") -B serve.py`, {
    env: { PATH: PATH_WITH_BINARY },
  });
  assert.equal(box.read("../tmp/note.txt"), "ran\nran\n");
});

Deno.test("Sphinx fails a wrong reStructuredText page, with file and line", async () => {
  using box = new Sandbox({
    ...BUILDERS.Sphinx.files({}),
    "docs/index.rst": "Title\n=====\n\n>>> 1 + 1\n3\n",
  });
  const { code, stderr } = await box.exec(BUILDERS.Sphinx.argv, {
    env: { PATH: PATH_WITH_BINARY },
  });
  assert.equal(code, 1);
  assert.match(stderr, /index\.rst:4: .*the output differs/);
});
