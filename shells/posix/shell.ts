import { shellSemantics } from "./semantics.ts";
import { scanScript } from "./grammar.ts";
import { shellNotation, type ShellNotationOptions } from "./notation.ts";
import { shellTolerance } from "./tolerance.ts";

interface ShellOptions extends ShellNotationOptions {
  /** Whether it can report a command that fails in the middle of a script. */
  readonly hasErrorTrap?: boolean;
}

/** The fields that the adapters of all three shells fill alike. */
export function posixShell(options: ShellOptions) {
  return {
    "startup-timeout": 30,
    notation: shellNotation(options),
    paste: {
      commentMark: "#",
      scan: (lines: readonly string[]) => scanScript(lines, options.dialect),
    },
    tolerance: shellTolerance,
    semantics: shellSemantics(options.dialect, options.hasErrorTrap ?? false),
  };
}
