import {
  afterPrompt,
  consecutive,
  type Cursor,
  type Notation,
  type Prompt,
  promptPattern,
  type TypedCommand,
} from "../../src/adapter/notation.ts";
import { END_OF_DATA, scanSql, type SqlScanner } from "./scanner.ts";

export const SQL_FENCE = /^(sql|psql|pgsql|plpgsql|postgres(ql)?)(-console)?$/;
const STATEMENT =
  "\\\\|\\(*(?:abort|alter|analy[sz]e|begin|call|checkpoint|close|cluster|comment|commit|copy|create|deallocate|declare|delete|discard|do|drop|end|execute|explain|fetch|grant|import|insert|listen|load|lock|merge|move|notify|prepare|reassign|refresh|reindex|release|reset|revoke|rollback|savepoint|security|select|set|show|start|table|truncate|unlisten|update|vacuum|values|with)\\b";
const DATABASE = "(?:[\\w.-]+@)?\\w[\\w.:/-]*";
const COPY_PROMPT = promptPattern(">>");

/** `x=> x + 1` opens many a block of other code. */
const CERTAIN = new RegExp(`^\\S+#|^\\S+> *(${STATEMENT}|--|/\\*|$)`, "i");

/** `days=> 10)`, on a line of its own inside a call. */
const NAMED_ARGUMENT = /^\w+=> ([^a-z:]|[^(]*\)|.*,$)/i;

export const psqlPrompts: readonly Prompt[] = [
  {
    pattern: promptPattern(`${DATABASE}[=^][*!?]?[#>]`),
    opens: (language, line) =>
      CERTAIN.test(line) ||
      (SQL_FENCE.test(language) && !NAMED_ARGUMENT.test(line)),
  },
  {
    pattern: new RegExp(`^> (?=\\s*(?:${STATEMENT}))`, "i"),
    opens: (language) => SQL_FENCE.test(language),
  },
];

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
