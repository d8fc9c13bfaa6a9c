import { dirname, join, resolve } from "node:path";
import { statOf } from "../src/core/os/text_file.ts";
import { bundle, IMPORT_MAP } from "./bundle.ts";
import { DENO, fail, ROOT, run, succeeds } from "./shell.ts";

/** The last Deno that can serve as its own runtime, and so compile with no download. */
const OFFLINE_DENO = "1.41.0";
const OFFLINE_PREFIX = join(ROOT, ".tools", `deno-${OFFLINE_DENO}`);

/**
 * Each saves a millisecond or two at start-up. A young generation of one size touches fewer pages. The last three
 * spare a short run the optimizer, which takes a core from its interpreter, a full collection of a small heap,
 * and a stack trace for each file that is not found.
 */
const OFFLINE_V8_FLAGS = [
  "--no-short-builtin-calls",
  "--no-rehash-snapshot",
  "--no-ignition-reo",
  "--min-semi-space-size=4",
  "--max-semi-space-size=4",
  "--no-regexp-peephole-optimization",
  "--regexp-tier-up-ticks=200",
  "--invocation-count-for-turbofan=30000",
  "--no-incremental-marking",
  "--stack-trace-limit=0",
];

/**
 * That release ignores `detached`, for which `setsid` gives the same process group.
 * It also leaves an empty folder in TMPDIR at each start.
 */
const OFFLINE_PREAMBLE = `
Deno.Command = class extends Deno.Command {
  constructor(program, options) {
    const args = [program, ...options?.args ?? []];
    if (options?.detached) super("/usr/bin/setsid", { ...options, args });
    else super(program, options);
  }
};
try {
  const name = "/deno-compile-" + Deno.execPath().split("/").pop();
  const folder = (Deno.env.get("TMPDIR") || "/tmp") + name;
  Deno.removeSync(folder + "/node_modules");
  Deno.removeSync(folder);
} catch { /* Another run has removed it. */ }
`;

export const CURRENT_RUNTIME = `Deno ${Deno.version.deno}`;

const COMPILE = [
  "compile",
  "--quiet",
  "--no-config",
  "--no-check",
  "-A",
  "--output=rehearse",
  `--import-map=${IMPORT_MAP}`,
];

export interface BuildOptions {
  /** Takes the closed-network route at once. */
  readonly offline?: boolean;
  /** Fails rather than take that route. */
  readonly onlineOnly?: boolean;
  /** Default: this machine. */
  readonly target?: string;
}

async function compileOffline(folder: string): Promise<void> {
  if (Deno.build.os !== "linux") {
    fail("the closed-network build works only on Linux");
  }
  const deno = join(OFFLINE_PREFIX, "bin", "deno");
  if (!statOf(deno)) {
    console.log(
      `Installing Deno ${OFFLINE_DENO} from conda-forge into .tools, as the runtime.`,
    );
    await run([
      "micromamba",
      "create",
      "-qy",
      "-p",
      OFFLINE_PREFIX,
      "-c",
      "conda-forge",
      `deno=${OFFLINE_DENO}`,
    ]);
  }
  Deno.writeTextFileSync(join(folder, "preamble.js"), OFFLINE_PREAMBLE);
  Deno.writeTextFileSync(
    join(folder, "entry.js"),
    'import "./preamble.js";import "./main.js";',
  );
  await run([
    deno,
    ...COMPILE,
    "--unstable-fs",
    "--unstable-ffi",
    `--v8-flags=${OFFLINE_V8_FLAGS.join(",")}`,
    "entry.js",
  ], {
    cwd: folder,
    env: {
      DENORT_BIN: deno,
      DENO_DIR: join(folder, "cache"),
      DENO_NO_UPDATE_CHECK: "1",
    },
  });
}

/** Compiles rehearse to `path`, which is replaced only if that works. Returns the runtime used. */
export async function buildExecutable(
  path: string,
  { offline, onlineOnly, target }: BuildOptions,
): Promise<string> {
  const destination = resolve(ROOT, path);
  Deno.mkdirSync(dirname(destination), { recursive: true });
  const folder = Deno.makeTempDirSync({
    prefix: ".rehearse-build-",
    dir: dirname(destination),
  });
  const removeFolder = () =>
    statOf(folder) && Deno.removeSync(folder, { recursive: true });
  addEventListener("unload", removeFolder);
  const output = join(folder, "rehearse");
  await bundle(folder);
  const argv = [
    DENO,
    ...COMPILE,
    // The cache would lie in the shared temporary folder, where another user could supply it.
    "--no-code-cache",
    ...target ? ["--target", target] : [],
    "main.js",
  ];
  const isCurrent = !offline &&
    await succeeds(argv, {
      cwd: folder,
      stderr: onlineOnly ? "inherit" : "null",
    });
  if (!isCurrent) {
    if (onlineOnly) {
      fail(
        `cannot compile for ${
          target ?? "this machine"
        } with ${CURRENT_RUNTIME}`,
      );
    }
    if (!offline) {
      console.log(
        "Notice: Deno's runtime cannot be downloaded, so this takes the closed-network route.",
      );
    }
    await compileOffline(folder);
  }
  Deno.chmodSync(output, 0o755);
  Deno.renameSync(output, destination);
  removeFolder();
  return isCurrent ? CURRENT_RUNTIME : `Deno ${OFFLINE_DENO}`;
}

/** Writes a script that runs the bundle as a release would, for where that runtime cannot be downloaded. */
export async function buildScript(path: string): Promise<string> {
  const folder = dirname(path);
  if (statOf(folder)) Deno.removeSync(folder, { recursive: true });
  await bundle(folder);
  const flags = `-qA --no-config --no-code-cache --import-map=${
    join(folder, IMPORT_MAP)
  }`;
  const text = `#!/usr/bin/env -S ${DENO} run ${flags}\nimport "./main.js";\n`;
  Deno.writeTextFileSync(path, text, { mode: 0o755 });
  return `${CURRENT_RUNTIME}, not compiled`;
}
