import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { GNU_SHELL } from "../../scripts/prerequisites.ts";
import { ROOT, Sandbox } from "./sandbox.ts";

const CASES = join(ROOT, "tests/cases");
const FLAGS = ["--workdir", "temp", "--timeout", "20"];
/** A whole folder takes longer than the one page of other tests. */
const HANG_MS = 600_000;

function drifted(page) {
  return page.includes("MATCH-ME")
    ? page.replaceAll("MATCH-ME", "DRIFTED")
    : page.replace(/\n(\n*```\n)$/, "\ndrifted\n$1");
}

/** The folder of a toolchain's programs. If it were absent, the system's would run in their place. */
export function binOf({ bin, program }) {
  assert.ok(
    existsSync(join(bin, program)),
    `no ${bin}: deno task test installs it`,
  );
  return bin;
}

export function environment(...folders) {
  const gnu = Deno.build.os === "linux" ? [] : [binOf(GNU_SHELL)];
  return { PATH: [...folders, ...gnu, Deno.env.get("PATH")].join(":") };
}

/** The names of the pages that match, by folder. */
export function foldersOf(pattern, except = []) {
  const paths = globSync(pattern, { cwd: CASES }).sort();
  assert.ok(paths.length > 0, `no case matches ${pattern}`);
  return Map.groupBy(
    paths.filter((path) => !except.includes(basename(path))),
    dirname,
  );
}

export function sandboxOf(paths) {
  const config = join(dirname(paths[0]), "rehearse.yaml");
  const box = new Sandbox();
  for (const path of [...paths, config]) {
    if (!existsSync(join(CASES, path))) continue;
    box.write(basename(path), Deno.readFileSync(join(CASES, path)));
  }
  return box;
}

export function checkAll(box, paths, flags, env) {
  const names = paths.map((path) => basename(path));
  return box.check([...FLAGS, ...flags, ...names], { env, hangMs: HANG_MS });
}

/** The page has no error, some command has the `needed` status, and any other has an `allowed` one. */
function assertPage(run, path, { needed, allowed }) {
  const file = run.files.find((file) => file.path === basename(path));
  assert.ok(file, `${path} is not in the report\n${run.stderr}`);
  const statuses = file.commands.map(({ status }) => status);
  assert.ok(
    !file.error && statuses.includes(needed) &&
      statuses.every((status) => status === needed || allowed.includes(status)),
    JSON.stringify(file, null, 2),
  );
}

/** The first test to ask starts the work, so that a filter leaves other folders alone. */
export function once(work) {
  let result;
  return () => result ??= work();
}

/** Each case must pass as it stands; made to drift, it must be found out and come back byte for byte. */
export function testCases(pattern) {
  for (const [folder, paths] of foldersOf(pattern)) {
    const runs = once(async () => {
      using box = sandboxOf(paths);
      const read = () => paths.map((path) => box.read(basename(path)));
      const originals = read();
      const first = await checkAll(box, paths, [], environment());
      paths.forEach((path, at) =>
        box.write(basename(path), drifted(originals[at]))
      );
      const flags = ["--fix", "--force"];
      const fix = await checkAll(box, paths, flags, environment());
      return { first, fix, originals, fixed: read() };
    });
    // A recording skips nothing.
    const allowed = folder.startsWith("terminal") ? [] : ["skipped"];

    for (const [at, path] of paths.entries()) {
      Deno.test(path, async () => {
        const { first, fix, originals, fixed } = await runs();
        assertPage(first, path, { needed: "passed", allowed });
        assertPage(fix, path, {
          needed: "fixed",
          allowed: ["passed", ...allowed],
        });
        assert.equal(fixed[at], originals[at]);
      });
    }
    Deno.test(`${folder} exits with 0, also from the fix`, async () => {
      const { first, fix } = await runs();
      for (const { code, stderr } of [first, fix]) {
        assert.equal(code, 0, stderr);
      }
    });
  }
}

/** The recordings must also pass with other `flags`, or on the interpreter in the folder that `bin(box, env)` gives. */
export function testCasesOn(label, pattern, { bin, flags = [], except }) {
  for (const [folder, paths] of foldersOf(pattern, except)) {
    const run = once(async () => {
      using box = sandboxOf(paths);
      const env = environment(...bin ? [await bin(box, environment())] : []);
      return await checkAll(box, paths, flags, env);
    });

    for (const path of paths) {
      Deno.test(`${path}, ${label}`, async () => {
        assertPage(await run(), path, { needed: "passed", allowed: [] });
      });
    }
    Deno.test(`${folder} exits with 0, ${label}`, async () => {
      const { code, stderr } = await run();
      assert.equal(code, 0, stderr);
    });
  }
}
