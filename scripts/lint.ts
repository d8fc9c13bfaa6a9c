/** Formatting, lint and types, for every language in the repository. */
import { findProgram, runHelper } from "../src/core/os/program.ts";
import { install, needs, tryToInstall } from "./prerequisites.ts";
import { DENO, fail, ROOT } from "./shell.ts";

const SHELL_SCRIPTS = [
  ".ci/run",
  "install.sh",
  "scripts/deno",
  "integrations/action.sh",
  "integrations/pre_commit.sh",
  "shells/bash.init.bash",
  "shells/posix/pasted.sh",
  "shells/sh.init.sh",
  "src/core/os/watchdog.sh",
];
const PYTHON = [
  "integrations",
  "shells/python",
  "shells/ipython",
  "src/features/compat/mdoctest",
];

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
const checks = [
  [DENO, "fmt", "--check"],
  [DENO, "lint"],
  [DENO, "check", "--quiet", "mod.ts", "src", "shells", "scripts", "examples"],
  [DENO, "doc", "--lint", "--quiet", "mod.ts"],
  ["shellcheck", ...SHELL_SCRIPTS],
];

// Debian has no package of these, or one too old.
const absent = await tryToInstall(
  ["actionlint", "ruff", "mypy"].map((name) =>
    needs(name, { debian: undefined })
  ),
);
if (absent.length === 0) {
  checks.push(
    [
      "sh",
      "-c",
      "actionlint .github/workflows/*.yml src/features/init/workflow.yaml",
    ],
    ["ruff", "check", "--quiet", ...PYTHON],
    ["ruff", "format", "--quiet", "--check", ...PYTHON],
    [
      "mypy",
      "--strict",
      "--python-executable",
      documentationPython(),
      ...PYTHON,
    ],
  );
} else {
  const cause = `${absent.join(", ")} cannot be installed without micromamba`;
  if (Deno.env.get("CI")) fail(cause);
  console.log(`Notice: workflows and Python files were not linted: ${cause}.`);
}

// They run side by side, so each one's output is held until all have ended.
const results = await Promise.all(
  checks.map((argv) => runHelper(argv, { cwd: ROOT })),
);
for (const [at, { success, output }] of results.entries()) {
  if (!success) {
    console.error(`${output}\n\nThis failed: ${checks[at].join(" ")}\n`);
  }
}
if (results.some(({ success }) => !success)) fail("lint found faults");
console.log(`Passed ${checks.length} lint checks.`);
