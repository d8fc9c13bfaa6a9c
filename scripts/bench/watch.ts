/** What --watch costs, on the readme workload beside 20,000 ignored files. */
import { delay } from "../../src/core/os/wait.ts";
import { Watching } from "../watching.ts";
import { median } from "./measure.ts";
import { readme, times } from "./workloads.ts";

const SAVES = 21;
const SETTLE_MS = 1000;
const IDLE_MS = 10_000;

async function started(): Promise<[Watching, name: string, text: string]> {
  const { files, counts } = readme();
  const [name, text] = Object.entries(files).find(([name]) =>
    name.endsWith(".md")
  )!;
  const ignored = times(20_000, (n) => [`build/p${n % 1000}/f${n}.js`, "x"]);
  const watch = new Watching(
    { ...files, ...Object.fromEntries(ignored), ".gitignore": "build\n" },
    ["--workdir=temp", "--quiet", name],
  );
  await watch.verdict(`${counts.passed} passed, 0 failed`);
  return [watch, name, text];
}

/** The median time from a save to its verdict. */
export async function saveToVerdict(): Promise<number> {
  const [watching, name, text] = await started();
  await using watch = watching;
  const samples: number[] = [];
  for (let n = 0; n < SAVES; n++) {
    await delay(100);
    const start = performance.now();
    watch.save(name, text.replace(/```\s*$/, `stale ${n}\n$&`));
    await watch.verdict("1 failed in 1 file");
    samples.push(performance.now() - start);
  }
  return median(samples);
}

/** The processor time that it uses in ten idle seconds. */
export async function idleTime(): Promise<number> {
  await using watch = (await started())[0];
  await delay(SETTLE_MS);
  const before = watch.usage.cpuMs;
  await delay(IDLE_MS);
  return watch.usage.cpuMs - before;
}
