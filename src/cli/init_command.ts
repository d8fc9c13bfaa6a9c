import { SCAFFOLDING } from "../features/init/scaffold.ts";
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
  for (const step of SCAFFOLDING) {
    try {
      const { action, path } = await step(formats);
      print(Deno.stdout, [`${action.padEnd(7)} ${path}`]);
    } catch (error) {
      if (!(error instanceof RehearseError)) throw error;
      printError(error.message);
      status = 2;
    }
  }
  if (status === 0) print(Deno.stdout, NEXT_STEPS);
  return status;
}
