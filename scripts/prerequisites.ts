/** Installs the programs that the tests and the benchmark run: from Debian where it can, or else from conda-forge. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { findServerFolder } from "../shells/psql/binaries.ts";
import { findProgram, isExecutable } from "../src/core/os/program.ts";
import { fail, ROOT, run } from "./shell.ts";

export interface Prerequisite {
  /** Its name, or the whole path of a file that is no program. */
  readonly program: string;
  readonly debian?: string;
  readonly conda?: string;
}

const CONDA_PREFIX = join(ROOT, ".tools", "conda");

/** A program whose package has its name, unless `packages` says otherwise. */
export function needs(
  program: string,
  packages: Partial<Prerequisite> = {},
): Prerequisite {
  return { program, debian: program, conda: program, ...packages };
}

export const POSTGRESQL = needs("initdb", {
  debian: "postgresql",
  conda: "postgresql",
});

/** The REPLs that are driven from their prompts alone. */
export const PLAIN_REPLS = [
  needs("guile", { debian: "guile-3.0" }),
  needs("lua", { debian: "lua5.4" }),
  needs("redis-cli", { debian: "redis-tools", conda: "redis-server" }),
  needs("redis-server"),
  needs("tclsh", { debian: "tcl", conda: "tk" }),
];

export function isOnPath(program: string): boolean {
  return findProgram(program, Deno.env.toObject()) !== undefined;
}

async function missing(
  wanted: readonly Prerequisite[],
): Promise<Prerequisite[]> {
  // Debian keeps the server off PATH.
  const hasServer = await findServerFolder(Deno.env.toObject()).then(
    () => true,
    () => false,
  );
  return wanted.filter((each) =>
    each === POSTGRESQL
      ? !hasServer
      : !(each.program.startsWith("/") ? existsSync : isOnPath)(each.program)
  );
}

async function installFromDebian(packages: readonly string[]): Promise<void> {
  const sudo = Deno.uid() === 0 ? [] : ["sudo"];
  if (packages.length === 0 || ![...sudo, "apt-get"].every(isOnPath)) return;
  console.log(
    `Installing with ${[...sudo, "apt-get"].join(" ")}: ${
      packages.join(", ")
    }.`,
  );
  const apt = [
    ...sudo,
    "env",
    "DEBIAN_FRONTEND=noninteractive",
    "apt-get",
    "-qq",
  ];
  await run([...apt, "update"]);
  await run([...apt, "install", "-y", "--no-install-recommends", ...packages], {
    stdout: "null",
  });
}

function micromamba(prefix: string, packages: readonly string[]) {
  console.log(
    `Installing from conda-forge into .tools: ${packages.join(", ")}.`,
  );
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  return run([
    "micromamba",
    verb,
    "-qy",
    "-p",
    prefix,
    "-c",
    "conda-forge",
    ...packages,
  ]);
}

async function installFromConda(packages: readonly string[]): Promise<void> {
  if (packages.length === 0 || !isOnPath("micromamba")) return;
  await micromamba(CONDA_PREFIX, ["python", ...packages]);
}

/** Programs at chosen versions, in a folder of their own that a test puts first on PATH. */
export interface Toolchain {
  readonly packages: readonly string[];
  readonly bin: string;
  /** A program in `bin` that shows that the packages are there. */
  readonly program: string;
}

function toolchain(program: string, ...packages: string[]): Toolchain {
  const name = packages[0].replace("=", "-");
  return { packages, program, bin: join(ROOT, ".tools", name, "bin") };
}

/** Since 3.13, Python has another REPL than Debian's. */
export const NEW_PYTHON = toolchain("python3", "python=3.14");

/** It draws other borders than Debian's, and at a terminal has another default mode. */
export const NEW_SQLITE = toolchain("sqlite3", "sqlite=3.53");

/** The tools that rehearse stands in for, whose verdicts its own are held against. */
export const PYTHON_TEST_TOOLS = toolchain(
  "sphinx-build",
  "sphinx=9",
  "myst-parser",
  "pytest=9",
  "pytest-doctestplus=1.7",
);

/** The oldest and the newest that `compat: pytest` supports, with the plug-ins that it must get on with. */
export const PYTESTS = [["pytest=7.0", "python=3.9"], ["pytest=9"]].map((own) =>
  toolchain("pytest", ...own, "pytest-cov", "pytest-xdist")
);

/** It can strip types, and has a newer REPL than Debian's. */
export const NEW_NODE = toolchain("node", "nodejs=24");

/** What the shell recordings were made with. macOS has bash 3.2 and BSD's `ls`. */
export const GNU_SHELL = toolchain("bash", "bash=5.2", "coreutils");

export async function installToolchain(
  { packages, bin, program }: Toolchain,
): Promise<void> {
  if (!isExecutable(join(bin, program))) {
    await micromamba(dirname(bin), packages);
  }
}

/** Installs what is missing. Returns the programs that could not be installed. */
export async function tryToInstall(
  wanted: readonly Prerequisite[],
): Promise<string[]> {
  Deno.env.set("PATH", `${Deno.env.get("PATH")}:${join(CONDA_PREFIX, "bin")}`);
  await installFromDebian(
    (await missing(wanted)).flatMap(({ debian }) => debian ?? []),
  );
  await installFromConda(
    (await missing(wanted)).flatMap(({ conda }) => conda ?? []),
  );
  return (await missing(wanted)).map(({ program }) => program);
}

export async function install(wanted: readonly Prerequisite[]): Promise<void> {
  const absent = await tryToInstall(wanted);
  if (absent.length > 0) {
    fail(
      `cannot install ${
        absent.join(", ")
      } with apt-get or micromamba: install by other means`,
    );
  }
}
