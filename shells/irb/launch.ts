import source from "./driver.rb" with { type: "text" };
import type { LaunchContext, Protocol } from "../../src/core/session/driver.ts";
import { plainEvaluation, replProtocol } from "../repl/protocol.ts";

export function launch(context: LaunchContext): Protocol {
  const driver = `${context.scratchFolder()}/rehearse.rb`;
  Deno.writeTextFileSync(driver, source);
  return replProtocol(context, {
    argv: [...context.adapter.command, "-f", "-r", driver],
    env: context.env,
    // Everything has a value in Ruby, also a loop that is there to print.
    evaluate: plainEvaluation("nil", (output) => output === ""),
  });
}
