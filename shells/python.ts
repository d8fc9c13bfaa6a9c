import source from "./python/driver.py" with { type: "text" };
import type { ResolvedAdapter } from "../src/adapter/adapter.ts";
import { leftOpen, promptPattern } from "../src/adapter/notation.ts";
import type { Driver } from "../src/session/driver.ts";
import { without } from "../src/os/environment.ts";
import { templateDriver } from "../src/session/template.ts";
import { pythonConduct } from "./python/conduct.ts";
import { pythonNotation } from "./python/notation.ts";
import { openIn } from "./python/scanner.ts";
import { mdoctestTolerance, pythonTolerance } from "./python/tolerance.ts";

/** The driver comes as an argument, which keeps its names out of the page's `__main__`. */
const LOAD = "exec(__import__('sys').argv.pop(), {})";
const RESET = "#reset";

function driverWith(...options: string[]): Driver {
  return (context) => {
    const { command, init } = context.adapter;
    const protocol = templateDriver({
      ...context,
      adapter: { ...context.adapter, init: undefined },
    });
    return {
      ...protocol,
      argv: [...command, "-c", LOAD, ...options, source],
      env: without(context.env, /^PYTHON(UNBUFFERED|INSPECT|STARTUP)$/),
      *greet() {
        yield* protocol.greet();
        if (init) {
          yield* protocol.ask({ text: pythonNotation.splitScript(init)[0] });
        }
      },
      *ask({ text: command }) {
        const open = openIn(command);
        if (open) return { output: "", refusal: leftOpen(open) };
        const isEmpty = command !== RESET && pythonNotation.isEmpty(command);
        return yield* protocol.ask({ text: isEmpty ? "" : command });
      },
      // The driver reads from a descriptor of its own, which no command can drain.
      canQueue: ({ text }) => openIn(text) === undefined,
    };
  };
}

export const python: ResolvedAdapter = {
  name: "python",
  command: ["python3"],
  install:
    "install it with `apt install python3` or `brew install python`, or set adapters.python.command",
  send: "run {command:hex}",
  sentinel: "say {marker} {status}",
  status: "%d",
  "startup-timeout": 30,
  prompts: [{ pattern: promptPattern(">>>") }],
  scriptLanguages: /^(py|python3?)$/,
  notation: pythonNotation,
  tolerance: pythonTolerance,
  conduct: pythonConduct,
  driver: driverWith(),
  variants: {
    mdoctest: {
      fenceTags: {
        always: /^(pycon|python-repl|python-console|py-repl|pyrepl)$/,
        prompted: /^(python3?|py|)$/,
      },
      notation: {
        ...pythonNotation,
        blankLineEndsOutput: true,
        skipReason: undefined,
      },
      tolerance: mdoctestTolerance,
      driver: driverWith("mdoctest"),
      // Imported modules and the working folder carry over; only names are forgotten.
      blockReset: RESET,
      startsInLaunchFolder: true,
    },
  },
};
