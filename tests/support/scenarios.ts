import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { binOf } from "./cases.ts";
import { realPython } from "./python.ts";
import { REHEARSE, ROOT, Sandbox } from "./sandbox.ts";

const SCENARIOS = join(ROOT, "tests/scenarios");
const VERBS = join(ROOT, "tests/support/scenario.bash");
const CACHE = Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache");
const PYTHON = realPython();

const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

function unpack(box, name, text) {
  box.write(name, text);
  if (text.startsWith("#!")) Deno.chmodSync(box.path(name), 0o755);
}

export async function runScenario(archive, folders = []) {
  const [script, ...files] = archive.split(/^-- (\S+) --\n/m);
  using box = new Sandbox();
  for (const folder of ["project", "home"]) Deno.mkdirSync(box.path(folder));
  for (let at = 0; at < files.length; at += 2) {
    unpack(box, `project/${files[at]}`, files[at + 1]);
    unpack(box, `original/${files[at]}`, files[at + 1]);
  }
  const command = REHEARSE.map(quote).join(" ");
  unpack(box, "bin/rehearse", `#!/bin/sh\nexec ${command} "$@"\n`);
  // On one line with the script's first, so that a failure names the archive's own line.
  box.write(
    "script",
    `exec >"$BOX/log" 2>&1; source ${quote(VERBS)}; ${script}`,
  );
  const { code } = await box.exec(["bash", box.path("script")], {
    cwd: "project",
    env: {
      BOX: box.folder,
      HOME: box.path("home"),
      PYTHON,
      // A version manager's shim would look for Python in the empty home folder.
      PATH: [box.path("bin"), ...folders, dirname(PYTHON), Deno.env.get("PATH")]
        .join(
          ":",
        ),
      XDG_CACHE_HOME: CACHE,
      DENO_DIR: Deno.env.get("DENO_DIR") ?? join(CACHE, "deno"),
    },
  });
  assert.equal(code, 0, box.read("log"));
}

/** Runs each `.txtar` case that matches; scenario.bash describes them. A `toolchain` comes first on PATH. */
export function testScenarios(pattern, toolchain) {
  const names = globSync(`${pattern}.txtar`, { cwd: SCENARIOS }).sort();
  assert.ok(names.length > 0, `no scenario matches ${pattern}`);
  for (const name of names) {
    Deno.test(
      toolchain ? `${name}, on ${toolchain.packages[0]}` : name,
      () =>
        runScenario(
          Deno.readTextFileSync(join(SCENARIOS, name)),
          toolchain ? [binOf(toolchain)] : [],
        ),
    );
  }
}
