import assert from "node:assert/strict";
import { NEW_SQLITE } from "../../scripts/prerequisites.ts";
import { binOf, testCases, testCasesOn } from "../support/cases.ts";
import { directive, fence, Sandbox } from "../support/sandbox.ts";

testCases("terminal/sqlite3/*.md");
testCasesOn(
  "on a new sqlite3",
  "{terminal/sqlite3/*,adapters/sqlite/doc,dialogue/nested-sqlite3}.md",
  { bin: () => binOf(NEW_SQLITE) },
);

const boxed = (values, cells) =>
  fence(
    "sql",
    `sqlite> SELECT ${values};`,
    "╭───┬───╮",
    "│ a │ b │",
    "╞═══╪═══╡",
    `│ ${cells} │`,
    "╰───┴───╯",
  );

function pasted(sql, header, ...rows) {
  const table = [header, "---- | -----", ...rows].map((row) => `| ${row} |\n`);
  return `${directive("paste=sqlite3")}${fence("sql", sql)}\n${
    table.join("")
  }\n`;
}

for (const isNew of [false, true]) {
  const version = isNew ? "a new sqlite3" : "the installed sqlite3";
  const check = (box, ...args) =>
    box.check(["--use", "sqlite3", ...args], {
      env: isNew
        ? { PATH: `${binOf(NEW_SQLITE)}:${Deno.env.get("PATH")}` }
        : {},
    });

  Deno.test(`a cell may show its value as a literal, on ${version}`, async () => {
    const cases = [
      ["NULL a, 'it''s' b", "NULL │ it's", "passed"],
      ["'3' a, x'00ff' b", "'3' │ x'00ff'", "passed"],
      ["'NULL' a, NULL b", "NULL │ ", "passed"],
      ["'''q''' a, NULL b", "'q' │ NULL", "passed"],
      ["'' a, 1 b", "NULL │ 1", "failed"],
      ["3 a, 1 b", "'3' │ 1", "failed"],
      ["NULL a, 1 b", "'NULL' │ 1", "failed"],
    ];
    using box = new Sandbox({
      "README.md": cases.map(([values, cells]) =>
        boxed(values, cells)
      ).join("") +
        fence("sql", "sqlite> SELECT NULL, 'a';", "|a"),
    });
    assert.equal(
      (await check(box)).statuses,
      `${cases.map(([, , status]) => status).join(" ")} passed`,
    );
  });

  Deno.test(`the header of an empty result is checked and fixed, on ${version}`, async () => {
    const page = (header, ...rows) =>
      pasted("CREATE TABLE t (name, stock); SELECT * FROM t;", header) +
      pasted("DELETE FROM t RETURNING name, stock;", "name | stock", ...rows) +
      pasted(
        "INSERT INTO t VALUES ('pear', NULL) RETURNING *;",
        "name | stock",
        "pear | NULL ",
      ) +
      pasted(
        "SELECT count(*) AS name, 0 AS stock FROM t;",
        "name | stock",
        "1    | 0    ",
      );
    using box = new Sandbox({
      "README.md": page("kind | price", "fig  | 3    "),
    });
    assert.equal(
      (await check(box, "--fix", "--force")).statuses,
      "fixed fixed passed passed",
    );
    assert.equal(box.read("README.md"), page("name | stock"));
  });
}
