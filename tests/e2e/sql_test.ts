import assert from "node:assert/strict";
import { checkPage, fence } from "../support/sandbox.ts";

const SQLITE = ["--use", "sqlite3", "--workdir", "temp"];

Deno.test("sqlite3 keeps its state after a timeout, and refuses an open statement at once", async () => {
  const { statuses } = await checkPage(
    fence(
      "sql",
      "sqlite> CREATE TABLE t (a);",
      "sqlite> WITH c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c;",
      "sqlite> SELECT 'open",
      "sqlite> .tables",
      "t",
      "sqlite> .quit",
    ),
    [...SQLITE, "--timeout", "1"],
  );
  assert.equal(statuses, "passed error error passed passed");
});

Deno.test("sqlite3 has a status for SQL and for dot commands", async () => {
  const commands = [
    "SELECT 'Error: no';",
    "SELECT no;",
    ".nosuch",
    ".shell false",
    ".tables",
  ];
  const { statuses } = await checkPage(
    fence("sql", ...commands.map((command) => `sqlite> ${command}`)),
    [...SQLITE, "--match", "ignore"],
  );
  assert.equal(statuses, "passed failed failed failed passed");
});

Deno.test("a fix keeps borders, wildcards and values that vary, and lines the cells up", async () => {
  const query =
    "db=# SELECT 'a|b' AS word, '3 ms' AS took, pg_backend_pid() > 0 AS ok;";
  const page = (box, bare) => fence("psql", query, ...box, query, ...bare);
  const { page: fixed } = await checkPage(
    page(
      [
        "+------+---------+-----+",
        "| word | took    | ok  |",
        "+------+---------+-----+",
        "| old  | 1200 ms | ... |",
        "+------+---------+-----+",
      ],
      [
        " word |  took   | ok",
        "------+---------+----",
        " old  | 1200 ms | t",
        "(1 row)",
      ],
    ),
    ["--fix", "--varies", "duration"],
  );
  assert.equal(
    fixed,
    page(
      [
        "+------+---------+-----+",
        "| word | took    | ok  |",
        "+------+---------+-----+",
        "| a|b  | 1200 ms | ... |",
        "+------+---------+-----+",
      ],
      [
        " word |  took   | ok",
        "------+---------+----",
        " a|b  | 1200 ms | t",
        "(1 row)",
      ],
    ),
  );
});

Deno.test("a fix writes a last row of NULLs, with the footer that shows it", async () => {
  const page = (...rows) =>
    fence(
      "psql",
      "db=# VALUES (1), (NULL);",
      " column1",
      "---------",
      "       1",
      ...rows,
    );
  assert.equal((await checkPage(page(), ["--fix"])).page, page("", "(2 rows)"));
});
