import source from "./doctest_driver.py" with { type: "text" };
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import type { Cursor, TypedCommand } from "../../src/core/adapter/notation.ts";
import type { Change } from "../../src/core/match/line_change.ts";
import {
  expandTabs,
  hasControlCharacters,
} from "../../src/core/match/terminal.ts";
import { OPTIONAL, type Tolerance } from "../../src/core/match/tolerance.ts";
import type { Driver } from "../../src/core/session/driver.ts";
import { readContinued } from "../repl/notation.ts";
import { BLANK, doctestPasses, HEADER } from "./doctest_checker.ts";
import { type Flags, flagsOf } from "./flags.ts";
import { bareExit, pythonNotation } from "./notation.ts";
import { pythonDriver } from "./protocol.ts";
import { keysUnder, pythonTolerance, restyle } from "./tolerance.ts";

/** A `testoutput` can show an empty line, but not as its first or last, and not one of spaces. */
const BLANK_THAT_NEEDS_MARKER = /^[ \t]*\n|\n[ \t]+\n|\n\n$/;

/** A command is its prompt's line, and every `...` line straight below. */
function readExample(cursor: Cursor): TypedCommand {
  const { source, inputLines } = readContinued(cursor);
  return bareExit(source.split("\n", 1)[0], cursor) ??
    { source: source.replace(/\n+$/, ""), inputLines };
}

/** doctest also compares the space at the end of a line, and the blank lines at the end of the output. */
function withEndingSpace(changes: readonly Change[], output: string): Change[] {
  const printed = output.replace(/\n$/, "").split("\n");
  const blanks = printed.length -
    printed.findLastIndex((line) => /\S/.test(line)) - 1;
  const untrimmed = Map.groupBy(printed, (line) => line.trimEnd());
  const spaced = changes.map((change) => {
    if (change.kind === "removed") return change;
    const text = untrimmed.get(change.matched ?? change.text)?.shift() ?? "";
    return change.kind === "added" && text.trim()
      ? { ...change, text }
      : change;
  });
  const kept = spaced.filter(({ kind }) => kind !== "removed");
  const shown = kept.length -
    kept.findLastIndex(({ text }) => text.trim() !== BLANK) - 1;
  const missing = output === "" ? 0 : Math.max(0, blanks - shown);
  return spaced.concat(Array(missing).fill({ kind: "added", text: "" }));
}

function restyleExample(
  changes: readonly Change[],
  flags: Flags,
  output = "",
): Change[] {
  // doctest is no terminal, so the page would need the control characters themselves.
  const unrendered = output.split(flags.NORMALIZE_WHITESPACE ? /\r?\n/ : "\n")
    .filter(hasControlCharacters);
  if (unrendered.length > 0) {
    return changes.concat(unrendered.map((text) => ({ kind: "added", text })));
  }
  const marksBlanks = !flags.DONT_ACCEPT_BLANKLINE;
  if (!flags.NORMALIZE_WHITESPACE) {
    return !marksBlanks && BLANK_THAT_NEEDS_MARKER.test(output)
      ? changes.filter(({ kind }) => kind === "same")
      : restyle(withEndingSpace(changes, output), marksBlanks, !marksBlanks);
  }
  return restyle(changes, marksBlanks, !marksBlanks).map((change) =>
    change.kind === "added"
      ? { ...change, text: expandTabs(change.text) }
      : change
  );
}

export const doctestTolerance: Tolerance = {
  ...pythonTolerance,
  keys(lines, command, rules) {
    const keys = keysUnder(lines, flagsOf(command, rules));
    // doctest takes a traceback only at the top, and then passes over what was printed before it.
    const header = lines.actual.lastIndexOf(HEADER);
    if (header < 1 || lines.expected.lastIndexOf(HEADER) > 0) return keys;
    return {
      ...keys,
      actual: keys.actual.map((key, at) => at < header ? OPTIONAL : key),
    };
  },
  accepts({ command, expected, actual, exitCode, output }, rules) {
    const flags = flagsOf(command, rules);
    if (rules.match === "value") flags.DONT_ACCEPT_TRUE_FOR_1 = true;
    return pythonNotation.isEmpty(command) ||
      doctestPasses(
        expected,
        output ?? actual.join("\n"),
        exitCode !== 0,
        flags,
      );
  },
  restyle: (changes, rules, command, output) =>
    restyleExample(changes, flagsOf(command, rules), output),
};

/** As in doctest, a command that leaves something open is run, and raises its SyntaxError. */
export function doctestDriver(name: string, more = ""): Driver {
  return (context) => {
    // As bytes, since Python's locale may have no spelling for a folder's name.
    const folders = [Deno.cwd(), context.host.copy?.root ?? ""].map((path) =>
      `os.fsdecode(bytes([${new TextEncoder().encode(path)}]))`
    );
    const all = [source, `LAUNCH_FOLDER, COPY_ROOT = ${folders}`, more];
    return pythonDriver(name, all.join("\n"), () => undefined)(context);
  };
}

/** Examples as Python's doctest reads, runs and compares them. */
export const doctestVariant: Partial<ResolvedAdapter> = {
  allowsBanner: true,
  notation: {
    ...pythonNotation,
    read: readExample,
    blankLineEndsOutput: true,
  },
  tolerance: doctestTolerance,
  driver: doctestDriver("DoctestRepl"),
};
