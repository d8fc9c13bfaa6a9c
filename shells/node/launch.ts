import { loadValues } from "../../src/core/match/values.ts";
import type { LaunchContext, Protocol } from "../../src/core/session/driver.ts";
import { replProtocol } from "../repl/protocol.ts";
import * as DRIVER from "./driver/files.ts";
import { evaluation, replyIn } from "./evaluate.ts";
import { loadParser } from "./syntax.ts";

/** The driver runs from a file: under `-e`, every built-in module would be a global. */
export async function launch(context: LaunchContext): Promise<Protocol> {
  const { adapter, env, host } = context;
  await Promise.all([loadParser(), loadValues()]);
  const folder = context.scratchFolder();
  for (const [name, text] of Object.entries(DRIVER)) {
    Deno.writeTextFileSync(`${folder}/${name}.cjs`, text);
  }
  const options = { launchFolder: Deno.cwd(), copyRoot: host.copy?.root ?? "" };
  Deno.writeTextFileSync(`${folder}/options.json`, JSON.stringify(options));
  const argv = [
    // With -i, node would start a REPL of its own beside the driver's.
    ...adapter.command.filter((word) => !/^(-i|--interactive)$/.test(word)),
    "--experimental-import-meta-resolve",
    `${folder}/main.cjs`,
  ];
  return {
    ...replProtocol(context, { argv, env, evaluate: evaluation() }),
    // As it exits, the driver tells what its block has recorded.
    replyAtExit: replyIn,
  };
}
