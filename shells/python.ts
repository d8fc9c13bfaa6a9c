import type { ResolvedAdapter } from "../src/adapter/adapter.ts";
import { promptPattern } from "../src/adapter/notation.ts";
import { replInvocation } from "./python/command_line.ts";
import { pythonConduct } from "./python/conduct.ts";
import { doctestVariant } from "./python/doctest.ts";
import { inMode, pythonNotation } from "./python/notation.ts";
import { scanPasted } from "./python/paste.ts";
import { pythonDriver } from "./python/protocol.ts";
import { mdoctestTolerance, pythonTolerance } from "./python/tolerance.ts";

const TAGS = /^(py|python3?)$/;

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
  scriptLanguages: TAGS,
  notation: pythonNotation,
  tolerance: pythonTolerance,
  conduct: pythonConduct,
  onTerminal: async () =>
    (await import("./terminal/python.ts")).pythonOnTerminal,
  driver: pythonDriver({ name: "Repl" }),
  paste: { tags: TAGS, commentMark: "#", scan: scanPasted },
  handOver: {
    opens: (words) => replInvocation(words) !== undefined,
    runsScript: (words) => Boolean(replInvocation(words)?.program.length),
    banner: /^(Python (\d|\.\.\.)|\[(GCC|Clang|MSC) |Type "help")/,
  },
  comparesLastErrorLine: true,
  test: (expression) => inMode("test", expression),
  variants: {
    doctest: doctestVariant,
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
      driver: pythonDriver({ name: "MdoctestRepl" }),
      // Imported modules and the working folder carry over; only names are forgotten.
      blockReset: inMode("reset", ""),
      startsInLaunchFolder: true,
    },
  },
};
