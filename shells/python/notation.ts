import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { flagsOf } from "./flags.ts";
import { PythonScanner, quotedInPython } from "./scanner.ts";

const COMPOUND =
  /^(@|(if|for|while|try|with|def|class|async)\b|match\b.*:\s*(#.*)?$)/;
const CLAUSE = /^(else|elif|except|finally)\b.*:/;

/** Whether this line, typed with no prompt, goes on with the compound statement above it. */
function continuesBareBody(
  { lines }: Cursor,
  at: number,
  typed: readonly string[],
): boolean {
  const line = lines[at];
  if (/^\s+\S/.test(line) || CLAUSE.test(line)) return true;
  if (typed[typed.length - 1].startsWith("@")) return COMPOUND.test(line);
  // A definition prints nothing, so what is indented after a blank line is still its body.
  return line.trim() === "" && /^(@|def|class|async def)/.test(typed[0]) &&
    /^\s+\S/.test(lines[at + 1] ?? "");
}

/** Since Python 3.13 the word alone ends the REPL. A page from an older one shows advice below it. */
export function bareExit(
  typed: string,
  { lines, start, prompt }: Cursor,
): TypedCommand | undefined {
  const next = lines[start + 1] ?? "";
  const isExit = /^(exit|quit)\s*(#.*)?$/.test(typed) &&
    (/^\s*(#|$)/.test(next) || afterPrompt(next, prompt) !== undefined);
  return isExit
    ? consecutive(start, [typed.replace(/\w+/, "$&()")])
    : undefined;
}

function readCommand(cursor: Cursor): TypedCommand {
  const { lines, start, prompt, continuation } = cursor;
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  const exit = bareExit(typed[0], cursor);
  if (exit) return exit;
  const scanner = new PythonScanner();
  scanner.feed(typed[0]);
  const isCompound = COMPOUND.test(typed[0]);
  let hasPrompts = false;
  let hasHeader = typed[0].startsWith("@");
  for (let at = start + 1; at < lines.length; at++) {
    if (afterPrompt(lines[at], prompt) !== undefined) break;
    const isOpen = scanner.open !== undefined;
    hasHeader ||= isCompound && !isOpen && scanner.endsInColon;
    let line = afterPrompt(lines[at], continuation);
    if (line === undefined) {
      const isBody = hasHeader && !hasPrompts &&
        continuesBareBody(cursor, at, typed);
      if (!isOpen && !isBody) {
        // The blank line that ends a body is input too.
        const endsBody = hasHeader && !hasPrompts && lines[at].trim() === "";
        if (endsBody && lines[at + 1]?.trim()) typed.push("");
        break;
      }
      line = lines[at];
    } else if (line.trim() === "" && !isOpen) {
      if (!isCompound) break;
      const next = afterPrompt(lines[at + 1], continuation) ?? "";
      if (!/^\s+\S/.test(next) && !CLAUSE.test(next)) {
        typed.push("");
        break;
      }
    } else hasPrompts = true;
    typed.push(line);
    scanner.feed(line);
  }
  const { source, inputLines } = consecutive(start, typed);
  return { source: source.replace(/\n$/, ""), inputLines };
}

/** scipy-doctest's comment. As in a flag's, a quote after it would close a string. */
const MAY_VARY = /# may vary\b[^'"\n]*$/m;
const mayVary = (text: string) => text.includes("may vary");

const MODE = "#rehearse-mode ";

/** A command with a first line that tells the driver how to run the rest. */
export function inMode(mode: string, text: string): string {
  return `${MODE}${mode}\n${text}`;
}

export function hasMode(command: string): boolean {
  return command.startsWith(MODE);
}

export const pythonNotation: Notation = {
  continuation: promptPattern("\\.\\.\\."),
  comment: /^#+( |$)/,
  findQuoted: quotedInPython,
  read: readCommand,
  wantsMore(typed) {
    const scanner = new PythonScanner();
    for (const line of typed) scanner.feed(line);
    return scanner.open !== undefined ||
      (COMPOUND.test(typed[0]) && typed.at(-1)?.trim() !== "");
  },
  isEmpty: (command) => !/^[ \t]*[^\s#]/m.test(command),
  isExit: (command) =>
    /(^|;\s*)((sys\.)?exit\(|quit\(|raise SystemExit\b)/.test(command),
  skipReason(command, rules) {
    const flags = flagsOf(command, rules);
    const flag = flags.SKIP ? "SKIP" : flags.REMOTE_DATA && "REMOTE_DATA";
    return flag ? `marked doctest: +${flag}` : undefined;
  },
  ignoresOutput: (command, shown, rules) =>
    // Where the page shows an exception, the command need not succeed.
    !shown[0]?.startsWith("Traceback") &&
    (flagsOf(command, rules).IGNORE_OUTPUT ||
      (mayVary(command) || shown.some(mayVary)) &&
        MAY_VARY.test([command, ...shown].join("\n").split(/\n\s*\n/)[0])),
  splitScript: (script) => [inMode("script", script)],
};
