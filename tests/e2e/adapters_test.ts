import assert from "node:assert/strict";
import { join } from "node:path";
import {
  assertPasses,
  checkPage,
  fence,
  ROOT,
  Sandbox,
} from "../support/sandbox.ts";

const example = (...names) =>
  Deno.readTextFileSync(join(ROOT, "examples", ...names));

for (
  const [name, tag, slow, output] of [
    [
      "sqlite3",
      "sql",
      "sqlite> WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n FROM r) SELECT count(*) FROM r;",
      "fig,3",
    ],
    ["node", "js", "> while (true);", "[ 'PEAR', 'FIG' ]"],
    ["ruby", "irb", ">> sleep", "24"],
    ["fish", "fish", "> sleep 100", "PEAR"],
  ]
) {
  // All four were the examples of 0.1.0, and must keep working unedited.
  const folder = name === "fish"
    ? "examples/adapters"
    : "tests/cases/configured";
  const read = (file) => Deno.readTextFileSync(join(ROOT, folder, name, file));
  const config = { "rehearse.yaml": read("rehearse.yaml") };
  const page = read("README.md");

  Deno.test(`the ${name} example passes, and is mended when it drifts`, async () => {
    assertPasses(await checkPage(page, [], config));
    const fix = await checkPage(page.replace(`\n${output}\n`, "\nwrong\n"), [
      "--fix",
    ], config);
    assert.deepEqual([fix.summary.fixed, fix.page], [1, page]);
  });

  Deno.test(`the ${name} example is interrupted at a timeout`, async () => {
    const { commands, summary } = await checkPage(fence(tag, slow) + page, [
      "--timeout",
      "2",
    ], config);
    assert.deepEqual([commands[0].reason, summary.failed], [
      "timed out after 2 s",
      1,
    ]);
    // Off a terminal, sqlite3 ends at an interrupt.
    assert.equal(summary.skipped > 0, name === "sqlite3");
  });
}

for (
  const [name, output] of [
    ["lua", "FIG"],
    ["redis", '2) "fig"'],
    ["tcl", "FIG"],
    ["guile", "FIG"],
  ]
) {
  Deno.test(`the ${name} example passes with no sentinel, and is mended when it drifts`, async () => {
    const config = {
      "rehearse.yaml": example("adapters", name, "rehearse.yaml"),
    };
    const page = example("adapters", name, "README.md");
    assertPasses(await checkPage(page, [], config));
    const fix = await checkPage(page.replace(`\n${output}\n`, "\nwrong\n"), [
      "--fix",
    ], config);
    assert.deepEqual([fix.summary.fixed, fix.page], [1, page]);
  });
}

Deno.test("the examples of the five built-ins pass with no Deno on PATH", async () => {
  const names = ["bash", "zsh", "sh", "python", "psql"];
  using box = new Sandbox(
    Object.fromEntries(
      names.map((name) => [`${name}.md`, example(`${name}.md`)]),
    ),
  );
  const folders = Deno.env.get("PATH").split(":");
  const PATH = (await box.sh(
    `for folder in ${
      folders.map((each) => `'${each}'`).join(" ")
    }; do [ -e "$folder/deno" ] || printf %s: "$folder"; done`,
  )).slice(0, -1);
  const result = await box.check(["."], { env: { PATH } });
  assertPasses(result);
  assert.deepEqual(
    new Set(result.commands.map(({ adapter }) => adapter)),
    new Set(names),
  );
});

Deno.test("a sentinel that never answers shows both sides of the exchange", async () => {
  const { code, stderr } = await checkPage(fence("", "x> 1"), [], {
    "rehearse.yaml":
      "adapters:\n  mute:\n    command: [sh, -c, 'echo banner; cat >/dev/null']\n" +
      "    prompt: x>\n    sentinel: say {marker} {status}\n    startup-timeout: 1\n",
  });
  assert.equal(code, 2);
  assert.match(
    stderr,
    /did not answer its sentinel[^]*sent:\n +say \w+ 0\n +received:\n +banner/,
  );
});

Deno.test("init, send, status and languages come from config", async () => {
  const config = `adapters:
  tiny:
    command: [sh]
    init: greeting=hello; echo dropped
    prompt: '>'
    languages: [tiny]
    send: eval {command:sh} </dev/null
    sentinel: echo {marker} {status}
    status: $?
`;
  const page = fence(
    "tiny",
    '> echo "$greeting\'s {marker}"; (exit 4)',
    "hello's {marker}",
    "[4]",
  ) + fence("text", "> quoted");
  assert.equal(
    (await checkPage(page, [], { "rehearse.yaml": config })).statuses,
    "passed",
  );
});

Deno.test("an entry under a built-in's name keeps its driver", async () => {
  assertPasses(
    await checkPage(fence("pycon", ">>> __debug__", "False"), [], {
      "rehearse.yaml": "adapters: {python: {command: [python3, -O]}}",
    }),
  );
});
