import type { Change } from "../../src/core/match/line_change.ts";
import {
  DETAIL,
  type Key,
  OPTIONAL,
  type Sides,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { isGap } from "../../src/core/match/wildcards.ts";
import { withoutAddresses } from "../python/addresses.ts";
import { pythonTolerance } from "../python/tolerance.ts";

const RULE = /^-{20,}$/;
const HEADER = /^(?:([\w.]+) *)?Traceback \(most recent call last\):?$/;
/** A syntax error has no header, only its place, which IPython 8 words in two new ways. */
const SYNTAX_PLACE =
  /^ +(Cell In ?\[\d+\], line \d|Input In \[\d+\]|File "<ipython-input-)/;
const EXCEPTION = /^[\w.]+(:|$)/;
const CHAINED =
  /^(During handling of the above exception|The above exception was the direct cause)/;
const OUT = /Out\[(\d+|\.\.\.)\]:/;
const CELL_NAME = /<ipython-input-\d+-\w+>(:\d+)?/g;

function opensError(line: string): boolean {
  return HEADER.test(line) || SYNTAX_PLACE.test(line);
}

function plainKey(line: string): string {
  return line.replace(OUT, "Out[]:").replace(CELL_NAME, "<cell>");
}

/** Keeps of each traceback only the exception at its end. */
function errorKeys(lines: readonly string[]): Key[] {
  let isInFrames = false;
  return lines.map((line, at) => {
    if (RULE.test(line)) return OPTIONAL;
    if (opensError(line)) {
      isInFrames = true;
      return OPTIONAL;
    }
    // With nothing after it, "..." stands for the exception as well.
    if (
      isGap(line) ? !lines.slice(at + 1).some(Boolean) : EXCEPTION.test(line)
    ) isInFrames = false;
    return isInFrames ? DETAIL : plainKey(line);
  });
}

function keys(lines: Sides<string>): Sides<Key> {
  const expected = withoutAddresses(lines.expected);
  const actual = withoutAddresses(lines.actual);
  const first = actual.findIndex(opensError);
  if (first === -1) {
    return { expected: expected.map(plainKey), actual: actual.map(plainKey) };
  }
  const keys = errorKeys(actual);
  // A page may leave out the exceptions that led to the last one.
  if (!expected.some((line) => CHAINED.test(line))) {
    keys.fill(OPTIONAL, first, actual.findLastIndex(opensError));
  }
  return { expected: errorKeys(expected), actual: keys };
}

/** A corrected value keeps the page's number. */
function restyle(changes: readonly Change[]): Change[] {
  const label = changes.find(({ kind, text }) =>
    kind === "removed" && OUT.test(text)
  )?.text.match(OUT)?.[0];
  return changes.map((change) =>
    label && change.kind === "added"
      ? { ...change, text: change.text.replace(OUT, label) }
      : change
  );
}

export const ipythonTolerance: Tolerance = {
  language: pythonTolerance.language,
  keys,
  restyle,
  showsFailure: (lines) =>
    lines.some(opensError) || !!pythonTolerance.showsFailure?.(lines),
  missing: pythonTolerance.missing,
};
