/** Gives sqlite3's results what a page's table shows, and sqlite3 does not print for us. */
import { Buffer } from "node:buffer";
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { displayWidth } from "../../src/core/match/terminal.ts";
import { findTables, namesOf, rowsOf, type Table } from "../sql/table.ts";

const LITERAL = /^(?:NULL|'(?<text>.*)'|x'(?<hex>[\da-f]*)')$/i;
/** What `.stats stmt` prints after each statement. */
const STATISTICS =
  /^Number of output columns: .*\n(?:Column \d+ .*\n|[A-Z][\w /()]+: +\d.*\n)*/gm;

function drawn([header, ...rows]: readonly (readonly string[])[]): string[] {
  const widths = header.map((name, at) =>
    rows.reduce(
      (most, cells) => Math.max(most, displayWidth(cells[at] ?? "")),
      displayWidth(name),
    )
  );
  const rule = `+${widths.map((width) => "-".repeat(width + 2)).join("+")}+`;
  const line = (cells: readonly string[]) =>
    `|${
      cells.map((cell, at) =>
        ` ${cell}${" ".repeat(Math.max(0, widths[at] - displayWidth(cell)))} |`
      ).join("")
    }`;
  return [
    rule,
    line(header),
    rule,
    ...rows.map(line),
    ...rows.length ? [rule] : [],
  ];
}

/** Takes the statistics out. If no row was printed, they give the header. */
export function withHeader(output: string): string {
  const last = output.match(STATISTICS)?.at(-1) ?? "";
  const names = [...last.matchAll(/^Column \d+ name: +(.*)/gm)].map((
    [, name],
  ) => name);
  const rest = output.replace(STATISTICS, "");
  return rest === "" && names.length > 0
    ? `${drawn([names]).join("\n")}\n`
    : rest;
}

/** Since 3.53, a terminal gets `NULL`, and quotes around a value that could be mistaken, such as `'3'`. */
function showsLiterals(table: Table, page: readonly string[]): boolean {
  const cells = rowsOf(table, page).flat();
  const hasTallRow = table.divider || cells.some((cell) => cell.includes("\n"));
  return !hasTallRow && cells.some((cell) => LITERAL.test(cell));
}

function plain(literal: string): string {
  const match = LITERAL.exec(literal);
  const { text = "", hex } = match?.groups ?? {};
  if (!match) return literal;
  return hex ? Buffer.from(hex, "hex").toString() : text.replaceAll("''", "'");
}

/** Takes a result whose cells are all literals, and keeps those that the page shows as such. */
function withPlainCells(
  output: string,
  table: Table,
  page: readonly string[],
): string {
  const lines = output.split("\n");
  const result = findTables(lines).at(-1);
  if (!result) return output;
  const shown = rowsOf(table, page);
  const anywhere = new Set(shown.flat());
  const rows = rowsOf(result, lines).map((cells, row) =>
    cells.map((literal, column) =>
      anywhere.has(literal) && shown[row]?.[column] !== plain(literal)
        ? literal
        : plain(literal)
    )
  );
  return [
    ...lines.slice(0, result.from),
    ...drawn([namesOf(result), ...rows]),
    ...lines.slice(result.to),
  ].join("\n");
}

function lastTableIn(expected: readonly string[]) {
  const page = expected.map((line) => line.trimEnd());
  return { page, table: findTables(page).at(-1) };
}

/** A query cannot be run twice, so reading chooses the mode that draws its table. */
export const sqliteResults: Pick<ResolvedAdapter, "switchesFor" | "formsFor"> =
  {
    switchesFor(expected) {
      const { page, table } = lastTableIn(expected);
      return {
        showsTable: table !== undefined,
        isMarkdown: table?.isMarkdown === true,
        showsLiterals: table !== undefined && showsLiterals(table, page),
      };
    },
    formsFor({ forms }, { expected }) {
      if (!forms?.literals) return [];
      const { page, table } = lastTableIn(expected);
      return table ? [withPlainCells(forms.literals, table, page)] : [];
    },
  };
