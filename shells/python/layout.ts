/** pytest-examples lays out a long value over several lines, as the formatter black does. */
import type { Tolerance } from "../../src/core/match/tolerance.ts";
import { pythonTolerance } from "./tolerance.ts";

/** The one line that black would have cut into these, if they are cut only where it cuts. */
function unwrapped(shown: readonly string[]): string | undefined {
  const lines = shown.map((line) => line.trim()).filter(Boolean);
  const opens = (at: number) => /[([{]$/.test(lines[at] ?? "");
  const closes = (at: number) => /^[)\]}]/.test(lines[at] ?? "");
  if (!opens(0)) return undefined;
  const parts = lines.map((line, at) => {
    if (opens(at) || at === lines.length - 1) return line;
    if (line.endsWith(",")) {
      return closes(at + 1) ? line.slice(0, -1) : `${line} `;
    }
    // With each member on a line of its own, black ends the last with a comma. Indented JSON does not.
    return closes(at + 1) && (opens(at - 1) || closes(at)) ? line : undefined;
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

/** For the output that a string under a `print` shows. */
export const layoutTolerance: Tolerance = {
  ...pythonTolerance,
  accepts({ expected, actual, exitCode }, { match }) {
    const plain = (text?: string) => text?.replace(/,\)/g, ")");
    return match === "normal" && exitCode === 0 && actual.length === 1 &&
      plain(unwrapped(expected)) === plain(actual[0]);
  },
};
