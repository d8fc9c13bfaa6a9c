import type { Change } from "../../src/core/match/line_change.ts";
import {
  DETAIL,
  type Key,
  type Sides,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { isLiteral, parseLiteral } from "../../src/core/match/value/parse.ts";
import { withOptionalEcho } from "../repl/echo.ts";
import {
  errorKeys,
  errorLike,
  FRAME,
  isUncaught,
  maySayMissing,
  saysThrows,
  showsError,
} from "./errors.ts";
import { JAVASCRIPT } from "./literals.ts";

/** The REPL's own bookkeeping, which it shows in every promise and timer. */
const ASYNC_ID = /^ +\[?Symbol\((trigger_)?async_id_symbol\)\]?: \d+,?$/;
const TIMER_ID = /(?<=Symbol\((async|trigger)Id\)\]?: )\d+/;
/** What may open a result: an arrow, or the mark of a browser's console. */
const ARROW = /^((\/\/ ?)?=>|<[·⋅-]?|←) /;

const DEFINITION =
  /^\s*(const|let|var|class|import|(async\s+)?function)\b(?!\()/;
const ASSIGNMENT =
  /^\s*([\w$]+(\.[\w$]+|\[[^\]]*\])*|\[[^\]=]*\]|\(\{[^}=]*\})\s*([-+*/%&|^?]{0,2}|<<|>>>?)=(?![=>])/;

function hasThrown(actual: readonly string[]): boolean {
  return actual.some(isUncaught);
}

function withoutArrows({ expected, actual }: Sides<string>): Sides<string> {
  const printed = new Set(actual.map((line) => ARROW.exec(line)?.[0]));
  const bare = (line: string) =>
    line.replace(ARROW, (arrow) => printed.has(arrow) ? arrow : "");
  return { expected: expected.map(bare), actual };
}

function keysOf(lines: Sides<string>, command: string): Sides<Key> {
  const { expected, actual } = withoutArrows(lines);
  if (hasThrown(actual)) return errorKeys({ expected, actual }, command);
  // An error may also be printed, or be a value.
  const plain = (line: string) =>
    ASYNC_ID.test(line) ||
      (FRAME.test(line) &&
        /(:\d+:\d+|<anonymous>|index \d+)\)?( \{)?$/.test(line))
      ? DETAIL
      : line.replace(TIMER_ID, "");
  return { expected: expected.map(plain), actual: actual.map(plain) };
}

/** Gives a new line the mark and the style of the one that it replaces. */
function restyle(changes: readonly Change[]): Change[] {
  return changes.map((change, at) => {
    const old = changes[at - 1];
    if (change.kind !== "added" || old?.kind !== "removed") return change;
    const mark = !ARROW.test(change.text) && ARROW.exec(old.text)?.[0] || "";
    const text = errorLike(old.text.slice(mark.length), change.text);
    return { ...change, text: mark + text };
  });
}

function doubt({ expected, actual }: Sides<string>): string | undefined {
  if (expected.some(saysThrows) && !hasThrown(actual)) {
    return "the page says that it throws, and it does not: edit the comment by hand";
  }
  if (expected.some(showsError) && actual.some(maySayMissing)) {
    return "it may throw only because what it calls is missing";
  }
  const [shown, real] = [expected, actual].map((side) =>
    side.join("\n").trim()
  );
  // Such as `[alice, bob]` or `2 * 3 = 6`.
  const isOwnNotation = isLiteral(real, JAVASCRIPT) &&
    parseLiteral(shown, JAVASCRIPT) === "not-literals" &&
    (/^[[{]/.test(shown) || shown.endsWith(` ${real}`));
  return isOwnNotation
    ? "the page seems to describe the value in its own notation"
    : undefined;
}

/** For what a pasted block prints, which has no echo to leave out. */
export const pastedTolerance: Tolerance = {
  language: JAVASCRIPT,
  comparesValues: true,
  keys: keysOf,
  restyle,
  doubt,
  showsFailure: (lines) =>
    lines.some((line) => showsError(line.replace(ARROW, ""))),
  missing: [
    ["module", /Error.*: Cannot find (?:module|package) '(.+?)'/],
    ["name", /ReferenceError: (\S+) is not defined/],
    ["file", /ENOENT: no such file or directory, \w+ '(.+?)'/],
  ],
};

export const nodeTolerance: Tolerance = {
  ...pastedTolerance,
  doubt: undefined,
  keys(lines, command) {
    const { actual } = lines;
    const hasOptionalEcho = DEFINITION.test(command) ||
      ASSIGNMENT.test(command) ||
      (actual.length > 1 && actual.at(-1) === "undefined");
    if (hasThrown(actual) || !hasOptionalEcho) return keysOf(lines, command);
    // Every later line of a value is indented, or closes a bracket.
    return withOptionalEcho(
      keysOf(lines, command),
      actual.findLastIndex((line) => /^[^\s\]}]/.test(line)),
    );
  },
};
