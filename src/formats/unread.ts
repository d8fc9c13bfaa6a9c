/** Stand-ins for examples that a format finds and cannot read, so that they are counted. */
import { type CodeBlock, plainBlock } from "../core/model/blocks.ts";

export function unreadBlock(line: number, unread: string): CodeBlock {
  return { ...plainBlock(line), unread, isStandIn: true };
}

export function isInclude(directive: string): boolean {
  return directive === "include" || directive === "literalinclude";
}

export function includeBlock(line: number, included: string): CodeBlock {
  const reason =
    `it includes ${included}, whose examples are not read through it: add that file to the ones checked`;
  return { ...unreadBlock(line, reason), included };
}

/** Directives that show code in a notation of their own, or with output that the site builder adds. */
export const FOREIGN_CODE =
  /^(code-cell|ipython|jupyter-execute|jupyter-input|nbinput|prompt)$/;

const CELL_EXAMPLE =
  /(?:\||",| {2}|^)\s*["`]*(?:>>> \S|\$ [a-z.~/]|\.\. +(?:doctest|testcode) ?::)/;

/** One for a table, at the first of these rows that holds a prompt or a test. `line` is the first row's. */
export function tableBlocks(
  rows: readonly string[],
  line: number,
): CodeBlock[] {
  const at = rows.findIndex((row) => CELL_EXAMPLE.test(row));
  return at === -1 ? [] : [
    unreadBlock(
      line + at,
      "rehearse reads no example in a table's cell: move it out of the table",
    ),
  ];
}
