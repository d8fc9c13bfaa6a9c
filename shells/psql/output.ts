import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import { findTables } from "../sql/table.ts";

/** A message of the server, with its fields, or one of psql's own. */
export const MESSAGE =
  /^(?:(?:psql:.*: )?(?:ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|LOG|DEBUG): {2}.*\n(?:(?:DETAIL|HINT|CONTEXT|QUERY|LOCATION|LINE \d+): .*\n| +\^\n)*|(?:invalid command \\|\\\w+: |Did not find any ).*\n)/gm;

/** A result as a comment shows it: the rows alone, with their cells parted as the page parts them. */
function asValues(output: string, shown: readonly string[]): string {
  const table = findTables(output.split("\n"), false).at(-1);
  if (table === undefined) return output;
  const bar = shown.some((line) => /\S\|\S/.test(line) && !line.includes(" | "))
    ? "|"
    : " | ";
  return table.rows.map(({ values }) => `${values.join(bar)}\n`).join("");
}

export const psqlResults: Pick<ResolvedAdapter, "switchesFor" | "formsFor"> = {
  switchesFor: (expected) => ({
    isMarkdown: findTables(expected)[0]?.isMarkdown === true,
  }),
  formsFor: ({ output }, { expected, mode }) => [
    mode === "result" && findTables(expected).length === 0
      ? asValues(output, expected)
      : output,
  ],
};
