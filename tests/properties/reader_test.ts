import assert from "node:assert/strict";
import * as fc from "fast-check";
import { profile as mdoctest } from "../../src/features/compat/mdoctest.ts";
import { resolveAdapters } from "../../src/core/config/adapters.ts";
import { settingsFrom } from "../../src/core/config/settings.ts";
import { format } from "../../src/formats/markdown.ts";
import { ifOurs } from "../../src/core/model/errors.ts";
import { splitSource } from "../../src/core/model/source.ts";
import { readSteps } from "../../src/core/read/read.ts";
import { BUILT_INS } from "../support/reading.ts";
import { holds, textOf } from "../support/properties.ts";

function read(blocks, context) {
  try {
    return readSteps(blocks, context);
  } catch (error) {
    return ifOurs((fault) => ({ fault }))(error);
  }
}

const PIECES = [
  ...[
    "\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "    ",
    "\t",
    "> ",
    "- ",
    "1. ",
    "---\n",
    "\ufeff",
    "\u2028",
    "a",
  ],
  ...[
    "```",
    "```console\n",
    "```pycon\n",
    "```sql\n",
    "~~~",
    "```{note}\n",
    ":::{code-block}\n",
    ":::",
    "!!! note\n",
    '=== "a"\n',
  ],
  ...[
    "$ ",
    "% ",
    "❯ ",
    ">>> ",
    "... ",
    "db=# ",
    "db-# ",
    "'",
    '"',
    "(",
    "$(",
    "<<E",
    "\\",
    ";",
    "$$",
    "/*",
    "#",
    ":",
    "\\copy t from stdin",
  ],
  ...[
    "<!--",
    "-->",
    "<!-- rehearse: ",
    "<!-- mdoctest: ",
    "{/*",
    "*/}",
    "skip",
    "setup",
    "run",
    "file=",
    "<Tab>",
    "<pre>",
  ],
];

for (const layer of [{}, { compat: "mdoctest" }]) {
  const profile = layer.compat && mdoctest;
  const settings = settingsFrom([profile?.preset ?? {}, layer]);
  const adapters = resolveAdapters(
    BUILT_INS.map((each) => profile?.adapter(each, settings) ?? each),
    settings,
    String,
  );

  Deno.test(`the reader never throws, and its places are real: ${JSON.stringify(layer)}`, async () => {
    await holds(
      fc.property(
        fc.oneof(
          textOf(PIECES, 40),
          textOf(PIECES, 12),
          fc.string({ unit: "binary" }),
        ),
        (text) => {
          const source = splitSource(text.replaceAll("\0", ""));
          const { lines } = source;
          const { steps = [], fault = "a.md:1: " } = read(
            format.scan(source, text.length % 2 ? "a.md" : "a.mdx"),
            { path: "a.md", source, settings, adapters, profile },
          );
          assert.match(fault, /^a\.md:\d+: /);
          for (const { line, expected = [], slot } of steps) {
            const expectedAt = slot?.places.map((at) => slot.block.places[at]);
            assert.ok(line >= 1 && line <= lines.length);
            expected.forEach((shown, at) =>
              assert.ok(lines[expectedAt[at]].endsWith(shown.trimStart()))
            );
          }
        },
      ),
      5000,
    );
  });
}
