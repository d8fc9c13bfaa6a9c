import type { Protocol } from "../../src/core/session/driver.ts";
import { scanScript } from "./grammar.ts";
import type { ShellDialect } from "./lexer.ts";
import { shellNotation } from "./notation.ts";
import { shellSemantics } from "./semantics.ts";
import { shellTolerance } from "./tolerance.ts";

/** The fields that the adapters of all three shells fill alike. */
export function posixShell(dialect: ShellDialect) {
  return {
    status: "$?",
    notation: shellNotation(dialect),
    paste: {
      commentMark: "#",
      scan: (lines: readonly string[]) => scanScript(lines, dialect),
    },
    withPasting: async (protocol: Protocol) =>
      (await import("./pasted_block.ts")).withPastedBlocks(protocol, dialect),
    tolerance: shellTolerance,
    semantics: shellSemantics(dialect),
  };
}
