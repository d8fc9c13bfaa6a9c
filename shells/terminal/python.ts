import type { Driver } from "../../src/session/driver.ts";
import { onTerminal } from "../../src/terminal/protocol.ts";

/** The driver keeps its own pipe for commands, so only their standard input has to move. */
export const pythonOnTerminal: Driver = (context) => {
  const protocol = (context.adapter.driver ?? templateDriver)(context);
  return onTerminal({
    ...protocol,
    *greet() {
      yield* protocol.greet();
      yield* protocol.ask({
        text: "__import__('os').dup2(1, 0) and None",
      });
    },
  }, context);
};
