import assert from "node:assert/strict";
import { format as asciidoc } from "../../src/formats/asciidoc.ts";
import { format as rst } from "../../src/formats/rst.ts";
import { documentOf } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

const unreadIn = (...page) =>
  documentOf(...page).unread.map(({ line }) => line);

Deno.test("a session with a bare prompt and a reply is unread, whatever its tag", () => {
  for (
    const block of [
      ["lua", "> 1 + 1", "2"],
      ["", "> x <- 1", "> x", "[1] 1"],
      ["racket", ";; Lists", "> (list 1 2 3)", "'(1 2 3)"],
      ["text", "> SELECT name FROM users;", "ada"],
      ["lua", "Lua 5.4", "> 1", "1", "> 2", "2"],
      ["powershell", "> Get-Date", "", "Monday"],
      ["ocaml", "# 1 + 1;;", "- : int = 2"],
      ["ml", "# let f x =", "    x;;", "val f : 'a -> 'a = <fun>"],
      ["", "# whoami", "root"],
      ["text", "# tool status --all", "running"],
    ]
  ) assert.deepEqual(unreadIn(fence(...block)), [1], block.join("|"));
});

Deno.test("comments, quotations and other programs' output are no session", () => {
  for (
    const block of [
      ["yaml", "# rehearse.yaml", "timeout: 5"],
      ["dockerfile", "# docker build -t shop .", "FROM debian"],
      ["r", "# x <- 1", "x <- 2"],
      ["", "# ignore the logs", "*.log"],
      ["", "# /etc/hosts", "127.0.0.1 localhost"],
      ["text", "# Title", "Some text."],
      ["", "#!/bin/sh", "# ls -l", "ls"],
      ["text", "> Did you water the pears?", "Yes, twice."],
      ["text", "> Thanks!", "You are welcome."],
      ["", "> shop@1.0.0 test", "PASS"],
      ["", "1c1", "< a", "---", "> b", "3c3", "< c", "---", "> d", "5d4"],
      ["lua", "> 1 + 1", "> 2 + 2"],
      ["markdown", "> 1 + 1", "2"],
    ]
  ) assert.deepEqual(unreadIn(fence(...block)), [], block.join("|"));
});

Deno.test("a prompt in a paragraph is unread, at its own line", () => {
  assert.deepEqual(unreadIn("Run it:\n$ ls\na\n$ pwd\n\n  $ A=1 make\n"), [
    2,
    6,
  ]);
  assert.deepEqual(unreadIn("Add:\n\n>>> 1 + 1\n2\n"), [3]);
  assert.deepEqual(unreadIn("Run it:\n$ ls\n", {}, rst), [2]);
  assert.deepEqual(unreadIn("Run it:\n$ ls\n", {}, asciidoc), [2]);
  for (
    const text of ["$ 5 each", "$ x + 1 $ is odd", "Type `$ ls`.", "> ls\na"]
  ) {
    assert.deepEqual(unreadIn(text), [], text);
  }
});

Deno.test("a prompt in a paragraph's <pre> counts once, and not if it is read", () => {
  const page = "Run it: <pre>\n$ ls\n</pre>\n";
  assert.equal(unreadIn(page).length, 1);
  assert.deepEqual(unreadIn(page, { blocks: [{ tag: "", skip: false }] }), []);
});

Deno.test("a result comment after a prompted command is unread", () => {
  const python = (...lines) => unreadIn(fence("pycon", ...lines));
  assert.deepEqual(python(">>> a = 1", ">>> b = 2  # => 3"), [3]);
  assert.deepEqual(python(">>> a = 1", "# => 3"), [2]);
  assert.deepEqual(unreadIn(shell("$ expr 1 + 1 #=> 3")), [2]);
  assert.deepEqual(python(">>> a = '# => 3'  # a note"), []);
  assert.deepEqual(python(">>> def f(a):  # -> int", "...   pass"), []);
  assert.deepEqual(python(">>> a  # => 3 # doctest: +SKIP"), []);
  assert.deepEqual(unreadIn(shell("$ cat a.py", "a", "# => 3")), []);
});

Deno.test("a block that only installs software is listed apart from the unread", () => {
  const { unread, installers } = documentOf(
    fence("sh", "pip install shop") + fence("sh", "pip install shop", "shop"),
  );
  assert.deepEqual([installers, unread].map(({ length }) => length), [1, 1]);
  assert.equal(installers[0].line, 1);
});

Deno.test("a REPL that a skipped block opens takes no later block", () => {
  const later = fence("psql", "farm=# SELECT 1;");
  const sessionAfter = (info, options = {}) =>
    documentOf(fence(info, "$ psql farm", "farm=# SELECT 0;") + later, options)
      .steps.at(-1).scope.session;
  assert.notEqual(sessionAfter("console"), "");
  assert.equal(sessionAfter("console skip"), "");
  assert.equal(sessionAfter("console", { skip: ["^psql"] }), "");
});
