import type { MatchRules } from "../../src/core/match/compare.ts";
import {
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { isGap, lineTest } from "../../src/core/match/wildcards.ts";
import { indentsOf, isOnlyPadded, isRightOrCentred } from "./indents.ts";
import { unescapeCell } from "./markdown_cell.ts";
import {
  BAR,
  cellsOf,
  findTables,
  FOOTER,
  marginOf,
  namesOf,
  paddedCellsOf,
  rowsOf,
  type Table,
} from "./table.ts";
import { withWholeRows } from "./whole_rows.ts";

const RULE_KEY = "+---+";
/** An empty key at the end would not count. */
const NULL_ROW_KEY = "∅";
/** Stands for each space that leads a text, since padding is spaces too. */
const INDENT_KEY = "␣";
/** Keeps the time in line with the size of a table. */
const MOST_COMPARED_ROWS = 200;

/** A line without the padding round its bars. */
export function unpadded(line: string): string {
  return line.split(BAR).map((cell) => cell.trim().replace(/ +([+↵])$/, "$1"))
    .join(" ");
}

/** The same for a field of psql's expanded display, whose value may be indented. */
export function fieldKey(line: string): string {
  const [name, bar, ...rest] = line.split(BAR);
  const value = rest.join("");
  const [indent] = indentsOf([value], 1);
  return unpadded(
    name + (bar ?? "") + INDENT_KEY.repeat(indent) + value.trimStart(),
  );
}

function rowKey(
  row: string,
  table: Table,
  indents: readonly number[] = [],
): string {
  const cells = cellsOf(row, table).map((cell, at) => {
    const text = INDENT_KEY.repeat(indents[at] ?? 0) +
      cell.trim().replace(/ +([+↵])$/, "$1");
    return (table.isMarkdown ? unescapeCell(text) : text)
      .replace(/[|│║┃]/g, "\\$&").replaceAll("\n", "↵");
  });
  return table.isFramed ? `| ${cells.join(" | ")} |` : cells.join(" | ");
}

/** Whether it is plain, for each bar on the page, if it parts cells or is text. */
function hasClearCells(
  lines: readonly string[],
  tables: readonly Table[],
): boolean {
  const rows = new Set(
    tables.flatMap(({ from, to }) =>
      Array.from({ length: to - from }, (_, at) => from + at)
    ),
  );
  return lines.every((line, at) => rows.has(at) || !BAR.test(line)) &&
    tables.every((table) =>
      [table.header, ...table.rows.map((at) => lines[at])]
        .every((row) => cellsOf(row, table).length <= table.spans.length)
    );
}

function columnsOf(table: Table, lines: readonly string[]): string[][] {
  const rows = table.rows.map((at) => paddedCellsOf(lines[at], table));
  // psql's mark stands where the margin would.
  return table.spans.map((_, at) =>
    rows.map((cells) => cells[at]?.replace(/[+↵]$/, " ") ?? "")
  );
}

/** For each column of a page's table and of the result, the indent of each row. Markdown can show none. */
function indentsIn(
  page: Table,
  result: Table,
  lines: Sides<string>,
): Sides<number[]> {
  const indents = { expected: [] as number[][], actual: [] as number[][] };
  if (page.isMarkdown) return indents;
  const printed = columnsOf(result, lines.actual);
  const [margin, realMargin] = [page, result].map(marginOf);
  for (const [at, shown] of columnsOf(page, lines.expected).entries()) {
    const real = indentsOf(printed[at] ?? [], realMargin);
    // Within a frame, the result has been redrawn with the page's alignment.
    const isPadding = real.some(Boolean)
      ? page.isFramed && indentsOf(shown, margin).some(Boolean) &&
        isRightOrCentred(shown, margin) && isRightOrCentred(printed[at], margin)
      : isOnlyPadded(shown, margin);
    indents.expected.push(isPadding ? [] : indentsOf(shown, margin));
    indents.actual.push(isPadding ? [] : real);
  }
  return indents;
}

/** Counts the indents of one column that the page shows with psql's margin and no rule, as under `\t`. */
function withLoneIndents(
  lines: Sides<string>,
  keys: Sides<Key>,
  results: readonly Table[],
): Sides<Key> {
  const names = new Set(results.map(({ header }) => header.trim()));
  const isCell = (line: string) =>
    line.startsWith(" ") && !BAR.test(line) && !names.has(line.trim());
  const isColumn = lines.expected.every((line) =>
    isCell(line) || line === "" || isGap(line) || FOOTER.test(line)
  );
  if (!isColumn) return keys;
  const keysOf = (side: keyof Sides<Key>) => {
    const cells = lines[side].map((line) => isCell(line) ? line : "");
    return indentsOf(cells, 1).map((indent, at) => {
      const key = keys[side][at];
      return typeof key === "string" ? INDENT_KEY.repeat(indent) + key : key;
    });
  };
  return { expected: keysOf("expected"), actual: keysOf("actual") };
}

function nullRowsAtEnd({ rows }: Table, lines: readonly string[]): number {
  return rows.length - 1 - rows.findLastIndex((at) => lines[at] !== "");
}

/** Gives the lines of tables the keys of their cells. Other lines keep the keys that they have. */
function withCellKeys(
  lines: Sides<string>,
  keys: Sides<Key>,
): Sides<Key> {
  const tables = {
    expected: findTables(lines.expected),
    actual: findTables(lines.actual),
  };
  if (tables.expected.length === 0) {
    return withLoneIndents(lines, keys, tables.actual);
  }
  // A page that leaves out a header shows rows that only their bars can be compared by.
  if (tables.expected.length !== tables.actual.length) return keys;
  const indents = tables.expected.map((page, place) =>
    indentsIn(page, tables.actual[place], lines)
  );
  const keyOf: typeof rowKey = hasClearCells(lines.expected, tables.expected)
    ? rowKey
    : unpadded;
  const keysOf = (side: keyof typeof tables) => {
    const result = [...keys[side]];
    for (const [place, table] of tables[side].entries()) {
      result.fill(RULE_KEY, table.from, table.to);
      result[table.from + (table.top ? 1 : 0)] = keyOf(table.header, table);
      for (const [index, at] of table.rows.entries()) {
        const row = lines[side][at];
        result[at] = isGap(row) ? row : row === "" ? NULL_ROW_KEY : keyOf(
          row,
          table,
          indents[place][side].map((column) => column[index]),
        );
      }
      // Blank lines above a footer are spacing, unless the result ends in as many NULLs.
      const spacing = nullRowsAtEnd(table, lines[side]) -
        nullRowsAtEnd(tables.actual[place], lines.actual);
      if (spacing > 0) result.fill(OPTIONAL, table.to - spacing, table.to);
    }
    return result;
  };
  return { expected: keysOf("expected"), actual: keysOf("actual") };
}

/** Gives the lines of both sides' tables their keys. */
export function withTableKeys(
  lines: Sides<string>,
  keys: Sides<Key>,
  { match }: Pick<MatchRules, "match">,
): Sides<Key> {
  const cells = withCellKeys(lines, keys);
  return match === "unordered" ? withWholeRows(lines, cells) : cells;
}

interface Contents {
  readonly names: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly isMarkdown: boolean;
}

function contentsIn(lines: readonly string[]): Contents[] {
  return findTables(lines).map((table) => ({
    names: namesOf(table).map((name) => unescapeCell(name).toLowerCase()),
    rows: rowsOf(table, lines),
    isMarkdown: table.isMarkdown,
  }));
}

/** Whether some row of the page has this many of its values in one row of the result. */
function sharesRow(page: Contents, result: Contents, least: number): boolean {
  const rows = result.rows.slice(0, MOST_COMPARED_ROWS).map((cells) =>
    new Set(cells)
  );
  return page.rows.slice(0, MOST_COMPARED_ROWS).some((cells) =>
    rows.some((row) =>
      cells.filter((cell) => cell && row.has(cell)).length >= least
    )
  );
}

/** Whether the page has phrases in a column where the result has numbers, as a glossary does. */
function describesNumbers(page: Contents, result: Contents): boolean {
  const isAll = ({ names, rows }: Contents, name: string, pattern: RegExp) =>
    rows.length > 0 &&
    rows.every((cells) => pattern.test(cells[names.indexOf(name)] ?? ""));
  return page.names.some((name) =>
    isAll(page, name, /\p{L} \p{L}/u) && isAll(result, name, /^-?[\d.]+$/)
  );
}

function looksLike(page: Contents, result: Contents): boolean {
  if (page.rows.length === 0) return true;
  const known = page.names.filter((name) => result.names.some(lineTest(name)));
  if (known.length === 0) return false;
  // An author's own table may well list the result's values beside words about them.
  if (sharesRow(page, result, page.isMarkdown ? 2 : 1)) return true;
  return known.length === page.names.length && !describesNumbers(page, result);
}

/** A table that does not look like the result may be about something else. */
export function doubtAboutColumns(
  { expected, actual }: Sides<string>,
): string | undefined {
  const results = contentsIn(actual);
  return contentsIn(expected.map((line) => line.trimEnd()))
      .every((page) => results.some((result) => looksLike(page, result)))
    ? undefined
    : "the page's table does not look like the result";
}
