import assert from "node:assert/strict";
import { format as asciidoc } from "../../src/formats/asciidoc.ts";
import { format as python } from "../../src/formats/python.ts";
import { format as rst } from "../../src/formats/rst.ts";
import { splitSource } from "../../src/core/model/source.ts";
import { written } from "../support/formats.ts";

function outline(
  { kind, line, text, level, language, lines, implied = {}, unread, markup },
) {
  if (kind !== "code") return `${line} ${kind}${level ?? ""} ${text.trim()}`;
  const { session, guard: { unless } = {} } = implied;
  return [
    line,
    implied?.roles?.script?.stage ?? (implied.roles?.output && "output") ??
      (unread || markup ? "unread" : language),
    session && `in ${session}`,
    lines.join("|"),
    unless && `unless ${unless}`,
  ].filter(Boolean).join(" ");
}

function outlineOf(format, text) {
  return format.scan(splitSource(text), "page").flatMap(({ setup, blocks }) => [
    ...setup ? [`${setup.line} setup ${setup.text}`] : [],
    ...blocks.map(outline),
  ]);
}

const SCANS = [
  [
    rst,
    "titles take their levels in order",
    "===\nOne\n===\n\nTwo\n---\n\nSix\n---",
    ["2 heading1 One", "5 heading2 Two", "8 heading2 Six"],
  ],
  [
    rst,
    "a directive reaches past the paragraph of a literal block",
    ".. rehearse: skip\n\nRun::\n\n\t$ a",
    ["3 prose Run::", "1 comment rehearse: skip", "5 $ a"],
  ],
  [
    rst,
    "highlight gives literal blocks their tag",
    ".. highlight:: sh\n\n::\n\n  a",
    ["5 sh a"],
  ],
  [
    rst,
    "examples count in a paragraph and a comment",
    "Text\n>>> a\n  >>> b\n  1\n\n..\n  $ c\n  >>> d",
    [
      "1 prose Text",
      "2 pycon >>> a|>>> b|1",
      "6 comment $ c\n  >>> d",
      "8 pycon >>> d",
    ],
  ],
  [
    rst,
    "a literal block ends where its note goes on",
    ".. note:: Run::\n\n      $ a\n\n   Text.",
    ["1 prose Run::", "3 $ a", "5 prose Text."],
  ],
  [
    rst,
    "a group's scripts come first, in the page's order",
    ".. doctest:: g\n\n  >>> a\n\n.. testsetup:: g\n\n  b\n\n.. testcleanup:: *\n\n  c\n\n.. testsetup:: *\n\n  d",
    [
      "5 setup in g b",
      "9 teardown in g c",
      "13 setup in g d",
      "1 pycon in g >>> a",
    ],
  ],
  [
    rst,
    "testoutput finds the testcode of its group",
    ".. testcode:: g\n\n  a\n\n.. testcode::\n\n  b\n\n.. testoutput:: g\n\n  1\n\n.. testoutput:: h\n\n  2",
    ["1 python in g a", "9 output 1", "5 python b", "5 output", "13 unread 2"],
  ],
  [
    rst,
    "a testoutput with a condition replaces the one before",
    ".. testcode::\n\n  a\n\n.. testoutput::\n\n  1\n\n.. testoutput::\n  :skipif: x\n\n  2",
    [
      "1 python a unless not (x)",
      "5 output 1",
      "1 python a unless x",
      "9 output 2",
    ],
  ],
  [
    rst,
    "pyversion is a condition",
    ".. doctest::\n  :pyversion: > 3.3, != 3.9.*\n\n  >>> a",
    ['1 pycon >>> a unless rehearse_marks.python_is_outside("> 3.3, != 3.9.*")'],
  ],
  [
    asciidoc,
    "headings, tags and comments",
    "== One\n\nText\n// rehearse: skip\n[,Ruby]\n----\na # <1> <2>\nb\\<3>\nendif::[]\n----",
    [
      "1 heading2 One",
      "3 prose Text",
      "4 comment rehearse: skip",
      "6 ruby a|b<3>",
    ],
  ],
  [asciidoc, "an included file is not read", "----\n$ a\ninclude::b[]\n----", [
    "1 unread $ a|include::b[]",
  ]],
  [asciidoc, "an unclosed block is a fault", "\n----\n$ a\n-----", [
    "2 fault this block is never closed by ----, and hides the rest of the page",
  ]],
  [
    python,
    "doctest sees no docstring inside a function",
    'def f():\n  def g(): ">>> a"',
    ["1 heading1 f", "2 heading2 g", "2 unread >>> a"],
  ],
  [
    python,
    "a definition that may not run has a condition",
    'if x:\n  @d\n  def f(): ">>> a"',
    [
      "2 heading1 f",
      '3 setup enter_docstring("page")',
      '3 pycon >>> a unless not is_defined("f", 2)',
    ],
  ],
  [
    python,
    "output may stand level with a prompt on the first line",
    'class A:\n  """>>> a\n  1\n\n  Text."""',
    [
      "1 heading1 A",
      '2 setup enter_docstring("page")',
      "2 pycon >>> a|1",
      "5 prose Text.",
    ],
  ],
  [python, "an unclosed string is a fault", 'a = 1\nb = """\n>>> 1', [
    '2 fault this is not valid Python: a string """ is never closed',
  ]],
  [python, "an unmatched bracket is a fault", "a = (\n]\n'>>> 1'", [
    "2 fault this is not valid Python: ] has no match",
  ]],
  [python, "a file with no sign of an example is passed over", "a = (\n]", []],
];

for (const [format, name, text, blocks] of SCANS) {
  Deno.test(`scan: ${name}`, () => {
    assert.deepEqual(outlineOf(format, text), blocks);
  });
}

/** Each page, the lines of its first block that give way, their new text, and the page or refusal that results. */
const WRITES = [
  [rst, "- >>> a\n  1", [1, 2, "2 "], "- >>> a\n  2 "],
  [rst, "::\n\n\t$ a", [1, 1, "1", "", "2"], "::\n\n\t$ a\n\t1\n\n\t2"],
  [rst, ">>> a\n  >>> b", [2, 2, "1"], ">>> a\n  >>> b\n  1"],
  [rst, ">>> a", [1, 1, "1\t2"], /tab/],
  [rst, "::\n\n$ a", [1, 1, "1"], /indented/],
  [
    asciidoc,
    "----\n$ a\n1 <1>\n2 # <2>\n----",
    [1, 3, "3", "4", "5"],
    "----\n$ a\n3 <1>\n4 # <2>\n5\n----",
  ],
  [asciidoc, "----\n$ a <1>\n1 <2>\n----", [1, 2], /callout would be lost/],
  [
    asciidoc,
    "----\n$ a\n----",
    [1, 1, "----", "T<1>", "include::a[]"],
    "-----\n$ a\n----\nT\\<1>\n\\include::a[]\n-----",
  ],
  [asciidoc, "```\n$ a\n```", [1, 1, "```"], /would close/],
  [asciidoc, " $ a", [1, 1, "1", "", "2"], /blank line/],
  [python, '">>> a"', [1, 1, "1"], /triple quotes/],
  [python, '""">>> a\\n1"""', [1, 2, "2"], /breaks this example/],
  [python, '"""\n  >>> a\nText\n"""', [1, 2, "1"], /indented less/],
  [python, '# coding: latin-1\n""">>> a"""', [1, 1, "é"], /encoding/],
];

for (const [format, text, [from, to, ...lines], result] of WRITES) {
  Deno.test(`write ${JSON.stringify(lines)} into ${JSON.stringify(text)}`, () => {
    const after = written(format, text, [{ from, to, lines }]);
    if (typeof result === "string") assert.equal(after, result);
    else assert.match(after.refusal, result);
  });
}
