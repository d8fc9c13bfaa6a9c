import { type SqlDialect, SqlScanner } from "../sql/scanner.ts";

const QUOTE = /[eE]?'|"|\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/;
/** Backslash commands that take the rest of their line. */
const LINE_COMMAND = /\\(?:!|copy|h|help|[se][fv]\+?)(?![^\s\\]).*/;
/** Any other ends at the next backslash outside quotes. `\;` and `\:` are text. */
const COMMAND =
  /\\(?![;:])[^\s\\]*(?:'(?:\\.|[^'\\])*'|"[^"]*"|`[^`]*`|[^\\])*(?:\\\\)?/;
const OTHER = /--.*|\/\*|\\[;:]|[\w\u0080-\uffff][\w$\u0080-\uffff]*|\S/;

const PSQL: SqlDialect = {
  token: RegExp(
    `(?<quote>${QUOTE.source})|(?<command>${LINE_COMMAND.source}|${COMMAND.source})|(?<end>;)|${OTHER.source}`,
    "gs",
  ),
  // A variable alone is a stored query, with its own semicolon.
  wholeLine: /^\s*:\w+\s*$|^(help|exit|quit)\s*$/,
  bodyOpening: /^create (or replace )?(function|procedure) .*begin atomic$/,
  isPsql: true,
};

export function scanSql(text: string): SqlScanner {
  return new SqlScanner(PSQL, text);
}
