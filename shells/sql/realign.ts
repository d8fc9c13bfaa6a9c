import type { Change } from "../../src/core/match/line_change.ts";
import type { MatchRules } from "../../src/core/match/compare.ts";
import { displayWidth } from "../../src/core/match/terminal.ts";
import { isGap, lineTest, WILDCARD } from "../../src/core/match/wildcards.ts";
import { isShifted, isText } from "./indents.ts";
import { draw, indented, isLinedUp } from "./redraw.ts";
import {
  BAR,
  columnOf,
  findTables,
  isRule,
  PADDED_BAR,
  RECORD,
} from "./table.ts";
import { lineByLine } from "./whole_rows.ts";

/** Puts the page's wildcards into a row of the output, keeping the output's columns. */
function withWildcards(page: string, row: string): string {
  const bar = page.split(BAR).length === row.split(BAR).length
    ? BAR
    : PADDED_BAR;
  const patterns = page.split(bar).map((cell) => cell.trim());
  const cells = row.split(bar);
  if (patterns.length !== cells.length) return row;
  return cells.map((cell, at) => {
    const pattern = patterns[at];
    if (!pattern.includes(WILDCARD) || !lineTest(pattern)(cell.trim())) {
      return cell;
    }
    const text = cell.match(isText({ text: pattern }) ? /^ */ : /^ ?/)?.[0] +
      pattern;
    return text +
      " ".repeat(Math.max(0, displayWidth(cell) - displayWidth(text)));
  }).join("").trimEnd();
}

/** The columns at which a row's bars stand. */
function barColumns(row: string): string {
  return row.split(BAR).slice(0, -1).map(displayWidth).join();
}

/** The same change, or those that write `text` in place of its line. */
function rewritten(change: Change, text = change.text.trimEnd()): Change[] {
  if (text === change.text.trimEnd()) return [change];
  const added = { kind: "added", text } as const;
  return change.kind === "added"
    ? [added]
    : [{ ...change, kind: "removed" }, added];
}

/** Whether a line shows that the output's columns are not as wide as the page's. */
function isResized({ kind, text, matched }: Change): boolean {
  if (matched === undefined) return kind === "added" && isRule(text);
  return isRule(text) || RECORD.test(text)
    ? text.trimEnd() !== matched
    : !text.includes(WILDCARD) && barColumns(text) !== barColumns(matched);
}

/** If a table has a new row and new widths, writes its other rows as the output does. */
function withPrintedWidths(table: readonly Change[]): Change[] {
  const takesWidths = table.some(({ kind }) => kind === "added") &&
    table.some(isResized);
  return table.flatMap((change, at) => {
    const { kind, text, matched } = change;
    const old = table[at - 1];
    if (kind === "added" && old?.kind === "removed" && BAR.test(text)) {
      return rewritten(change, withWildcards(old.text, text));
    }
    const hasCells = BAR.test(text) || !text.includes(WILDCARD);
    return takesWidths && matched !== undefined && hasCells
      ? rewritten(change, withWildcards(text, matched))
      : [change];
  });
}

/** A value that the page keeps, because it varies, may be wider than the real one. Its table is then drawn again. */
function linedUp(changes: readonly Change[]): Change[] {
  const kept = changes.filter(({ kind }) => kind !== "removed");
  const drawn = new Map<Change, string>();
  for (const table of findTables(kept.map(({ text }) => text))) {
    const { from, to, header, rows, spans } = table;
    // A new row has the output's padding, so only the old ones show how the page lays a column out.
    const old = rows.filter(({ at }) => kept[at].kind !== "added");
    const isOutOfLine = rows.some(({ at, isAligned }) =>
      kept[at].kind === "added" && !isAligned
    );
    const isCut = [header, ...rows].every((row) =>
      row.cells.length === spans.length
    );
    if (!isOutOfLine || !isCut || !isLinedUp(table)) continue;
    const isPadded = (at: number) =>
      table.isMarkdown || (table.isFramed && isShifted(columnOf(old, at)));
    const lines = draw(indented(table, isPadded), table);
    const places = kept.slice(from, to).filter(({ text }) => !isGap(text));
    if (lines.length !== places.length) continue;
    places.forEach((change, at) => drawn.set(change, lines[at]));
  }
  return changes.flatMap((change) => rewritten(change, drawn.get(change)));
}

/** When new cells change a table's widths, redraws its other rows to fit. */
export function realign(
  changes: readonly Change[],
  { match }: MatchRules,
): Change[] {
  const tables: Change[][] = [[]];
  for (const change of match === "unordered" ? lineByLine(changes) : changes) {
    tables[tables.length - 1].push(change);
    if (change.kind === "same" && change.text === "") tables.push([]);
  }
  return linedUp(tables.flatMap(withPrintedWidths));
}
