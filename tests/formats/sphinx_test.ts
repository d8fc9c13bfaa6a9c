import assert from "node:assert/strict";
import { join } from "node:path";
import { PYTHON_TEST_TOOLS } from "../../scripts/prerequisites.ts";
import { format as markdown } from "../../src/formats/markdown.ts";
import { loadPartsFor } from "../../src/formats/markdown/optional.ts";
import { format as python } from "../../src/formats/python.ts";
import { format as rst } from "../../src/formats/rst.ts";
import { oracle, scan } from "../support/formats.ts";
import { Sandbox } from "../support/sandbox.ts";

await loadPartsFor();

const PYTHON = join(PYTHON_TEST_TOOLS.bin, "python");
const TRACEBACK = "Traceback (most recent call last):";

/** Each directive is its name and groups, its body, and then its options. */
const code = (text, ...rest) => ["testcode", text, ...rest];
const output = (text, ...rest) => ["testoutput", text, ...rest];
const doctest = (text, ...rest) => ["doctest", text, ...rest];
const paragraph = (text) => ["", text];

const RIGHT = {
  plain: [code("1\nprint('a\\n\\n  b')"), output("a\n\n  b")],
  raises: [
    code("print(1)\nint('x')"),
    output(`${TRACEBACK}\n  ...\nValueError: other`),
  ],
  flags: [
    code("print('a  b', 1234)\nprint('c', file=__import__('sys').stderr)"),
    output("a\nb 1...", "options: +NORMALIZE_WHITESPACE", "hide:"),
  ],
  groups: [
    ["doctest one", ">>> a, b\n(1, 2)"],
    ["testcode two", "print('a' in globals(), b)\nc = 3"],
    ["testcode one", "c = 4"],
    ["testoutput two", "False 2"],
    ["testsetup one", "a = 1"],
    ["testsetup *", "b = 2"],
    ["testcleanup one, two", "del c"],
  ],
  everyGroupLast: [["doctest *", ">>> a\n1"], ["testcode one", "a = 1"]],
  everyGroupsSetupLast: [
    ["testsetup *", "a = 1"],
    ["testsetup", "a = 2"],
    doctest(">>> a\n1"),
  ],
  cleanupBeforeNextGroup: [
    ["testsetup *", "import os\nos.mkdir(FOLDER)"],
    ["testcleanup *", "os.rmdir(FOLDER)"],
    ["testcode one", "pass"],
    ["testcode two", "pass"],
  ],
  promptsInStrings: [
    ["testsetup", "a = '''\n>>> 1\n$ ls\n'''"],
    code("print(a.strip())"),
    output(">>> 1\n$ ls"),
  ],
  conditions: [
    doctest(">>> 1 / 0", "skipif: 1 < 2"),
    doctest(">>> 1 / 0", "pyversion: < 3.0"),
    doctest(">>> 1 / 0", "options: +SKIP"),
    ["testsetup", "1 / 0", "skipif: True"],
    code("print(1)", "pyversion: < 3.0"),
    output("1", "skipif: False"),
    output("2", "skipif: True"),
  ],
  paragraphs: [
    ["testsetup", "pass"],
    paragraph(`>>> int('x')\n${TRACEBACK}\nValueError: other`),
    paragraph(">>> class Pear: pass\n>>> Pear\n<class 'Pear'>"),
  ],
  classes: [
    ["testsetup", "class Fig: pass"],
    doctest(
      ">>> class Pear: pass\n>>> Pear, Fig\n(<class 'Pear'>, <class 'Fig'>)",
    ),
    code("if __name__ == '__main__':\n    print('main')"),
  ],
};

/** `--fix` mends all of these. */
const STALE = {
  output: [code('print(\'a\\n\\n  b \\\\ """ ```\')'), output("old")],
  empty: [code("print(1)"), output(""), code("print(2)"), output("", "hide:")],
  silent: [code("pass"), output("old")],
  marker: [code("print('a\\n\\nb')"), output("a\n<BLANKLINE>\nb")],
  raises: [code("int('x')"), output("old")],
  otherError: [doctest(`>>> int('x')\n${TRACEBACK}\nKeyError: x`)],
  truth: [doctest(">>> 1 == 1\n1")],
  paragraph: [["testsetup", "pass"], paragraph(">>> 1 == 1\n1")],
  blank: [doctest(">>> print('a\\n\\nb\\n')\nold")],
  detail: [
    doctest(
      `>>> {}[1]\n${TRACEBACK}\nKeyError: 2`,
      "options: -IGNORE_EXCEPTION_DETAIL",
    ),
  ],
  literal: [code("print(123)"), output("1...", "options: -ELLIPSIS")],
  class: [doctest(">>> class Pear: pass\n>>> Pear\nold")],
  squeezed: [
    code("print('a\\tb ')"),
    output("old", "options: +NORMALIZE_WHITESPACE"),
  ],
  unskipped: [
    doctest(">>> 1\n2", "skipif: False", "pyversion: >= 3.0, != 3.0.*"),
  ],
};

/** Some spelling cannot hold the right output, or no output would be right. */
const BROKEN = {
  tab: [code("print('a\\tb')"), output("old")],
  space: [code("print('a ')"), output("old")],
  spaceInExample: [doctest(">>> print('a ')\nold")],
  indented: [code("print('  a')"), output("old")],
  firstBlank: [code("print('\\na')"), output("old")],
  option: [code("print(':hide:')"), output("old")],
  rule: [code("print('----\\na')"), output("old")],
  colon: [code("print(':) a')"), output("old")],
  shell: [code("$ true")],
  noOutput: [code("print(1)")],
  otherGroup: [["testcode one", "print(1)"], ["testoutput two", "1"]],
  setup: [["testsetup", "1 / 0"], code("pass")],
  cleanup: [["testcleanup", "1 / 0"], code("pass")],
  exits: [code("raise SystemExit(0)")],
};

const indent = (margin, text) => text.replace(/^(?=.)/gm, margin);

function asRst(directives) {
  return directives.map(([head, body, ...options]) =>
    head === "" ? `${body}\n` : `.. ${head.replace(/ |$/, "::$&")}\n${
      indent(
        "   ",
        [...options.map((each) => `:${each}`), "", body].join("\n"),
      )
    }\n`
  ).join("\nText.\n\n");
}

function asMyst(directives) {
  return directives.map(([head, body, ...options]) =>
    head === "" ? `~~~{eval-rst}\n${body}\n~~~\n` : [
      `\`\`\`${head.replace(/\w+/, "{$&}")}`,
      ...options.map((each) => `:${each}`),
      body,
      "```\n",
    ].join("\n")
  ).join("\nText.\n\n");
}

function asDocstring(directives) {
  const text = asRst(directives).replace(/[\\"]/g, "\\$&");
  return `def f():\n    """Text.\n\n${indent("    ", text)}    """\n`;
}

/** By the name of Sphinx's document: the file that holds the directives, and its text. */
const PAGES = Object.entries({ right: RIGHT, stale: STALE, broken: BROKEN })
  .flatMap(([kind, forms]) =>
    Object.entries(forms).flatMap(([form, directives]) =>
      [
        ["rst", "rst", asRst(directives)],
        ["docstring", "py", asDocstring(directives)],
        ["myst", "md", asMyst(directives)],
        [
          "eval",
          "md",
          `- Text.\n\n${
            indent("  ", `\`\`\`{eval-rst}\n${asRst(directives)}\`\`\`\n`)
          }`,
        ],
      ].map(([spelling, ending, text]) => {
        const name = `${kind}_${form}_${spelling}`;
        const path = `${name}.${ending}`;
        return {
          kind,
          name,
          path,
          text: text.replaceAll("FOLDER", `'${name}'`),
        };
      })
    )
  );

const SPHINX = `
import io, json, sys
from sphinx.application import Sphinx
from sphinx.ext.doctest import DocTestBuilder
folder, passes, test_doc = json.load(sys.stdin), {}, DocTestBuilder.test_doc
def record(self, name, tree):
    failures = lambda: self.total_failures + self.setup_failures + self.cleanup_failures
    before = failures()
    test_doc(self, name, tree)
    passes[name] = failures() == before
DocTestBuilder.test_doc = record
sys.dont_write_bytecode = True
sys.path.insert(0, folder)
extensions = ["sphinx.ext.doctest", "sphinx.ext.autodoc", "myst_parser"]
Sphinx(folder, None, folder + "/out", folder + "/out", "doctest", dict(extensions=extensions),
       io.StringIO(), io.StringIO(), freshenv=True).build()
json.dump(passes, sys.stdout)`;

/** The names of the pages that pass, under rehearse and then under Sphinx. */
async function passing(box, pages, ...flags) {
  const paths = pages.map(({ path }) => path);
  const { stdout } = await box.run(["--reporter", "json", ...flags, ...paths]);
  const { files } = JSON.parse(stdout);
  assert.deepEqual(files.flatMap(({ error }) => error ?? []), []);
  const passes = await oracle([PYTHON, "-c", SPHINX], box.folder);
  const isPassed = ({ path }) =>
    files.find((file) => file.path === path).commands.every(({ status }) =>
      status !== "failed" && status !== "error"
    );
  return [pages.filter(isPassed), pages.filter(({ name }) => passes[name])]
    .map((some) => some.map(({ name }) => name));
}

Deno.test("in each spelling, Sphinx and rehearse agree, before a fix and after it", async () => {
  using box = new Sandbox({
    "index.rst": "Text.\n",
    "rehearse.yaml": `adapters: { python: { command: ["${PYTHON}"] } }\n`,
  });
  for (const { name, path, text } of PAGES) {
    box.write(path, text);
    if (path.endsWith(".py")) {
      box.write(`${name}.rst`, `.. automodule:: ${name}\n   :members:\n`);
    }
  }
  const namesOf = (wanted) =>
    PAGES.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  const [ours, theirs] = await passing(box, PAGES);
  assert.deepEqual(theirs, namesOf("right"));
  assert.deepEqual(ours, theirs);

  const [fixed, accepted] = await passing(box, PAGES, "--fix", "--force");
  assert.deepEqual(fixed, accepted);
  assert.deepEqual(
    namesOf("stale").filter((name) => !fixed.includes(name)),
    [],
  );
  for (const { kind, name, path, text } of PAGES) {
    if (kind === "right" || !fixed.includes(name)) {
      assert.equal(box.read(path), text);
    }
  }
});

Deno.test("a MyST directive's options are YAML", () => {
  for (
    const options of [
      `:skipif: a == "b"`,
      `:skipif: 'a == "b"'  # Why.`,
      `---\nskipif: "a == \\"b\\""\n---`,
      `---\nskipif: |\n  a ==\n  "b"\n---`,
    ]
  ) {
    const [block] = scan(markdown, `:::{doctest}\n${options}\n>>> 1\n:::`);
    assert.deepEqual([block.implied.guard.unless, block.lines], ['a == "b"', [
      ">>> 1",
    ]]);
  }
});

Deno.test("a malformed directive is a fault at its line, in each spelling", () => {
  const faultsIn = (format, text) =>
    scan(format, text).filter(({ kind }) => kind === "fault")
      .map(({ line, text }) => `${line} ${text}`).join();
  for (
    const [directive, message] of [
      [code("1", "skipf: True"), "no option :skipf:"],
      [code("1", "options: +SKIP"), "no option :options:"],
      [doctest(">>> 1", "skipif:"), "needs a value"],
      [doctest(">>> 1", "pyversion: 3.9"), "takes bounds"],
      [output("1", "options: SKIP"), "SKIP needs"],
      [code(""), "no body"],
    ]
  ) {
    const page = [directive];
    const at = (line) => RegExp(`^${line} .*${message}`);
    assert.match(faultsIn(rst, `Text.\n\n${asRst(page)}`), at(3));
    assert.match(faultsIn(python, asDocstring(page)), at(4));
    assert.match(faultsIn(markdown, asMyst(page)), at(1));
    assert.match(faultsIn(markdown, `:::{eval-rst}\n${asRst(page)}:::`), at(2));
  }
  assert.match(faultsIn(rst, ".. testcode::\n   print(1)"), /^1 .*blank line/);
});
