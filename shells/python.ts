import type { Implementation } from "../src/core/adapter/adapter.ts";
import { advise } from "./python/advice.ts";
import { replInvocation } from "./python/command_line.ts";
import { pythonSemantics } from "./python/semantics.ts";
import { doctestVariant } from "./python/doctest.ts";
import { inMode, pythonNotation } from "./python/notation.ts";
import { pythonPasting } from "./python/paste.ts";
import { pythonDriver } from "./python/protocol.ts";
import { pythonResults } from "./python/results.ts";
import { errorBlockKeys, pythonTolerance } from "./python/tolerance.ts";

export const python: Implementation = {
  command: ["python3"],
  install:
    "install it with `apt install python3` or `brew install python`, or set adapters.python.command",
  send: "run {command:json}",
  sentinel: "say {marker} {status}",
  status: "%d",
  notation: pythonNotation,
  tolerance: pythonTolerance,
  semantics: pythonSemantics,
  onTerminal: async () =>
    (await import("./terminal/python.ts")).pythonOnTerminal,
  driver: pythonDriver("Repl"),
  paste: pythonPasting,
  ...pythonResults,
  advise,
  handOver: {
    opens: (words) => replInvocation(words) !== undefined,
    runsScript: (words) => Boolean(replInvocation(words)?.program.length),
    banner: /^(Python (\d|\.\.\.)|\[(GCC|Clang|MSC) |Type "help")/,
  },
  errorBlockKeys,
  test: (expression) => inMode("test", expression),
  variants: {
    doctest: doctestVariant,
    myst: { ...doctestVariant, allowsBanner: false },
  },
};
