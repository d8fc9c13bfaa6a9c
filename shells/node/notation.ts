import {
  type Notation,
  promptPattern,
} from "../../src/core/adapter/notation.ts";
import { type Quoted, quotedInAnyCode } from "../../src/core/model/strings.ts";
import { type Lines, readWhileOpen } from "../repl/notation.ts";
import {
  isFault,
  type Node,
  nodesIn,
  parseBlock,
  parseCommand,
  rangeOf,
} from "./syntax.ts";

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

function findQuoted(text: string): Quoted[] {
  const parsed = parseBlock(text, "ts");
  if (isFault(parsed)) return quotedInAnyCode(text);
  const isQuoted = ({ type }: Node) =>
    /^(String|Template|RegExp|Directive)Literal$/.test(type);
  const all = parsed.statements.flatMap(nodesIn).filter(
    isQuoted,
  );
  let end = 0;
  // A template's fields may hold more strings and comments.
  return [...all, ...parsed.comments].map(rangeOf).sort(([a], [b]) => a - b)
    .flatMap(([from, to]) => from < end ? [] : { from, to: end = to });
}

export const nodeNotation: Notation = {
  // Before Node 24, the dots grew with the depth.
  continuation: promptPattern(String.raw`\.{3,}|\|`),
  comment: /^\/\/(?! ?=>)/,
  findQuoted,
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
