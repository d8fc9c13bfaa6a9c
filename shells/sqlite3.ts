import type { Implementation } from "../src/core/adapter/adapter.ts";
import { pasting } from "./sql/statements.ts";
import { sqliteHandOver } from "./sqlite3/hand_over.ts";
import { sqliteNotation } from "./sqlite3/notation.ts";
import { scanSqlite } from "./sqlite3/scanner.ts";
import { sqliteResults } from "./sqlite3/tables.ts";
import { sqliteTolerance } from "./sqlite3/tolerance.ts";

export const sqlite3: Implementation = {
  install: "install it with `apt install sqlite3` or `brew install sqlite`",
  // sqlite3 has no status to ask for. But `.bail on` ends a file that has had an
  // error, so the mark is printed only after a success.
  sentinel: ".bail on\n.shell echo {marker} {status}",
  status: "0",
  "startup-timeout": 30,
  notation: sqliteNotation,
  tolerance: sqliteTolerance,
  driver: async (context) =>
    (await import("./sqlite3/protocol.ts")).sqliteProtocol(context),
  paste: pasting(scanSqlite),
  ...sqliteResults,
  handOver: sqliteHandOver,
};
