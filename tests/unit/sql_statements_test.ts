import assert from "node:assert/strict";
import { opensPrompt, otherServer } from "../../shells/psql/launch.ts";
import { scanSql } from "../../shells/psql/scanner.ts";
import { returnsRows, statementsOf } from "../../shells/sql/statements.ts";
import { sqlite3 } from "../../shells/sqlite3.ts";
import { scanSqlite } from "../../shells/sqlite3/scanner.ts";

for (const [name, scan] of [["psql", scanSql], ["sqlite3", scanSqlite]]) {
  Deno.test(`${name}: statements and comments are found outside quotes`, () => {
    const lines = [
      "-- a",
      "SELECT '-- b;",
      "'; -- => c",
      "",
      "/* -- d; */ SELECT",
      "2",
    ];
    const { statements, comments } = scan(lines.join("\n"));
    assert.deepEqual({ statements, comments }, {
      statements: [{ from: 1, to: 3 }, { from: 4, to: 6 }],
      comments: [{ line: 0, column: 0 }, { line: 2, column: 3 }],
    });
    assert.deepEqual(statementsOf("SELECT 1;\nSELECT 2 -- e", scan), [
      "SELECT 1;",
      "SELECT 2 -- e\n;",
    ]);
  });

  Deno.test(`${name}: a statement returns rows, or none`, () => {
    for (
      const [statement, expected] of [
        ["/* a */ select 1; -- b", true],
        ["WITH a AS (SELECT 1) SELECT * FROM a", true],
        ["WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a;", false],
        ["INSERT INTO t VALUES ('returning');", false],
        ["DELETE FROM t RETURNING *;", true],
        ["CREATE TABLE t AS SELECT 1;", false],
        ["SELECT 1 INTO t;", false],
        ["SELECT 1; DROP TABLE t;", false],
      ]
    ) assert.equal(returnsRows(statement, scan), expected, statement);
  });
}

Deno.test("COPY's rows and a trigger's body belong to their statement", () => {
  const copy = "COPY t FROM stdin;\n1\n\\.";
  assert.deepEqual(statementsOf(`${copy}\n\\dt`, scanSql), [copy, "\\dt"]);
  const routine = 'CREATE PROCEDURE "P"() BEGIN ATOMIC\nSELECT 1;\nEND;';
  assert.deepEqual(statementsOf(routine, scanSql), [routine]);
  const trigger = "CREATE TRIGGER a BEGIN\nSELECT 1;\nEND;";
  assert.deepEqual(statementsOf(`${trigger}\n.tables`, scanSqlite), [
    trigger,
    ".tables",
  ]);
});

Deno.test("sqlite3's continuation prompt is input only while a statement is open", () => {
  const { notation } = sqlite3;
  const { source } = notation.read({
    lines: ["sqlite> SELECT", "1", "   ...> ;", "...> a"],
    start: 0,
    prompt: /^sqlite> /,
    continuation: notation.continuation,
  });
  assert.equal(source, "SELECT\n1\n;");
});

Deno.test("a command line opens a REPL only if it has no work of its own", () => {
  for (
    const [line, expected] of [
      ["psql", true],
      ["/usr/bin/psql -qU alice -v a=1 shop", true],
      ["psql -Ucarl", true],
      ["psql -Atc SELECT", false],
      ["psql shop --file=a.sql", false],
      ["psql -l", false],
      ["sqlite3 -cmd .tables -box shop.db", true],
      ["sqlite3 shop.db .tables", false],
      ["sqlite3 --version", false],
      ["mysql", false],
    ]
  ) {
    const words = line.split(" ");
    assert.equal(
      opensPrompt(words) || sqlite3.handOver.opens(words),
      expected,
      line,
    );
  }
});

Deno.test("a psql that names another server is refused", () => {
  for (
    const [words, isRefused] of [
      [["-U", "host", "shop"], false],
      [["-h", "/own", "-p5432"], false],
      [["postgresql:///shop?host=%2Fown&port=5432"], false],
      [["-qh", "db.example"], true],
      [["--port=5433"], true],
      [["postgres://u:p@db.example/shop"], true],
      [["postgres:///shop?hostaddr=192.0.2.1"], true],
      [["postgres:///shop?%68ost=db.example"], true],
      [["-d", "dbname=shop host = 'db.example'"], true],
      [["service=live"], true],
    ]
  ) {
    const reason = otherServer(["psql", ...words], {
      host: "/own",
      port: "5432",
    });
    assert.equal(reason !== undefined, isRefused, words.join(" "));
  }
});
