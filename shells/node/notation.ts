import {
  type Cursor,
  type Notation,
  promptPattern,
  type TypedCommand,
} from "../../src/core/adapter/notation.ts";
import { type Quoted, quotedInAnyCode } from "../../src/core/model/strings.ts";
import { readWhileOpen } from "../repl/notation.ts";
import {
  isFault,
  type Node,
  nodesIn,
  parseBlock,
  parseCommand,
  rangeOf,
} from "./syntax.ts";

/** A line that carries on a whole command, as `.map(` and `else {` do. */
const GOES_ON = /^((\.{3}|\|) +)?\s*(\.[a-z]\w*\(|(else|catch|finally)\b.*\{$)/;

function read(cursor: Cursor): TypedCommand {
  const lines: string[] = [];
  function leavesOpen(line: string): boolean {
    lines.push(line);
    // This spares a long literal a parse for each of its lines.
    if (lines.length > 1 && /^((?!\/\/).)*[,[{(]$/.test(line)) return true;
    const parsed = parseCommand(lines.join("\n"));
    return isFault(parsed) && parsed.isOpen;
  }
  return readWhileOpen(cursor, leavesOpen, (line) => GOES_ON.test(line));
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
  read,
  isEmpty: (command) =>
    command.split("\n").every((line) => /^\s*(\/\/|$)/.test(line)),
  isExit: (command) => /^\s*\.exit\b|\bprocess\.exit\(/.test(command),
};
