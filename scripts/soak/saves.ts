/** Saves under --watch, of every kind, after which it must hold no more than it did. */
import { delay } from "../../src/core/os/wait.ts";
import { fail } from "../shell.ts";
import { Watching } from "../watching.ts";

const SAVES = 200;
/** The heap grows to its working size in the first of them. */
const WARM_UP = 100;
const MOST_GROWTH_MEGABYTES = 20;

/** Each run prints half a megabyte, so that keeping the old ones would show. */
function page(command: string, shown: string): string {
  return [
    "```console",
    "$ sleep 500 &",
    "$ seq -f '%0500.0f' 1000",
    "...",
    `$ ${command}`,
    shown,
    "```",
    "```pycon",
    ">>> 1 + 1",
    "2",
    "```",
    "",
  ].join("\n");
}

/** Makes five saves. */
async function edit(watch: Watching, n: number): Promise<void> {
  watch.save("README.md", page(`sleep 50${n}`, "never"));
  await delay(300);
  watch.save("README.md", page(`echo ${n}`, "stale"));
  await watch.verdict("3 passed, 1 failed");
  watch.save("README.md", page(`echo ${n}`, `${n}`));
  await watch.verdict("4 passed, 0 failed");
  // A new folder is one more to watch.
  Deno.mkdirSync(`${watch.folder}/folder${n}`);
  watch.save(`folder${n}/data`, "");
  await watch.verdict("4 passed, 0 failed");
  watch.save("README.md", "```console\n");
  await watch.verdict("0 passed, 0 failed");
}

export async function saves(): Promise<string> {
  await using watch = new Watching({ "README.md": page("echo 0", "0") }, [
    "-q",
    "--workdir=temp",
    "--timeout=600",
  ]);
  await watch.verdict("4 passed, 0 failed");
  let n = 0;
  for (; n < WARM_UP / 5; n++) await edit(watch, n);
  const before = watch.usage;
  for (; n < (WARM_UP + SAVES) / 5; n++) await edit(watch, n);
  const after = watch.usage;
  const figures = (["megabytes", "descriptors", "children"] as const).map((
    name,
  ) => `${before[name].toFixed(0)} to ${after[name].toFixed(0)} ${name}`).join(
    ", ",
  );
  if (
    after.megabytes > before.megabytes + MOST_GROWTH_MEGABYTES ||
    after.descriptors > before.descriptors || after.children > before.children
  ) fail(`--watch grew from ${figures}`);
  return `--watch went from ${figures} over ${SAVES} saves`;
}
