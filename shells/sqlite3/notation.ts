import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { isEmpty, statementsOf } from "../sql/statements.ts";
import { scanSqlite } from "./scanner.ts";

export const EXIT = /^\.(q(u|ui|uit)?|ex(i|it)?)(\s|$)/;

function readCommand(
  { lines, start, prompt, continuation }: Cursor,
): TypedCommand {
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  const scanner = scanSqlite(typed[0]);
  for (let at = start + 1; scanner.open && at < lines.length; at++) {
    if (afterPrompt(lines[at], prompt) !== undefined) break;
    const line = afterPrompt(lines[at], continuation) ?? lines[at];
    typed.push(line);
    scanner.feed(line);
  }
  return consecutive(start, typed);
}

export const sqliteNotation: Notation = {
  // Since 3.41 the prompt shows what is open, as in `(x1...>` and `'  ...>`.
  continuation: promptPattern(
    String.raw`\s*(?:\(x?\d*|['"\x60[]|/\*)? *\.\.\.>`,
  ),
  comment: /^--( [^-]|$)/,
  read: readCommand,
  isEmpty: (command) => isEmpty(scanSqlite(command)),
  isExit: (command) => EXIT.test(command),
  splitScript: (script) => statementsOf(script, scanSqlite),
};
