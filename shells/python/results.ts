/** What a page's output decides for Python: the modes in which a command runs, and the form that is compared. */
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { callerOutput } from "../repl/caller_output.ts";
import { pythonTolerance } from "./tolerance.ts";

/** What a REPL with no event loop says. A page that shows it gets such a REPL. */
const NO_LOOP =
  /^(SyntaxError: '?(await|async).* outside|RuntimeError: no running event loop)/;

/** A docstring may spell a character as `\N{BULLET}`. Gives such lines of the output in the page's spelling. */
function withNames(output: string, table: string, expected: readonly string[]) {
  const characters = JSON.parse(table.split("\n")[0]);
  const decoded = (line: string) =>
    line.replace(
      /\\N\{([^{}]+)\}/g,
      (escape, name) => characters[name.toUpperCase()] ?? escape,
    );
  const spellings = new Map(expected.map((line) => [decoded(line), line]));
  return output.replace(/^.+$/gm, (line) => spellings.get(line) ?? line);
}

export const pythonResults: Pick<ResolvedAdapter, "switchesFor" | "formsFor"> =
  {
    switchesFor: (expected) => ({
      hasNoLoop: expected.some((line) => NO_LOOP.test(line)),
      raises: pythonTolerance.showsFailure?.(expected) ?? false,
      namesCharacters: expected.some((line) => line.includes("\\N{")),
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
