import {
  type Notation,
  promptPattern,
} from "../../src/core/adapter/notation.ts";
import { type Lines, readWhileOpen } from "../repl/notation.ts";
import { isFault, parseCommand } from "./syntax.ts";

/** The lines of one command. */
function command(): Lines {
  const lines: string[] = [];
  return {
    feed: (line) => void lines.push(line),
    get isOpen() {
      // This spares a long literal a parse for each of its lines.
      if (lines.length > 1 && /^((?!\/\/).)*[,[{(]$/.test(lines.at(-1) ?? "")) {
        return true;
      }
      const parsed = parseCommand(lines.join("\n"));
      return isFault(parsed) && parsed.isOpen;
    },
  };
}

export const nodeNotation: Notation = {
  // Before Node 24, the dots grew with the depth.
  continuation: promptPattern(String.raw`\.{3,}|\|`),
  comment: /^\/\/(?! ?=>)/,
  read: (cursor) =>
    readWhileOpen(
      cursor,
      command(),
      (line) =>
        /^((\.{3}|\|) +)?\s*(\.[a-z]\w*\(|(else|catch|finally)\b.*\{$)/.test(
          line,
        ),
    ),
  isEmpty: (command) =>
    command.split("\n").every((line) => /^\s*(\/\/|$)/.test(line)),
  isExit: (command) => /^\s*\.exit\b|\bprocess\.exit\(/.test(command),
  splitScript: (script) => [script],
};
