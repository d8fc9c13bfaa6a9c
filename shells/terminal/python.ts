import type { Driver } from "../../src/session/driver.ts";
import { templateDriver } from "../../src/session/template.ts";
import { onTerminal } from "../../src/terminal/protocol.ts";
import { inMode } from "../python/notation.ts";

/** The driver keeps its own pipe for commands, so only their standard input has to move. */
export const pythonOnTerminal: Driver = async (context) => {
  const protocol = await (context.adapter.driver ?? templateDriver)(context);
  return onTerminal({
    ...protocol,
    *greet() {
      yield* protocol.greet();
      yield* protocol.ask({ text: inMode("take_terminal", "") });
    },
  }, context);
};
