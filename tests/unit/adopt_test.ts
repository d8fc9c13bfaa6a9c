import assert from "node:assert/strict";
import { parse } from "yaml";
import { configText } from "../../src/app/adopt/config_text.ts";
import { rootsOf, survey } from "../../src/app/adopt/survey.ts";
import { bestTrial, evidenceIn, nextAids } from "../../src/app/adopt/trials.ts";
import { failedInAny } from "../../src/app/baseline.ts";
import { format } from "../../src/formats/markdown.ts";
import { splitSource } from "../../src/model/source.ts";
import { BUILT_INS } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

function configFor(files, isInstalled = () => true) {
  const pages = Object.entries(files).map(([path, text]) => ({
    path,
    blocks: format.scan(splitSource(text), path),
  }));
  return parse(configText(survey(pages, BUILT_INS, isInstalled))) ?? {};
}

/** Each rule without its patterns, such as "tag=sh paste". */
function rulesFor(text) {
  return (configFor({ "a.md": text }).blocks ?? []).map((rule) =>
    Object.keys(rule).map((name) => name === "tag" ? `tag=${rule.tag}` : name)
      .join(" ")
  );
}

const CONVENTIONS = {
  "a transcript needs no rule": [shell("$ ls") + fence("output", "a")],
  "code that shows nothing is left unread": [
    fence("bash", "make") + fence("python", "x >> 1  # a -> b"),
  ],
  "an output block": [
    fence("bash", "ls") + fence("output", "a"),
    "tag=bash paste",
  ],
  "a result comment": [fence("python", "1 + 1  # => 2"), "tag=python paste"],
  "a file, a command and announced output": [
    "Given a sample.yml file of:\n" + fence("yaml", "a: 1") +
    fence("bash", "cat sample.yml") +
    "will output\n" + fence("yaml", "a: 1"),
    "tag=bash paste",
    "after output",
    "after file",
  ],
  "words that also announce a transcript": [
    shell("$ ls") + "You should see:\n" + fence("text", "a") +
    "You should see:\n" + shell("$ ls", "a"),
  ],
  "a file from a title": [
    fence('json title="a.json"', "1") + shell("$ cat a.json", "1"),
    "info file",
  ],
  "a title that nothing uses": [
    fence('json title="a.json"', "1") + shell("$ ls"),
  ],
  "a function above its use": [
    fence("sh", "f() { :; }") + shell("$ f"),
    "tag=sh contains paste",
  ],
  "a function that nothing calls": [
    fence("sh", "f() { :; }") + shell("$ find"),
  ],
  "a table below a query": [
    fence("sql", "SELECT 1 AS a;") + "\n| a |\n| - |\n| 1 |\n",
    "tag=sql paste",
  ],
  "a prompt of its own": [shell("~/app$ ls"), "contains prompt"],
  "a mark that it is not run": [
    fence('python {test="skip"}', "x"),
    "info skip",
  ],
  "a quoted page": ["````markdown\n" + fence("python", "1  # => 1") + "````\n"],
};

for (const [name, [text, ...rules]] of Object.entries(CONVENTIONS)) {
  Deno.test(`the survey: ${name}`, () =>
    assert.deepEqual(rulesFor(text), rules));
}

Deno.test("the survey turns on the REPLs that are seen and installed", () => {
  const files = {
    "a.md": fence("js", "> 1", "1") + fence("", "sqlite> SELECT 1;"),
  };
  assert.deepEqual(configFor(files).use.sort(), ["node", "sqlite3"]);
  assert.deepEqual(configFor(files, ({ name }) => name === "node").use, [
    "node",
  ]);
});

Deno.test("numbered pages are a tutorial only if one builds on another", () => {
  const first = { "t/1.md": shell("$ mkdir app") };
  assert.deepEqual(
    configFor({ ...first, "t/2.md": shell("$ cd app") }).overrides,
    [{ files: "t", isolate: "folder" }],
  );
  assert.deepEqual(
    configFor({ ...first, "t/2.md": shell("$ mkdir app", "$ cd app") }),
    {},
  );
});

Deno.test("files are named by the deepest folders that cover them", () => {
  assert.deepEqual(
    rootsOf(["README.md", "a/b/c/1.md", "a/b/cd/2.md", "d/3.md"]),
    ["README.md", "a/b", "d"],
  );
});

Deno.test("any text stays text in the config", () => {
  const odd = [
    "a: b",
    "#c",
    "'d\"",
    "e\nf: g",
    "[h], {i}",
    "true",
    "\\j\u2028",
    "k".repeat(99),
  ];
  const text = configText({
    exclude: odd.map((value) => ({ value, saw: value })),
    overrides: [{ value: { files: odd, match: "words" }, saw: "a\nb: c" }],
  });
  assert.deepEqual(parse(text), {
    exclude: odd,
    overrides: [{ files: odd, match: "words" }],
  });
});

Deno.test("a page keeps only the aids that turn failures into passes", () => {
  const trial = (aids, ...remedies) => ({
    aids,
    results: remedies.map((remedy, line) => ({
      line,
      remedy,
      status: remedy ? "failed" : "passed",
    })),
  });
  const [hash, terminal, float] = [{ varies: ["hash"] }, { terminal: true }, {
    varies: ["date", "float"],
  }];
  const plain = trial([], hash, terminal, float);
  assert.deepEqual(nextAids([plain]), ["hash", "terminal"]);
  const helped = trial(["hash", "terminal"], null, terminal, float);
  const harmed = trial(["hash", "terminal"], {}, {}, {});
  assert.deepEqual(nextAids([plain, helped]), ["hash"]);
  assert.deepEqual(nextAids([plain, harmed]), ["hash"]);
  const last = trial(["hash"], null, terminal, float);
  assert.equal(bestTrial([plain, helped, last]), last);
  assert.equal(bestTrial([plain, harmed]), plain);
});

Deno.test("a lucky pass in the best run is flaky, and what an aid mended is not", () => {
  const trial = (aids, changes = {}) => ({
    aids,
    results: ["id", "show", "pick"].map((command, line) => ({
      command,
      line,
      status: changes[command] ? "failed" : "passed",
      actual: changes[command] ? "other" : "shown",
      exitCode: 0,
      standing: { own: { command, ...changes[command] && { kind: "output" } } },
      ...changes[command],
    })),
  });
  const changes = {
    id: { remedy: { varies: ["hash"] } },
    show: { exitCode: 128 },
    pick: {},
  };
  const best = trial(["hash"]);
  const entriesWith = (other) =>
    failedInAny([other, best].map((run) => evidenceIn(run, best)));
  assert.deepEqual(entriesWith(trial([], changes)), [
    { command: "pick", kind: "output", flaky: true },
  ]);
  assert.deepEqual(entriesWith(trial(["terminal"], changes)), []);
});

Deno.test("a long list of folders becomes the whole folder", () => {
  assert.deepEqual(rootsOf([..."abcdefghi"].map((name) => `${name}/1.md`)), [
    ".",
  ]);
});
