import type { Change } from "../../src/core/match/line_change.ts";
import {
  bothSides,
  DETAIL,
  type Key,
  OPTIONAL,
  type Sides,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { isGap } from "../../src/core/match/wildcards.ts";
import {
  BLANK,
  HEADER,
  outputMatches,
  withoutPrefixes,
} from "./doctest_checker.ts";
import { cautionAboutFlags, type Flags, flagsOf } from "./flags.ts";
import { withoutAddresses } from "./addresses.ts";

/** In an exception group, a margin of bars stands before each line. */
const ANY_HEADER =
  /^( *[|+] )?(?:Exception Group )?Traceback \((?:most recent call|innermost) last\):$/;
/** A syntax error has a place but no header. */
const SYNTAX_FRAME = /^ +File "<[^"]*>", line \d+/;
const EXCEPTION =
  /^(\w+\.)*(\w*(Error|Exception(Group)?|Exit|Interrupt)|Stop\w*Iteration)(:|$)/;
const GROUP_HEADER = `  + Exception Group ${HEADER}`;
const GROUP_MARGIN = /^ {2}\|( |$)/;
/** What the REPLs of Python 3.13 and later call their input. */
const NUMBERED_INPUT = /<(python-input|stdin)-\d+>/g;

function plainKey(line: string): string {
  if (!line.includes("<")) return line;
  return line.trim() === BLANK ? "" : line.replace(NUMBERED_INPUT, "<stdin>");
}

/** Turns each traceback's first line into the same key, and its frames into details. */
function withoutFrames(lines: readonly string[]): Key[] {
  let frameIndent: string | undefined;
  return lines.map((line, at) => {
    const header = line.endsWith("):") ? ANY_HEADER.exec(line) : null;
    if (header) {
      frameIndent = `${header[1]?.replace("+", "|") ?? ""} `;
      return header[1] ? line : HEADER;
    }
    if (frameIndent !== undefined) {
      // With nothing after it, "..." stands for the exception as well.
      if (isGap(line) ? at + 1 < lines.length : line.startsWith(frameIndent)) {
        return DETAIL;
      }
      frameIndent = undefined;
    }
    const opensSyntaxError = line[0] === " " &&
      (SYNTAX_FRAME.test(line) ||
        (isGap(line) && /^(Syntax|Indentation|Tab)Error/.test(lines[at + 1])));
    if (!opensSyntaxError) return plainKey(line);
    frameIndent = " ";
    return HEADER;
  });
}

/** doctest shows an exception group as any other exception: with no margin, and without its members. */
function ungrouped(lines: readonly string[]): Key[] {
  const members = new Set<number>();
  let isInGroup = false;
  const flush = lines.map((line, at) => {
    isInGroup = line === GROUP_HEADER || (isInGroup && /^ +[|+]/.test(line));
    if (!isInGroup) return line;
    if (line === GROUP_HEADER) return HEADER;
    if (!GROUP_MARGIN.test(line)) members.add(at);
    return line.replace(GROUP_MARGIN, "");
  });
  return withoutFrames(flush).map((key, at) => members.has(at) ? DETAIL : key);
}

function showsFailure(lines: readonly string[]): boolean {
  return lines.some((line) =>
    ANY_HEADER.test(line) || EXCEPTION.test(line.replace(/^ +\| /, ""))
  );
}

/** Keeps only the name of the last exception, without its module. */
function withoutDetail(keys: Key[]): void {
  const header = keys.lastIndexOf(HEADER);
  const at = keys.findIndex((key, at) =>
    at > header && typeof key === "string"
  );
  if (header === -1 || at === -1) return;
  keys[at] = String(keys[at]).replace(/:.*/, "").replace(/^(\w+\.)+/, "");
  keys.fill(DETAIL, at + 1);
}

/** The flags under which the output is compared as one text, so that a wildcard or a space may span lines. */
const ONE_TEXT = [
  "ELLIPSIS",
  "NORMALIZE_WHITESPACE",
  "NUMBER",
  "FLOAT_CMP",
  "IGNORE_OUTPUT",
] as const;

function matchesAsOneText(expected: Key[], actual: Key[], flags: Flags) {
  const text = (side: Key[]) =>
    side.filter((key) => typeof key === "string").join("\n").trimEnd();
  // The keys have no markers left for blank lines.
  const own = { ELLIPSIS: true, ...flags, DONT_ACCEPT_BLANKLINE: true };
  return ONE_TEXT.some((flag) => flags[flag]) &&
    outputMatches(text(expected), text(actual), own);
}

export function keysUnder(given: Sides<string>, flags: Flags): Sides<Key> {
  const even = (side: readonly string[]) =>
    withoutAddresses(side.map((line) => withoutPrefixes(line, flags)));
  const lines = { expected: even(given.expected), actual: even(given.actual) };
  const expected = withoutFrames(lines.expected);
  const isFlush = showsFailure(lines.expected) &&
    !lines.expected.some((line) => /^ *[|+][ -]/.test(line));
  const actual = (isFlush ? ungrouped : withoutFrames)(lines.actual);
  const shown = expected.filter((key) => key === HEADER).length;
  const first = actual.indexOf(HEADER);
  if (first !== -1 && shown === 0) {
    // Many pages show an exception's last line alone.
    const raised = actual.find((key, at) => at > first && key !== DETAIL);
    const name = String(raised).split(":")[0];
    const isShown = (line: string) =>
      EXCEPTION.test(line) || line.split(":")[0] === name;
    if (lines.expected.some(isShown)) actual[first] = OPTIONAL;
  } else if (first !== -1 && shown === 1) {
    // An elided traceback covers the exceptions that led to the last one.
    if (isGap(lines.expected[expected.indexOf(HEADER) + 1] ?? "")) {
      actual.fill(DETAIL, first + 1, actual.lastIndexOf(HEADER) + 1);
    }
  }
  if (flags.IGNORE_EXCEPTION_DETAIL) {
    withoutDetail(expected);
    withoutDetail(actual);
  }
  if (flags.DONT_ACCEPT_BLANKLINE) {
    given.expected.forEach((line, at) => {
      if (line.trim() === BLANK && expected[at] === "") expected[at] = BLANK;
    });
  }
  // A marker that was printed is text, which the page may not leave out.
  if (lines.actual.includes(BLANK)) {
    for (const keys of [expected, actual]) {
      keys.forEach((key, at) => keys[at] = key === "" ? BLANK : key);
    }
  }
  if (matchesAsOneText(expected, actual, flags)) {
    return { expected: expected.fill(OPTIONAL), actual: actual.fill(OPTIONAL) };
  }
  if (!flags.NORMALIZE_WHITESPACE) return { expected, actual };
  const squeezed = (key: Key) =>
    typeof key === "string" ? key.trim().replace(/\s+/g, " ") || OPTIONAL : key;
  return { expected: expected.map(squeezed), actual: actual.map(squeezed) };
}

/** Writes new tracebacks with their frames elided, and blank lines as the page does. */
export function restyle(
  changes: readonly Change[],
  marksBlanks: boolean,
  /** Whether the marker is only text here. */
  isText = false,
): Change[] {
  const elision: Change = { kind: "added", text: "  ..." };
  marksBlanks ||= changes.some(({ kind, text }) =>
    text.trim() === BLANK && (kind === "same" || !isText)
  );
  const isFlush =
    changes.some(({ kind, text }) => kind === "same" && text === HEADER) &&
    !changes.some(({ text }) => text.includes(GROUP_HEADER.trim()));
  return changes.flatMap((change) => {
    if (change.kind !== "added") return [change];
    if (isFlush && GROUP_MARGIN.test(change.text)) {
      return [{ ...change, text: change.text.replace(GROUP_MARGIN, "") }];
    }
    if (change.text === HEADER) return [change, elision];
    if (SYNTAX_FRAME.test(change.text)) return [elision];
    return [
      change.text === "" && marksBlanks ? { ...change, text: BLANK } : change,
    ];
  });
}

/** An `error` block is compared by its last line alone, which names the exception. */
export function errorBlockKeys(lines: Sides<string>): Sides<Key> {
  return bothSides((side): Key[] => {
    const last = lines[side].findLastIndex((line) => line.trim() !== "");
    return lines[side].map((line, at) => at === last ? line : OPTIONAL);
  });
}

export const pythonTolerance: Tolerance = {
  language: { comment: /#.*/y, hasReprs: true, doubles: "fractions" },
  keys: (lines, command, rules) => keysUnder(lines, flagsOf(command, rules)),
  // A fix then rounds as the page does.
  varies: (command, rules) => flagsOf(command, rules).NUMBER ? ["float"] : [],
  isLiteral: (command, rules) => flagsOf(command, rules).ELLIPSIS === false,
  caution: cautionAboutFlags,
  restyle: (changes) => restyle(changes, false),
  showsFailure,
  missing: [
    ["module", /^ModuleNotFoundError: No module named '(.+?)'/m],
    ["name", /^NameError: name '(.+?)' is not defined/m],
    ["file", /^FileNotFoundError: .*: '(.+)'$/m],
  ],
};
