import type { Driver } from "../../src/session/driver.ts";
import { templateDriver } from "../../src/session/template.ts";
import { onTerminal } from "../../src/terminal/protocol.ts";

/** The driver keeps its own pipe for commands, so only their standard input has to move. */
export const pythonOnTerminal: Driver = async (context) => {
  const protocol = await (context.adapter.driver ?? templateDriver)(context);
  return onTerminal({
    ...protocol,
    *greet() {
      yield* protocol.greet();
      yield* protocol.ask({
        text: "__import__('os').dup2(1, 0)",
        mode: "script",
      });
    },
  }, context);
};
