import { repositoryAbove, scaffolding } from "../features/init/scaffold.ts";
import { RehearseError } from "../core/model/errors.ts";
import type { Options } from "../core/model/options.ts";
import { print, printError } from "./output.ts";

const NEXT_STEPS = [
  "",
  "Next: `rehearse --list` shows what would run. The workflow downloads rehearse from",
  "the address in the repository variable REHEARSE_BASE_URL; the hook finds it on PATH.",
];

/** Adds a config, a workflow and a pre-commit hook. Returns the exit status. */
export async function initCommand(
  formats?: Options["formats"],
): Promise<number> {
  let status = 0;
  for (const step of scaffolding(formats)) {
    try {
      const { action, path } = await step();
      print(Deno.stdout, [`${action.padEnd(7)} ${path}`]);
    } catch (error) {
      if (!(error instanceof RehearseError)) throw error;
      printError(error.message);
      status = 2;
    }
  }
  const top = repositoryAbove();
  const elsewhere = [
    "",
    "GitHub reads workflows, and pre-commit its config, only at the top of a repository.",
    `To add those, run: cd ${top} && rehearse --init`,
  ];
  if (status === 0) print(Deno.stdout, top ? elsewhere : NEXT_STEPS);
  return status;
}
