import assert from "node:assert/strict";
import * as fc from "fast-check";
import { format } from "../../src/formats/markdown.ts";
import { loadPartsFor } from "../../src/formats/markdown/optional.ts";
import { codeIn, oracle, samples, written } from "../support/formats.ts";
import { textOf } from "../support/properties.ts";

await loadPartsFor();

Deno.test("a <pre> is a block with no tag, whose info is its attributes", () => {
  const page = `Text.

<pre class="in"
  title='a > b'><code>$ <b>echo 'a &lt; b'</b>
a &lt; b<br>c
</code></pre>

| <pre>cell</pre> | \`<pre>span</pre>\` |

<div><pre>one</pre><pre>
two</pre></div>

<pre>never closed`;
  assert.deepEqual(
    codeIn(format, page).map((b) => [b.language, b.info, b.lines, b.places]),
    [
      ["", `class="in" title='a > b'`, ["$ echo 'a < b'", "a < b", "c"], [
        3,
        4,
        4,
      ]],
      ["", "", ["cell"], [7]],
      ["", "", ["one"], [9]],
      ["", "", ["two"], [10]],
    ],
  );
});

for (
  const [name, before, [from, to, ...lines], after] of [
    [
      "escapes",
      "<pre>\na\n</pre>",
      [0, 1, "<&>"],
      "<pre>\n&lt;&amp;&gt;\n</pre>",
    ],
    ["fills an empty one", "<pre>\n</pre>", [0, 0, "a"], "<pre>\na\n</pre>"],
    ["empties one", "<pre>\na\n</pre>", [0, 1], "<pre>\n</pre>"],
    [
      "adds before the closing tags",
      "<pre><code>$ <b>a</b></code></pre>",
      [1, 1, "b"],
      "<pre><code>$ <b>a</b>\nb</code></pre>",
    ],
    [
      "keeps the tags around lines",
      "<pre>\n<i>a\nb</i>\n</pre>",
      [0, 2, "c"],
      "<pre>\n<i>c</i>\n</pre>",
    ],
    [
      "keeps to its container",
      "> - <pre>a\n>   </pre>",
      [0, 1, "b", "", " c"],
      "> - <pre>b\n>\n>    c\n>   </pre>",
    ],
    ["leaves tags within a line", "<pre>a <b>b</b></pre>", [0, 1, "c"]],
    ["leaves a <br>", "<pre>a<br>b</pre>", [0, 1, "c"]],
    ["leaves two on a line", "<pre>a</pre><pre>b</pre>", [0, 1, "c"]],
    ["leaves a table's cell", "| <pre>a</pre> |", [0, 1, "c"]],
  ]
) {
  Deno.test(`a fix of a <pre> ${name}`, () => {
    const result = written(format, before, [{ from, to, lines }]);
    if (after) assert.equal(result, after);
    else assert.ok(result.refusal);
  });
}

const HTML_PARSER = `
import json, sys
from html.parser import HTMLParser
def text_of(page):
    parser, parts = HTMLParser(), []
    parser.handle_data = parts.append
    parser.feed(page)
    return "".join(parts)
json.dump([text_of(page) for page in json.load(sys.stdin)], sys.stdout)`;

Deno.test("the text of a <pre>, before a fix and after it, is what an HTML parser finds", async () => {
  const pieces =
    "a| |< b|>|&|&amp;|&lt;|&#36;|&#x41;|&rarr;|&grave;|&no;|<b>|</b>|\nc"
      .split("|");
  const text = textOf(pieces, 6).map((text) => `x${text}x`);
  const cases = await samples(fc.tuple(text, text), 300);
  const pages = cases.flatMap(([old, added]) => {
    const page = `<pre>${old}</pre>`;
    const lines = added.split("\n");
    const fixed = written(format, page, [{ from: 0, to: 0, lines }]);
    assert.deepEqual(
      codeIn(format, fixed)[0].lines.slice(0, lines.length),
      lines,
    );
    return [page, fixed];
  });
  assert.deepEqual(
    pages.map((page) => codeIn(format, page)[0].lines.join("\n")),
    await oracle(["python3", "-c", HTML_PARSER], pages),
  );
});
