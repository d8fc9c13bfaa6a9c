import assert from "node:assert/strict";
import { format as asciidoc } from "../../src/formats/asciidoc.ts";
import { format as markdown } from "../../src/formats/markdown.ts";
import { written } from "../support/formats.ts";
import { brief, documentOf } from "../support/reading.ts";
import { checkPage, directive, fence, shell } from "../support/sandbox.ts";

const listing = (attributes, ...lines) =>
  `[${attributes}]\n----\n${lines.join("\n")}\n----\n`;
const cell = (text, attributes = "") => `${attributes}|===\na|\n${text}|===\n`;

/** Each page, its steps, and the lines of its unread blocks. */
const PAGES = [
  [
    "a.md",
    shell(
      "$ a \\",
      "// highlight-next-line",
      "  b # (1)!",
      "1 // [!code ++]",
      "<!-- highlight-end -->",
    ),
    ["2 bash: a \\|  b -> 1"],
  ],
  ["a.md", shell("{% raw %}", "$ a", "# (1)", "{% endraw %}"), [
    "3 bash: a -> # (1)",
  ]],
  ["a.md", shell("$ a", '--8<-- "a.txt"', "1", "$ b"), [
    "2 bash: a -> ...|1",
    "5 bash: b",
  ], [1]],
  ["a.md", shell("$ a", "--8<--", "a.txt", "--8<--"), [
    "2 bash: a -> ...|...|...",
  ], [1]],
  ["a.md", shell("$ a", "--8<--", "cut here", "--8<--"), [
    "2 bash: a -> --8<--|cut here|--8<--",
  ]],
  ["a.md", shell("$ a") + fence("output", "{{#include a.txt}}"), [
    "2 bash: a -> ...",
  ], [4]],
  ["a.md", shell("$ cd a", "$ cat <<E", "{!a.txt!}", "E"), [
    "2 skip bash: cd a",
  ], [1]],
  ["a.md", directive("paste") + fence("python", '--8<-- "a.py"'), [], [2]],
  ["a.md", directive("file=a") + fence("html", '{% include "b" %}'), [
    '2 file: {% include "b" %}',
  ]],
  ["a.md", fence("yaml", '--8<-- "a.yml"'), []],
  ["a.md", fence("{ #id .console }", "Banner", "$ a"), ["3 bash: a"]],
  ["a.md", "Term\n:   **Bold**\n\n    ```\n    $ a\n    ```", ["5 bash: a"]],
  ["a.mdx", "<Aside>\n    Words.\n\n    $ a\n</Aside>", [], [4]],
  ["a.mdx", "Words.\n\n    More words.", []],
  [
    "a.mdx",
    "Words.\n\n    ```\n    $ a\n    ```\n\n        $ b",
    ["4 bash: a"],
    [7],
  ],
  ["a.mdx", "{/* rehearse: timeout=9 */}\n\n    $ a", ["3 bash: a"]],
  ["a.adoc", listing('subs="-callouts"', "$ a", "slot <1>"), [
    "3 bash: a -> slot <1>",
  ]],
  ["a.adoc", listing('subs="+quotes"', "$ cd a", "$ rm *old*"), [
    "3 skip bash: cd a",
  ], [2]],
  ["a.adoc", listing("subs=+quotes", "$ ls *.txt a_b_c"), [
    "3 bash: ls *.txt a_b_c",
  ]],
  ["a.adoc", listing("source,java,subs=+quotes", "*int* a;"), []],
  ["a.adoc", listing("subs=+attributes", "$ a ${HOME}"), ["3 bash: a ${HOME}"]],
  ["a.adoc", listing("subs=+attributes", "$ a ${name}"), [], [2]],
  [
    "a.adoc",
    listing(
      "",
      "$ a",
      "ifdef::b[]",
      "1",
      "endif::[]",
      "ifndef::b[]",
      "2",
      "endif::[]",
    ),
    [],
    [2],
  ],
  ["a.adoc", listing("", "$ a") + listing(",output", "include::a.txt[]"), [
    "3 bash: a -> ...",
  ], [6]],
  ["a.adoc", cell(listing("", "$ a \\| b")), ["5 bash: a | b"]],
  ["a.adoc", cell(listing("", "$ a | b")), [], [4]],
  ["a.adoc", cell(listing("", "$ a | b"), "[separator=¦]\n"), [
    "6 bash: a | b",
  ]],
  ["a.adoc", cell(" $ a\n 1\n|Words\nl|$ b\n"), [], [3, 6]],
];

for (const [path, text, steps, unread = []] of PAGES) {
  Deno.test(`markup in ${path}: ${JSON.stringify(text)}`, () => {
    const format = path.endsWith("adoc") ? asciidoc : markdown;
    for (const ending of ["\n", "\r\n"]) {
      const page = documentOf(text.replaceAll("\n", ending), {}, format, path);
      assert.deepEqual(page.steps.map(brief), steps);
      assert.deepEqual(page.unread.map(({ line }) => line), unread);
    }
  });
}

Deno.test("an AsciiDoc fix spells its text as the block needs", () => {
  const fixed = (text, line) =>
    written(asciidoc, text, [{ from: 1, to: 1, lines: [line] }]);
  assert.match(fixed(listing("subs=-callouts", "$ a"), "T<1>"), /^T<1>$/m);
  assert.match(fixed(cell(listing("", "$ a")), "1|2"), /^1\\\|2$/m);
});

Deno.test("a fix mends the output around hidden comments", async () => {
  const page = (...output) =>
    shell(
      "$ seq 4 # (1)!",
      "// highlight-start",
      ...output,
      "# highlight-next-line",
      "$ echo 5",
      "5",
    )
      .replace(/^(?=.)/gm, "> ");
  const { statuses, page: after } = await checkPage(
    page("0 // [!code focus]", "// highlight-end", "2", "9"),
    ["--fix"],
  );
  assert.equal(statuses, "fixed passed");
  assert.equal(
    after,
    page("1 // [!code focus]", "// highlight-end", "2", "3", "4"),
  );
});

Deno.test("a fix loses no markup, and a program may print a hidden comment", async () => {
  const page = shell(
    "$ printf '// highlight-next-line\\n1 # (1)!\\n'",
    "// highlight-next-line",
    "1 # (1)!",
    "$ echo '{{ .New }}'",
    "{{ .Old }}",
    "$ echo 1",
    "1",
    "2 # (2)!",
    "$ echo 1",
    '--8<-- "a.txt"',
    "$ echo tool 2.0",
    "tool {{ site.version }}",
  );
  const { statuses, commands, page: after } = await checkPage(page, ["--fix"]);
  assert.equal(statuses, "passed fixed failed passed failed");
  assert.equal(after, page.replace("Old", "New"));
  for (const at of [2, 4]) {
    assert.match(JSON.stringify(commands[at]), /site builder/);
  }
});
