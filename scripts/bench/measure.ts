import { dirname, join } from "node:path";
import { BINARY, fail } from "../shell.ts";
import type { Workload } from "./workloads.ts";

// The system's programs first: a version manager's shim would add its own start-up to both sides.
const env = { PATH: `/usr/bin:/bin:${Deno.env.get("PATH")}` };

export const IS_BUNDLE = Deno.args.includes("--bundle");
export const PROGRAM = IS_BUNDLE
  ? join(dirname(BINARY), "bundle", "rehearse.js")
  : BINARY;

export interface Timing {
  readonly ms: number;
  readonly stdout: string;
  readonly stderr: string;
}

export function rehearse({ files, args }: Workload): string[] {
  return [
    PROGRAM,
    "--workdir=temp",
    "--quiet",
    ...args ?? Object.keys(files).filter((name) => name.endsWith(".md")),
  ];
}

export const ADOPT_AFRESH = [
  "/bin/sh",
  "-c",
  'rm -f rehearse.yaml rehearse.baseline.json; exec "$0" --adopt',
  PROGRAM,
];

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function timed(
  [program, ...args]: readonly string[],
  cwd: string,
  status = 0,
): Timing {
  const start = performance.now();
  const result = new Deno.Command(program, { args, cwd, env }).outputSync();
  const ms = performance.now() - start;
  const [stdout, stderr] = [result.stdout, result.stderr].map((bytes) =>
    new TextDecoder().decode(bytes)
  );
  if (result.code !== status) {
    const output = (stdout + stderr).slice(-2000);
    fail(`${program} ended with status ${result.code}:\n${output}`);
  }
  return { ms, stdout, stderr };
}

export function statusOf({ counts }: Workload): number {
  return counts.failed ? 1 : 0;
}

/** Up to `most` samples: fewer once they have taken `seconds`, but at least `least`. */
export function sample<Sample>(
  { least, most, seconds }: { least: number; most: number; seconds: number },
  take: (round: number) => Sample,
): Sample[] {
  const deadline = performance.now() + seconds * 1000;
  const samples: Sample[] = [];
  do samples.push(take(samples.length)); while (
    samples.length < (performance.now() < deadline ? most : least)
  );
  return samples;
}

/** Writes the workload, and checks in a warming run that rehearse does all of it. */
export function inFolder<Result>(
  workload: Workload,
  measure: (folder: string) => Result,
): Result {
  const folder = Deno.makeTempDirSync({ prefix: "rehearse-bench-" });
  const remove = () => Deno.removeSync(folder, { recursive: true });
  addEventListener("unload", remove);
  for (const [path, text] of Object.entries(workload.files)) {
    Deno.mkdirSync(dirname(join(folder, path)), { recursive: true });
    Deno.writeTextFileSync(join(folder, path), text);
  }
  if (workload.prepare) timed(["/bin/sh", "-ec", workload.prepare], folder);
  const argv = [...rehearse(workload), "--reporter=json"];
  const { summary } = JSON.parse(
    timed(argv, folder, statusOf(workload)).stdout,
  );
  for (const [name, count] of Object.entries(workload.counts)) {
    if (summary[name] === count) continue;
    fail(`${count} should be ${name}, but: ${JSON.stringify(summary)}`);
  }
  return measure(folder);
}
