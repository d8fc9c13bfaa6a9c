/** The ways in which a page shows an error. */
import {
  DETAIL,
  type Key,
  OPTIONAL,
  type Sides,
} from "../../src/match/tolerance.ts";
import { lineTest } from "../../src/match/wildcards.ts";

/** Node 12 said "Thrown:", and before that an error had no heading. */
const HEADING = /^(Uncaught|Thrown)(:$| (?=\S))/;
const ERROR = /^(\w*(?:Error|Exception))( \[\w+\])?(?::\s*(.*)|$)/;
/** `throws if…` tells when it would, and not that it does. */
const THROWS =
  /^\s*throws(?![\w'-])(?!.*\b(?:if|when(?:ever)?|unless|otherwise)\b)(.*)/i;
const THROWN =
  /^:?\s*(?:(?:an?|new)\s+)?(\w*(?:Error|Exception)\b)?(?: \[\w+\])?\s*(?:[:(]?\s*(['"`])(.*)\2\)?[.;]?$|:\s*(.*))?/;
export const FRAME = /^ +at \S/;
const CARETS = /^ *\^+$/;

/** What a `throws` comment says of the error. Other words are prose. */
function thrownIn(
  line: string,
): { name?: string; message?: string } | undefined {
  // A message may hold any word.
  const [head] = line.split(/(?<!^\s*throws)[:'"`(]/i);
  if (!THROWS.test(head)) return undefined;
  const rest = line.trim().slice("throws".length);
  const [, name, , quoted, plain] = THROWN.exec(rest) ?? [];
  const message = quoted ?? plain ??
    (name ? undefined : /^:\s*(.+)/.exec(rest)?.[1]);
  return { name: name === "Error" && !message ? undefined : name, message };
}

export function saysThrows(line: string): boolean {
  return thrownIn(line) !== undefined;
}

export function showsError(line: string): boolean {
  return HEADING.test(line) || ERROR.test(line.trim()) || saysThrows(line);
}

/** Whether a line that gives only a part of the error, such as its name, agrees with the real one. */
function agrees(shown: string, real: string): boolean {
  const [, shownName, code, shownMessage] =
    ERROR.exec(shown.trim().replace(HEADING, "")) ?? [];
  const { name, message } = thrownIn(shown) ??
    { name: shownName, message: shownMessage };
  if (!name && !saysThrows(shown)) return false;
  const thrown = real.replace(HEADING, "");
  const [, realName, realCode, realMessage = ""] = ERROR.exec(thrown) ??
    ["", "", "", thrown.replace(/^(['"`])(.*)\1$/, "$2")];
  return (!name || name === realName) && (!code || code === realCode) &&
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
export function errorKeys({ expected, actual }: Sides<string>): Sides<Key> {
  const [shown, keys] = [expected, actual].map(keysOf);
  const errors = keys.flatMap((key, at) =>
    /^Uncaught\b/.test(`${key}`) ? [at] : []
  );
  const isAlone =
    actual.filter((line) => /^Uncaught\b/.test(line)).length === 1;
  // The last frame opens the brace of the error's properties.
  const frame = actual.findLastIndex((line) => FRAME.test(line));
  if (actual[frame]?.endsWith(" {") && !expected.includes("}")) {
    keys.fill(DETAIL, frame + 1);
  }
  const last = shown.findLastIndex((key) =>
    typeof key === "string" && key !== ""
  );
  const at =
    errors.find((at) =>
      at >= actual.findIndex((line) => /^Uncaught\b/.test(line))
    ) ?? -1;
  if (isAlone && last !== -1 && agrees(expected[last], `${keys[at]}`)) {
    shown[last] = keys[at];
    // A line with no message says nothing about the message's later lines either.
    if (!/[:'"`]/.test(expected[last]) || /(\.\.\.|…)$/.test(expected[last])) {
      keys.fill(DETAIL, at + 1);
    }
  }
  return { expected: shown, actual: keys };
}

/** A new error in the style of the line that it replaces. */
export function errorLike(old: string, line: string): string {
  if (!HEADING.test(line) || HEADING.test(old) || !showsError(old)) return line;
  const error = line.replace(HEADING, "");
  const name = ERROR.exec(error)?.[1];
  if (!name && !saysThrows(old)) return line;
  const opening = /^\s*(throws\b:?)?/i.exec(old)?.[0].replace(/\S$/, "$& ");
  return opening + (name && !/[:'"`]/.test(old) ? name : error);
}
