/**
 * Writes dist/release: an archive for each platform, SHA256SUMS and install.sh.
 * On a closed network, or with --offline, only this machine's archive; --online forbids that.
 */
import { join } from "node:path";
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { runHelper } from "../src/core/os/program.ts";
import { shellQuote } from "../src/core/os/quote.ts";
import { buildExecutable, CURRENT_RUNTIME } from "./executable.ts";
import { writeShare } from "./release/share.ts";
import { DENO, ROOT, run } from "./shell.ts";

const PLATFORMS: Record<string, string> = {
  "x86_64-unknown-linux-gnu": "linux-x86_64",
  "aarch64-unknown-linux-gnu": "linux-arm64",
  "x86_64-apple-darwin": "macos-x86_64",
  "aarch64-apple-darwin": "macos-arm64",
};
const RELEASE = join(ROOT, "dist", "release");
const STAGE = join(ROOT, "dist", "stage");

/** The licences of the npm packages, which ask to travel with any copy. */
async function notices(): Promise<string> {
  const { output } = await runHelper([
    DENO,
    "info",
    "--quiet",
    "--json",
    "src/main.ts",
  ], { cwd: ROOT });
  const packages: Record<string, { localPath: string }> =
    JSON.parse(output).npmPackages;
  const texts = Object.entries(packages).flatMap(([name, { localPath }]) =>
    [...Deno.readDirSync(localPath)]
      .filter((entry) => entry.isFile && /^licen[cs]e/i.test(entry.name))
      .map((entry) =>
        `==== ${name} ====\n\n${
          Deno.readTextFileSync(join(localPath, entry.name))
        }`
      )
  );
  return [
    "rehearse is built with Deno (MIT licence) and these packages.",
    ...texts,
  ].join("\n\n");
}

/** Packs the staged binary; returns its line of SHA256SUMS. */
async function pack(target: string): Promise<string> {
  const name = `rehearse-${PLATFORMS[target]}.tar.gz`;
  const path = join(RELEASE, name);
  await run([
    "tar",
    "-czf",
    path,
    "-C",
    STAGE,
    "rehearse",
    "LICENSE",
    "NOTICES",
    "share",
  ], {
    env: { COPYFILE_DISABLE: "1" },
  });
  console.log(`Wrote dist/release/${name}`);
  return `${
    createHash("sha256").update(Deno.readFileSync(path)).digest("hex")
  }  ${name}\n`;
}

for (const folder of [RELEASE, STAGE]) {
  rmSync(folder, { recursive: true, force: true });
  Deno.mkdirSync(folder, { recursive: true });
}
const binary = join(STAGE, "rehearse");
const runtime = await buildExecutable(binary, {
  offline: Deno.args.includes("--offline"),
  onlineOnly: Deno.args.includes("--online"),
});
Deno.copyFileSync(join(ROOT, "LICENSE"), join(STAGE, "LICENSE"));
Deno.writeTextFileSync(join(STAGE, "NOTICES"), await notices());
writeShare(join(STAGE, "share"));
let sums = await pack(Deno.build.target);
if (runtime === CURRENT_RUNTIME) {
  for (
    const target of Object.keys(PLATFORMS).filter((each) =>
      each !== Deno.build.target
    )
  ) {
    await buildExecutable(binary, { target, onlineOnly: true });
    sums += await pack(target);
  }
} else {
  console.log(`Notice: only this machine's archive was made, on ${runtime}.`);
}
rmSync(STAGE, { recursive: true });

Deno.writeTextFileSync(join(RELEASE, "SHA256SUMS"), sums);
Deno.writeTextFileSync(
  join(RELEASE, "install.sh"),
  Deno.readTextFileSync(join(ROOT, "install.sh")).replace(
    "release_url=''",
    () => `release_url=${shellQuote(Deno.env.get("REHEARSE_BASE_URL") ?? "")}`,
  ),
  { mode: 0o755 },
);
