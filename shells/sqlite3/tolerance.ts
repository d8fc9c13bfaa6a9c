import {
  DETAIL,
  type Key,
  missingFinder,
  OPTIONAL,
  type Tolerance,
} from "../../src/match/tolerance.ts";
import { realign } from "../sql/realign.ts";
import { redrawTables } from "../sql/redraw.ts";
import { findTables } from "../sql/table.ts";
import { doubtAboutColumns, withCellKeys } from "../sql/tolerance.ts";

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

/** For a result with no rows, sqlite3 prints no header either. */
function isEmptyTable(lines: readonly string[]): boolean {
  const [table] = findTables(lines);
  return table?.from === 0 && table.to === lines.length &&
    table.rows.length === 0;
}

export const sqliteTolerance: Tolerance = {
  keys: (lines) =>
    lines.actual.length === 0 && isEmptyTable(lines.expected)
      ? { expected: lines.expected.map(() => OPTIONAL), actual: [] }
      : withCellKeys(lines, {
        expected: keysOf(lines.expected),
        actual: keysOf(lines.actual),
      }),
  redraw: redrawTables,
  restyle: realign,
  doubt: doubtAboutColumns,
  showsFailure: (lines) =>
    lines.some((line) => ERROR.test(line) || FAILURE.test(line)),
  findMissing: missingFinder([
    ["table", /^.*[Ee]rror.*: no such table: (\S+)/m],
    ["function", /^.*[Ee]rror.*: no such function: (\S+)/m],
    ["extension", /^.*[Ee]rror.*: no such module: (\S+)/m],
  ]),
};
