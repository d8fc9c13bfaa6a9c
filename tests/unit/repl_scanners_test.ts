import assert from "node:assert/strict";
import { outlineOf } from "../../shells/irb/scanner.ts";

/** Each text is one whole statement. COMMENT marks the only real comments. */
const STATEMENTS = [
  "def f(a) # COMMENT\n  return 1 if a\nend",
  "def f(a) = a + 1",
  "def name=(value)\nend",
  "def ==(other)\nend",
  "def self.class; end",
  "x = if a\n  1\nelse\n  2\nend",
  "while a do\n  b\nend",
  "for a in b\n  c.each do\n  end\nend",
  "begin\nend while a",
  "a.empty? ? b : c",
  "a.class; :if; { if: 1, end: 2 }; (1..2).end",
  "[1].reduce(:+); [4].reduce(:/)",
  "a.inject :+",
  '"a #{"(#" + b} # c" # COMMENT',
  "'#{' # COMMENT",
  "%w[a [b] # c\nif]",
  "a =~ /[(#]/ # COMMENT",
  "a / b % c # COMMENT",
  "f(<<~A, <<-'B') # COMMENT\n  # if\n  A\nb\nB",
  "list << Item",
  "class << self\nend",
  "?( + ?#",
  "$' + $?",
  "1..",
  "list\n  # COMMENT\n  .map(&:to_s)",
  "a &&\nb",
  "list.each do |a|\nend",
  "1 +* 2)",
];

for (const text of STATEMENTS) {
  Deno.test(`${JSON.stringify(text)} is one statement of Ruby`, () => {
    const lines = text.split("\n");
    const to = lines.length;
    const { statements, comments } = outlineOf([
      ...lines,
      "",
      "after",
    ]);
    assert.deepEqual({ statements, comments }, {
      statements: [{ from: 0, to }, { from: to + 1, to: to + 2 }],
      comments: lines
        .map((each, line) => ({
          line,
          column: each.indexOf("# COMMENT"),
        }))
        .filter(({ column }) => column !== -1),
    });
  });
}
