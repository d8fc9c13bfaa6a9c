import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { DATABASE } from "./prompts.ts";
import { END_OF_DATA, scanSql, type SqlScanner } from "./scanner.ts";

const COPY_PROMPT = promptPattern(">>");

function readCommand(cursor: Cursor): TypedCommand {
  const { lines, start, prompt, continuation } = cursor;
  let end = start + 1;
  while (end < lines.length && afterPrompt(lines[end], prompt) === undefined) {
    end++;
  }
  const typed = [afterPrompt(lines[start], prompt) ?? ""];
  const inputLines = [start];
  const scanner = scanSql(typed[0]);
  for (let at = start + 1; at < end; at++) {
    const isCopying = scanner.copiedRows !== undefined;
    const line = afterPrompt(lines[at], isCopying ? COPY_PROMPT : continuation);
    if (line === undefined) continue;
    typed.push(line);
    inputLines.push(at);
    scanner.feed(line);
  }
  if (inputLines.length > 1) return { source: typed.join("\n"), inputLines };
  return readBareLines(typed[0], scanner, start, lines.slice(start + 1, end));
}

function readBareLines(
  first: string,
  scanner: SqlScanner,
  start: number,
  lines: readonly string[],
): TypedCommand {
  const typed = [first];
  // A COPY that fails asks for no data, and what follows it is the error.
  const dataEnd = lines.lastIndexOf(END_OF_DATA);
  for (const [at, line] of lines.entries()) {
    const isData = scanner.copiedRows !== undefined && at <= dataEnd;
    if (!isData && scanner.open === undefined) break;
    typed.push(line);
    scanner.feed(line);
  }
  return consecutive(start, typed);
}

export const psqlNotation: Notation = {
  continuation: promptPattern(`${DATABASE}[-('"$*@][*!?]?[#>]`),
  comment: /^--( |$)/,
  read: readCommand,
  isEmpty(command) {
    const scanner = scanSql(command);
    return !scanner.hasContent && scanner.open === undefined;
  },
  isExit: (command) => /\\q(uit)?\s*$|^\s*(exit|quit)[\s;]*$/.test(command),
  // A script's last statement needs no semicolon, as with `psql -f`.
  splitScript: (script) => [
    scanSql(`${script}\n;`).open === undefined && scanSql(script).open
      ? `${script}\n;`
      : script,
  ],
};
