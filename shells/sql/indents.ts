/** Tells the spaces that lead a text, as in a plan or a tree, from the padding of its cell. */
import { WILDCARD } from "../../src/core/match/wildcards.ts";

/** With the dots of a wildcard, as in `1...`. */
const NUMBER = /^[-+$]*(\.?\d[\d.,]*(e[-+]\d+)?|NaN|Infinity)$/;

/** The spaces on each side of a cell's text, beyond the margin. */
export function roomIn(cell: string, margin: number) {
  return {
    before: Math.max(0, cell.length - cell.trimStart().length - margin),
    after: Math.max(0, cell.length - cell.trimEnd().length - margin),
  };
}

/** Whether the spaces that lead this cell may be its value's own. A number's never are. */
export function isText(cell: string): boolean {
  const text = cell.trim();
  return text !== "" && !text.startsWith(WILDCARD) && !NUMBER.test(text);
}

/** How far the text in each cell of a column is indented. */
export function indentsOf(column: readonly string[], margin: number): number[] {
  // Among numbers, psql moves its word for a null to the right too.
  const mayBeNull = column.some((cell) => NUMBER.test(cell.trim())) &&
    new Set(column.filter(isText).map((cell) => cell.trim())).size === 1;
  return column.map((cell) => {
    const { before, after } = roomIn(cell, margin);
    return isText(cell) && !(mayBeNull && after === 0) ? before : 0;
  });
}

/** Whether all of a column's texts stand at its right edge, or all in its middle. */
export function isRightOrCentred(
  column: readonly string[],
  margin: number,
): boolean {
  const rooms = column.filter(isText).map((cell) => roomIn(cell, margin));
  return rooms.every(({ after }) => after === 0) ||
    rooms.every(({ before, after }) => Math.abs(before - after) <= 1);
}

/** Whether an author's layout explains all the spaces that lead a column's texts. */
export function isOnlyPadded(column: readonly string[], margin: number) {
  const texts = column.filter(isText);
  return isRightOrCentred(texts, margin) ||
    new Set(texts.map((cell) => roomIn(cell, margin).before)).size === 1;
}
