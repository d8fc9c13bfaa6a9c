import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { GNU_SHELL } from "../../scripts/prerequisites.ts";
import { assertPasses, ROOT, Sandbox } from "./sandbox.ts";

const CASES = join(ROOT, "tests/cases");
const FLAGS = ["--workdir", "temp", "--timeout", "20"];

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

function environment(...folders) {
  const gnu = Deno.build.os === "linux" ? [] : [binOf(GNU_SHELL)];
  return { PATH: [...folders, ...gnu, Deno.env.get("PATH")].join(":") };
}

function casesOf(pattern, except = []) {
  const names = globSync(pattern, { cwd: CASES }).sort();
  assert.ok(names.length > 0, `no case matches ${pattern}`);
  return names.filter((name) =>
    !except.some((end) => name.endsWith(`/${end}`))
  );
}

function sandboxOf(name) {
  const box = new Sandbox({
    "README.md": Deno.readFileSync(join(CASES, name)),
  });
  const config = join(CASES, dirname(name), "rehearse.yaml");
  if (existsSync(config)) box.write("rehearse.yaml", Deno.readFileSync(config));
  return box;
}

/** Each case must pass as it stands; made to drift, it must be found out and come back byte for byte. */
export function testCases(pattern) {
  for (const name of casesOf(pattern)) {
    Deno.test(name, async () => {
      using box = sandboxOf(name);
      const options = { env: environment() };
      const original = box.read("README.md");
      const first = await box.check(FLAGS, options);
      assert.equal(first.code, 0, first.stdout + first.stderr);
      if (name.startsWith("terminal")) assertPasses(first);
      box.write("README.md", drifted(original));
      const fix = await box.check([...FLAGS, "--fix", "--force"], options);
      assert.ok(
        fix.code === 0 && fix.summary.fixed > 0,
        fix.stdout + fix.stderr,
      );
      assert.equal(box.read("README.md"), original);
    });
  }
}

/** The recordings must also pass with other `flags`, or on the interpreter in the folder that `bin(box, env)` gives. */
export function testCasesOn(label, pattern, { bin, flags = [], except }) {
  for (const name of casesOf(pattern, except)) {
    Deno.test(`${name}, ${label}`, async () => {
      using box = sandboxOf(name);
      const env = environment(...bin ? [await bin(box, environment())] : []);
      assertPasses(await box.check([...FLAGS, ...flags], { env }));
    });
  }
}
