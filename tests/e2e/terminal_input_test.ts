import assert from "node:assert/strict";
import { Sandbox, shell } from "../support/sandbox.ts";

const repl = (prompt, after = "") =>
  `n=1; while read -p "${prompt} " line; do echo $((line)); n=$((n + 1)); done; ${after}`;

/** What is shown, the program, the page's lines, and the command's status. */
const CASES = [
  ["ends at a prompt", repl(">>>", "echo Bye"), [">>> 1+1", "2", ""], "passed"],
  [
    "ends at a numbered prompt",
    repl("In [$n]:"),
    ["In [1]: 1+1", "2"],
    "passed",
  ],
  [
    "confirms its end",
    repl("db>", "read -p 'Really exit? '"),
    ["db> 1", "1"],
    "passed",
  ],
  ["drifts before its last prompt", repl(">>>"), [">>> 1+1", "3"], "failed"],
  [
    "ends before any prompt",
    `echo Loaded; ${repl(">>>")}`,
    ["Loaded"],
    "error",
  ],
  ["asks again", repl("Port:"), ["Port: 80", "80"], "error"],
  [
    "asks about the next file",
    repl("Delete a$n?"),
    ["Delete a1? 1", "1"],
    "error",
  ],
  ["asks above its prompt", "read -p '> '; echo 'Licence?'; read -p '> '", [
    "> demo",
  ], "error"],
  [
    "refuses an empty answer",
    "while read -p 'Name> '; do echo Required; done",
    ["Name>"],
    "error",
  ],
  [
    "asks after its prompt",
    repl(">>>", "read -p 'Save? '"),
    [">>> 1", "1"],
    "error",
  ],
  ["reads its only line", "read", ["All good"], "error"],
  [
    "reads its last line",
    "echo Checking; read",
    ["Checking", "All good"],
    "error",
  ],
  [
    "reads a middle line",
    "echo A; read; echo Done",
    ["A", "3 rows", "Done"],
    "error",
  ],
  ["reads all its lines", "grep absent; true", ["one", "two"], "error"],
  ["reads after a question", "read -p 'Name: '; read", [
    "Name: demo",
    "Created",
  ], "error"],
  ["asks on the line above", "echo 'Go on?'; read; echo Done", [
    "Go on?",
    "yes",
    "Done",
  ], "passed"],
  ["shows a menu", "echo Choose one; echo 1. red; read", [
    "Choose one",
    "1. red",
    "1",
  ], "passed"],
  [
    "repeats the line",
    "echo Hi; read n; echo Bye $n",
    ["Hi", "Ada", "Bye Ada"],
    "passed",
  ],
  ["reads first", "read n; echo $((n * 2))", ["21", "42"], "passed"],
  ["reads up to ^D", "cat >/dev/null", ["one", "^D"], "passed"],
  ["reads a listed answer", "echo Ready; read", ["Ready", "go"], "passed"],
];

Deno.test("on a terminal, only input is typed, and a page may end at a prompt", async (t) => {
  using box = new Sandbox({
    "rehearse.yaml":
      "{ terminal: true, answers: [{ after: Ready, type: go }] }",
    "README.md": CASES.map(([, , lines], at) =>
      shell(`$ bash ${at}.sh`, ...lines)
    ).join(""),
    ...Object.fromEntries(
      CASES.map(([, program], at) => [`${at}.sh`, program]),
    ),
  });
  const page = box.read("README.md");
  const { commands } = await box.check(["--fix"]);
  for (const [at, [name, , , status]] of CASES.entries()) {
    await t.step(
      `a program that ${name}`,
      () =>
        assert.equal(
          commands[at].status,
          status.replace("failed", "fixed"),
          commands[at].reason,
        ),
    );
  }
  assert.equal(box.read("README.md"), page.replace("1+1\n3", "1+1\n2"));
});
