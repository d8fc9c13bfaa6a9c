import assert from "node:assert/strict";
import * as fc from "fast-check";
import { format as asciidoc } from "../../src/formats/asciidoc.ts";
import { format as python } from "../../src/formats/python.ts";
import { documentedIn } from "../../src/formats/python/documented.ts";
import { statementsIn } from "../../src/formats/python/statements.ts";
import { format as rst } from "../../src/formats/rst.ts";
import { codeIn, oracle, samples, scan, written } from "../support/formats.ts";
import { holds, textOf } from "../support/properties.ts";

const pick = fc.constantFrom;
const some = (item, maxLength) => fc.array(item, { minLength: 1, maxLength });
const indent = (margin, text) => text.replace(/^(?=.)/gm, margin);
const hang = (marker, text) =>
  marker + indent(" ".repeat(marker.length), text).slice(marker.length);

const CODE = some(
  pick(
    "out",
    "  in",
    "\nmore",
    "a::",
    ".. code:: x",
    "- item",
    "// c",
    "[x]",
    "==",
  ),
  3,
).map((lines) => ["$ run", ...lines].join("\n"));

const { body: RST } = fc.letrec((tie) => ({
  body: some(tie("element"), 3).map((parts) => parts.join("\n\n")),
  element: fc.oneof(
    { maxDepth: 3 },
    pick(
      "Text.",
      "$ not code",
      "Two\nlines",
      ">>> 1\n1",
      ".. _target:",
      "a\\::",
    ),
    fc.tuple(
      pick(
        "Run::",
        "Now\nrun ::",
        "::",
        ".. code:: sh",
        ".. CODE-BLOCK :: sh",
        ".. sourcecode::",
        ".. a comment",
        "..\n   a comment::",
        ".. raw:: html",
      ),
      pick("  ", "    "),
      CODE,
    ).map(([head, margin, code]) =>
      `${head}\n\n${indent(margin, code)}\n\nEnd.`
    ),
    CODE.map((code) =>
      `.. code:: sh\n   :class: a\n\n${indent("   ", code)}\n\nEnd.`
    ),
    fc.tuple(pick("- ", "*   ", "#. ", "(a) "), tie("body"))
      .map(([marker, body]) => hang(marker, body)),
    fc.tuple(
      pick(".. note::\n\n", "term\n", ":field:\n", "Quote:\n\n"),
      tie("body"),
    )
      .map(([head, body]) => `${head}${indent("   ", body)}\n\nEnd.`),
    tie("body").map((body) => `.. note:: Text.\n\n${indent("   ", body)}`),
  ),
}));

const DOCUTILS = `
import json, sys
from docutils import nodes
from docutils.core import publish_doctree
def read(text):
    tree = publish_doctree(text, settings_overrides=dict(
        report_level=5, halt_level=5, syntax_highlight="none", docinfo_xform=False))
    if any(message["level"] > 1 for message in tree.findall(nodes.system_message)):
        return None
    kinds = nodes.literal_block, nodes.doctest_block
    return [node.astext() for node in tree.findall(lambda node: isinstance(node, kinds))]
json.dump([read(text) for text in json.load(sys.stdin)], sys.stdout)`;

function assertAgrees(format, pages, answers) {
  assert.ok(answers.filter((each) => each?.length).length > pages.length / 3);
  for (const [at, page] of pages.entries()) {
    if (answers[at] === null) continue;
    const found = codeIn(format, page).filter(({ markup }) => !markup).map((
      { rawLines },
    ) => rawLines.join("\n"));
    assert.deepEqual(
      found,
      answers[at],
      `${page}\n${JSON.stringify([found, answers[at]])}`,
    );
  }
}

Deno.test("the blocks of reStructuredText are those that docutils finds", async () => {
  const pages = await samples(RST, 200);
  assertAgrees(rst, pages, await oracle(["python3", "-c", DOCUTILS], pages));
});

const LISTING = fc.tuple(
  pick(
    "",
    "[source,sh]\n",
    ".Title\n[source]\n",
    "Some text\nabove it.\n",
    "[[id]]\n",
  ),
  pick("----", "------", "....", "```", "++++"),
  CODE,
).map(([head, delimiter, code]) =>
  `${head}${delimiter}\n${code}\n${delimiter}`
);

const LEAF = fc.oneof(
  LISTING,
  pick(
    "Text\n $ not code",
    "// $ comment",
    "[source]\n////\n----\n$ comment\n----\n////\n$ run",
    "Text.\n\n $ run\n out",
    "[source,sh]\n$ run\nout",
    "[source]\n--\n$ run\n--",
    "[comment]\n--\n $ run\n--",
    "* item\n more\n * nested\n\nEnd.",
    ". step\n\n $ run\n\nEnd.",
    "term::\n\n  text\n\nEnd.",
    "|===\n| a\n\n $ cell\n|===",
  ),
  LISTING.map((block) => `* item\n+\n${block}\n\nEnd.`),
);

const ASCIIDOC = some(
  fc.oneof(
    LEAF,
    pick("== Heading", "Title\n-----", ":name: value"),
    fc.tuple(pick("====", "****", "____"), some(LEAF, 2))
      .map(([delimiter, parts]) =>
        [delimiter, parts.join("\n\n"), delimiter].join("\n")
      ),
  ),
  5,
).map((parts) => ["Start.", ...parts].join("\n\n"));

const ASCIIDOCTOR = `
Asciidoctor::LoggerManager.logger = Asciidoctor::NullLogger.new
puts JSON.generate(JSON.parse(STDIN.read).map { |text|
  Asciidoctor.load(text).find_by { |block| %i[listing literal].include?(block.context) }.map(&:source)
})`;

Deno.test("the blocks of AsciiDoc are those that Asciidoctor finds", async () => {
  const pages = await samples(ASCIIDOC, 300);
  const ruby = ["ruby", "-rasciidoctor", "-rjson", "-e", ASCIIDOCTOR];
  assertAgrees(asciidoc, pages, await oracle(ruby, pages));
});

const MARKED_UP = fc.tuple(
  pick(
    "+quotes",
    "+macros",
    "attributes+",
    "normal,-replacements",
    "none",
    "-callouts",
    "+post_replacements",
    "verbatim,quotes",
    "quotes",
  ),
  textOf([
    ..."*_`#^~+ ",
    "\nx",
    "a",
    "a",
    " b ",
    "$$",
    "${a}",
    "{a}",
    "\\",
    " <1>",
    "<b>",
    "pass:[",
    "link:x[",
    "]",
    "<<",
    ">>",
    "((",
    "))",
    "[[",
    "\\|",
  ], 7),
  fc.boolean(),
).map(([subs, text, isInTable]) => {
  const block = `[subs="${subs}"]\n----\nx ${text} x\n----`;
  return `:a: value\n\n${isInTable ? `|===\na|\n${block}\n|===` : block}`;
});

const AS_SEEN = `
Asciidoctor::LoggerManager.logger = Asciidoctor::NullLogger.new
puts JSON.generate(JSON.parse(STDIN.read).map { |text|
  html = Asciidoctor.convert(text)[%r{<pre>(.*)</pre>}m, 1].gsub(%r{ ?<b class="conum">.*?</b>}, "")
  CGI.unescapeHTML(html.gsub(%r{<[a-z/][^>]*>}, ""))
})`;

Deno.test("an AsciiDoc block is read only if its text is what Asciidoctor shows", async () => {
  const pages = await samples(MARKED_UP, 1500);
  const ruby = ["ruby", "-rasciidoctor", "-rjson", "-rcgi", "-e", AS_SEEN];
  const seen = await oracle(ruby, pages);
  const read = pages.map((page, at) => [codeIn(asciidoc, page)[0], at])
    .filter(([{ markup }]) => !markup);
  assert.ok(read.length > pages.length / 2);
  for (const [{ rawLines }, at] of read) {
    assert.equal(
      rawLines.map((line) => line.trimEnd()).join("\n"),
      seen[at].replace(/ +$/gm, ""),
      pages[at],
    );
  }
});

const STRING = fc.tuple(
  pick("", "", "r", "U", "b", "f"),
  pick('"""', "'''"),
  textOf([
    "a",
    "\n",
    "\\n",
    "\\\n",
    "\\\\",
    "\\x41",
    "\\101",
    "\\u00e9",
    "\\d",
    '" ',
    "' ",
    '\\"',
    "#",
    "(",
  ], 6),
).map(([prefix, quote, text]) => prefix + quote + text + quote);

const MODULE = some(
  fc.tuple(
    pick(
      "def f(a: int = (1,\n 2)) -> 'x:': ",
      "async def g():  # '\n\n\t# comment\n\t",
      "@f(lambda: 0)\nclass A(B):\n  ",
      "class C:\n  def m(self): \\\n ",
      "if x:\n  ",
      "def h():\n  pass\n  ",
      "",
    ),
    fc.oneof(STRING, STRING.map((text) => `(\n${text} # a\n)`)),
    pick("", "; pass", " # a", ".strip()", ' "more"'),
  ).map((parts) => parts.join("")),
  3,
).map((parts) => parts.join("\n"));

const DOCSTRINGS = `
import ast, json, sys
def owners(tree):
    kinds = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    return [tree, *sorted((n for n in ast.walk(tree) if isinstance(n, kinds)), key=lambda n: n.lineno)]`;

function docstringsIn(text) {
  const lines = text.split("\n");
  return documentedIn(statementsIn(lines), lines)
    .filter(({ kind }) => kind === "definition")
    .map(({ literal }) =>
      literal?.lines.map(({ text }) => text).join("\n") ?? null
    );
}

Deno.test("docstrings are those that Python finds, also in its own library", async () => {
  const pairs = await oracle([
    "python3",
    "-Wignore",
    "-c",
    `${DOCSTRINGS}
import inspect, doctest, contextlib, typing, statistics
def parses(text):
    try:
        return ast.parse(text)
    except SyntaxError:
        return False
texts = [*filter(parses, json.load(sys.stdin))] + [inspect.getsource(m) for m in (doctest, contextlib, typing, statistics)]
json.dump([[text, [ast.get_docstring(n, False) for n in owners(ast.parse(text))]] for text in texts], sys.stdout)`,
  ], await samples(MODULE, 500));
  for (const [text, docstrings] of pairs) {
    assert.deepEqual(docstringsIn(text), docstrings, text);
  }
});

const OUTPUT = fc.array(
  textOf(["a", '"', "'", '"""', "'''", "\\", "\\n", " ", "é", "{"], 4).filter((
    line,
  ) => /\S/.test(line)),
  { maxLength: 3 },
);

Deno.test("a fix changes nothing in a module's syntax tree but the output in its docstring", async () => {
  const cases = (await samples(
    fc.tuple(
      pick("", "r"),
      pick('"""', "'''"),
      pick("", "\n    "),
      pick([], ["old"]),
      pick("", "\n    ", "\n\n    Prose.\n    "),
      OUTPUT,
    ),
    600,
  )).map(([prefix, quote, above, old, below, lines]) => {
    const example = [">>> f()", ...old].join("\n    ");
    const before =
      `def f():\n    ${prefix}${quote}${above}${example}${below}${quote}; x = 1\n    return ""`;
    const after = written(python, before, [{
      from: 1,
      to: 1 + old.length,
      lines,
    }]);
    if (after.refusal) {
      assert.ok(prefix === "r" && lines.some((line) => line.includes(quote)));
    }
    return { before, after, lines };
  }).filter(({ after }) => !after.refusal);
  const answers = await oracle([
    "python3",
    "-c",
    `${DOCSTRINGS}
import doctest
def read(text):
    tree = ast.parse(text)
    string = tree.body[0].body[0].value
    [example], prose = doctest.DocTestParser().get_examples(string.value), "Prose." in string.value
    string.value = ""
    return dict(rest=[ast.dump(tree), example.source, prose], want=example.want)
json.dump([[read(case["before"]), read(case["after"])] for case in json.load(sys.stdin)], sys.stdout)`,
  ], cases);
  for (const [at, [before, after]] of answers.entries()) {
    const want = cases[at].lines.map((line) => `${line}\n`).join("");
    assert.deepEqual(after, { rest: before.rest, want }, cases[at].after);
  }
});

const NOISE = [
  ...[
    "\n",
    "\n",
    "\n\n",
    " ",
    "   ",
    "\t",
    "\r\n",
    "a",
    ">>> ",
    "... ",
    "$ ",
    "::",
    ":a: ",
    ".. ",
  ],
  ...[
    "code",
    "testcode",
    "testoutput",
    "testsetup",
    "doctest",
    "*",
    "- ",
    "----",
    "....",
    "====",
    "--",
    "```",
  ],
  ...[
    "//",
    "[",
    "]",
    "<1>",
    "\\",
    "+",
    "def f():",
    "class ",
    '"""',
    "'",
    "f'",
    "{",
    "}",
    "(",
    ")",
    "#",
    "@",
  ],
];

for (const [name, format] of Object.entries({ python, rst, asciidoc })) {
  Deno.test(`the ${name} scanner takes any text, and gives true places`, () =>
    holds(
      fc.property(textOf(NOISE, 40), (text) => {
        const source = text.split(/\r?\n/);
        for (const { line } of scan(format, text)) {
          assert.ok(line >= 1 && line <= source.length);
        }
        for (const { lines, places } of codeIn(format, text)) {
          assert.equal(lines.length, places.length);
          if (text.includes("\\")) continue;
          for (const [at, line] of lines.entries()) {
            assert.ok(source[places[at]].includes(line.trim().split(/\s/)[0]));
          }
        }
      }),
      3000,
    ));
}
