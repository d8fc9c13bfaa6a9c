import {
  bothSides,
  DETAIL,
  type Key,
  OPTIONAL,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { realign } from "../sql/realign.ts";
import { redrawTables } from "../sql/redraw.ts";
import { doubtAboutColumns, withTableKeys } from "../sql/tolerance.ts";

/** Each version has its own words before an error's message, and some put a code after it. */
const ERROR =
  /^(?:(?:Parse|Runtime|SQL) error|Error)(?::? near line \d+(?: of [^:]*)?)?: (?:in prepare, |stepping, )?(.*?)(?: \(\d+\))?$/;
const POINTER = /^ +(\^--- error here|error here ---\^)$/;
const FAILURE = /^(Usage: |ERROR: |System command returns )/;
const TIMING = /^Run Time: real /;

function keysOf(lines: readonly string[]): Key[] {
  return lines.map((line, at) => {
    if (POINTER.test(line) || POINTER.test(lines[at + 1] ?? "")) return DETAIL;
    return TIMING.test(line) ? OPTIONAL : line.replace(ERROR, "Error: $1");
  });
}

export const sqliteTolerance: Tolerance = {
  keys: (lines, _command, rules) =>
    withTableKeys(lines, bothSides((side) => keysOf(lines[side])), rules),
  redraw: redrawTables,
  restyle: realign,
  doubt: doubtAboutColumns,
  showsFailure: (lines) =>
    lines.some((line) => ERROR.test(line) || FAILURE.test(line)),
  missing: [
    ["table", /^.*[Ee]rror.*: no such table: (\S+)/m],
    ["function", /^.*[Ee]rror.*: no such function: (\S+)/m],
    ["extension", /^.*[Ee]rror.*: no such module: (\S+)/m],
  ],
};
