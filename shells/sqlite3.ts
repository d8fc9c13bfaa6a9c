import { basename } from "node:path";
import type { Implementation } from "../src/core/adapter/adapter.ts";
import { promptPattern } from "../src/core/adapter/notation.ts";
import { sqlNotation } from "./sql/notation.ts";
import { pasting, statementsOf } from "./sql/statements.ts";
import { EXIT, scanSqlite } from "./sqlite3/scanner.ts";
import { sqliteResults } from "./sqlite3/tables.ts";
import { sqliteTolerance } from "./sqlite3/tolerance.ts";

const WITH_VALUE =
  /^(cmd|escape|heap|init|maxsize|mmap|newline|nonce|nullvalue|screenwidth|separator|vfs)$/;
const WITH_TWO_VALUES = /^(lookaside|pagecache)$/;

/** `$ sqlite3 -box shop.db` opens its prompt. A second operand is SQL, after which it ends. */
function opens([program, ...words]: readonly string[]): boolean {
  let operands = 0;
  for (let at = 0; at < words.length; at++) {
    const option = /^--?(\w.*)/.exec(words[at])?.[1];
    if (option === undefined) operands++;
    else if (/^(A.*|batch|help|version)$/.test(option)) return false;
    else if (WITH_VALUE.test(option)) at++;
    else if (WITH_TWO_VALUES.test(option)) at += 2;
  }
  return basename(program) === "sqlite3" && operands <= 1;
}

export const sqlite3: Implementation = {
  install: "install it with `apt install sqlite3` or `brew install sqlite`",
  // sqlite3 has no status to ask for. But `.bail on` ends a file that has had an
  // error, so the mark is printed only after a success.
  sentinel: ".bail on\n.shell echo {marker} {status}",
  status: "0",
  notation: {
    ...sqlNotation(scanSqlite),
    // Since 3.41 the prompt shows what is open, as in `(x1...>` and `'  ...>`.
    continuation: promptPattern(
      String.raw`\s*(?:\(x?\d*|['"\x60[]|/\*)? *\.\.\.>`,
    ),
    comment: /^--( [^-]|$)/,
    isExit: (command) => EXIT.test(command),
    splitScript: (script) => statementsOf(script, scanSqlite),
  },
  tolerance: sqliteTolerance,
  driver: async (context) =>
    (await import("./sqlite3/protocol.ts")).sqliteProtocol(context),
  paste: pasting(scanSqlite),
  ...sqliteResults,
  handOver: { opens },
};
