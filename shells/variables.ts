/** Variables that the languages' own programs read. Any command may start one of those. */

/** With these, a set always prints in one order. */
export const REPEATABLE = { PYTHONHASHSEED: "0" };

/** With these, a program's output on a pipe keeps its place among its errors. */
export const UNBUFFERED = { PYTHONUNBUFFERED: "1" };

/** Each names the file in which a REPL keeps its history. */
export const HISTORIES = [
  "PSQL_HISTORY",
  "SQLITE_HISTORY",
  "PYTHON_HISTORY",
  "NODE_REPL_HISTORY",
];
