/** Tells the spaces that lead a text, as in a plan or a tree, from the padding of its cell. */
import { WILDCARD } from "../../src/core/match/wildcards.ts";
import type { Cell } from "./table.ts";

/** With the dots of a wildcard, as in `1...`. */
const NUMBER = /^[-+$]*(\.?\d[\d.,]*(e[-+]\d+)?|NaN|Infinity)$/;

/** Whether the spaces that lead this cell may be its value's own. A number's never are. */
export function isText({ text }: Pick<Cell, "text">): boolean {
  return text !== "" && !text.startsWith(WILDCARD) && !NUMBER.test(text);
}

/** How far the text in each cell of a column is indented. */
export function indentsOf(column: readonly Cell[]): number[] {
  // Among numbers, psql moves its word for a null to the right too.
  const mayBeNull = column.some(({ text }) => NUMBER.test(text)) &&
    new Set(column.filter(isText).map(({ text }) => text)).size === 1;
  return column.map((cell) =>
    isText(cell) && !(mayBeNull && cell.after === 0) ? cell.before : 0
  );
}

/** Whether all of a column's texts stand at its right edge, or all in its middle. */
export function isRightOrCentred(column: readonly Cell[]): boolean {
  const texts = column.filter(isText);
  return texts.every(({ after }) => after === 0) ||
    texts.every(({ before, after }) => Math.abs(before - after) <= 1);
}

/** Whether a column has texts that only seem indented, because it is set to the right or centred. */
export function isShifted(column: readonly Cell[]): boolean {
  return indentsOf(column).some(Boolean) && isRightOrCentred(column);
}

/** Whether an author's layout explains all the spaces that lead a column's texts. */
export function isOnlyPadded(column: readonly Cell[]): boolean {
  return isRightOrCentred(column) ||
    new Set(column.filter(isText).map(({ before }) => before)).size === 1;
}
