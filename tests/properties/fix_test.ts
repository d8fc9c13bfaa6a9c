import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check } from "../../mod.ts";
import { holds } from "../support/properties.ts";
import { Sandbox } from "../support/sandbox.ts";

const WORDS = [
  "a",
  "b",
  "a b",
  "  indented",
  "",
  "é😀",
  "x\ty",
  "- item",
  "~~~",
  "<!-- x",
  "[3]",
  "# note",
  "---",
];
const printed = fc.array(
  fc.constantFrom(...WORDS, "```", "````", "> quote", "a...", "trailing  "),
  { maxLength: 5 },
);
const shown = fc.array(fc.constantFrom(...WORDS, "...", "a...", "stale"), {
  maxLength: 4,
});

const PRINTERS = {
  console: (lines) =>
    `$ printf '${
      lines.map((line) => `${line}\\n`).join("").replaceAll("\t", "\\t")
        .replace(/^-/, "\\055")
    }'`,
  pycon: (lines) => `>>> print(${JSON.stringify(lines.join("\n"))})`,
};
const CONTAINERS = [["", ""], ["- item", "  "], ["", "> "], [
  "> 1. item",
  ">    ",
], ["!!! note", "    "]];

const block = fc.record({
  tag: fc.constantFrom(...Object.keys(PRINTERS)),
  container: fc.constantFrom(...CONTAINERS),
  commands: fc.array(fc.tuple(printed, shown), { minLength: 1, maxLength: 3 }),
});
const page = fc.record({
  blocks: fc.array(block, { minLength: 1, maxLength: 3 }),
  ending: fc.constantFrom("\n", "\r\n"),
  mark: fc.constantFrom("", "\ufeff"),
  hasFinalNewline: fc.boolean(),
});

const OUTPUT = Symbol("the lines that a fix may change");

/** The page's text, and a pattern for any text that differs from it only in output and fence length. */
function write({ blocks, ending, mark, hasFinalNewline }) {
  const parts = blocks.flatMap(
    ({ tag, container: [opening, prefix], commands }) => {
      const line = (text) => (prefix + text).trimEnd();
      const body = commands.flatMap((
        [output, old],
      ) => [line(PRINTERS[tag](output)), { [OUTPUT]: old.map(line) }]);
      return [
        "",
        "Prose  ",
        "",
        opening,
        line(""),
        line("```" + tag),
        ...body,
        line("```"),
      ];
    },
  );
  const last = hasFinalNewline ? ending : "";
  const literal = (text) =>
    RegExp.escape(text).replace(/(\\x60){3}(?=(console|pycon)?$)/, "`{3,}");
  const pattern = parts.map((part) =>
    part[OUTPUT] ? `(?:.*${ending})*?` : literal(part) + ending
  ).join("");
  return {
    text: mark + parts.flatMap((part) => part[OUTPUT] ?? part).join(ending) +
      last,
    frame: new RegExp(`^${mark}${pattern.slice(0, -ending.length)}${last}$`),
  };
}

Deno.test("after a fix the page passes, a second fix changes nothing, and only output has changed", async () => {
  using box = new Sandbox();
  const run = async (options) =>
    (await check([box.path("a.md")], {
      config: false,
      workdir: "here",
      ...options,
    })).files[0];
  let fixCount = 0;
  await holds(
    fc.asyncProperty(page, async (generated) => {
      const { text, frame } = write(generated);
      box.write("a.md", text);
      const first = await run({ fix: true, force: true });
      const fixed = box.read("a.md");
      assert.equal(
        first.commands.length,
        generated.blocks.flatMap(({ commands }) => commands).length,
      );
      assert.match(fixed, frame);
      const second = await run({ fix: true, force: true });
      assert.equal(box.read("a.md"), fixed);
      first.commands.forEach(({ status, reason }, at) => {
        fixCount += status === "fixed";
        assert.equal(second.commands[at].status, "passed", reason);
      });
    }),
    40,
  );
  assert.ok(fixCount > 40);
});
