import type { Driver } from "../../src/core/session/driver.ts";
import { templateDriver } from "../../src/core/session/template.ts";
import { onTerminal } from "../../src/features/terminal/protocol.ts";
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
