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

Deno.test("with no footer, a blank line that ends the output is a last row of NULLs", async () => {
  const shown = [
    "db=# VALUES (1), (NULL);",
    " column1",
    "---------",
    "       1",
  ];
  const { statuses } = await checkPage(fence("psql", ...shown, "", ...shown));
  assert.equal(statuses, "passed failed");
});

for (
  const [adapter, newline] of [["psql", "chr(10)"], ["sqlite3", "char(10)"]]
) {
  Deno.test(`${adapter}: a pasted block's last result is fixed as Markdown, in a table or a comment`, async () => {
    const page = (value, ...rows) =>
      `---\nrehearse: { blocks: [{ tag: sql, paste: ${adapter} }] }\n---\n` +
      fence("sql", "CREATE TABLE t (a text, n int);") +
      "\n| Prose |\n|---|\n\n" +
      fence("sql", `SELECT 6 * 7; -- => ${value}`) +
      fence(
        "sql",
        `INSERT INTO t VALUES ('x|*', 1), ('y' || ${newline} || 'z', NULL);`,
        "SELECT 1;",
        "SELECT 2; SELECT * FROM t",
      ) + ["", "| a | n |", "|:--|--:|", ...rows, ""].join("\n");
    const fix = await checkPage(page(41, "| old | 1 |"), ["--fix"]);
    assert.equal(fix.page, page(42, "| x\\|\\* | 1 |", "| y<br>z |  |"));
  });
}

Deno.test("a psql that the shell opens has its own arguments, and only the page's server", async () => {
  const { statuses, commands } = await checkPage(fence(
    "console",
    '$ psql -At "$DATABASE_URL"',
    "postgres=# SELECT current_user;",
    "postgres",
    '$ psql -h "$PWD"',
    "postgres=# SELECT 1;",
    '$ export PGHOST="$PWD"',
    "$ psql",
    "postgres=# SELECT 1;",
  ));
  assert.equal(statuses, "passed passed failed skipped passed failed skipped");
  assert.match(JSON.stringify(commands[2]), /names another server/);
  assert.match(JSON.stringify(commands[5]), /PGHOST no longer names/);
});

Deno.test("under stderr: ignore, notices are left out and an error still fails", async () => {
  const { statuses } = await checkPage(
    fence(
      "psql",
      "db=# DROP TABLE IF EXISTS t;",
      "DROP TABLE",
      "db=# TABLE t;",
    ) +
      fence("sql", "sqlite> .read absent", "sqlite> SELECT 1;", "1"),
    [...SQLITE, "--stderr", "ignore"],
  );
  assert.equal(statuses, "passed failed failed passed");
});

Deno.test("psql on a pipe does not pass a file that ON_ERROR_STOP would have stopped", async () => {
  const read = (
    file,
    ...output
  ) => [
    `db=# \\i ${file}`,
    `psql:${file}:1: ERROR:  division by zero`,
    ...output,
  ];
  const { statuses } = await checkPage(
    fence(
      "psql",
      "db=# \\set ON_ERROR_STOP on",
      ...read("last.sql"),
      ...read("more.sql", "on"),
      "db=# \\set ON_ERROR_STOP off",
      ...read("more.sql", "on"),
    ),
    [],
    { "last.sql": "SELECT 1 / 0;", "more.sql": "SELECT 1 / 0;\n\\echo on" },
  );
  assert.equal(statuses, "passed passed error passed passed");
});
