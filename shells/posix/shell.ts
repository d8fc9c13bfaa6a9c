import { shellConduct } from "./conduct.ts";
import { scanScript } from "./grammar.ts";
import {
  shellNotation,
  type ShellNotationOptions,
  withGreedyContinuation,
} from "./notation.ts";
import { shellTolerance } from "./tolerance.ts";

interface ShellOptions extends ShellNotationOptions {
  /** Whether it can report a command that fails in the middle of a script. */
  readonly hasErrorTrap?: boolean;
  /** Makes it read `!` and `#` as a script does. */
  readonly plainInit?: string;
}

/** The fields that the adapters of all three shells fill alike. */
export function posixShell(options: ShellOptions) {
  const notation = shellNotation(options);
  const greedy = withGreedyContinuation(notation);
  return {
    "startup-timeout": 30,
    isShell: true,
    prompts: [],
    notation,
    paste: {
      // The reader gives a shell its tags, since options choose among the shells.
      tags: /^$/,
      commentMark: "#",
      scan: (lines: readonly string[]) => scanScript(lines, options.dialect),
    },
    tolerance: shellTolerance,
    conduct: shellConduct(options.dialect, options.hasErrorTrap ?? false),
    variants: { mdoctest: { init: options.plainInit, notation: greedy } },
  };
}
