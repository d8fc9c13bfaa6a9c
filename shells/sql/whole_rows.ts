/** Under `match: unordered`, the lines of one row move together. */
import type { Change } from "../../src/core/match/changes.ts";
import {
  DETAIL,
  type Key,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { isGap, WILDCARD } from "../../src/core/match/wildcards.ts";
import { findTables, FOOTER, goesOn, isRule, RECORD } from "./table.ts";

/** In a row's key, psql's mark on a value that goes on in the next line. */
const MARK = /[+↵]( \||$)/;

/** The places of the lines that belong to the row above them, as psql's marks or sqlite3's rules show. */
function laterLinesOfRows(
  lines: readonly string[],
  isOpen: (at: number) => boolean,
): number[] {
  return findTables(lines).flatMap(({ rows, divider }) =>
    rows.filter((at, row) =>
      rows[row - 1] === at - 1 && (divider !== undefined || isOpen(at - 1))
    )
  );
}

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
  laterLines: readonly number[],
): Key[] {
  // A record's number only tells its place.
  const result = keys.map((key, at) => RECORD.test(lines[at]) ? "RECORD" : key);
  const isLater = new Set(laterLines);
  let first = 0;
  for (const [at, key] of keys.entries()) {
    if (!isLater.has(at) || isGap(lines[first])) first = at;
    else if (isGap(lines[at])) {
      result[first] += WILDCARD;
      if (isLater.has(at + 1)) result[at] = DETAIL;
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
): Sides<Key> {
  const printed = findTables(lines.actual).flatMap((table) =>
    table.rows.map((at) => ({ at, isOpen: goesOn(lines.actual[at], table) }))
  );
  // A page may pad a mark in any way, so only the output tells it from the end of `C++`.
  const hasMarks = printed.some(({ isOpen }) => isOpen);
  const lastLines = new Set(
    printed.filter(({ isOpen }) => !isOpen).map(({ at }) => keys.actual[at]),
  );
  const keysOf = (side: keyof Sides<Key>) =>
    joined(lines[side], keys[side], [
      ...fieldsOfRecords(lines[side]),
      ...laterLinesOfRows(lines[side], (at) => {
        const key = keys[side][at];
        return hasMarks && MARK.test(String(key)) && !lastLines.has(key);
      }),
    ]);
  return { expected: keysOf("expected"), actual: keysOf("actual") };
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
