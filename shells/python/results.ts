/** What a page's output decides for Python: the modes in which a command runs, and the form that is compared. */
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { callerOutput } from "../repl/caller_output.ts";
import { NAMED_CHARACTER, withNames } from "./named_characters.ts";
import { pythonTolerance } from "./tolerance.ts";

/** What a REPL with no event loop says. A page that shows it gets such a REPL. */
const NO_LOOP =
  /^(SyntaxError: '?(await|async).* outside|RuntimeError: no running event loop)/;

export const pythonResults: Pick<ResolvedAdapter, "switchesFor" | "formsFor"> =
  {
    switchesFor: (expected) => ({
      hasNoLoop: expected.some((line) => NO_LOOP.test(line)),
      raises: pythonTolerance.showsFailure?.(expected) ?? false,
      namesCharacters: expected.some((line) => line.includes(NAMED_CHARACTER)),
    }),
    formsFor({ output, forms }, { expected, mode }) {
      if (!forms) return [output];
      const { own, whole = output, names } = forms;
      if (names) return [withNames(output, names, expected)];
      // An output block shows all that its block prints.
      return own === undefined || mode !== "result"
        ? [...new Set([output, whole])]
        : [callerOutput({ own, whole }, expected), own, whole];
    },
  };
