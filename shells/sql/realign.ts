import type { Change } from "../../src/core/match/line_change.ts";
import type { MatchRules } from "../../src/core/match/compare.ts";
import { displayWidth } from "../../src/core/match/terminal.ts";
import { isGap, lineTest, WILDCARD } from "../../src/core/match/wildcards.ts";
import { isText } from "./indents.ts";
import { lineUp } from "./redraw.ts";
import { BAR, isRule, PADDED_BAR, RECORD } from "./table.ts";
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

function realignTable(table: readonly Change[]): Change[] {
  if (!table.some(({ kind }) => kind === "added")) return [...table];
  const isResized = table.some(({ text, matched }) =>
    matched !== undefined &&
    (isRule(text) || RECORD.test(text)
      ? text.trimEnd() !== matched
      : !text.includes(WILDCARD) && barColumns(text) !== barColumns(matched))
  ) || table.some(({ kind, text }) => kind === "added" && isRule(text));
  return table.flatMap((change, at): Change[] => {
    const { kind, text, matched } = change;
    const old = table[at - 1];
    if (kind === "added" && old?.kind === "removed" && BAR.test(text)) {
      return [{ kind, text: withWildcards(old.text, text) }];
    }
    if (!isResized || matched === undefined || isGap(text)) return [change];
    if (text.includes(WILDCARD) && !BAR.test(text)) return [change];
    const row = withWildcards(text, matched);
    if (row === text.trimEnd()) return [change];
    return [{ ...change, kind: "removed" }, { kind: "added", text: row }];
  });
}

/** A value that the page keeps, because it varies, may not be as wide as the real one. */
function linedUp(changes: readonly Change[]): Change[] {
  const kept = changes.filter(({ kind }) => kind !== "removed");
  const lines = lineUp(
    kept.map(({ text }) => text.trimEnd()),
    (at) => kept[at].kind === "added",
  );
  let next = 0;
  return changes.flatMap((change): Change[] => {
    if (change.kind === "removed") return [change];
    const text = lines[next++];
    if (text === change.text.trimEnd()) return [change];
    const added = { kind: "added", text } as const;
    return change.kind === "added"
      ? [added]
      : [{ ...change, kind: "removed" }, added];
  });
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
  return linedUp(tables.flatMap(realignTable));
}
