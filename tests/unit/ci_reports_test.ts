import assert from "node:assert/strict";
import { annotationsFor } from "../../src/report/annotations.ts";
import { junitReport } from "../../src/report/junit.ts";

function file(path, ...commands) {
  return {
    path,
    commands: commands.map((details, at) => ({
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
