import { type Notation, promptPattern } from "../../src/adapter/notation.ts";
import { readWhileOpen } from "../repl/notation.ts";
import { JavaScriptScanner } from "./scanner.ts";

export const nodeNotation: Notation = {
  // Before Node 24, the dots grew with the depth.
  continuation: promptPattern(String.raw`\.{3,}|\|`),
  comment: /^\/\/(?! ?=>)/,
  read: (cursor) =>
    readWhileOpen(
      cursor,
      new JavaScriptScanner(),
      (line) =>
        /^((\.{3}|\|) +)?\s*(\.[a-z]\w*\(|(else|catch|finally)\b.*\{$)/.test(
          line,
        ),
    ),
  isEmpty: (command) =>
    command.split("\n").every((line) => /^\s*(\/\/|$)/.test(line)),
  isExit: (command) => /^\s*(\.exit\b|process\.exit\()/.test(command),
  splitScript: (script) => [script],
};
