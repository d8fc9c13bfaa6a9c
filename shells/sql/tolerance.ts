import type { MatchRules } from "../../src/core/match/compare.ts";
import {
  bothSides,
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { isGap, lineTest } from "../../src/core/match/wildcards.ts";
import {
  indentsOf,
  isOnlyPadded,
  isRightOrCentred,
  isShifted,
} from "./indents.ts";
import {
  BAR,
  cellOf,
  columnOf,
  findTables,
  FOOTER,
  type Row,
  type Table,
} from "./table.ts";
import { withWholeRows } from "./whole_rows.ts";

const RULE_KEY = "+---+";
/** For a blank row of NULLs, since blank lines that end an output are not compared. */
const NULL_ROW_KEY = "∅";
/** Stands for each space that leads a text, since padding is spaces too. */
const INDENT_KEY = "␣";
/** psql's `+` after a value that goes on in the next line. A page may pad it in any way. */
const PADDED_MARK = / +([+↵])$/;
/** Keeps the time in line with the size of a table. */
const MOST_COMPARED_ROWS = 200;

/** A line without the padding round its bars. */
export function unpadded(line: string): string {
  return line.split(BAR).map((cell) => cell.trim().replace(PADDED_MARK, "$1"))
    .join(" ");
}

/** The same for a field of psql's expanded display, whose value may be indented. */
export function fieldKey(line: string): string {
  const [name, bar, ...rest] = line.split(BAR);
  const value = rest.join("");
  const [indent] = indentsOf([cellOf(value)]);
  return unpadded(
    name + (bar ?? "") + INDENT_KEY.repeat(indent) + value.trimStart(),
  );
}

function rowKey(row: Row, table: Table, indents: number[] = []): string {
  const cells = row.values.map((text, at) =>
    INDENT_KEY.repeat(indents[at] ?? 0) +
    text.replace(PADDED_MARK, "$1").replace(/[|│║┃]/g, "\\$&")
      .replaceAll("\n", "↵")
  );
  return table.isFramed ? `| ${cells.join(" | ")} |` : cells.join(" | ");
}

/** Whether it is plain, for each bar on the page, if it parts cells or is text. */
function hasClearCells(lines: readonly string[], tables: readonly Table[]) {
  const outside = [...lines];
  for (const { from, to } of tables) outside.fill("", from, to);
  return !outside.some((line) => BAR.test(line)) &&
    tables.every(({ header, rows, spans }) =>
      [header, ...rows].every(({ cells }) => cells.length <= spans.length)
    );
}

/** For each column, the indents of the page's rows and of the result's. Markdown can show none. */
function indentsIn(page: Table, result: Table): Sides<number>[] {
  return page.spans.map((_, at) => {
    const shown = columnOf(page.rows, at);
    const printed = columnOf(result.rows, at);
    // Within a frame, the result has been redrawn with the page's alignment.
    const isPadding = indentsOf(printed).some(Boolean)
      ? page.isFramed && isShifted(shown) && isRightOrCentred(printed)
      : isOnlyPadded(shown);
    return page.isMarkdown || isPadding
      ? { expected: [], actual: [] }
      : { expected: indentsOf(shown), actual: indentsOf(printed) };
  });
}

/** Counts the indents of one column that the page shows with psql's margin and no rule, as under `\t`. */
function withLoneIndents(
  lines: Sides<string>,
  keys: Sides<Key>,
  results: readonly Table[],
): Sides<Key> {
  const names = new Set(results.map(({ header }) => header.line.trim()));
  const isCell = (line: string) =>
    line.startsWith(" ") && !BAR.test(line) && !names.has(line.trim());
  const isColumn = lines.expected.every((line) =>
    isCell(line) || line === "" || isGap(line) || FOOTER.test(line)
  );
  if (!isColumn) return keys;
  return bothSides((side) => {
    const cells = lines[side].map((line) => cellOf(isCell(line) ? line : ""));
    return indentsOf(cells).map((indent, at) => {
      const key = keys[side][at];
      return typeof key === "string" ? INDENT_KEY.repeat(indent) + key : key;
    });
  });
}

/** How many blank lines end a table. */
function blanksAtEnd(lines: readonly string[], { from, to }: Table): number {
  return lines.slice(from, to).reverse().findIndex((line) => line !== "");
}

/** Gives the lines of tables the keys of their cells. Other lines keep the keys that they have. */
function withCellKeys(
  lines: Sides<string>,
  keys: Sides<Key>,
  tables: Sides<Table>,
): Sides<Key> {
  const { expected: pages, actual: results } = tables;
  if (pages.length === 0) return withLoneIndents(lines, keys, results);
  // A page that leaves out a header shows rows that only their bars can be compared by.
  if (pages.length !== results.length) return keys;
  const indents = pages.map((page, place) => indentsIn(page, results[place]));
  const keyOf: typeof rowKey = hasClearCells(lines.expected, pages)
    ? rowKey
    : ({ line }) => unpadded(line);
  return bothSides((side) => {
    const result = [...keys[side]];
    for (const [place, table] of tables[side].entries()) {
      for (let at = table.from; at < table.to; at++) {
        result[at] = isGap(lines[side][at]) ? lines[side][at] : RULE_KEY;
      }
      result[table.header.at] = keyOf(table.header, table);
      for (const [index, row] of table.rows.entries()) {
        const own = indents[place].map((column) => column[side][index]);
        result[row.at] = row.line ? keyOf(row, table, own) : NULL_ROW_KEY;
      }
      // Blank lines above a footer are spacing, unless the result ends in as many NULLs.
      const spacing = blanksAtEnd(lines[side], table) -
        blanksAtEnd(lines.actual, results[place]);
      if (spacing > 0) result.fill(OPTIONAL, table.to - spacing, table.to);
    }
    return result;
  });
}

/** Gives the lines of both sides' tables their keys. */
export function withTableKeys(
  lines: Sides<string>,
  keys: Sides<Key>,
  { match }: Pick<MatchRules, "match">,
): Sides<Key> {
  const tables = bothSides((side) => findTables(lines[side]));
  const cells = withCellKeys(lines, keys, tables);
  return match === "unordered" ? withWholeRows(lines, cells, tables) : cells;
}

function namesOf({ header }: Table): string[] {
  return header.values.map((name) => name.toLowerCase());
}

/** Whether some row of the page has this many of its values in one row of the result. */
function sharesRow(page: Table, result: Table, least: number): boolean {
  const rows = result.rows.slice(0, MOST_COMPARED_ROWS)
    .map(({ values }) => new Set(values));
  return page.rows.slice(0, MOST_COMPARED_ROWS).some(({ values }) =>
    rows.some((row) =>
      values.filter((value) => value && row.has(value)).length >= least
    )
  );
}

/** Whether a column has values, and all of them fit the pattern. */
function isAll(table: Table, name: string, pattern: RegExp): boolean {
  const at = namesOf(table).indexOf(name);
  return table.rows.length > 0 &&
    table.rows.every(({ values }) => pattern.test(values[at] ?? ""));
}

function looksLike(page: Table, result: Table): boolean {
  if (page.rows.length === 0) return true;
  const names = namesOf(page);
  const known = names.filter((name) => namesOf(result).some(lineTest(name)));
  if (known.length === 0) return false;
  // An author's own table may well list the result's values beside words about them.
  if (sharesRow(page, result, page.isMarkdown ? 2 : 1)) return true;
  // A glossary has phrases where the result has numbers.
  const isGlossary = names.some((name) =>
    isAll(page, name, /\p{L} \p{L}/u) && isAll(result, name, /^-?[\d.]+$/)
  );
  return known.length === names.length && !isGlossary;
}

/** A table that does not look like the result may be about something else. */
export function doubtAboutColumns(
  { expected, actual }: Sides<string>,
): string | undefined {
  const results = findTables(actual);
  return findTables(expected)
      .every((page) => results.some((result) => looksLike(page, result)))
    ? undefined
    : "the page's table does not look like the result";
}
