import assert from "node:assert/strict";
import { applyFixes } from "../../src/core/fix/edits.ts";
import { fixFor } from "../../src/core/fix/fix.ts";
import { soundFixes } from "../../src/core/fix/verify.ts";
import { diagnose } from "../../src/core/judge/diagnosis.ts";
import { outcomeOf } from "../../src/core/judge/outcome.ts";
import { brief, documentOf } from "../support/reading.ts";
import { directive, fence, shell } from "../support/sandbox.ts";

const PASTE = [{ tag: ["bash", "python", "sql"], paste: true }];
const read = (page, blocks) => documentOf(page, { blocks });

for (
  const [name, blocks, page, steps] of [
    ["no tag", [{ tag: "", skip: true }], fence("", "$ a") + shell("$ b"), [
      "2 skip bash: a",
      "5 bash: b",
    ]],
    [
      "info's group",
      [{ info: 'title="(.+)"', file: "$1" }],
      fence('yaml title="a"', "x"),
      ["1 file: x"],
    ],
    [
      "only the last paragraph",
      [{ after: "one", skip: true }],
      `one\n\ntwo\n${shell("$ a")}`,
      ["5 bash: a"],
    ],
    [
      "a heading ends at its like",
      [{ heading: "A", skip: true }],
      `# A\n## B\n${shell("$ a")}# C\n${shell("$ b")}`,
      ["4 skip bash: a", "8 bash: b"],
    ],
    [
      "a later rule wins",
      [{ tag: "console", skip: true }, { contains: "^\\$ b", skip: false }],
      shell("$ a") + shell("$ b"),
      ["2 skip bash: a", "5 bash: b"],
    ],
    [
      "a command, and not its neighbours",
      [{ command: ["^a$", "^c"], skip: true }],
      shell("$ a", "$ ab", "$ c d"),
      ["2 skip bash: a", "3 bash: ab", "4 skip bash: c d"],
    ],
    [
      "a command of a skipped block",
      [{ tag: "console", skip: true }, { command: "b", skip: false }],
      shell("$ a", "$ b"),
      ["2 skip bash: a", "3 bash: b"],
    ],
    [
      "a command that shows a file",
      [{ command: "^cat (.+)", file: "$1" }],
      shell("$ cat a", "x", "y", "", "$ ls", "a"),
      ["2 file: x|y", "2 bash: cat a", "6 bash: ls -> a"],
    ],
    [
      "a file that is shown in the next block",
      [...PASTE, { command: "^cat (.+)", file: "$1" }],
      fence("bash", "cat a") + fence("output", "x"),
      ["2 file: x", "2 bash: cat a"],
    ],
    ["a comment wins", PASTE, directive("file=a") + fence("bash", "x"), [
      "2 file: x",
    ]],
    [
      "paste spares a file",
      [{ info: "title", file: "a" }, ...PASTE],
      fence("bash title", "x"),
      ["1 file: x"],
    ],
    [
      "a group stays one word",
      [{ after: "Needs (.+)", if: "test -e $1" }],
      `Needs a; b\n${shell("$ a")}`,
      ["2 if: test -e 'a; b'", "3 bash: a"],
    ],
    [
      "a shell's statements",
      PASTE,
      fence("bash", "f() {", "", "  a", "}", "# no", "f"),
      ["2 bash: f() {||  a|}", "7 bash: f"],
    ],
    ["a cell", PASTE, fence("python", "a", "", "b"), ["2 python: a||b"]],
    [
      "a fence deep in a list",
      PASTE,
      "- a\n\n      ```python\n      b\n      ```\n",
      ["4 python: b"],
    ],
    [
      "which does not run unasked",
      [],
      "- a\n\n      ```pycon\n      >>> b\n      ```\n",
      [],
    ],
    ["prompts beat paste", PASTE, fence("bash", "$ a", "b"), [
      "2 bash: a -> b",
    ]],
    [
      "a late prompt is not pasted",
      PASTE,
      fence("bash", "Try:", "$ a", "rm b"),
      [],
    ],
    [
      "result comments",
      PASTE,
      fence(
        "python",
        "a  # => 1",
        "'# => 2'",
        "b",
        "#> 3",
        "#> 4",
        "",
        "#> prose",
      ),
      ["2 python: a -> 1", "3 python: '# => 2'", "4 python: b -> 3|4"],
    ],
    [
      "an output block",
      [],
      shell("$ a", "1", "$ b", "$ c") + fence("output", "2"),
      ["2 bash: a -> 1", "4 bash: b", "5 bash: c -> 2"],
    ],
    [
      "no output after prose",
      [],
      `${shell("$ a")}\nText\n${fence("output", "2")}`,
      ["2 bash: a"],
    ],
    [
      "no output across a container",
      [],
      `${shell("$ a")}\n::: solution\n\n${fence("output", "2")}`,
      ["2 bash: a"],
    ],
    [
      "no output across a heading",
      [{ tag: "text", output: true }],
      `${shell("$ a")}# B\n${fence("text", "2")}`,
      ["2 bash: a"],
    ],
    [
      "no output past an unread block",
      [{ tag: "text", output: true }],
      shell("$ a") + fence("bash", "b") + fence("text", "2"),
      ["2 bash: a"],
    ],
    [
      "a table under a query",
      PASTE,
      `${fence("sql", "SELECT 1;")}\n| a |\n| - |\n`,
      ["2 psql: SELECT 1; -> | a ||| - |"],
    ],
    [
      "no table under a statement",
      PASTE,
      `${fence("sql", "DROP TABLE a;")}\n| a |\n| - |\n`,
      ["2 psql: DROP TABLE a;"],
    ],
    [
      "a hand-over and back",
      [],
      shell("$ python3", "Python 3", ">>> 1", "1", "$ a"),
      ["2 hand-over: python3", "4 python: 1 -> 1", "6 bash: a"],
    ],
    ["no hand-over to a script", [], shell("$ python3 a.py", ">>> 1"), [
      "2 bash: python3 a.py -> >>> 1",
    ]],
    ["no hand-over in a pipe", [], shell("$ a | python3", ">>> 1"), [
      "2 bash: a | python3 -> >>> 1",
    ]],
  ]
) {
  Deno.test(`rules: ${name}`, () =>
    assert.deepEqual(
      read(page, blocks).steps.flatMap((
        step,
      ) => [...step.conditions ?? [], step]).map(brief),
      steps,
    ));
}

Deno.test("later blocks go on in a REPL until a shell prompt", () => {
  const page = shell("$ python3", ">>> a") + fence("pycon", ">>> b", "$ c") +
    fence("pycon", ">>> d");
  const [, a, b, c, d] = read(page, []).steps.map(({ scope }) => scope.session);
  assert.deepEqual([b, c, d], [a, "", ""]);
  assert.notEqual(a, "");
});

for (
  const page of [
    fence("bash", "make"),
    fence("", "~/app$ ls"),
    `${shell("$ a")}\nText\n${fence("output", "1")}`,
  ]
) {
  Deno.test(`the rule that is offered reads ${JSON.stringify(page)}`, async () => {
    const { parse } = await import("yaml");
    const [{ reason }] = read(page, []).unread;
    assert.deepEqual(
      read(page, parse(reason.slice(reason.indexOf("- {")))).unread,
      [],
    );
  });
}

for (
  const [name, page, output, fixed] of [
    [
      "an empty output block",
      `> ${["```", "$ a", "```", "```output", "```"].join("\n> ")}\n`,
      "1\n",
      `> ${["```", "$ a", "```", "```output", "1", "```"].join("\n> ")}\n`,
    ],
    [
      "a comment after code",
      fence("python", "f()  # => 1"),
      "2\n3\n",
      fence("python", "f()  # => 2", "     # => 3"),
    ],
    [
      "comments inside a statement",
      fence("python", "if a:", "    f()", "    #> 1", "    #> 2"),
      "2\n",
      fence("python", "if a:", "    f()", "    #> 2"),
    ],
    [
      "a result that has gone",
      fence("python", "f()", "# => 1"),
      "",
      fence("python", "f()", "# =>"),
    ],
  ]
) {
  Deno.test(`a fix rewrites ${name}`, () => {
    const document = read(page, PASTE);
    const outcome = outcomeOf(document.steps.at(-1), {
      kind: "finished",
      output,
      exitCode: 0,
    });
    const fix = fixFor(diagnose(outcome, []), { force: false });
    assert.equal(
      applyFixes(document, soundFixes(document, [fix])),
      fixed,
    );
  });
}

Deno.test("next-tag looks at the next block only, and not past a heading", () => {
  const text = [
    fence("sh", "echo prose") + "It prints:\n" + fence("TEXT", "a"),
    fence("sh", "echo far") + fence("json", "1") + fence("text", "a"),
    fence("sh", "echo heading") + "# Next\n" + fence("text", "a"),
    fence("sh", "echo bare") + fence("", "a"),
    fence("sh", "echo last"),
  ].join("");
  const pastedBefore = (tags) =>
    documentOf(text, { blocks: [{ tag: "sh", "next-tag": tags, paste: true }] })
      .steps.map(({ text }) => text);
  assert.deepEqual(pastedBefore("text"), ["echo prose"]);
  assert.deepEqual(pastedBefore(""), ["echo bare"]);
  assert.deepEqual(pastedBefore(["json", "text"]), ["echo prose", "echo far"]);
});
