import assert from "node:assert/strict";
import { parse } from "yaml";
import { assertPasses, Sandbox, shell } from "../support/sandbox.ts";

const HOOKS = ".pre-commit-config.yaml";

Deno.test("--init writes three files, and a second run keeps them", async () => {
  using box = new Sandbox({ "README.md": shell("$ true") });
  assert.equal(
    (await box.run(["--init"])).stdout.match(/^created /gm).length,
    3,
  );
  assertPasses(await box.check());
  box.write("rehearse.yaml", "# mine\n");
  const hooks = box.read(HOOKS);
  assert.equal((await box.run(["--init"])).stdout.match(/^kept /gm).length, 3);
  assert.deepEqual([box.read("rehearse.yaml"), box.read(HOOKS)], [
    "# mine\n",
    hooks,
  ]);
});

Deno.test("--init does not hide the config of a folder above", async () => {
  using box = new Sandbox({ "rehearse.yaml": "", "docs/a.md": "" });
  assert.match(
    (await box.run(["--init"], { cwd: "docs" })).stdout,
    /^kept +\.\.\/rehearse.yaml/,
  );
});

Deno.test("every option that the new config shows is valid", async () => {
  using box = new Sandbox({ "README.md": shell("$ echo $GREETING", "hello") });
  await box.run(["--init"]);
  box.write(
    "rehearse.yaml",
    box.read("rehearse.yaml").replace(/^# (?=[a-z]+:| )/gm, ""),
  );
  assertPasses(await box.check());
});

for (
  const [what, before] of Object.entries({
    "keys after the list":
      "# top\nrepos:\n-   repo: meta # why\n    hooks:\n    -   id: identity\n\n# tail\nfail_fast: true\n",
    "CRLF and no final newline":
      "\ufeffrepos:\r\n  - repo: meta\r\n    hooks: [{id: identity}]",
    "a flow list": "repos: [{repo: meta, hooks: [{id: identity}]}] # note\n",
    "an empty list": "repos: []\n",
    "no list": "repos: # none yet\nfail_fast: true\n",
    "only a comment": "# nothing yet",
  })
) {
  Deno.test(`--init adds its hook to a config with ${what}`, async () => {
    using box = new Sandbox({ [HOOKS]: before });
    assert.equal((await box.run(["--init"])).code, 0);
    const after = box.read(HOOKS);
    const ids = parse(after).repos.flatMap(({ hooks }) =>
      hooks.map(({ id }) => id)
    );
    assert.deepEqual(
      ids.sort(),
      before.includes("identity") ? ["identity", "rehearse"] : ["rehearse"],
    );
    const kept = [...before].findIndex((character, at) =>
      after[at] !== character
    );
    assert.ok(kept === -1 || after.endsWith(before.slice(kept)), after);
  });
}

Deno.test("--init leaves a broken pre-commit config as it is", async () => {
  using box = new Sandbox({ [HOOKS]: "repos: [\n" });
  const { code, stderr } = await box.run(["--init"]);
  assert.deepEqual([code, box.read(HOOKS)], [2, "repos: [\n"]);
  assert.match(stderr, /pre-commit-config.yaml:\d+:\d+: invalid YAML/);
});
