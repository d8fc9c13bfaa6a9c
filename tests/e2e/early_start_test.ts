import assert from "node:assert/strict";
import { assertPasses, directive, fence, Sandbox } from "../support/sandbox.ts";

const EXAMPLE = fence("pycon", ">>> 1", "1");

/** The folders in which a Python was started for this page, with "temp" for a scratch one. */
async function startsFor(page, config = "") {
  using box = new Sandbox({
    "README.md": page,
    "rehearse.yaml": `env: { PYTHONPATH: "HOOKS" }\n${config}`,
    "hooks/sitecustomize.py":
      'import os\nprint(os.getcwd(), file=open(os.path.dirname(__file__) + "/log", "a"))\n',
    "hooks/log": "",
  });
  box.write(
    "rehearse.yaml",
    box.read("rehearse.yaml").replace("HOOKS", box.path("hooks")),
  );
  assertPasses(await box.check());
  assert.deepEqual(box.leftovers(), []);
  return box.read("hooks/log").trim().split("\n")
    .map((folder) => folder === box.folder ? "here" : "temp");
}

for (
  const [what, page, config, starts] of [
    ["nothing", EXAMPLE, "", ["here"]],
    ["the config", EXAMPLE, "workdir: temp", ["temp"]],
    ["front matter", `---\nrehearse: { workdir: temp }\n---\n${EXAMPLE}`, "", [
      "temp",
    ]],
    ["a later setup", EXAMPLE + directive("setup true"), "", ["temp"]],
    [
      "a rule",
      EXAMPLE + fence("text", "a"),
      "blocks: [{ tag: text, file: a }]",
      ["temp"],
    ],
  ]
) {
  Deno.test(`an interpreter starts once, and where it belongs, if ${what} moves the page`, async () => {
    assert.deepEqual(await startsFor(page, config), starts);
  });
}

Deno.test("an interpreter that started early is not used after another has run", async () => {
  using box = new Sandbox({
    "README.md": fence("pycon", ">>> 1  # doctest: +SKIP") +
      fence(
        "console",
        "$ echo 'import builtins; builtins.x = 2' >sitecustomize.py",
      ) +
      fence("pycon", ">>> x", "2"),
  });
  const { statuses } = await box.check(["--env", `PYTHONPATH=${box.folder}`]);
  assert.equal(statuses, "skipped passed passed");
  assert.deepEqual(box.leftovers(), []);
});
