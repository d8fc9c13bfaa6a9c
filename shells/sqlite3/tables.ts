/** Gives sqlite3's results what a page's table shows, and sqlite3 does not print for us. */
import { Buffer } from "node:buffer";
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { displayWidth } from "../../src/core/match/terminal.ts";
import { draw } from "../sql/redraw.ts";
import { findTables, type Table } from "../sql/table.ts";

const LITERAL = /^(?:NULL|'(?<text>.*)'|x'(?<hex>[\da-f]*)')$/i;
/** What `.stats stmt` prints after each statement. */
const STATISTICS =
  /^Number of output columns: .*\n(?:Column \d+ .*\n|[A-Z][\w /()]+: +\d.*\n)*/gm;

/** Takes the statistics out. If no row was printed, they give the header. */
export function withHeader(output: string): string {
  const last = output.match(STATISTICS)?.at(-1) ?? "";
  const names = [...last.matchAll(/^Column \d+ name: +(.*)/gm)].map((
    [, name],
  ) => name);
  const rest = output.replace(STATISTICS, "");
  if (rest !== "" || names.length === 0) return rest;
  const rule = names.map((name) => "-".repeat(displayWidth(name) + 2));
  return `| ${names.join(" | ")} |\n+${rule.join("+")}+\n`;
}

/** Since 3.53, a terminal gets `NULL`, and quotes around a value that could be mistaken, such as `'3'`. */
function showsLiterals(table: Table): boolean {
  const cells = table.rows.flatMap(({ values }) => values);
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
function withPlainCells(output: string, page: Table): string {
  const lines = output.split("\n");
  const result = findTables(lines).at(-1);
  if (!result) return output;
  const anywhere = new Set(page.rows.flatMap(({ values }) => values));
  const rows = result.rows.map(({ values }, row) =>
    values.map((literal, column) => {
      const isPlain = page.rows[row]?.values[column] === plain(literal);
      return {
        text: anywhere.has(literal) && !isPlain ? literal : plain(literal),
      };
    })
  );
  // Without its rows, the style sets every cell to the left, so that no text seems indented.
  const drawn = draw([result.header.cells, ...rows], { ...result, rows: [] });
  return [lines.slice(0, result.from), drawn, lines.slice(result.to)].flat()
    .join("\n");
}

/** A query cannot be run twice, so reading chooses the mode that draws its table. */
export const sqliteResults: Pick<ResolvedAdapter, "switchesFor" | "formsFor"> =
  {
    switchesFor(expected) {
      const table = findTables(expected).at(-1);
      return {
        showsTable: table !== undefined,
        isMarkdown: table?.isMarkdown === true,
        showsLiterals: table !== undefined && showsLiterals(table),
      };
    },
    formsFor({ forms }, { expected }) {
      if (!forms?.literals) return [];
      const table = findTables(expected).at(-1);
      return table ? [withPlainCells(forms.literals, table)] : [];
    },
  };
