import { matchLines, type MatchRules } from "../../src/core/match/compare.ts";
import {
  bothSides,
  type Key,
  OPTIONAL,
  type Sides,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import type { Observation } from "../../src/core/match/observation.ts";
import { realign } from "../sql/realign.ts";
import { redrawTables } from "../sql/redraw.ts";
import { statementsOf } from "../sql/statements.ts";
import { findTables, FOOTER, isRule, RECORD } from "../sql/table.ts";
import {
  doubtAboutColumns,
  fieldKey,
  unpadded,
  withTableKeys,
} from "../sql/tolerance.ts";
import { scanSql } from "./scanner.ts";

export const ERROR_LINE = /^(psql:.*: )?(ERROR|FATAL|PANIC): /m;
/** What the server answers to a statement with no rows, such as `INSERT 0 1`. */
const TAG = /^[A-Z]{2,}( [A-Z]+)*( \d+)*$/;
const TIMING = /^Time: ([\d.,]+ ms|.*\.\.\.)/;
/** Names the author's socket or host, and is left out by psql before 14. */
const CONNECTION_FAILED = /^connection to server .* failed: /;
const TERMINAL_ONLY =
  /^(Enter data to be copied followed by a newline\.|End with a backslash and a period on a line by itself.*|Try \\\? for help\.|.* ignored; use \\endif or Ctrl-C to exit current \\if block)$/;

function endsResult(line: string): boolean {
  return FOOTER.test(line) || TIMING.test(line);
}

/** A blank line counts only where it may be a row of nulls or part of a message. */
function isSpacing(
  lines: readonly string[],
  from: number,
  to: number,
  inTable: boolean,
): boolean {
  const next = lines[to];
  if (from === 0 || next === undefined) return true;
  if ([lines[from - 1], next].some(endsResult)) return true;
  const opensTable = lines.slice(to, to + 3).some((line) => isRule(line));
  return opensTable || (inTable && !next.startsWith(" "));
}

function keysOf(
  lines: readonly string[],
  { keepsSpacing = false, isExpanded = false },
): Key[] {
  const hasTable = lines.some((line) => isRule(line) || RECORD.test(line));
  let blanksEnd = 0;
  let blank: Key = "";
  return lines.map((line, at) => {
    if (line === "") {
      if (at >= blanksEnd) {
        for (blanksEnd = at; lines[blanksEnd] === "";) blanksEnd++;
        blank = !keepsSpacing && isSpacing(lines, at, blanksEnd, hasTable)
          ? OPTIONAL
          : "";
      }
      return blank;
    }
    if (TIMING.test(line) || TERMINAL_ONLY.test(line)) return OPTIONAL;
    if (CONNECTION_FAILED.test(line)) {
      return line.replace(CONNECTION_FAILED, "");
    }
    if (RECORD.test(line)) return line.replace(RECORD, "[ RECORD $1 ]");
    if (isRule(line)) return line.replace(/([-─═=])\1*/g, "$1");
    // An error's caret points at a column, so its padding counts.
    if (/^ *\^$/.test(line) || !(hasTable || /^[ |│]/.test(line))) return line;
    return isExpanded ? fieldKey(line) : unpadded(line);
  });
}

/** A page may leave out footers, but for one that alone shows that the last row is blank. */
function withOptionalFooters(
  { expected, actual }: Sides<Key>,
  output: readonly string[],
): readonly Key[] {
  const isFooter = (key: Key) => typeof key === "string" && FOOTER.test(key);
  const shown = expected.filter(isFooter);
  if (shown.length >= actual.filter(isFooter).length) return actual;
  let next = 0;
  return actual.map((key, at) => {
    if (!isFooter(key)) return key;
    if (key === shown[next]) return shown[next++];
    return output[at - 1] === "" && actual[at - 1] !== OPTIONAL
      ? key
      : OPTIONAL;
  });
}

/** Under a Markdown table or a whole script, a page may show the rows alone. */
function omitsTags(shown: readonly string[], command: string): boolean {
  return !shown.some((line) => TAG.test(line)) &&
    (findTables(shown).some(({ isMarkdown }) => isMarkdown) ||
      statementsOf(command, scanSql).length > 1);
}

function keys(
  lines: Sides<string>,
  command: string,
  rules: MatchRules,
): Sides<Key> {
  // A page that shows nothing yet has left nothing out, and gets all that psql prints.
  if (lines.expected.length === 0) {
    return {
      expected: [],
      actual: keysOf(lines.actual, { keepsSpacing: true }),
    };
  }
  const isExpanded = lines.actual.some((line) => RECORD.test(line));
  const lineKeys = bothSides((side) => keysOf(lines[side], { isExpanded }));
  const keys = withTableKeys(lines, lineKeys, rules);
  const actual = withOptionalFooters(keys, lines.actual);
  return {
    expected: keys.expected,
    actual: omitsTags(lines.expected, command)
      ? actual.map((key, at) => TAG.test(lines.actual[at]) ? OPTIONAL : key)
      : actual,
  };
}

/** Blank lines that end a page's output are never compared, but with no footer they may be its last rows. */
function endsInNullRows(
  { command, expected, actual }: Observation,
  rules: MatchRules,
): boolean {
  const footer = actual[actual.length - 1];
  return expected.at(-1)?.trim() === "" && actual.at(-2) === "" &&
    FOOTER.test(footer) &&
    matchLines({ expected: [...expected, footer], actual }, command, rules) !==
      undefined;
}

export const psqlTolerance: Tolerance = {
  accepts: endsInNullRows,
  keys,
  redraw: redrawTables,
  restyle: realign,
  doubt: doubtAboutColumns,
  showsFailure: (lines) =>
    lines.some((line) =>
      ERROR_LINE.test(line) ||
      /^(invalid command|backslash commands are restricted|Previous connection kept)/
        .test(line)
    ),
  missing: [
    ["table", /^ERROR: +relation "(.+)" does not exist/m],
    ["function", /^ERROR: +function ([\w.]+)\(.* does not exist/m],
    ["extension", /^ERROR: +extension "(.+)" is not available/m],
    ["object", /^ERROR: +(?:schema|role|type|database) "(.+)" does not exist/m],
    ["table", /^Did not find any relation named "(.+)"/m],
  ],
  blamesEarlierFailure: (output) =>
    output.includes("current transaction is aborted"),
};
