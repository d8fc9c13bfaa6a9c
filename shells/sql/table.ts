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
const HAS_MARGIN = /^ | [|│║┃]|[|│║┃] /;
const STROKE = /:?[-=─═━]+:?/g;

export interface Cell {
  /** Without its padding and its mark. */
  readonly text: string;
  /** The `+` or `↵` that psql puts in the margin if the value goes on in the next line. */
  readonly mark: string;
  /** The spaces on each side of the text, beyond the margin. */
  readonly before: number;
  readonly after: number;
}

/** One line of a table. A row of several lines has several. */
export interface Row {
  readonly at: number;
  readonly line: string;
  readonly cells: readonly Cell[];
  /** The text that each cell shows. */
  readonly values: readonly string[];
  /** Whether its bars stand under the rule's junctions. */
  readonly isAligned: boolean;
}

/** How a table's rule says that its rows are cut. */
interface Layout {
  readonly rule: string;
  /** The character between cells; empty if only spaces part them. */
  readonly bar: string;
  /** Whether a bar stands at both ends of a row. */
  readonly isFramed: boolean;
  readonly isMarkdown: boolean;
  /** The screen columns [from, to) of each cell, with its padding. */
  readonly spans: readonly (readonly number[])[];
  /** How many spaces stand between a bar and the widest text. */
  readonly margin: number;
}

/** A result as it is drawn, in any border. */
export interface Table extends Layout {
  /** Its lines are [from, to), without a title or a footer. */
  readonly from: number;
  readonly to: number;
  readonly top?: string;
  readonly header: Row;
  /** Without a page's lines of `...`. */
  readonly rows: readonly Row[];
  /** The rule between two rows, which sqlite3 draws if any row has several lines. */
  readonly divider?: string;
  /** In such a table, the lines that have no rule above them. */
  readonly undivided: ReadonlySet<number>;
  readonly bottom?: string;
}

/** Whether a line could be a rule. A row of dashes, such as ` - | -`, could too. */
export function isRule(line: string): boolean {
  return RULE.test(line) && /^[^ ]/.test(line) &&
    /[-─═━]{3}|[-─═━][+ ]+-|\| ?:?-/.test(line);
}

/** The layout of a table, if these are a header and a rule of the same frame. */
function layoutOf(header: string, rule: string): Layout | undefined {
  const isFramed = BAR.test(header[0]);
  if (header === "" || !isRule(rule) || (isRule(header) && !isFramed)) return;
  if (isFramed === /^:?[-=─═━]/.test(rule)) return;
  const isMarkdown = rule.includes("|");
  const spans = [...rule.matchAll(isMarkdown ? /[^|]+/g : STROKE)]
    .map(({ 0: text, index }) => [index, index + text.length]);
  const hasBars = isFramed || (spans.length > 1 && !/^-+( +-+)+$/.test(rule));
  const bar = hasBars ? BAR.exec(header)?.[0] ?? "|" : "";
  const hasMargin = bar ? HAS_MARGIN.test(header) : spans.length === 1;
  return { rule, bar, isFramed, isMarkdown, spans, margin: hasMargin ? 1 : 0 };
}

/** Where the table ends whose first row is at `from`. */
function endOf(lines: readonly string[], from: number, layout: Layout): number {
  const { bar, isFramed, isMarkdown, spans } = layout;
  const isRow = (line = "") => {
    if (isGap(line)) return true;
    if (bar) return isFramed ? line.startsWith(bar) : line.includes(bar);
    // Between columns of spaces, only a blank line or a footer ends the rows.
    return spans.length > 1 ? line !== "" : line.startsWith(" ");
  };
  let end = from;
  for (let at = from; at < lines.length; at++) {
    const [line, next = ""] = [lines[at], lines[at + 1]];
    // A lone column's NULL is a blank line, so blank lines count if a row or the footer follows.
    if (line === "" && spans.length === 1 && !isFramed) continue;
    if (FOOTER.test(line)) return at;
    const isNextHeader = !isFramed && next.startsWith("-") && isRule(next);
    if (isFramed && !isMarkdown && isRule(line) && !isRow(line)) {
      if (!isRow(next)) return at + 1;
    } else if (!isRow(line) || isNextHeader) break;
    end = at + 1;
  }
  return end;
}

/** Cuts a row under its rule's junctions, so that a bar in a cell stays text. Undefined if it is out of line. */
function cutAtJunctions(row: string, { bar, isFramed, spans }: Layout) {
  const cells = [""];
  let column = isFramed ? 1 : 0;
  for (const piece of row.slice(column).split(bar ? BAR : /( )/)) {
    const [from, to] = spans[cells.length - 1] ?? [];
    const isJunction = column === to && piece === (bar || " ") &&
      (isFramed || cells.length < spans.length);
    if (isJunction) cells.push("");
    else if (bar || piece !== " " || column >= from) {
      cells[cells.length - 1] += piece;
    }
    column += displayWidth(piece);
  }
  if (isFramed && cells.pop() !== "") return undefined;
  return cells.length === spans.length ? cells : undefined;
}

function cutAtBars(row: string, { bar, isFramed, spans }: Layout): string[] {
  if (!bar) return row.trim().split(/ {2,}/);
  const [cells, fewer] = [BAR, PADDED_BAR].map((bar) => {
    const pieces = row.split(bar).filter((_, at) => at % 2 === 0);
    return isFramed
      ? pieces.slice(1, pieces.at(-1) === "" ? -1 : undefined)
      : pieces;
  });
  return fewer.length === spans.length ? fewer : cells;
}

/** Reads a cell's padding. A `+` is psql's mark only at the end of its column's span. */
export function cellOf(
  padded: string,
  margin = 1,
  [from, to]: readonly number[] = [],
): Cell {
  const isMarked = /[+↵]$/.test(padded) && displayWidth(padded) === to - from;
  const cell = isMarked ? `${padded.slice(0, -1)} ` : padded;
  return {
    text: cell.trim(),
    mark: isMarked ? padded.slice(-1) : "",
    before: Math.max(0, cell.length - cell.trimStart().length - margin),
    after: Math.max(0, cell.length - cell.trimEnd().length - margin),
  };
}

function rowAt(lines: readonly string[], at: number, layout: Layout): Row {
  const { isFramed, isMarkdown, rule, spans, margin } = layout;
  const line = lines[at];
  // The last cell gets back the spaces that show which way it leans.
  const lost = isFramed ? 0 : rule.length - displayWidth(line);
  const row = line + " ".repeat(Math.max(0, lost));
  const aligned = cutAtJunctions(row, layout);
  const cells = (aligned ?? cutAtBars(row, layout))
    .map((cell, n) => cellOf(cell, margin, spans[n]));
  const values = cells.map(({ text, mark }) =>
    isMarkdown ? unescapeCell(text + mark) : text + mark
  );
  return { at, line, cells, values, isAligned: aligned !== undefined };
}

/** The table whose header stands at a line, if one does. */
function tableAt(lines: readonly string[], at: number, hasGaps: boolean) {
  const layout = layoutOf(lines[at], lines[at + 1]);
  if (!layout) return undefined;
  const { bar, isFramed, isMarkdown } = layout;
  const to = endOf(lines, at + 2, layout);
  const body = Array.from({ length: to - at - 2 }, (_, row) => at + 2 + row);
  const isBorder = (at: number) =>
    isFramed && !lines[at].startsWith(bar) && isRule(lines[at]);
  const hasTop = isFramed && !isMarkdown && isRule(lines[at - 1] ?? "");
  const divider = lines[body.slice(0, -1).find(isBorder) ?? -1];
  return {
    ...layout,
    from: hasTop ? at - 1 : at,
    to,
    top: hasTop ? lines[at - 1] : undefined,
    header: rowAt(lines, at, layout),
    rows: body.filter((at) => !isBorder(at) && !(hasGaps && isGap(lines[at])))
      .map((at) => rowAt(lines, at, layout)),
    divider,
    undivided: new Set(
      body.filter((at) => divider && !isBorder(at) && !isBorder(at - 1)),
    ),
    bottom: body.length > 0 && isBorder(to - 1) ? lines[to - 1] : undefined,
  };
}

/** A result has no gaps: there, a line of `...` is a row. */
export function findTables(text: readonly string[], hasGaps = true): Table[] {
  const lines = text.map((line) => line.trimEnd());
  const tables: Table[] = [];
  for (let at = 0; at + 1 < lines.length;) {
    const table = tableAt(lines, at, hasGaps);
    if (table) tables.push(table);
    at = table?.to ?? at + 1;
  }
  return tables;
}

export function columnOf(rows: readonly Row[], at: number): Cell[] {
  return rows.map(({ cells }) => cells[at] ?? cellOf(""));
}
