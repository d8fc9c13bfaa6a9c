import {
  DETAIL,
  type Key,
  missingFinder,
  OPTIONAL,
  type Sides,
  type Tolerance,
} from "../../src/match/tolerance.ts";
import { withOptionalEcho } from "../repl/echo.ts";

/** Node 12 said "Thrown:", and before that an error had no heading. */
const HEADING = /^(Uncaught|Thrown)(:$| (?=\S))/;
const ERROR = /^\w*(Error|Exception)( \[\w+\])?(:|$)/;
const FRAME = /^ +at \S/;
const CARETS = /^ *\^+$/;
/** The REPL's own bookkeeping, which it shows in every promise. */
const ASYNC_ID = /(?<=async_id_symbol\)\]?: )\d+/;
const ARROW = /^(\/\/ ?)?=> /;

const DEFINITION = /^\s*(const|let|var|class|(async\s+)?function)\b/;
const ASSIGNMENT =
  /^\s*([\w$]+(\.[\w$]+|\[[^\]]*\])*|\[[^\]=]*\]|\(\{[^}=]*\})\s*([-+*/%&|^?]{0,2}|<<|>>>?)=(?![=>])/;

export function isAssignment(command: string): boolean {
  return DEFINITION.test(command) || ASSIGNMENT.test(command);
}

/** Gives an error one key in every style, and sets its frames and quoted source aside. */
function errorKeys(lines: readonly string[]): Key[] {
  const keys: Key[] = [...lines];
  let isInError = false;
  for (const [at, line] of lines.entries()) {
    if (isInError && FRAME.test(line)) keys[at] = DETAIL;
    if (HEADING.test(line) && line.endsWith(":") && ERROR.test(lines[at + 1])) {
      keys[at] = OPTIONAL;
    } else if (HEADING.test(line) || ERROR.test(line)) {
      isInError = true;
      keys[at] = `Uncaught ${line.replace(HEADING, "")}`.trimEnd();
    }
    const mayBeSyntaxError = CARETS.test(line) && at > 0 &&
      lines.slice(at + 1, at + 4).some((next) => next.includes("SyntaxError"));
    if (mayBeSyntaxError) {
      keys.fill(OPTIONAL, at - 1, lines[at + 1] ? at + 1 : at + 2);
    }
  }
  return keys;
}

/** Where an error's properties begin: its last frame opens their brace. */
function propertiesAt(lines: readonly string[]): number {
  const at = lines.findLastIndex((line) => FRAME.test(line));
  return lines[at]?.endsWith(" {") ? at + 1 : lines.length;
}

function keys(
  { expected, actual }: Sides<string>,
  command: string,
): Sides<Key> {
  if (actual.some((line) => /^Uncaught\b/.test(line))) {
    const shown = errorKeys(expected.map((line) => line.replace(ARROW, "")));
    const keys = errorKeys(actual);
    if (!expected.includes("}")) keys.fill(DETAIL, propertiesAt(actual));
    return { expected: shown, actual: keys };
  }
  // An error may also be printed, or be a value.
  const plain = (line: string) =>
    FRAME.test(line) && /:\d+:\d+\)?( \{)?$/.test(line)
      ? DETAIL
      : line.replace(ASYNC_ID, "");
  const hasArrow = actual.some((line) => ARROW.test(line));
  const sides = {
    expected: expected.map((line) =>
      plain(hasArrow ? line : line.replace(ARROW, ""))
    ),
    actual: actual.map(plain),
  };
  if (!isAssignment(command)) return sides;
  // Every later line of a value is indented, or closes a bracket.
  return withOptionalEcho(
    sides,
    actual.findLastIndex((line) => /^[^\s\]}]/.test(line)),
  );
}

export const nodeTolerance: Tolerance = {
  language: "javascript",
  comparesValues: true,
  keys,
  showsFailure: (lines) =>
    lines.some((line) => HEADING.test(line) || ERROR.test(line)),
  findMissing: missingFinder([
    ["module", /Error.*: Cannot find (?:module|package) '(.+?)'/],
    ["name", /ReferenceError: (\S+) is not defined/],
    ["file", /ENOENT: no such file or directory, \w+ '(.+?)'/],
  ]),
};
