import {
  afterPrompt,
  type Cursor,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { END_OF_DATA, type Scan } from "./scanner.ts";

const COPY_PROMPT = promptPattern(">>");

/** Takes lines for as long as the command is open. In psql, a line with a prompt is input wherever it stands. */
function readCommand(
  { lines, start, prompt, continuation }: Cursor,
  scan: Scan,
): TypedCommand {
  const scanner = scan(afterPrompt(lines[start], prompt) ?? "");
  const inputLines = [start];
  let end = start + 1;
  for (; end < lines.length; end++) {
    if (afterPrompt(lines[end], prompt) !== undefined) break;
    const next = scanner.copying ? COPY_PROMPT : continuation;
    const text = afterPrompt(lines[end], next);
    if (text === undefined || !scanner.dialect.isPsql) continue;
    scanner.feed(text);
    inputLines.push(end);
  }
  // A COPY that fails asks for no data, and what follows it is the error.
  const dataEnd = start + lines.slice(start, end).lastIndexOf(END_OF_DATA);
  for (let at = inputLines.at(-1)! + 1; at < end; at++) {
    if (!scanner.open && !(scanner.copying && at <= dataEnd)) break;
    scanner.feed(afterPrompt(lines[at], continuation) ?? lines[at]);
    inputLines.push(at);
  }
  return { source: scanner.lines.join("\n"), inputLines };
}

/** The part of their notation that both clients share. */
export function sqlNotation(scan: Scan) {
  return {
    read: (cursor: Cursor) => readCommand(cursor, scan),
    isEmpty: (command: string) => scan(command).statements.length === 0,
  };
}
