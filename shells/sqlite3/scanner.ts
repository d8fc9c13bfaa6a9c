import { type SqlDialect, SqlScanner } from "../sql/scanner.ts";

export const EXIT = /^\.(q(u|ui|uit)?|ex(i|it)?)(\s|$)/;

/** By the rules of `sqlite3_complete`. Alone on a line, `go` and `/` stand for a semicolon. */
const SQLITE: SqlDialect = {
  token:
    /(?<quote>['"`[])|(?<end>;|^\s*(?:go|\/)\s*$)|--.*|\/\*|[\w$\u0080-\uffff]+|\S/gis,
  wholeLine: /^[.#]/,
  bodyOpening: /^(explain (query plan )?)?create (temp(orary)? )?trigger /,
};

export function scanSqlite(text: string): SqlScanner {
  return new SqlScanner(SQLITE, text);
}
