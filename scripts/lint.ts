/** Formatting, lint and types, for every language in the repository. */
import { findProgram } from "../src/os/program.ts";
import { install, needs, tryToInstall } from "./prerequisites.ts";
import { DENO, fail, run } from "./shell.ts";

const SHELL_SCRIPTS = [
  ".ci/run",
  "install.sh",
  "scripts/deno",
  "integrations/action.sh",
  "integrations/pre_commit.sh",
  "shells/bash.init.bash",
  "shells/sh.init.sh",
  "src/os/watchdog.sh",
];
const PYTHON = ["integrations", "shells/python", "shells/ipython"];

/** The Python that has MkDocs and Sphinx, whose types the plug-ins use. */
function documentationPython(): string {
  const script = findProgram("mkdocs", Deno.env.toObject()) ??
    fail("cannot find mkdocs");
  return Deno.readTextFileSync(script).split("\n")[0].split(/#!|\s+/).findLast(
    Boolean,
  ) ?? "";
}

await install([
  needs("shellcheck"),
  needs("mkdocs"),
  needs("sphinx-build", { debian: "python3-sphinx", conda: "sphinx" }),
]);
await run([DENO, "fmt", "--check"]);
await run([DENO, "lint"]);
await run([
  DENO,
  "check",
  "--quiet",
  "mod.ts",
  "src",
  "shells",
  "scripts",
  "examples",
]);
await run([DENO, "doc", "--lint", "--quiet", "mod.ts"], { stdout: "null" });
await run(["shellcheck", ...SHELL_SCRIPTS]);

// Debian has no package of these, or one too old.
const absent = await tryToInstall(
  ["actionlint", "ruff", "mypy"].map((name) =>
    needs(name, { debian: undefined })
  ),
);
if (absent.length === 0) {
  await run([
    "sh",
    "-c",
    "actionlint .github/workflows/*.yml src/app/init/workflow.yaml",
  ]);
  await run(["ruff", "check", "--quiet", ...PYTHON]);
  await run(["ruff", "format", "--quiet", "--check", ...PYTHON]);
  await run([
    "mypy",
    "--strict",
    "--python-executable",
    documentationPython(),
    ...PYTHON,
  ]);
} else {
  const cause = `${absent.join(", ")} cannot be installed without micromamba`;
  if (Deno.env.get("CI")) fail(cause);
  console.log(`Notice: workflows and Python files were not linted: ${cause}.`);
}
