import type { Flags } from "./flags.ts";
import {
  hasCloseFloats,
  withoutFloats,
  withShownPrecision,
} from "./numbers.ts";

export const HEADER = "Traceback (most recent call last):";
export const BLANK = "<BLANKLINE>";

const SHOWN_HEADER = /^Traceback \((most recent call|innermost) last\):\s*$/;

function matchesWithEllipsis(want: string, got: string): boolean {
  const [first, ...pieces] = want.split("...");
  const last = pieces.pop();
  if (last === undefined || !got.startsWith(first)) return false;
  let from = first.length;
  for (const piece of pieces) {
    const at = got.indexOf(piece, from);
    if (at === -1) return false;
    from = at + piece.length;
  }
  return got.endsWith(last) && from <= got.length - last.length;
}

/** doctest's `OutputChecker.check_output`, with the flags of pytest and pytest-doctestplus. */
function outputMatches(want: string, got: string, flags: Flags): boolean {
  if (want === got || flags.IGNORE_OUTPUT) return true;
  const isTruth = ["1\nTrue\n", "0\nFalse\n"].includes(want + got);
  if (isTruth && want.length === 2 && !flags.DONT_ACCEPT_TRUE_FOR_1) {
    return true;
  }
  if (!flags.DONT_ACCEPT_BLANKLINE) {
    const blanked = (text: string, isBlank: (line: string) => boolean) =>
      text.split("\n").map((line) => isBlank(line) ? "" : line).join("\n");
    want = blanked(want, (line) => line.trimEnd() === BLANK);
    got = blanked(got, (line) => line.trim() === "");
  }
  if (flags.NORMALIZE_WHITESPACE) {
    want = want.trim().replace(/\s+/g, " ");
    got = got.trim().replace(/\s+/g, " ");
  }
  const matches = (want: string, got: string) =>
    want === got || (!!flags.ELLIPSIS && matchesWithEllipsis(want, got));
  return matches(want, got) ||
    (!!flags.NUMBER && matches(want, withShownPrecision(want, got))) ||
    (!!flags.FLOAT_CMP && matches(withoutFloats(want), withoutFloats(got)) &&
      hasCloseFloats(flags.ELLIPSIS ? want.split("...") : [want], got));
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** The exception under a traceback's header: all from the first line that starts with a word. */
function exceptionIn(lines: readonly string[]): string | undefined {
  const start = lines.findIndex((line) => /^[\p{L}\p{N}_]/u.test(line));
  return start === -1 ? undefined : textOf(lines.slice(start));
}

function nameOf(exception: string): string {
  return exception.split(/[:\n]/, 1)[0].split(".").at(-1) ?? "";
}

/** An example, and what it did. */
export interface DoctestExample {
  readonly expected: readonly string[];
  /** Untrimmed. If it raised, the traceback is at the end. */
  readonly output: string;
  readonly hasRaised: boolean;
}

/** Whether doctest would pass the example. */
export function doctestPasses(
  { expected, output, hasRaised }: DoctestExample,
  flags: Flags,
): boolean {
  const lines = output === "" ? [] : output.replace(/\n$/, "").split("\n");
  if (!hasRaised) return outputMatches(textOf(expected), textOf(lines), flags);
  if (!SHOWN_HEADER.test(expected[0] ?? "")) return false;
  const want = exceptionIn(expected.slice(1));
  // What was printed before, or the exception's message, may hold a traceback too.
  return [lines.indexOf(HEADER), lines.lastIndexOf(HEADER)].some((header) => {
    const got = exceptionIn(lines.slice(header + 1));
    if (want === undefined || got === undefined) return false;
    return outputMatches(want, got, flags) ||
      (!!flags.IGNORE_EXCEPTION_DETAIL &&
        outputMatches(nameOf(want), nameOf(got), flags));
  });
}
