/**
 * Installs what is missing, lints, compiles, and runs every test; those that start rehearse
 * start the binary. With --online, the build needs current Deno's runtime.
 */
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "../src/core/os/program.ts";
import { realPython } from "../tests/support/python.ts";
import { buildExecutable } from "./executable.ts";
import {
  GNU_SHELL,
  install,
  installToolchain,
  isOnPath,
  needs,
  NEW_NODE,
  NEW_PYTHON,
  NEW_SQLITE,
  PLAIN_REPLS,
  POSTGRESQL,
  PYTESTS,
  PYTHON_TEST_TOOLS,
} from "./prerequisites.ts";
import { BINARY, DENO, ROOT, succeeds } from "./shell.ts";

const EVERYWHERE = [
  needs("bash"),
  needs("zsh"),
  needs("python3", { conda: "python" }),
  POSTGRESQL,
];

const ON_LINUX = [
  ...[
    "asciidoctor",
    "bc",
    "chromium",
    "curl",
    "fish",
    "git",
    "perl",
    "pre-commit",
    "ruby",
    "tmux",
  ].map((name) => needs(name)),
  ...PLAIN_REPLS,
  needs("bwrap", { debian: "bubblewrap", conda: "bubblewrap" }),
  // Debian's is named ipython3.
  needs("ipython", { debian: undefined }),
  needs("irb", { debian: "ruby", conda: "ruby" }),
  needs("man", { debian: "man-db", conda: undefined }),
  needs("/usr/share/bash-completion/bash_completion", {
    debian: "bash-completion",
    conda: undefined,
  }),
  needs("myst-anchors", {
    debian: "python3-myst-parser",
    conda: "myst-parser",
  }),
  needs("node", { debian: "nodejs", conda: "nodejs" }),
  needs("php", { debian: "php-cli" }),
  needs("ps", { debian: "procps", conda: "procps-ng" }),
  needs("pytest", { debian: "python3-pytest" }),
  needs("vim"),
  needs("rst2html", { debian: "python3-docutils", conda: "docutils" }),
  needs("sqlite3", { conda: "sqlite" }),
  needs("tput", { debian: "ncurses-bin", conda: "ncurses" }),
];

/** The other tests, and the manual, count on Debian's programs, /proc or bubblewrap. */
const PORTABLE_TESTS = [
  "tests/e2e/smoke_test.ts",
  "tests/e2e/portable_test.ts",
  "tests/e2e/shell_cases_test.ts",
  "tests/e2e/other_cases_test.ts",
];

/** These start first, so that the quick files fill the end of the run and no core waits for a long one. */
const SLOW_TESTS = [
  "tests/e2e/*_cases_test.ts",
  "tests/e2e/endings_test.ts",
  "tests/scenarios/*_test.ts",
  "tests/formats/sphinx_test.ts",
  "tests/delivery/*_test.ts",
].flatMap((pattern) => globSync(pattern, { cwd: ROOT }));

const isLinux = Deno.build.os === "linux";
const onlineOnly = Deno.args.includes("--online");
const offline = !onlineOnly && isLinux && isOnPath("micromamba");

await install(isLinux ? [...EVERYWHERE, ...ON_LINUX] : EVERYWHERE);
await installToolchain(NEW_PYTHON);
if (isLinux) await installToolchain(NEW_NODE);
if (isLinux) await installToolchain(NEW_SQLITE);
if (isLinux) await installToolchain(PYTHON_TEST_TOOLS);
for (const each of isLinux ? PYTESTS : []) await installToolchain(each);
if (isLinux) await import("./lint.ts");
else await installToolchain(GNU_SHELL);

const runtime = await buildExecutable(BINARY, { offline, onlineOnly });
console.log(`Compiled dist/rehearse (${runtime}).`);

// A version manager's shim takes longer to start than Python does.
const python = realPython();
if (python !== findProgram("python3", Deno.env.toObject())) {
  Deno.env.set("PATH", `${dirname(python)}:${Deno.env.get("PATH")}`);
}

const report = join(ROOT, "dist", "tests.xml");
const testsPassed = await succeeds([
  DENO,
  "test",
  "-A",
  "--no-check",
  "--parallel",
  "--reporter=dot",
  `--junit-path=${report}`,
  ...isLinux ? [...SLOW_TESTS, "tests"] : PORTABLE_TESTS,
], {
  env: {
    REHEARSE_UNDER_TEST: BINARY,
    REHEARSE_BUILD_FLAG: offline ? "--offline" : "",
    // Many tests wait for a timeout or a server, and leave their core idle.
    DENO_JOBS: `${navigator.hardwareConcurrency + 2}`,
  },
});

if (isLinux) console.log("Checking the project's own documents.");
const documentsPassed = !isLinux || await succeeds([BINARY, "--quiet"]);

const [, tests, failures] =
  /tests="(\d+)" failures="(\d+)"/.exec(Deno.readTextFileSync(report)) ?? [];
console.log(`${Number(tests) - Number(failures)} passed, ${failures} failed`);
Deno.exit(testsPassed && documentsPassed ? 0 : 1);
