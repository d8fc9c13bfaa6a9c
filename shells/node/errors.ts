/** The ways in which a page shows an error. */
import {
  bothSides,
  DETAIL,
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/core/match/tolerance.ts";
import { lineTest } from "../../src/core/match/wildcards.ts";

/** Node 12 said "Thrown:", and before that an error had no heading. */
const HEADING = /^(Uncaught|Thrown)(:$| (?=\S))/;
const ERROR = /^(\w*(?:Error|Exception))( \[\w+\])?(?::\s*(.*)|$)/;
/** The same where an error is known to be thrown, so that its class may have any name. */
const NAMED = /^(\w*Error|[A-Z][\w$]*)( \[\w+\])?(?::\s*(.*)|$)/;
const THROWS = /^\s*throws(?![\w'-])(.*)/i;
/** After `throws`: a name, and a message in quotes or behind a colon. Other words are prose. */
const THROWN =
  /^(?::?\s*(?:(?:an?|new)\s+)?(?<name>\w*(?:Error|Exception)|[A-Z][a-z]+[A-Z]\w*)\b(?: \[\w+\])?)?\s*(?:[:(]?\s*(['"`])(?<quoted>.*)\2\)?[.;]?$|:\s*(?<plain>.*)|(?<prose>.*))/;
/** `throws if…` tells when it would, and not that it does. */
const CONDITION =
  /\b(if|when(ever)?|unless|otherwise|(up)?on|for|only|away)\b/i;
const NO_NAME =
  /ReferenceError: \S+ is not defined$|Cannot find (module|package) '|does not provide an export named '/;
/** For `shop.parse()`, `parse` is missing or else `shop` is undefined. */
const NO_FUNCTION =
  /TypeError: (?:.*?([\w$]+) is not a (?:function|constructor)|Cannot read properties of undefined \(reading '([\w$]+)'\))/;
export const FRAME = /^ +at \S/;
const CARETS = /^ *\^+$/;

/** What a `throws` comment says of the error. */
function thrownIn(
  line: string,
): { name?: string; message?: string } | undefined {
  const rest = THROWS.exec(line)?.[1];
  if (rest === undefined) return undefined;
  const { name, quoted, plain, prose = "" } = THROWN.exec(rest)?.groups ?? {};
  if (CONDITION.test(prose)) return undefined;
  const message = quoted ?? plain;
  // Every error is an Error.
  return { name: name === "Error" && !message ? undefined : name, message };
}

export function saysThrows(line: string): boolean {
  return thrownIn(line) !== undefined;
}

export function isUncaught(line: string): boolean {
  return /^Uncaught\b/.test(line);
}

export function showsError(line: string): boolean {
  return HEADING.test(line) || ERROR.test(line.trim()) || saysThrows(line);
}

/** Whether an error may say that a name, a function or a module no longer exists. */
export function maySayMissing(line: string): boolean {
  return NO_NAME.test(line) || NO_FUNCTION.test(line);
}

/** The same, but `[1].map(3)` does reject its input with "3 is not a function": the command must call what is missing. */
function saysMissing(line: string, command: string): boolean {
  // An import that throws can show nothing else.
  if (/^import\s/.test(command)) return false;
  const [, called, member] = NO_FUNCTION.exec(line) ?? [];
  const calls = command.matchAll(
    /(?<![\w$])([\w$]+)(?:["']\])?\s*(?:<[^()]*>)?[(`]/g,
  );
  return NO_NAME.test(line) ||
    [...calls].some(([, name]) => name === (called ?? member));
}

/** Whether a line that gives only a part of the error, such as its name, agrees with the real one. */
function agrees(shown: string, real: string, command: string): boolean {
  const [, shownName, code, shownMessage] =
    NAMED.exec(shown.trim().replace(HEADING, "")) ?? [];
  const { name, message } = thrownIn(shown) ??
    { name: shownName, message: shownMessage };
  if (!name && !saysThrows(shown)) return false;
  const isSpelledOut = name === "ReferenceError" || code !== undefined ||
    /\w/.test(message ?? "");
  if (!isSpelledOut && saysMissing(real, command)) return false;
  const thrown = real.replace(HEADING, "");
  const [, realName, realCode, realMessage = ""] =
    NAMED.exec(thrown.replace(/^(\w+) \{.*/, "$1")) ??
      ["", "", "", thrown.replace(/^(['"`])(.*)\1$/, "$2")];
  // In `DOMException [AbortError]`, the name follows the class.
  const hasName = !name || name === realName || realCode === ` [${name}]`;
  return hasName && (!code || code === realCode) &&
    (!message || lineTest(message.replaceAll("…", "..."))(realMessage));
}

/** Gives an error one key in every style, and sets its frames and quoted source aside. */
function keysOf(lines: readonly string[]): Key[] {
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

/** The keys of a page, and of an output that holds an uncaught error. */
export function errorKeys(
  { expected, actual }: Sides<string>,
  command = "",
): Sides<Key> {
  const [shown, keys] = [expected, actual].map(keysOf);
  // The last frame opens the brace of the error's properties.
  const frame = actual.findLastIndex((line) => FRAME.test(line));
  if (actual[frame]?.endsWith(" {") && !expected.includes("}")) {
    keys.fill(DETAIL, frame + 1);
  }
  const last = shown.findLastIndex((key) =>
    typeof key === "string" && key !== ""
  );
  const start = actual.findIndex(isUncaught);
  // A long error starts on the line below its heading.
  const at = keys[start] === OPTIONAL ? start + 1 : start;
  const isAlone = start === actual.findLastIndex(isUncaught);
  if (
    isAlone && last !== -1 && agrees(expected[last], `${keys[at]}`, command)
  ) {
    shown[last] = keys[at];
    // A line with no message says nothing about the message's later lines either.
    if (!/[:'"`]/.test(expected[last]) || /(\.\.\.|…)$/.test(expected[last])) {
      keys.fill(DETAIL, at + 1);
    }
  }
  return { expected: shown, actual: keys };
}

/** Whether node wrote this line around the error that ended it: the place, the source, or its own version. */
function surroundsCrash(lines: readonly string[], at: number): boolean {
  const isBlank = lines[at] === "";
  const isCarets = (at: number) =>
    CARETS.test(lines[at]) && /:\d+$/.test(lines[at - 2]);
  return /^Node\.js v\d/.test(lines[isBlank ? at + 1 : at]) ||
    [at, at + 1, at + 2, ...isBlank ? [at - 1, at + 3] : []].some(isCarets);
}

/** The keys of a page, and of the output of a program that died of an error. */
export function crashKeys(sides: Sides<string>): Sides<Key> {
  const start = sides.actual.findIndex((line, at) =>
    NAMED.test(line) && at > 0 && surroundsCrash(sides.actual, at - 1)
  );
  const keys = errorKeys({
    ...sides,
    actual: sides.actual.map((line, at) =>
      at === start ? `Uncaught ${line}` : line
    ),
  });
  return bothSides((side) =>
    keys[side].map((key, at) =>
      surroundsCrash(sides[side], at) ? OPTIONAL : key
    )
  );
}

/** A new error in the style of the line that it replaces. */
export function errorLike(old: string, line: string): string {
  if (!HEADING.test(line) || HEADING.test(old) || !showsError(old)) return line;
  const error = line.replace(HEADING, "");
  const name = ERROR.exec(error)?.[1];
  if (!name && !saysThrows(old)) return line;
  const opening = /^\s*(throws\b:?)?/i.exec(old)?.[0].replace(/\S$/, "$& ");
  const isBrief = name && !/[:'"`]/.test(old) && !maySayMissing(line);
  return opening + (isBrief ? name : error);
}
