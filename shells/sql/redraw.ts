import { displayWidth } from "../../src/core/match/terminal.ts";
import type { Sides } from "../../src/core/match/tolerance.ts";
import { indentsOf, isRightOrCentred } from "./indents.ts";
import { escapeCell, unescapeCell } from "./markdown_cell.ts";
import {
  type Cell,
  columnOf,
  findTables,
  type Row,
  type Table,
} from "./table.ts";

type Alignment = "left" | "right" | "centre";
/** What to draw in each cell; the header comes first. */
type Grid = readonly (readonly { text: string; mark?: string }[])[];

/** A table's cells with their indents, but for columns that `isPadded`. */
export function indented(
  { header, rows }: Table,
  isPadded?: (column: number) => boolean,
): Grid {
  const indents = header.cells.map((_, at) =>
    isPadded?.(at) ? [] : indentsOf(columnOf(rows, at))
  );
  return [header, ...rows].map(({ cells }, row) =>
    cells.map(({ text, mark }, at) => (
      { text: " ".repeat(indents[at][row - 1] ?? 0) + text, mark }
    ))
  );
}

/** A result as Markdown, which has no row of several lines. The page's own spelling of a value, such as `code`, is kept. */
function asMarkdown(result: Table, page: Table): Grid {
  const rows: string[][] = [];
  let above: readonly Cell[] = [];
  for (const { at, cells } of [result.header, ...result.rows]) {
    const goesOn = result.undivided.has(at) || above.some((c) => c.mark);
    const texts = cells.map(({ text }) => text);
    const begun = goesOn ? rows.pop() : undefined;
    rows.push(
      begun?.map((text, n) =>
        above[n]?.mark || texts[n] ? `${text}\n${texts[n]}` : text
      ) ?? texts,
    );
    above = cells;
  }
  const spellings = new Map(
    [page.header, ...page.rows].flatMap(({ cells }) => cells)
      .map(({ text }) => [unescapeCell(text), text]),
  );
  return rows.map((values) =>
    values.map((value) => ({ text: spellings.get(value) ?? escapeCell(value) }))
  );
}

/** Which way a cell leans, if it has room to show that. */
function leaning({ text, before, after }: Cell): Alignment | undefined {
  if (text === "") return undefined;
  if (before > 0) return after > 0 ? "centre" : "right";
  return after > 0 ? "left" : undefined;
}

function alignmentOf(rows: readonly Row[], at: number): Alignment | undefined {
  const column = columnOf(rows, at);
  if (!isRightOrCentred(column)) return "left";
  const seen = new Set(column.map(leaning));
  return (["centre", "right", "left"] as const).find((way) => seen.has(way));
}

/** The alignment that a Markdown rule gives a column, as `--:` does. */
function declaredAlignment({ rule, spans }: Table, at: number): Alignment {
  const colons = /^ *(:?)-+:/.exec(rule.slice(...spans[at] ?? [0, 0]));
  return colons ? colons[1] ? "centre" : "right" : "left";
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

/** A Markdown table need not line its cells up. It means to if any cell is padded, even if a row is out of line. */
export function isLinedUp({ isMarkdown, header, rows }: Table): boolean {
  const isPadded = ({ line }: Row) =>
    /[^ |] {2,}\||\| {2,}[^ |]|\| {3,}\|/.test(line);
  return !isMarkdown || (header.isAligned &&
    ([header, ...rows].some(isPadded) || rows.every((row) => row.isAligned)));
}

/** Draws the cells of `source` in the border, widths and alignment of the page's table. Where that shows none, the source's counts. */
export function draw(grid: Grid, style: Table, source = style): string[] {
  const { margin, spans, isMarkdown, isFramed, bar } = style;
  const isAligned = isLinedUp(style);
  const names = style.header.cells.map(leaning);
  // psql's own border always centres them, though a narrow column does not show it.
  const centresNames = !isMarkdown &&
    (names.includes("centre") || (margin > 0 && !isFramed));
  const columns = grid[0].map((_, at) => {
    const [from, to] = spans[at] ?? [0, 3];
    const texts = grid.map((cells) => cells[at]?.text ?? "");
    const usual = alignmentOf(style.rows, at) ??
      (isMarkdown
        ? declaredAlignment(style, at)
        : alignmentOf(source.rows, at));
    return {
      head: centresNames ? "centre" : names[at],
      body: texts.some((text) => text.startsWith(" ")) ? "left" : usual,
      width: (isAligned ? texts : []).reduce(
        (most, text) => Math.max(most, displayWidth(text)),
        to - from - 2 * margin,
      ),
    } as const;
  });
  const space = " ".repeat(margin);
  const between = bar ||
    (spans.length === 1 ? "|" : style.rule.slice(spans[0][1], spans[1][0]));
  const [header, ...body] = grid.map((cells, row) => {
    const line = columns.map(({ head, body, width }, at) => {
      const { text = "", mark } = cells[at] ?? {};
      const padded = pad(text, isAligned ? width : 0, row === 0 ? head : body);
      return space + padded + (mark || space);
    }).join(between);
    if (isFramed) return bar + line + bar;
    return line.slice(isMarkdown ? margin : 0).trimEnd();
  });
  const widths = columns.map(({ width }) => width + 2 * margin);
  const rule = (model: string | undefined) =>
    model === undefined ? [] : [drawRule(model, style, widths)];
  const divider = rule(style.divider);
  return [
    ...rule(style.top),
    header,
    ...rule(style.rule),
    ...body.flatMap((line, row) =>
      row === 0 || source.undivided.has(source.rows[row]?.at)
        ? [line]
        : [...divider, line]
    ),
    ...rule(style.bottom),
  ];
}

function isSameBareBorder(a: Table, b: Table): boolean {
  return !a.isFramed && !b.isFramed && !a.isMarkdown &&
    a.rule[0] === b.rule[0] &&
    (a.bar === b.bar || a.spans.length === 1 || b.spans.length === 1);
}

/** The output, with each table drawn as the page draws the one in its place. */
export function redrawTables(
  { expected, actual }: Sides<string>,
): readonly string[] {
  const styles = findTables(expected);
  if (styles.length === 0) return actual;
  const pieces: (readonly string[])[] = [];
  let next = 0;
  for (const [at, table] of findTables(actual, false).entries()) {
    const [style, { header, rows }] = [styles[at], table];
    if (style === undefined || isSameBareBorder(style, table)) continue;
    // Drawing it would lose the text of a row that cannot be cut.
    if (rows.some(({ cells }) => cells.length > header.cells.length)) continue;
    const grid = style.isMarkdown ? asMarkdown(table, style) : indented(table);
    pieces.push(actual.slice(next, table.from), draw(grid, style, table));
    next = table.to;
  }
  return [...pieces, actual.slice(next)].flat();
}
