import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { isEmpty, terminated } from "../sql/statements.ts";
import { DATABASE } from "./prompts.ts";
import { END_OF_DATA, scanSql } from "./scanner.ts";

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
  // With no prompts, a COPY that fails asks for no data, and what follows it is the error.
  const bare = lines.slice(start + 1, end);
  const dataEnd = bare.lastIndexOf(END_OF_DATA);
  for (const [at, line] of bare.entries()) {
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
  isEmpty: (command) => isEmpty(scanSql(command)),
  isExit: (command) => /\\q(uit)?\s*$|^\s*(exit|quit)[\s;]*$/.test(command),
  splitScript: (script) => [terminated(script, scanSql)],
};
