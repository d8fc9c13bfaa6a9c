import assert from "node:assert/strict";
import { parse } from "yaml";
import { advise } from "../../shells/python/advice.ts";
import { configText } from "../../src/features/adopt/config.ts";
import { offersFor } from "../../src/features/adopt/proposals.ts";
import { Prover } from "../../src/features/adopt/prover.ts";
import { entriesFrom } from "../../src/features/adopt/observations.ts";
import { filesFor } from "../../src/features/adopt/placement.ts";
import { scopeOf } from "../../src/features/adopt/scope.ts";
import { guardsFor } from "../../src/features/adopt/skips.ts";
import { causesOf, OTHER_OUTPUT } from "../../src/report/causes.ts";
import { pageOf, projectOf, stepsUnder } from "../support/adoption.ts";
import { brief } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

const pre = (name, text) => `<pre class="${name}">\n${text}\n</pre>\n`;

for (
  const [name, text, ...offers] of [
    [
      "nothing more for a transcript",
      shell("$ ls") + fence("output", "a"),
      "2 bash: ls -> a",
    ],
    [
      "nothing for code that shows nothing",
      fence("python", "x >> 1  # a -> b") + fence("bash", "ls"),
    ],
    [
      "the nearer of two examples",
      fence("bash", "ls") + fence("python", "f()") + fence("", "a"),
      "5 python: f() -> a",
    ],
    [
      "a result comment",
      fence("python", "1 + 1  # => 2"),
      "2 python: 1 + 1 -> 2",
    ],
    [
      "a block and its output",
      fence("bash", "ls") + fence("", "a"),
      "2 bash: ls -> a",
    ],
    [
      "nothing for two commands",
      fence("bash", "ls") + "The result:\n" + fence("bash", "ls -l"),
    ],
    [
      "nothing where a line may be output",
      fence("bash", "ls", "notes.txt") + fence("", "a"),
    ],
    [
      "no output rule that takes a transcript after the same words",
      fence("python", "f()") + "It prints:\n" + fence("python", "1") +
      "# B\nIt prints:\n" + fence("python", ">>> 2", "2"),
      "2 python: f() -> 1",
      "11 python: 2 -> 2",
    ],
    ["nothing for bare text", fence("", "notes.txt") + fence("", "a")],
    [
      "a prompt, and no paste",
      fence("bash", "> ls", "ls") + fence("", "a"),
      "2 bash: ls -> ls",
    ],
    [
      "nothing for a listing of programs",
      fence("bash", "ls bin", "echo") + fence("", "a"),
    ],
    ["nothing for what find prints", fence("", "./clean.sh") + fence("", "a")],
    [
      "nothing for announced output",
      "It prints:\n" + fence("", "echo a") + "And:\n" + fence("", "a"),
    ],
    [
      "nothing for what npm prints",
      fence("", "> shop@1.0.0 clean", "> echo a"),
    ],
    ["nothing for what diff prints", fence("", "> ls a", "1c1", "> pear")],
    ["nothing for a check mark", fence("", "✓ echo works", "a")],
    ["an indented prompt", fence("sh", " $ ls", "a"), "2 bash: ls -> a"],
    ["a symbol as a prompt", fence("", "▶ ls", "a"), "2 bash: ls -> a"],
    [
      "output that opens with a program's name",
      pre("in", "ls --help") + pre("out", "ls"),
      "2 bash: ls --help -> ls",
    ],
    [
      "the pair, and not the command above it",
      pre("alone", "ls") + pre("in", "ls -l") + pre("out", "a"),
      "5 bash: ls -l -> a",
    ],
    [
      "a table below a query",
      fence("sql", "SELECT 1 AS a;") + "\n| a |\n| - |\n| 1 |\n",
      "2 psql: SELECT 1 AS a; -> | a ||| - ||| 1 |",
    ],
    [
      "nothing for a block marked as not run",
      fence('python {test="skip"}', "1  # => 1"),
    ],
    [
      "nothing for a quoted page",
      "````markdown\n" + fence("python", "1  # => 1") + "````\n",
    ],
  ]
) {
  Deno.test(`before any run, the table offers ${name}`, () => {
    assert.deepEqual(
      stepsUnder(offersFor(pageOf(text)), text).map(brief),
      offers,
    );
  });
}

/** Proves a page of these commands. `matches` says which of them match under the offers that it is given. */
function proved(commands, offers, matches) {
  const page = pageOf(commands.map((name) => shell(`$ ${name}`, "x")).join(""));
  const { steps } = page.document;
  const propose = () =>
    Object.entries(offers).map(([why, target]) => ({
      why,
      targets: steps.filter(({ text }) => text === target),
      options: { env: { [why]: "" } },
    }));
  function runUnder(taken) {
    const passes = matches(
      Object.fromEntries(taken.map(({ why }) => [why, true])),
    );
    const commands = steps.map((step) => ({
      step,
      command: step.text,
      exitCode: 0,
      status: passes[step.text] ? "passed" : "failed",
      isCompared: passes[step.text],
    }));
    return {
      files: new Map([["a.md", { commands }]]),
      startedAt: 0,
      endedAt: 0,
    };
  }
  const prover = new Prover([page], runUnder([]), propose);
  for (const trials of [prover.grow(), prover.settle([])]) {
    for (let next = trials.next(); !next.done;) {
      next = trials.next(runUnder(next.value.offers));
    }
  }
  return prover.offers.map(({ why }) => why).sort().join(" ");
}

Deno.test("the prover keeps an offer that makes output match, and not one that does not", () => {
  const matches = (has) => ({ a: has.good });
  assert.equal(proved(["a", "b"], { good: "a", idle: "b" }, matches), "good");
});

Deno.test("the prover keeps two offers that one output needs", () => {
  const matches = ({ first, second }) => ({ a: first && second });
  assert.equal(
    proved(["a"], { first: "a", second: "a" }, matches),
    "first second",
  );
});

Deno.test("the prover drops an offer whose target a later one mended", () => {
  const matches = ({ good }) => ({ a: good });
  assert.equal(proved(["a"], { idle: "a", good: "a" }, matches), "good");
});

Deno.test("the prover refuses an offer that turns a pass into a failure, and keeps the rest of its batch", () => {
  const matches = ({ good, bad }) => ({ a: good, b: bad, c: bad, d: !bad });
  assert.equal(
    proved(["a", "b", "c", "d"], { good: "a", bad: "b" }, matches),
    "good",
  );
});

Deno.test("an output that draws on chance does not count against an offer", () => {
  const matches = ({ good }) => ({ a: good, shuf: !good });
  assert.equal(proved(["a", "shuf"], { good: "a" }, matches), "good");
});

Deno.test("a skip names the marked commands and no others, and in a sandboxed copy spares what is harmless there", () => {
  const text = shell(
    "$ rm a",
    "$ git clone ../b",
    "$ git clone https://example.com/c",
    "$ echo rm; echo sudo",
    "$ true && sudo ls",
    "$ git push origin main",
  );
  const skipped = (options) => {
    const page = pageOf(text, options);
    const [{ offers: [{ options: { skip } }] }] = guardsFor([{
      page,
      steps: page.document.steps,
    }]);
    return pageOf(text, { skip }).document.steps.filter((step) =>
      step.skipReason
    )
      .map(({ line }) => line);
  };
  assert.deepEqual(skipped({}), [2, 3, 4, 6, 7]);
  assert.deepEqual(skipped({ workdir: "here", sandbox: true }), [
    2,
    3,
    4,
    6,
    7,
  ]);
  assert.deepEqual(skipped({ sandbox: true }), [4, 6, 7]);
});

Deno.test("an option stands at the top unless a page lacks it, and then goes to the widest folders without such a page", () => {
  const offer = { why: "", targets: [], options: { cwd: "." } };
  const placed = (...paths) => {
    const all = ["a.md", "b/1.md", "b/2.md", "b/c/3.md"].map((path) =>
      Object.assign(new Prover([pageOf(shell("$ ls"), {}, path)]), {
        offers: paths.includes(path) ? [offer] : [],
      })
    );
    return filesFor(offer, all);
  };
  assert.equal(placed("a.md", "b/1.md", "b/2.md", "b/c/3.md"), undefined);
  assert.deepEqual(placed("b/1.md", "b/2.md", "b/c/3.md"), ["b"]);
  assert.deepEqual(placed("b/1.md", "b/c/3.md"), ["b/!(2.md)"]);
  assert.deepEqual(placed("a.md", "b/1.md"), ["a.md", "b/1.md"]);
});

Deno.test("files names the entries at the top, with the README and the docs, or the whole folder if they are many", () => {
  const filesFor = (documents, ...prose) =>
    scopeOf(documents.map((path) => ({ page: { path } })), {
      prose,
      named: [],
      left: new Map(),
      base: [],
    }).clauses[0].options.files;
  assert.deepEqual(filesFor(["a/b/1.md"], "README.md", "docs/2.md", "b/3.md"), [
    "README.md",
    "a",
    "docs",
  ]);
  assert.deepEqual(filesFor([..."abcdefghi"].map((name) => `${name}/1.md`)), [
    ".",
  ]);
});

Deno.test("any text stays text in the config", () => {
  const odd = [
    "a: b",
    "#c",
    "'d\"",
    "e\nf: g",
    " h\n",
    "[h], {i}",
    "true",
    "",
    ".inf",
    "a\n\n  b\t\n# c",
    "\x7f\x85",
    "\\j\u2028",
    "^\x1b$",
    "k".repeat(99),
  ];
  for (const value of odd) {
    const options = {
      exclude: odd,
      setup: { [value]: [value] },
      blocks: [{ command: odd }],
    };
    const offers = [{ why: value, options }];
    const short = [{ why: value, options: { cwd: value } }];
    const text = configText([], [{ offers }, { offers, files: odd }, {
      offers: short,
      files: ["a"],
    }]);
    const level = { ...options, setup: { [value]: value } };
    const overrides = [{ files: odd, ...level }, { files: ["a"], cwd: value }];
    assert.deepEqual(parse(text), { ...level, overrides });
  }
});

Deno.test("an offer adds to the user's lists and setups, and changes no other option of theirs", () => {
  const base = [{
    why: "",
    options: { path: ["a"], cwd: "a", setup: { sh: "a" } },
  }];
  const offers = [{
    why: "",
    options: { path: ["b"], cwd: "b", setup: { sh: ["b"] } },
  }];
  const level = { path: ["a", "b"], cwd: "a", setup: { sh: "a\nb" } };
  assert.deepEqual(
    parse(configText(base, [{ offers }, { offers, files: ["c"] }])),
    { ...level, overrides: [{ files: ["c"], ...level }] },
  );
});

Deno.test("a failure is flaky if it passed once, or printed something else", () => {
  const run = (...outputs) => ({
    commands: outputs.map((actual, line) => ({
      line,
      actual,
      status: actual === "ok" ? "passed" : "failed",
      baselineMatch: {
        own: { command: `c${line}`, ...actual !== "ok" && { kind: "output" } },
      },
    })),
  });
  assert.deepEqual(
    entriesFrom([run("ok", "a", "b", "ok"), run("a", "a", "c", "ok")]),
    [
      { command: "c0", kind: "output", flaky: true },
      { command: "c1", kind: "output" },
      { command: "c2", kind: "output", flaky: true },
    ],
  );
});

Deno.test("Sphinx's flags are read as people write them", () => {
  const project = projectOf({
    "docs/conf.py":
      "doctest_default_flags = (\n    doctest.ELLIPSIS  # NOT a flag\n    | doctest.NORMALIZE_WHITESPACE\n)\n",
  });
  const [{ options }] = advise({ command: "1", path: "m.py", project });
  assert.deepEqual(options["doctest-flags"], [
    "ELLIPSIS",
    "NORMALIZE_WHITESPACE",
  ]);
});

Deno.test("failures are grouped by their own message, the commonest first, each with what it stops", () => {
  const error = (actual, more) => ({
    actual,
    exitCode: 1,
    problem: { kind: "wrong-output" },
    ...more,
  });
  const commands = [
    { actual: "other", exitCode: 0, problem: { kind: "wrong-output" } },
    error("reading\nError: no ledger at line 3\n    at main (a.js:1)"),
    error(
      'Traceback (most recent call last):\n  File "a", line 1\nKeyError: 1',
    ),
    error("Error: no ledger at line 14"),
    { status: "skipped", blockedBy: { line: 3 } },
    error("no such name", { causedBy: 3 }),
    { status: "passed" },
  ].map((result, at) => ({ status: "known", line: at + 1, ...result }));
  assert.deepEqual(
    causesOf([{ path: "a.md", commands }]).map((
      { message, places },
    ) => [message, ...places.map(({ line }) => line)]),
    [["KeyError: 1", 3, 5, 6], ["Error: no ledger at line 3", 2, 4], [
      OTHER_OUTPUT,
      1,
    ]],
  );
});
