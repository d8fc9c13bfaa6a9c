import { displayWidth } from "../../src/core/match/terminal.ts";
import { isGap } from "../../src/core/match/wildcards.ts";
import { unescapeCell } from "./markdown_cell.ts";

/** What parts two cells. In Markdown, `\|` is text. */
export const BAR = /((?<!\\)[|│║┃])/;
/** In a row with bars to spare, those that have a space on each side. */
export const PADDED_BAR = /((?<![^ ])[|│║┃](?![^ ]))/;
export const FOOTER = /^\((\d+|\.\.\.) rows?\)$/;
/** The line that opens a row in psql's expanded display. */
export const RECORD = /^[-+─┌├]+\[ RECORD (\d+) \][-+─┬┼┐┤]*$/;

const RULE = /^[-=+|: \u2500-\u257f]+$/;
const STROKE = /:?[-=─═━]+:?/g;

/** A result as it is drawn, in any border. */
export interface Table {
  /** Its lines are [from, to), without a title or a footer. */
  readonly from: number;
  readonly to: number;
  readonly top?: string;
  readonly header: string;
  readonly rule: string;
  /** The places of its rows; a row of several lines has several. */
  readonly rows: readonly number[];
  /** The rule between two rows. */
  readonly divider?: string;
  readonly bottom?: string;
  /** The character between cells; empty if only spaces part them. */
  readonly bar: string;
  /** Whether a bar stands at both ends of a row. */
  readonly isFramed: boolean;
  readonly isMarkdown: boolean;
  /** The screen columns [from, to) of each cell, with its padding. */
  readonly spans: readonly (readonly [number, number])[];
}

/** Whether a line could be a rule. A row of dashes, such as ` - | -`, could too. */
export function isRule(line: string): boolean {
  return RULE.test(line) && /^[^ ]/.test(line) &&
    /[-─═━]{3}|[-─═━][+ ]+-|\| ?:?-/.test(line);
}

/** The stretches of a rule that lie between its junctions. */
function spansOf(rule: string): [number, number][] {
  const stretches = rule.matchAll(rule.includes("|") ? /[^|]+/g : STROKE);
  return [...stretches].map((
    { 0: text, index },
  ) => [index, index + text.length]);
}

function lastRow(lines: readonly string[], from: number, table: Table): number {
  const { bar, isFramed, isMarkdown, spans } = table;
  const isRow = (line: string) =>
    isGap(line) ||
    (isFramed
      ? line.startsWith(bar)
      : bar
      ? line.includes(bar)
      : line.startsWith(" ")) ||
    // Between columns of spaces, only a blank line or a footer ends the rows.
    (!bar && spans.length > 1 && line !== "" && !FOOTER.test(line));
  const isInnerRule = (line: string) => isFramed && !isMarkdown && isRule(line);
  let end = from;
  for (let at = from; at < lines.length; at++) {
    const line = lines[at];
    // A lone column's NULL is a blank line, so blank lines count if a row or the footer follows.
    if (line === "" && spans.length === 1 && !isFramed) continue;
    if (FOOTER.test(line)) return at;
    if (isInnerRule(line) && !isRow(line)) {
      if (!isRow(lines[at + 1] ?? "")) return at + 1;
    } else if (
      !isRow(line) ||
      (!isFramed && /^-/.test(lines[at + 1] ?? "") && isRule(lines[at + 1]))
    ) {
      break;
    }
    end = at + 1;
  }
  return end;
}

/** The table whose header stands at a line, if a rule of the same frame is under it. */
function tableAt(lines: readonly string[], at: number): Table | undefined {
  const [header, rule] = [lines[at], lines[at + 1]];
  if (
    header === "" || !isRule(rule) || (isRule(header) && !BAR.test(header[0]))
  ) return;
  const isFramed = BAR.test(header[0]);
  if (isFramed === /^:?[-=─═━]/.test(rule)) return;
  const isMarkdown = rule.includes("|");
  const hasTop = isFramed && !isMarkdown && isRule(lines[at - 1] ?? "");
  const spans = spansOf(rule);
  const hasBars = isFramed || (spans.length > 1 && !/^-+( +-+)+$/.test(rule));
  const head: Table = {
    from: hasTop ? at - 1 : at,
    to: at + 2,
    top: hasTop ? lines[at - 1] : undefined,
    header,
    rule,
    rows: [],
    bar: hasBars ? BAR.exec(header)?.[0] ?? "|" : "",
    isFramed,
    isMarkdown,
    spans,
  };
  const to = lastRow(lines, head.to, head);
  const body = Array.from({ length: to - head.to }, (_, row) => head.to + row);
  const isBorder = (at: number) =>
    isFramed && !lines[at].startsWith(head.bar) && isRule(lines[at]);
  const borders = body.filter(isBorder);
  const bottom = borders.at(-1) === to - 1 ? borders.pop() : undefined;
  return {
    ...head,
    to,
    rows: body.filter((at) => !isBorder(at)),
    divider: lines[borders[0]],
    bottom: bottom === undefined ? undefined : lines[bottom],
  };
}

/** Finds the tables in lines that have no trailing spaces. */
export function findTables(lines: readonly string[]): Table[] {
  const tables: Table[] = [];
  for (let at = 0; at + 1 < lines.length;) {
    const table = tableAt(lines, at);
    if (table) tables.push(table);
    at = table?.to ?? at + 1;
  }
  return tables;
}

/** Cuts a row under its rule's junctions, so that a bar in a cell stays text. Undefined if it is out of line. */
export function alignedCells(row: string, table: Table): string[] | undefined {
  const { bar, isFramed, spans } = table;
  const cells = [""];
  let column = isFramed ? 1 : 0;
  for (const piece of row.slice(column).split(bar ? BAR : /( )/)) {
    const isJunction = column === spans[cells.length - 1]?.[1] &&
      piece === (bar || " ") && (isFramed || cells.length < spans.length);
    if (isJunction) cells.push("");
    else if (bar || piece !== " " || column >= spans[cells.length - 1][0]) {
      cells[cells.length - 1] += piece;
    }
    column += displayWidth(piece);
  }
  if (isFramed && cells.pop() !== "") return undefined;
  if (!bar) {
    while (
      cells.length < spans.length && column <= spans[cells.length - 1][1]
    ) cells.push("");
  }
  return cells.length === spans.length ? cells : undefined;
}

/** A row's cells, with their padding. */
export function cellsOf(row: string, table: Table): string[] {
  const aligned = alignedCells(row, table);
  if (aligned) return aligned;
  if (!table.bar) return row.trim().split(/ {2,}/);
  const [cells, fewer] = [BAR, PADDED_BAR].map((bar) => {
    const pieces = row.split(bar).filter((_, at) => at % 2 === 0);
    return table.isFramed
      ? pieces.slice(1, pieces.at(-1) === "" ? -1 : undefined)
      : pieces;
  });
  return fewer.length === table.spans.length ? fewer : cells;
}

/** A row's cells, the last of which has got back the spaces that show which way it leans. */
export function paddedCellsOf(row: string, table: Table): string[] {
  const lost = table.isFramed ? 0 : table.rule.length - displayWidth(row);
  return cellsOf(row + " ".repeat(Math.max(0, lost)), table);
}

/** How many spaces stand between a bar and the widest text. */
export function marginOf(table: Table): number {
  const hasMargin = table.bar
    ? paddedCellsOf(table.header, table).some((cell) => /^ | $/.test(cell))
    : table.spans.length === 1;
  return hasMargin ? 1 : 0;
}

/** Whether a cell ends in psql's mark for a value that goes on in the next line. It stands in the margin. */
export function isMarked(cell: string, column: number, table: Table): boolean {
  const [from, to] = table.spans[column] ?? [];
  return /[+↵]$/.test(cell) && displayWidth(cell) === to - from;
}

/** Whether psql marks this line as not the last of its row. */
export function goesOn(row: string, table: Table): boolean {
  return paddedCellsOf(row, table).some((cell, at) =>
    isMarked(cell, at, table)
  );
}

/** The names of a table's columns. */
export function namesOf(table: Table): string[] {
  return cellsOf(table.header, table).map((cell) => cell.trim());
}

/** The values in each row that is not a wildcard. */
export function rowsOf(table: Table, lines: readonly string[]): string[][] {
  return table.rows.filter((at) => !isGap(lines[at])).map((at) =>
    cellsOf(lines[at], table).map((cell) =>
      table.isMarkdown ? unescapeCell(cell.trim()) : cell.trim()
    )
  );
}
