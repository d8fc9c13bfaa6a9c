import {
  DETAIL,
  type Key,
  missingFinder,
  OPTIONAL,
  type Sides,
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

/** For a result with no rows, sqlite3 prints no header either, but a Markdown table needs one. */
function redraw(lines: Sides<string>): readonly string[] {
  const [table] = lines.actual.length === 0
    ? findTables(lines.expected.map((line) => line.trimEnd()))
    : [];
  return table?.isMarkdown ? [table.header, table.rule] : redrawTables(lines);
}

export const sqliteTolerance: Tolerance = {
  keys: (lines) =>
    withCellKeys(lines, {
      expected: keysOf(lines.expected),
      actual: keysOf(lines.actual),
    }),
  redraw,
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
