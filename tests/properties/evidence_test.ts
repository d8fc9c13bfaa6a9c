import assert from "node:assert/strict";
import * as fc from "fast-check";
import { LANGUAGES } from "../../shells/index.ts";
import { FORMATS } from "../../src/formats/index.ts";
import { samples } from "../support/formats.ts";
import { Sandbox } from "../support/sandbox.ts";

const SHELL = {
  tag: "console",
  codeTag: "sh",
  prompt: "$ ",
  set: (text) => `v='${text}'`,
  show: 'echo "$v"',
};
const PYTHON = { set: (text) => `v = '${text}'`, show: "print(v)" };

/** How each adapter's page keeps a text, and prints it. */
const ADAPTERS = {
  bash: SHELL,
  zsh: SHELL,
  sh: SHELL,
  python: { ...PYTHON, tag: "pycon", codeTag: "python", prompt: ">>> " },
  ipython: { ...PYTHON, tag: "ipython", codeTag: "python", prompt: "In [1]: " },
  node: {
    tag: "js",
    prompt: "> ",
    set: (text) => `v = '${text}'`,
    show: "console.log(v)",
  },
  irb: {
    tag: "ruby",
    prompt: ">> ",
    set: (text) => `v = '${text}';`,
    show: "puts v",
  },
  psql: {
    tag: "psql",
    prompt: "db=# ",
    set: (text) => `\\set v '${text}'`,
    show: "\\echo :v",
  },
  sqlite3: {
    tag: "sql",
    prompt: "sqlite> ",
    set: (text) => `DROP VIEW IF EXISTS v; CREATE VIEW v AS SELECT '${text}';`,
    show: "SELECT * FROM v;",
  },
};

const indented = (lines, margin) =>
  lines.map((line) => (margin + line).trimEnd());
const fenced = (tag, lines) => ["```" + tag, ...lines, "```", ""];

/** How each format writes a block, and a file of such blocks. */
const WRITERS = {
  markdown: { ending: "md", block: fenced },
  rst: {
    ending: "rst",
    block: (
      tag,
      lines,
    ) => [`.. code-block:: ${tag}`, "", ...indented(lines, "   "), ""],
  },
  asciidoc: {
    ending: "adoc",
    block: (tag, lines) => [`[source,${tag}]`, "----", ...lines, "----", ""],
  },
  python: {
    ending: "py",
    only: "python",
    block: fenced,
    file: (
      lines,
    ) => ["def f():", '    """', ...indented(lines, "    "), '    """'],
  },
  jsdoc: {
    ending: "js",
    only: "node",
    block: fenced,
    file: (lines) => [
      "/**",
      ...indented(["@example", ...lines], " * "),
      " */",
      "function f() {}",
    ],
  },
};

const SKIPPED = "skipped";
/** Blocks that a reader runs to keep a text, and rehearse does not. */
const GAPS = {
  unread: (
    { tag, codeTag = tag, set },
    text,
  ) => [codeTag === "js" ? "sh" : codeTag, [set(text)]],
  skipped: (
    { tag, prompt, set },
    text,
  ) => [tag, [prompt + set(`${text} ${SKIPPED}`)]],
};

const text = fc.array(
  fc.constantFrom(
    "pear",
    "Fig",
    "12",
    "3.5",
    "x-ray",
    "Name:",
    "(ripe)",
    "é",
    "error",
  ),
  { minLength: 1, maxLength: 4 },
).map((words) => ["is", ...words].join(" "));

function pageOf(writer, blocks, ending) {
  const lines = blocks.flatMap(([tag, lines]) => writer.block(tag, lines));
  return [...writer.file?.(lines) ?? lines, ""].join(ending);
}

function projectFor(name) {
  const options = {
    files: ["docs"],
    formats: Object.keys(WRITERS),
    baseline: "known.json",
    workdir: "temp",
    skip: [SKIPPED],
    ...LANGUAGES.find((each) => each.name === name).isOptIn && { use: [name] },
    ...ADAPTERS[name] === SHELL && { shell: name },
  };
  return new Sandbox({ "rehearse.yaml": JSON.stringify(options) });
}

Deno.test("the tables here hold every adapter and every format", () => {
  assert.deepEqual(
    Object.keys(ADAPTERS).sort(),
    LANGUAGES.map(({ name }) => name).sort(),
  );
  assert.deepEqual(Object.keys(WRITERS).sort(), Object.keys(FORMATS).sort());
});

for (const [name, adapter] of Object.entries(ADAPTERS)) {
  const { tag, prompt, set, show } = adapter;
  const writers = Object.values(WRITERS).filter(({ only = name }) =>
    only === name
  );
  const cases = async (record) => {
    const pairs = writers.flatMap((writer) =>
      Object.entries(GAPS).map(([kind, gap]) => ({ writer, kind, gap }))
    );
    const ending = fc.constantFrom("\n", "\r\n");
    return (await samples(fc.record({ ...record, ending }), pairs.length))
      .slice(0, pairs.length).map((
        sample,
        at,
      ) => ({
        ...sample,
        ...pairs[at],
        path: `docs/${pairs[at].kind}_page.${pairs[at].writer.ending}`,
      }));
  };

  Deno.test(`${name}: a right page is never changed, whatever did not run above an example`, async () => {
    using box = projectFor(name);
    const pages = (await cases({ first: text, second: text })).map((each) => {
      const { writer, kind, gap, first, second, ending, path } = each;
      const kept = `${second} now`;
      const page = pageOf(writer, [
        [tag, [prompt + set(`${first} before`)]],
        gap(adapter, kept),
        [tag, [
          prompt + show,
          kind === "skipped" ? `${kept} ${SKIPPED}` : kept,
        ]],
      ], ending);
      box.write(path, page);
      return [path, page];
    });
    const { files } = await box.check(["--fix"]);
    for (const [path, page] of pages) {
      assert.equal(box.read(path), page);
      const { commands } = files.find((file) => file.path === path);
      assert.match(commands.at(-1).reason, /may depend on/, path);
    }
  });

  Deno.test(`${name}: a trusted example with one changed character comes back byte for byte`, async () => {
    using box = projectFor(name);
    const change = fc.tuple(text, fc.nat(), fc.constantFrom("q", "7", "_"));
    const changes = fc.array(change, { minLength: 2, maxLength: 4 });
    const pages = (await cases({ changes })).map(
      ({ writer, gap, changes, ending, path }) => {
        const pageWith = (shown) =>
          pageOf(writer, [
            gap(adapter, "unused"),
            ...changes.map((
              change,
            ) => [tag, [
              prompt + set(change[0]),
              prompt + show,
              shown(change),
            ]]),
          ], ending);
        box.write(
          path,
          pageWith(([right, place, character]) =>
            [...right].with(place % right.length, character).join("")
          ),
        );
        return [path, pageWith(([right]) => right)];
      },
    );
    box.write("known.json", '{"version": 2, "files": {}}');
    await box.sh(
      "git init -q . && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm first",
    );
    // A page waits for the next second before its second run, so all wait together.
    const { code, stdout } = await box.check([
      "--fix",
      `--jobs=${pages.length}`,
    ]);
    for (const [path, page] of pages) {
      assert.equal(box.read(path), page, stdout);
    }
    assert.equal(code, 0, stdout);
  });
}
