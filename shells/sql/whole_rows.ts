/** Under `match: unordered`, the lines of one row move together. */
import type { Change } from "../../src/core/match/line_change.ts";
import {
  bothSides,
  DETAIL,
  type Key,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { isGap, WILDCARD } from "../../src/core/match/wildcards.ts";
import { FOOTER, isRule, RECORD, type Table } from "./table.ts";

/** In a row's key, psql's mark on a value that goes on in the next line. */
const MARK = /[+↵]( \||$)/;

/** The places of the fields in psql's expanded display. */
function fieldsOfRecords(lines: readonly string[]): number[] {
  let isInRecord = false;
  return [...lines.keys()].filter((at) => {
    const line = lines[at];
    if (RECORD.test(line)) isInRecord = true;
    else if (line === "" || isRule(line) || FOOTER.test(line)) {
      isInRecord = false;
    }
    return isInRecord && !RECORD.test(line);
  });
}

/** Gives the first line of each row the keys of all its lines. A gap may stand for further rows too. */
function joined(
  lines: readonly string[],
  keys: readonly Key[],
  laterLines: ReadonlySet<number>,
): Key[] {
  // The N in `[ RECORD N ]` changes with the order, so it is not compared.
  const result = keys.map((key, at) => RECORD.test(lines[at]) ? "RECORD" : key);
  let first = 0;
  for (const [at, key] of keys.entries()) {
    if (!laterLines.has(at) || isGap(lines[first])) first = at;
    else if (isGap(lines[at])) {
      result[first] += WILDCARD;
      if (laterLines.has(at + 1)) result[at] = DETAIL;
    } else if (typeof key === "string") {
      result[first] += `⏎${key}`;
      result[at] = DETAIL;
    }
  }
  return result;
}

/** Makes one key of each row that has several lines. */
export function withWholeRows(
  lines: Sides<string>,
  keys: Sides<Key>,
  tables: Sides<Table>,
): Sides<Key> {
  const printed = tables.actual.flatMap(({ rows }) => rows);
  // A page may pad a mark in any way, so only the output tells it from the end of `C++`.
  const lastLines = printed.filter(({ cells }) => !cells.some((c) => c.mark));
  const lastKeys = new Set(lastLines.map(({ at }) => keys.actual[at]));
  const goesOn = (key: Key) =>
    lastLines.length < printed.length && MARK.test(`${key}`) &&
    !lastKeys.has(key);
  return bothSides((side) => {
    const laterLines = tables[side].flatMap(({ rows, undivided }) => [
      ...undivided,
      ...rows.filter(({ at }, row) =>
        goesOn(keys[side][at]) &&
        (rows[row + 1]?.at === at + 1 || isGap(lines[side][at + 1] ?? ""))
      ).map(({ at }) => at + 1),
    ]);
    const fields = fieldsOfRecords(lines[side]);
    return joined(lines[side], keys[side], new Set([...fields, ...laterLines]));
  });
}

/** The changes, with one for each later line of a row too. */
export function lineByLine(changes: readonly Change[]): Change[] {
  let printed: string[] = [];
  return changes.flatMap((change): Change[] => {
    const { kind, matched, details = [] } = change;
    if (kind === "added") {
      return [change, ...details.map((text) => ({ kind, text }))];
    }
    if (kind === "removed") return [change];
    if (matched === undefined) return [{ ...change, matched: printed.pop() }];
    printed = details.toReversed();
    return [change];
  });
}
