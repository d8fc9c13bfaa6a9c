/** Runs dist/rehearse hard, with every core kept busy. Arguments choose parts by name. */
import { buildExecutable } from "./executable.ts";
import { install, needs, PLAIN_REPLS, POSTGRESQL } from "./prerequisites.ts";
import { BINARY, fail } from "./shell.ts";
import { bursts } from "./soak/bursts.ts";
import { dialogues } from "./soak/dialogues.ts";
import { promises } from "./soak/promises.ts";
import { repls } from "./soak/repls.ts";
import { saves } from "./soak/saves.ts";

const PARTS: Record<string, () => Promise<string>> = {
  bursts,
  dialogues,
  promises,
  repls,
  saves,
};

const known = Object.keys(PARTS);
const names = Deno.args.filter((argument) => !argument.startsWith("-"));
const unknown = names.find((name) => !known.includes(name));
if (unknown) fail(`nothing is named ${unknown}; there are ${known.join(", ")}`);

await install([
  ...["bc", "git", "zsh"].map((name) => needs(name)),
  needs("node", { debian: "nodejs", conda: "nodejs" }),
  needs("sqlite3", { conda: "sqlite" }),
  needs("tput", { debian: "ncurses-bin", conda: "ncurses" }),
  POSTGRESQL,
  ...PLAIN_REPLS,
]);
await buildExecutable(BINARY, { offline: Deno.args.includes("--offline") });

// Each loop ends by itself once this process has gone.
const load = Array.from(
  { length: navigator.hardwareConcurrency * 2 },
  () =>
    new Deno.Command("/bin/sh", {
      args: ["-c", "while kill -0 $PPID 2>/dev/null; do :; done"],
    }).spawn(),
);
for (const name of names.length > 0 ? names : known) {
  const start = performance.now();
  const result = await PARTS[name]();
  const seconds = ((performance.now() - start) / 1000).toFixed(0);
  console.log(`${result} in ${seconds} s, beside ${load.length} busy loops`);
}
for (const burner of load) burner.kill();
