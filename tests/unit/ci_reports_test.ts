import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { annotationsFor, stepSummary } from "../../src/report/github.ts";
import { junitReport } from "../../src/report/junit.ts";

function file(path, ...commands) {
  return {
    path,
    commands: commands.map((details, at) => ({
      step: { kind: "command" },
      line: at + 1,
      adapter: "bash",
      command: "true",
      status: "passed",
      expected: "",
      actual: "",
      exitCode: 0,
      durationMs: 0,
      ...details,
    })),
  };
}

function valuesOf(attribute, files) {
  const pattern = new RegExp(`<testcase[^>]* ${attribute}="(.*?)"`, "g");
  return [...junitReport(files).matchAll(pattern)].map((match) => match[1]);
}

function headsOf(result) {
  return annotationsFor(result, ".").map((line) => line.split(",title")[0]);
}

Deno.test("JUnit class names end in the page's name, and differ", () => {
  const names = {
    "docs/install.md": "docs.install",
    "docs/install.rst": "docs.install_rst",
    "./v1.2/a.b.md": "v1_2.a_b",
    "v1_2/a_b.md": "v1_2.a_b (2)",
    "/README.md": "README",
  };
  const files = Object.keys(names).map((path) => file(path, {}));
  assert.deepEqual(valuesOf("classname", files), Object.values(names));
});

Deno.test("JUnit names hold no line, and repeats are numbered", () => {
  const commands = ["ls", "ls (2)", "ls", "ls"].map((command) => ({ command }));
  assert.deepEqual(
    valuesOf("name", [file("a.md", ...commands)]),
    ["ls", "ls (2)", "ls (2) (2)", "ls (3)"],
  );
});

Deno.test("a knock-on failure gets no annotation", () => {
  const failed = { status: "failed", reason: "differs" };
  assert.deepEqual(
    headsOf(file("a.md", failed, { ...failed, causedBy: 1 })),
    ["::error file=a.md,line=1"],
  );
});

Deno.test("a warning is shown in CI, as text, and fails nothing", () => {
  const warned = file("a.md", { warning: "<a>\n::error::b" });
  assert.deepEqual(annotationsFor(warned, "."), [
    "::warning file=a.md,line=1,title=rehearse::<a>%0A::error::b",
  ]);
  assert.match(
    junitReport([warned]),
    /failures="0"[^]*"><system-err>warning: &#60;a&#62;&#10;::error::b</,
  );
});

const failure = (actual) => ({
  step: { kind: "command" },
  line: 2,
  adapter: "bash",
  command: "cat page",
  status: "failed",
  reason: "the output differs",
  expected: "",
  actual,
  exitCode: 0,
  durationMs: 0,
});

Deno.test("Markdown in a step's summary stays text", () => {
  const commands = [failure("</pre>\n\n# big [link](x) <img src=x>\n```")];
  const page = new MarkdownIt({ html: true }).render(
    stepSummary([{ path: "*a*\n\n# b.md", commands, unread: [] }]),
  );
  assert.deepEqual(
    [...new Set(page.match(/<\w+/g))].sort(),
    ["<code", "<h3", "<p", "<pre", "<span"],
  );
});

Deno.test("a step's summary stays under GitHub's limit, and counts what it leaves out", () => {
  const commands = Array(5000).fill(failure("é".repeat(200)));
  const text = stepSummary([{ path: "a.md", commands, unread: [] }]);
  assert.ok(new TextEncoder().encode(text).length < 1024 * 1024);
  const shown = text.match(/<pre>/g).length;
  assert.ok(text.includes(`${5000 - shown} more failures`));
});
