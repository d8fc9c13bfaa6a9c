import { displayWidth } from "../../src/core/match/terminal.ts";
import type { Sides } from "../../src/core/match/tolerance.ts";
import { isGap } from "../../src/core/match/wildcards.ts";
import { indentsOf, isRightOrCentred, roomIn } from "./indents.ts";
import { escapeCell, unescapeCell } from "./markdown_cell.ts";
import {
  alignedCells,
  findTables,
  isMarked,
  marginOf,
  paddedCellsOf,
  type Table,
} from "./table.ts";

type Alignment = "left" | "right" | "centre";
type Grid = readonly (readonly string[])[];

/** A table's rows as cells with their padding; the header is the first. */
function gridOf(table: Table, lines: readonly string[]): string[][] {
  return [table.header, ...table.rows.map((at) => lines[at])]
    .map((row) => paddedCellsOf(row, table));
}

function withoutGaps(table: Table, lines: readonly string[]): Table {
  return { ...table, rows: table.rows.filter((at) => !isGap(lines[at])) };
}

function columnOf(rows: Grid, column: number): string[] {
  return rows.map((cells) => cells[column] ?? "");
}

/**
 * The cells without their padding. Indents stay, but for columns that `isPadded`.
 * psql's mark on a value that goes on follows a line break.
 */
function trimmed(
  grid: Grid,
  table: Table,
  isPadded: (column: string[]) => boolean = () => false,
): Grid {
  const indents = grid[0].map((_, at) => {
    const column = columnOf(grid.slice(1), at);
    return isPadded(column) ? [] : indentsOf(column, marginOf(table));
  });
  return grid.map((cells, row) =>
    cells.map((cell, at) =>
      " ".repeat(indents[at][row - 1] ?? 0) +
      (isMarked(cell, at, table)
        ? `${cell.slice(0, -1).trim()}\n${cell.at(-1)}`
        : cell.trim().replace(/ +(?=[+↵]$)/, "\n"))
    )
  );
}

/** Whether sqlite3, which draws a rule where a row ends, draws none above this line of a grid. */
function isUndivided(line: number, { rows, divider }: Table): boolean {
  return divider !== undefined && rows[line - 1] === rows[line - 2] + 1;
}

/** Trims the cells, and joins the lines of each row: Markdown has no row of several lines. */
function wholeRows(grid: Grid, table: Table): Grid {
  const rows: string[][] = [];
  let marks: boolean[] = [];
  for (const [line, cells] of grid.entries()) {
    const above = marks;
    marks = cells.map((cell, at) => isMarked(cell, at, table));
    const texts = cells.map((cell, at) =>
      (marks[at] ? cell.slice(0, -1) : cell).trim()
    );
    const begun = isUndivided(line, table) || above.includes(true)
      ? rows.pop()
      : undefined;
    rows.push(
      begun?.map((text, at) =>
        above[at] || texts[at] ? `${text}\n${texts[at]}` : text
      ) ?? texts,
    );
  }
  return rows;
}

/** Which way a cell leans, if it has room to show that. */
function leaning(
  cell: string | undefined,
  margin: number,
): Alignment | undefined {
  if (!cell?.trim()) return undefined;
  const { before, after } = roomIn(cell, margin);
  if (before > 0) return after > 0 ? "centre" : "right";
  return after > 0 ? "left" : undefined;
}

function alignmentOf(
  rows: Grid,
  column: number,
  margin: number,
): Alignment | undefined {
  const cells = columnOf(rows, column);
  if (!isRightOrCentred(cells, margin)) return "left";
  const seen = new Set(cells.map((cell) => leaning(cell, margin)));
  return (["centre", "right", "left"] as const).find((way) => seen.has(way));
}

function pad(
  text: string,
  width: number,
  alignment: Alignment = "left",
): string {
  const room = Math.max(0, width - displayWidth(text));
  const before = { left: 0, centre: room >> 1, right: room }[alignment];
  return " ".repeat(before) + text + " ".repeat(room - before);
}

/** A rule like the page's, over cells of these widths. */
function drawRule(
  rule: string,
  style: Table,
  widths: readonly number[],
): string {
  const parts = rule.split(style.isMarkdown ? /([^|]+)/ : /([-=─═━]+)/);
  const stretches = parts.filter((_, at) => at % 2 === 1);
  const junction = stretches.length > 1
    ? parts[2]
    : junctionFor(parts[0], style);
  return parts[0] + widths.map((width, at) => {
    const model = stretches[at] ?? stretches[0].replaceAll(":", "-");
    return model.replace(
      /([-=─═━])\1*/,
      (run, stroke) =>
        stroke.repeat(Math.max(1, width - (model.length - run.length))),
    );
  }).join(junction) + parts.at(-1);
}

/** A page's table of one column does not show how its rules cross. */
function junctionFor(corner: string, { isMarkdown }: Table): string {
  const at = corner ? "┌╭├└╰╞╔╠╟╚┏┣┡┗".indexOf(corner) : -1;
  return isMarkdown ? "|" : "┬┬┼┴┴╪╦╬╫╩┳╋╇┻"[at] ?? "+";
}

/** Draws the rows of `source` in the border, widths and alignment of the page's table. Where that shows none, the output's counts. */
function draw(
  rows: Grid,
  style: Table,
  lines: readonly string[],
  source: Table,
  output: Grid = [],
): string[] {
  const page = gridOf(style, lines);
  const isAligned = isLinedUp(style, lines);
  const margin = marginOf(style);
  const names = page[0].map((cell) => leaning(cell, margin));
  // psql's own border always centres them, though a narrow column does not show it.
  const centresNames = !style.isMarkdown &&
    (names.includes("centre") || (margin > 0 && !style.isFramed));
  const columns = rows[0].map((_, at) => {
    const [from, to] = style.spans[at] ?? [0, 3];
    const declared = style.isMarkdown &&
      /^ *(:?)-+:/.exec(style.rule.slice(from, to));
    const isIndented = rows.some((cells) => cells[at]?.startsWith(" "));
    const body = isIndented ? "left" : alignmentOf(page.slice(1), at, margin) ??
      (declared ? declared[1] ? "centre" : "right" : undefined) ??
      (style.isMarkdown ? "left" : alignmentOf(output.slice(1), at, 1));
    return {
      head: centresNames ? "centre" : names[at],
      body,
      width: rows.reduce(
        (most, cells) =>
          isAligned
            ? Math.max(most, displayWidth(cells[at]?.split("\n")[0] ?? ""))
            : most,
        to - from - 2 * margin,
      ),
    } as const;
  });
  const space = " ".repeat(margin);
  const edge = style.isFramed ? style.bar : "";
  const between = style.bar ||
    (style.spans.length === 1
      ? "|"
      : style.rule.slice(style.spans[0][1], style.spans[1][0]));
  const [header, ...body] = rows.map((cells, row) => {
    const text = columns.map(({ head, body, width }, at) => {
      const [value, mark = space] = (cells[at] ?? "").split("\n");
      return space +
        pad(value, isAligned ? width : 0, row === 0 ? head : body) + mark;
    }).join(between);
    return (edge
      ? edge + text + edge
      : style.isMarkdown
      ? text.slice(margin)
      : text).trimEnd();
  });
  const widths = columns.map(({ width }) => width + 2 * margin);
  const rule = (model: string | undefined) =>
    model === undefined ? [] : [drawRule(model, style, widths)];
  const divider = rule(style.divider);
  return [
    ...rule(style.top),
    header,
    ...rule(style.rule),
    ...body.flatMap((row, at) =>
      at === 0 || (!style.isMarkdown && isUndivided(at + 1, source))
        ? [row]
        : [...divider, row]
    ),
    ...rule(style.bottom),
  ];
}

/** A Markdown table need not line its cells up. One row out of line is a slip. */
function isLinedUp(table: Table, lines: readonly string[]): boolean {
  if (!table.isMarkdown) return true;
  const rows = table.rows.map((at) => lines[at]);
  return alignedCells(table.header, table) !== undefined &&
    ([table.header, ...rows].some((row) =>
      /[^ |] {2,}\||\| {2,}[^ |]|\| {3,}\|/.test(row)
    ) ||
      rows.every((row) => alignedCells(row, table)));
}

function isSameBareBorder(a: Table, b: Table): boolean {
  return !a.isFramed && !b.isFramed && !a.isMarkdown &&
    a.rule[0] === b.rule[0] &&
    (a.bar === b.bar || a.spans.length === 1 || b.spans.length === 1);
}

/** Writes values as Markdown. Where the page has its own spelling of one, such as `code`, that is kept. */
function asMarkdown(rows: Grid, page: Grid): Grid {
  const spellings = new Map(
    page.flat().map((cell) => [unescapeCell(cell.trim()), cell.trim()]),
  );
  return rows.map((values) =>
    values.map((value) => spellings.get(value) ?? escapeCell(value))
  );
}

/** The output, with each table drawn as the page draws the one in its place. */
export function redrawTables(
  { expected, actual }: Sides<string>,
): readonly string[] {
  const lines = expected.map((line) => line.trimEnd());
  const styles = findTables(lines).map((table) => withoutGaps(table, lines));
  if (styles.length === 0) return actual;
  const pieces: (readonly string[])[] = [];
  let next = 0;
  for (const [at, table] of findTables(actual).entries()) {
    const style = styles[at];
    if (style === undefined || isSameBareBorder(style, table)) continue;
    const output = gridOf(table, actual);
    // Drawing it would lose the text of a row that cannot be cut.
    if (output.some((cells) => cells.length > output[0].length)) continue;
    const rows = style.isMarkdown
      ? asMarkdown(wholeRows(output, table), gridOf(style, lines))
      : trimmed(output, table);
    pieces.push(
      actual.slice(next, table.from),
      draw(rows, style, lines, table, output),
    );
    next = table.to;
  }
  return [...pieces, actual.slice(next)].flat();
}

/** The same lines, with every table's cells lined up again if one of the given rows is out of line. */
export function lineUp(
  lines: readonly string[],
  isNew: (at: number) => boolean,
): string[] {
  const result = [...lines];
  for (const found of findTables(lines)) {
    const table = withoutGaps(found, lines);
    const grid = gridOf(table, lines);
    if (
      !table.rows.some((at) => isNew(at) && !alignedCells(lines[at], table)) ||
      !isLinedUp(table, lines) || grid.some((cells) =>
        cells.length !== table.spans.length
      )
    ) continue;
    const places = [...lines.slice(table.from, table.to).keys()]
      .map((at) => table.from + at).filter((at) => !isGap(lines[at]));
    // A new row has the output's padding, so only the others show how the page lays a column out.
    const isPadded = (column: string[]) => {
      const kept = column.filter((_, row) => !isNew(table.rows[row]));
      return table.isMarkdown ||
        (indentsOf(kept, marginOf(table)).some(Boolean) && table.isFramed &&
          isRightOrCentred(kept, marginOf(table)));
    };
    const drawn = draw(trimmed(grid, table, isPadded), table, lines, table);
    if (drawn.length === places.length) {places.forEach((place, at) =>
        result[place] = drawn[at]
      );}
  }
  return result;
}
