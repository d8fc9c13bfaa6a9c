import { holdsPieces, piecesOf } from "../../src/core/match/wildcards.ts";
import type { Flags } from "./flags.ts";
import {
  hasCloseFloats,
  withoutFloats,
  withShownPrecision,
} from "./numbers.ts";

export const HEADER = "Traceback (most recent call last):";
export const BLANK = "<BLANKLINE>";

const SHOWN_HEADER = /^Traceback \((most recent call|innermost) last\):\s*$/;

/** doctest compares `é` as `\xe9`, so that a space outside ASCII is no white space. */
function toAscii(text: string): string {
  return text.replace(/\P{ASCII}/gu, (character) => {
    const code = character.codePointAt(0)!.toString(16);
    const [letter, digits] = code.length <= 2
      ? ["x", 2]
      : code.length <= 4
      ? ["u", 4]
      : ["U", 8];
    return `\\${letter}${code.padStart(digits, "0")}`;
  });
}

/** The text without the `b` or `u` before its strings, where a flag allows either. */
export function withoutPrefixes(text: string, flags: Flags): string {
  if (flags.ALLOW_UNICODE) text = text.replace(/(?<!\w)u(?=r?['"])/gi, "");
  return flags.ALLOW_BYTES ? text.replace(/(?<!\w)b(?=r?['"])/gi, "") : text;
}

/** doctest's `OutputChecker.check_output`, with the flags of pytest-doctestplus. */
function plainlyMatches(want: string, got: string, flags: Flags): boolean {
  [want, got] = [want, got].map(toAscii);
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
  const cut = (text: string) => flags.ELLIPSIS ? piecesOf(text) : [text];
  const matches = (want: string, got: string) =>
    cut(want).length > 1 ? holdsPieces(got, cut(want)) : want === got;
  return matches(want, got) ||
    (!!flags.FLOAT_CMP && matches(withoutFloats(want), withoutFloats(got)) &&
      hasCloseFloats(cut(want), got));
}

/** pytest's checker tries once more, without what its own flags set aside. */
export function outputMatches(
  want: string,
  got: string,
  flags: Flags,
): boolean {
  if (plainlyMatches(want, got, flags)) return true;
  [want, got] = [want, got].map((text) => withoutPrefixes(text, flags));
  if (flags.NUMBER) got = withShownPrecision(want, got);
  return plainlyMatches(want, got, flags);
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

/** Whether doctest would pass an example. The output is untrimmed, and ends in the traceback if it raised. */
export function doctestPasses(
  expected: readonly string[],
  output: string,
  hasRaised: boolean,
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
