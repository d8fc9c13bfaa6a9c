import type { Protocol } from "../../src/core/session/driver.ts";
import { shellSemantics } from "./semantics.ts";
import { scanScript } from "./grammar.ts";
import { shellNotation } from "./notation.ts";
import type { PastingOptions } from "./pasted_block.ts";
import { shellTolerance } from "./tolerance.ts";

/** The fields that the adapters of all three shells fill alike. */
export function posixShell(options: PastingOptions) {
  return {
    "startup-timeout": 30,
    notation: shellNotation(options),
    paste: {
      commentMark: "#",
      scan: (lines: readonly string[]) => scanScript(lines, options.dialect),
    },
    withPasting: async (protocol: Protocol) =>
      (await import("./pasted_block.ts")).withPastedBlocks(protocol, options),
    tolerance: shellTolerance,
    semantics: shellSemantics(options.dialect, options.hasErrorTrap ?? false),
  };
}
