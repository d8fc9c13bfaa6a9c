import {
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { isGap, lineTest } from "../../src/core/match/wildcards.ts";
import { unescapeCell } from "./markdown_cell.ts";
import {
  BAR,
  cellsOf,
  findTables,
  namesOf,
  rowsOf,
  type Table,
} from "./table.ts";

const RULE_KEY = "+---+";
/** An empty key at the end would not count. */
const NULL_ROW_KEY = "∅";
/** Keeps the time in line with the size of a table. */
const MOST_COMPARED_ROWS = 200;

/** A line without the padding round its bars. */
export function unpadded(line: string): string {
  return line.split(BAR).map((cell) => cell.trim().replace(/ +([+↵])$/, "$1"))
    .join(" ");
}

function rowKey(row: string, table: Table): string {
  const cells = cellsOf(row, table).map((cell) => {
    const text = cell.trim().replace(/ +([+↵])$/, "$1");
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

function nullRowsAtEnd({ rows }: Table, lines: readonly string[]): number {
  return rows.length - 1 - rows.findLastIndex((at) => lines[at] !== "");
}

/** Gives the lines of tables the keys of their cells. Other lines keep the keys that they have. */
export function withCellKeys(
  lines: Sides<string>,
  keys: Sides<Key>,
): Sides<Key> {
  const tables = {
    expected: findTables(lines.expected),
    actual: findTables(lines.actual),
  };
  // A page that leaves out a header shows rows that only their bars can be compared by.
  if (tables.expected.length !== tables.actual.length) return keys;
  const keyOf = hasClearCells(lines.expected, tables.expected)
    ? rowKey
    : unpadded;
  const keysOf = (side: keyof typeof tables) => {
    const result = [...keys[side]];
    for (const [place, table] of tables[side].entries()) {
      result.fill(RULE_KEY, table.from, table.to);
      result[table.from + (table.top ? 1 : 0)] = keyOf(table.header, table);
      for (const at of table.rows) {
        const row = lines[side][at];
        result[at] = isGap(row)
          ? row
          : row === ""
          ? NULL_ROW_KEY
          : keyOf(row, table);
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
