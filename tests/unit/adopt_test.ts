import assert from "node:assert/strict";
import { parse } from "yaml";
import { advise } from "../../shells/python/advice.ts";
import { configFor } from "../../src/features/adopt/config.ts";
import {
  configText,
  Noted,
  plain,
} from "../../src/features/adopt/config_text.ts";
import { unluckyIn } from "../../src/features/adopt/evidence.ts";
import { entriesFrom } from "../../src/features/adopt/known.ts";
import { offersFor } from "../../src/features/adopt/proposals.ts";
import { Prover } from "../../src/features/adopt/prover.ts";
import { rootsOf } from "../../src/features/adopt/scope.ts";
import { cover } from "../../src/features/adopt/selectors.ts";
import { skipsFor } from "../../src/features/adopt/skips.ts";
import { summaryOf } from "../../src/features/adopt/summary.ts";
import { draftOf, pageOf, projectOf } from "../support/adoption.ts";
import { fence, shell } from "../support/sandbox.ts";

const pre = (name, text) => `<pre class="${name}">\n${text}\n</pre>\n`;

for (
  const [name, text, ...offers] of [
    ["nothing for a transcript", shell("$ ls") + fence("output", "a")],
    [
      "nothing for code that shows nothing",
      fence("python", "x >> 1  # a -> b") + fence("bash", "ls"),
    ],
    [
      "the nearer of two examples",
      fence("bash", "ls") + fence("python", "f()") + fence("", "a"),
      "4 paste, 7 output",
    ],
    ["a result comment", fence("python", "1 + 1  # => 2"), "1 paste"],
    [
      "a block and its output",
      fence("bash", "ls") + fence("", "a"),
      "1 paste, 4 output",
    ],
    [
      "nothing for two commands",
      fence("bash", "ls") + "The result:\n" + fence("bash", "ls -l"),
    ],
    [
      "nothing where a line may be output",
      fence("bash", "ls", "notes.txt") + fence("", "a"),
    ],
    ["nothing for bare text", fence("", "notes.txt") + fence("", "a")],
    [
      "a prompt, and no paste",
      fence("bash", "> ls", "ls") + fence("", "a"),
      "1 prompt",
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
    ["an indented prompt", fence("sh", " $ ls", "a"), "1 prompt"],
    ["a symbol as a prompt", fence("", "▶ ls", "a"), "1 prompt"],
    [
      "output that opens with a program's name",
      pre("in", "ls --help") + pre("out", "ls"),
      "1 paste, 4 output",
    ],
    [
      "the pair, and not the command above it",
      pre("alone", "ls") + pre("in", "ls -l") + pre("out", "a"),
      "4 paste, 7 output",
    ],
    [
      "a table below a query",
      fence("sql", "SELECT 1 AS a;") + "\n| a |\n| - |\n| 1 |\n",
      "1 paste",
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
      offersFor(pageOf(text)).map(({ selections }) =>
        selections.map(({ sample, directive }) =>
          `${sample.block.line} ${Object.keys(directive)}`
        ).join(", ")
      ),
      offers,
    );
  });
}

/** Proves a page of these commands. `matches` says which of them match under the offers that it is given. */
function proved(commands, offers, matches) {
  const page = pageOf(shell(...commands.flatMap((name) => [`$ ${name}`, "x"])));
  const { steps } = page.document;
  const propose = ({ results }) =>
    Object.entries(offers).flatMap(([why, target]) => {
      const { step, status } = results.find(({ command }) =>
        command === target
      );
      return status === "passed"
        ? []
        : { why, targets: [step], options: { env: { [why]: "" } } };
    });
  const prover = new Prover(page, propose);
  let count = 0;
  for (const trials of [prover.start(), prover.prove()]) {
    for (let next = trials.next(); !next.done;) {
      const has = Object.fromEntries(
        next.value.offers.map(({ why }) => [why, true]),
      );
      const fates = matches(has, count++);
      const results = steps.map((step) => {
        const fate = fates[step.text];
        return fate === true
          ? {
            step,
            command: step.text,
            status: "passed",
            isCompared: true,
            exitCode: 0,
          }
          : { step, command: step.text, status: "failed", exitCode: fate || 1 };
      });
      next = trials.next({ results, startedAt: 0, endedAt: 0 });
    }
  }
  return prover.offers.map(({ why }) => why).sort().join(" ");
}

Deno.test("the prover keeps an offer that makes output match, and not one that only changes the failure", () => {
  const matches = (has) => ({ a: has.good, b: has.idle ? 2 : 1 });
  assert.equal(proved(["a", "b"], { good: "a", idle: "b" }, matches), "good");
});

Deno.test("the prover keeps two offers that one output needs", () => {
  const matches = ({ first, second }) => ({ a: first && (second || 2) });
  assert.equal(
    proved(["a"], { first: "a", second: "a" }, matches),
    "first second",
  );
});

Deno.test("the prover drops an offer whose target another one mended", () => {
  const matches = ({ good }) => ({ a: good, b: good });
  assert.equal(proved(["a", "b"], { good: "a", idle: "b" }, matches), "good");
});

Deno.test("the prover refuses an offer that turns a pass into a failure, and keeps the rest of its batch", () => {
  const matches = ({ good, bad }) => ({ a: good, b: bad, c: bad, d: !bad });
  assert.equal(
    proved(["a", "b", "c", "d"], { good: "a", bad: "b" }, matches),
    "good",
  );
});

Deno.test("a pass by luck does not count against an offer", () => {
  const matches = ({ good }, count) => ({ a: good, b: count === 0 });
  assert.equal(proved(["a", "b"], { good: "a" }, matches), "good");
});

Deno.test("a skip names the marked commands, and in a sandboxed copy spares what is harmless there", () => {
  const text = shell(
    "$ rm a",
    "$ git clone ../b",
    "$ git clone https://example.com/c",
    "$ echo rm; echo sudo",
  );
  const skipped = (options) => {
    const page = pageOf(text, options);
    return skipsFor(page, page.document.steps, new Map()).map(({ targets }) =>
      targets[0].line
    );
  };
  assert.deepEqual(skipped({ workdir: "copy" }), [2, 3, 4]);
  assert.deepEqual(skipped({ workdir: "here", sandbox: true }), [2, 3, 4]);
  assert.deepEqual(skipped({ workdir: "copy", sandbox: true }), [4]);
});

Deno.test("an option stands at the top only if every page has it, and names a folder only if all its pages do", () => {
  const configWith = (...paths) =>
    plain(
      configFor(
        {},
        ["a.md", "b/1.md", "b/2.md", "b/c/3.md"].map((path) =>
          draftOf(
            pageOf(shell("$ ls"), {}, path),
            paths.includes(path)
              ? [{ why: "", targets: [], options: { cwd: "." } }]
              : [],
          )
        ),
      ),
    );
  assert.deepEqual(configWith("a.md", "b/1.md", "b/2.md", "b/c/3.md"), {
    cwd: ".",
  });
  assert.deepEqual(configWith("b/1.md", "b/2.md", "b/c/3.md"), {
    overrides: [{ files: ["b"], cwd: "." }],
  });
  assert.deepEqual(configWith("a.md", "b/1.md", "b/2.md").overrides[0].files, [
    "a.md",
    "b/1.md",
    "b/2.md",
  ]);
});

Deno.test("files names the entries at the top, or the whole folder if they are many", () => {
  assert.deepEqual(rootsOf(["README.md", "a/b/1.md", "a/c/2.md"]), [
    "README.md",
    "a",
  ]);
  assert.deepEqual(rootsOf([..."abcdefghi"].map((name) => `${name}/1.md`)), [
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
    "\\j\u2028",
    "^\x1b$",
    "k".repeat(99),
  ];
  const config = {
    exclude: odd.map((value) => new Noted(value, value)),
    setup: Object.fromEntries(
      odd.map((value) => [value, new Noted(value, value)]),
    ),
    blocks: [new Noted({ command: odd }, "a\nb: c")],
  };
  assert.deepEqual(parse(configText(config)), plain(config));
});

Deno.test("a failure is flaky if it passed once, or printed something else", () => {
  const run = (...outputs) =>
    outputs.map((actual, at) => ({
      actual,
      status: actual === "ok" ? "passed" : "failed",
      baselineMatch: {
        own: { command: `c${at}`, ...actual !== "ok" && { kind: "output" } },
      },
    }));
  assert.deepEqual(
    entriesFrom([run("ok", "a", "b", "ok"), run("a", "a", "c", "ok")]),
    [
      { command: "c1", kind: "output" },
      { command: "c2", kind: "output", flaky: true },
      { command: "c0", kind: "output", flaky: true },
    ],
  );
});

Deno.test("a name from conftest.py comes with only the imports that it needs", () => {
  const project = projectOf({
    "pkg/conftest.py":
      'import pytest\nimport os, numpy as np\nfrom a import b\n\ndef f(doctest_namespace):\n    doctest_namespace["np"] = np\n    doctest_namespace["c"] = b.c\n',
  });
  const setupFor = (name) =>
    advise({ name, command: name, path: "pkg/sub/m.py", project }).map((
      { setup },
    ) => setup);
  assert.deepEqual(setupFor("np"), ["import os, numpy as np"]);
  assert.deepEqual(setupFor("c"), ["from a import b\nc = b.c"]);
  assert.deepEqual(setupFor("other"), []);
  assert.deepEqual(setupFor("Path"), ["from pathlib import Path"]);
});

Deno.test("pytest's settings are read as people write them", () => {
  const project = projectOf({
    "pyproject.toml": 'doctest_optionflags = ["NUMBER"]  # NOT a flag\n',
    "conftest.py":
      'from kit import (\n    Cart,\n)\n\ndef f(doctest_namespace):\n    cart = Cart("fig")\n    doctest_namespace["cart"] = cart\n',
  });
  const [flags, names] = [undefined, "cart"].map((name) =>
    advise({ name, command: "cart", path: "m.py", project })[0]
  );
  assert.deepEqual(flags.doctestFlags, ["NUMBER"]);
  assert.equal(names.setup, 'from kit import Cart\ncart = Cart("fig")');
});

Deno.test("the summary takes for drift neither a remark nor what follows an error", () => {
  const text = shell("$ a", "one two", "$ jq", "x", "$ b", "y") +
    shell("$ jq .", "z") +
    fence(
      "python",
      "1  # => 1 (the first)",
      'a  # => {"a":1} (in any order)',
      "b  # => a number below ten",
      "c  # => 2 (the second)",
    );
  const { steps } =
    pageOf(text, { blocks: [{ tag: "python", paste: true }] }).document;
  const differs = (actual) => ({
    actual,
    exitCode: 0,
    problem: { kind: "wrong-output" },
  });
  const lacks = {
    exitCode: 127,
    problem: { kind: "missing", missing: { kind: "program", name: "jq" } },
  };
  const commands = [
    differs("one three"),
    lacks,
    differs("w"),
    lacks,
    differs("1"),
    differs("{'a': 1}"),
    differs("7"),
    differs("3"),
  ].map((result, at) => {
    const { line, text: command, expected } = steps[at];
    return {
      step: steps[at],
      line,
      command,
      expected: expected.join("\n"),
      status: "known",
      ...result,
    };
  });
  const files = [{ path: "a.md", commands, unread: [] }];
  assert.deepEqual(
    summaryOf({ files, nearMisses: new Map(), excluded: 0 }).filter((line) =>
      !line.startsWith("    ")
    ),
    [
      "Compared: 0 of 8 shown outputs. The check is worth little until some are.",
      "Only run: 0 commands, with no output to compare.",
      "Likely drift: 2.",
      "  a.md:2: a",
      "  a.md:17: c",
      "Other known failures: 6. To mend them:",
      "  install `jq`: 3 (first at a.md:4)",
      "  show the result alone, with any remark on a line of its own: 3 (first at a.md:14)",
    ],
  );
});

Deno.test("a block that has a twin costs the config one rule, and no list of all the others", () => {
  const others = [..."abcdefgh"].map((name) => fence("bash", `cat ${name}`));
  const page = pageOf(fence("bash", "ls").repeat(2) + others.join(""));
  const [wanted, ...unwanted] = [...page.samples.values()].map((sample) => (
    { sample, code: sample.block.lines }
  ));
  assert.deepEqual(
    cover([wanted], unwanted, { isRevocable: true }).map((each) =>
      each.selector
    ),
    [{ tag: "bash", contains: "^ls" }],
  );
});

Deno.test("a miss is bad luck only if the command has missed in another way", () => {
  const { steps } = pageOf(shell("$ dice", "4", "$ stale", "4")).document;
  const run = (...outputs) => ({
    results: outputs.map((actual, at) => (
      {
        step: steps[at],
        actual,
        exitCode: 0,
        problem: { kind: "wrong-output" },
      }
    )),
  });
  const runs = [run("1", "5"), run("2", "5")];
  assert.deepEqual(unluckyIn(runs[1], runs), ["2:dice"]);
});
