import type { Implementation } from "../src/core/adapter/adapter.ts";
import { ipythonNotation } from "./ipython/notation.ts";
import { ipythonTolerance } from "./ipython/tolerance.ts";
import { pythonSemantics } from "./python/semantics.ts";
import { unwatchedPasting } from "./python/paste.ts";
import { handOverOf } from "./repl/hand_over.ts";
import { errorBlockKeys } from "./python/tolerance.ts";

export const ipython: Implementation = {
  install:
    "install it with `pip install ipython`, or set adapters.ipython.command",
  sentinel: "say {marker} {status}",
  status: "%s",
  "startup-timeout": 30,
  driver: async (context) =>
    (await import("./ipython/launch.ts")).launch(context),
  notation: ipythonNotation,
  tolerance: ipythonTolerance,
  programsPrintAlike: true,
  errorBlockKeys,
  semantics: {
    ...pythonSemantics,
    effectsReader() {
      const read = pythonSemantics.effectsReader();
      // A %cd that fails only prints its error.
      return (command) =>
        /^%?cd +[^\s=]/m.test(command)
          ? { folderChanges: [{ isOvertaken: true }] }
          : read(command);
    },
    hasFolderError: (output) => /^(\[Errno \d+\]|\w+Error\b)/m.test(output),
  },
  paste: unwatchedPasting,
  handOver: handOverOf({
    program: /^ipython3?$/,
    withValue: /^--(ext|colors|gui|matplotlib|pylab)$/,
    // The driver is the default profile's config, which the last three would pass by.
    noPrompt:
      /^(-[chmV]|--(help(-all)?|version|quick|profile(-dir)?|ipython-dir))$/,
    afterScript: "-i",
    withScript: /^-i$/,
    banner: /^(I?Python (\d|\.\.\.)|Type ['"]copyright|Tip: |$)/,
  }),
};
