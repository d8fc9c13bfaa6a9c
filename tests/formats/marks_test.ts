import assert from "node:assert/strict";
import { directive, fence, HERE, Sandbox, shell } from "../support/sandbox.ts";

/** `RUNS` and `SKIPS` each become an example that passes, and that names its fate. */
function page(text) {
  return text.replace(/\b(RUNS|SKIPS)\b/g, (fate) => `_ = "${fate}"`);
}

const docstring = (...lines) => `"""\n${lines.join("\n")}\n"""\n`;
const defined = (header, fate, margin = "") =>
  `${margin}${header}:\n${margin}  """\n${margin}  >>> ${fate}\n${margin}  """\n`;
const pycon = (...fates) => fence("pycon", ...fates.map((f) => `>>> ${f}`));
const under = (mark, fate) => `.. ${mark}\n\n   >>> ${fate}\n\n`;
const lines = (...all) => all.map((line) => `>>> ${line}`);

const PAGES = {
  "doctestplus_bodies.rst": under("doctest-skip::", "SKIPS\n\n   >>> SKIPS") +
    ">>> RUNS\n\n" +
    under("doctest-skip:: win32", "RUNS") +
    under("doctest-remote-data::", "SKIPS") +
    ".. doctest-skip::\n\n   .. code-block:: console\n\n      $ : SKIPS\n\n" +
    "- .. doctest-skip::\n\n     >>> SKIPS\n\n  >>> RUNS\n\n" +
    ".. doctest-skip::\n.. code-block:: python\n\n   >>> SKIPS\n\n" +
    ">>> SKIPS  # doctest: +REMOTE_DATA\n>>> RUNS\n",
  "doctestplus_requires.rst": [
    ["json", "RUNS"],
    ["json, os.path re", "RUNS"],
    ["json absent", "SKIPS"],
    ["absent.part", "SKIPS"],
    ["absent>=1", "SKIPS"],
    ["shed", "RUNS"],
    ["shed>=1.9", "RUNS"],
    ["shed >= 1.10, <2", "RUNS"],
    ["shed==1.10.2.0", "RUNS"],
    ["shed==1.*", "RUNS"],
    ["shed~=1.4", "RUNS"],
    ["shed~=1.4.0", "SKIPS"],
    ["shed!=1.10.*", "SKIPS"],
    ["shed<1.10.2", "SKIPS"],
    ["shed>1.10.2", "SKIPS"],
    ["shed>1,<1.5", "SKIPS"],
  ].map(([needs, fate]) => under(`doctest-requires:: ${needs}`, fate)).join(""),
  "doctestplus_skip_all.rst":
    ">>> RUNS\n\n.. doctest-skip-all\n\nTitle\n-----\n\n>>> SKIPS\n\n::\n\n  $ : RUNS\n",
  "doctestplus_requires_all.rst":
    ".. doctest-requires-all:: json\n\n>>> RUNS\n\n" +
    ".. doctest-requires-all:: absent\n\n>>> SKIPS\n\n" +
    ".. testcleanup::\n\n   >>> 1 / 0\n\nText\n\n>>> SKIPS\n",
  "doctestplus.md": `<!-- doctest-skip:: -->\n${pycon("SKIPS", "SKIPS")}` +
    `<!-- doctest-requires:: json -->\n${pycon("RUNS")}` +
    fence("{doctest-requires} absent", ">>> SKIPS") + pycon("RUNS") +
    `<!-- doctest-remote-data-all:: -->\n${pycon("SKIPS")}`,
  "doctestplus_lists.py": docstring(">>> SKIPS") +
    "__doctest_skip__ = ['.', 'Shed.*']\nif True: __doctest_skip__ += ['wipe']\n" +
    "__doctest_requires__ = {('draw*', 'x'): ['json', 'absent'], 'load': ['json']}\n" +
    defined("class Shed", "RUNS") + defined("def open(self)", "SKIPS", "  ") +
    defined("def wipe()", "SKIPS") + defined("def wipe_less()", "RUNS") +
    defined("def draw_all()", "SKIPS") + defined("def load()", "RUNS"),
  "doctestplus_star.py": `${docstring(">>> SKIPS")}__doctest_skip__ = ['*']\n`,
  "docstrings.py": docstring(".. doctest-skip-all", "", ">>> SKIPS") +
    'TEXT = """\n.. skip: start\n"""\n' + defined("def f()", "RUNS") +
    'def g():\n  """\n  .. skip: next\n\n  >>> SKIPS\n  >>> RUNS\n  """\n',
  "sybil.rst": ".. skip: next\n\nText\n\n>>> # Note\n>>> SKIPS\n>>> RUNS\n\n" +
    '.. skip: start "later"\n\n>>> SKIPS\n\n::\n\n  $ : SKIPS\n\n.. skip: end\n\n' +
    ">>> n = 1; RUNS\n\n" +
    ".. skip: next if(n == 1, reason='one')\n\n>>> SKIPS\n>>> RUNS\n\n" +
    ".. skip: start if (n == 2 or os.sep != '/')\n\n>>> n = 2; RUNS\n\nText\n\n>>> RUNS\n\n.. skip: end\n\n" +
    ".. skip: next if(FROM_CONFTEST)\n\n>>> SKIPS\n\n" +
    ".. skip: next\n\n.. code-block:: python\n\n   no_prompt()\n\n>>> RUNS\n\n" +
    ".. skip: next\n\n.. invisible-code-block: python\n\n   pass\n\n>>> RUNS\n\n" +
    ".. skip: next\n\nData::\n\n   1 2\n\n>>> SKIPS\n",
  "sybil.md": `% skip: next\n\n${pycon("SKIPS", "RUNS")}` +
    `<!--- skip: next --->\n${shell("$ : SKIPS", "$ : SKIPS")}${
      pycon("RUNS")
    }` +
    `<!--\nskip: next if(sys.version_info > (3,))\n-->\n${shell("$ : SKIPS")}` +
    `\n<!-- skip: next if(False) -->\n${shell("$ : RUNS")}` +
    `<!-- skip: next -->\n${directive("skip=false")}${pycon("RUNS")}` +
    `<!-- skip: next -->\n${directive("paste")}${fence("python", "SKIPS")}` +
    fence("output", "stale"),
  "quoted.md":
    fence("markdown", "<!-- skip: start -->", "<!-- doctest-skip-all -->") +
    "Write `<!-- skip: next -->`, or\nskip: next\n\n<!-- doctest-skip is gone -->\n" +
    pycon("RUNS", "RUNS; '# xdoctest: +SKIP' and None"),
  "xdoctest_skip.py": docstring(
    ...lines("SKIPS  # xdoctest: +SKIP", "SKIPS  # xdoc: skip", "RUNS"),
    ">>> SKIPS  # doctest: +SKIP('why')",
    ">>> if True:\n...     SKIPS  # xdoctest: +ELLIPSIS, +SKIP",
    ...lines("# xdoctest: +SKIP('slow')", "SKIPS", "RUNS  # xdoctest: -SKIP"),
    "\nText\n",
    ...lines("SKIPS", "# xdoctest: -SKIP", "RUNS", "# doctest: +SKIP", "SKIPS"),
  ) + defined("def f()", "# disable it\n  >>> RUNS") +
    defined("def g()", "# DISABLE_DOCTEST\n  >>> SKIPS"),
  "xdoctest_requires.py": docstring(
    ...[
      ["module:json, POSIX, py3, CPython", "RUNS"],
      ["module:json, module:absent", "SKIPS"],
      ["WIN32", "SKIPS"],
      ["--show", "SKIPS"],
      ["env:SHED", "RUNS"],
      ["env:SHED==1", "RUNS"],
      ["env:SHED!=1", "SKIPS"],
      ["env:NO_SHED", "SKIPS"],
    ].map(([needs, fate]) => `>>> ${fate}  # doctest: +REQUIRES(${needs})`),
    ...lines("# xdoctest: +REQUIRES(module:absent)", "SKIPS"),
    ...lines("# xdoctest: -REQUIRES(module:absent)", "RUNS"),
  ),
};

Deno.test("other tools' marks skip what they cover, and no more", async (t) => {
  using box = new Sandbox({
    "site/shed-1.10.2.dist-info/METADATA": "Name: shed\nVersion: 1.10.2\n",
  });
  for (const [name, text] of Object.entries(PAGES)) {
    box.write(name, page(text));
    box.write(`crlf_${name}`, page(text).replaceAll("\n", "\r\n"));
  }
  const { files } = await box.check(["*.md", "*.rst", "*.py"], {
    env: { PYTHONPATH: box.path("site"), SHED: "1" },
  });
  assert.equal(files.length, 2 * Object.keys(PAGES).length);
  for (const { path, commands, unread } of files) {
    await t.step(path, () => {
      const fates = PAGES[path.replace("crlf_", "")].match(/RUNS|SKIPS/g);
      assert.deepEqual(
        commands.filter(({ command }) => command !== "1 / 0")
          .map(({ status, warning }) => warning ?? status),
        fates.map((fate) => fate === "RUNS" ? "passed" : "skipped"),
      );
      assert.deepEqual(unread ?? [], []);
    });
  }
});

Deno.test("a mark's condition is listed, and one that breaks fails the run", async () => {
  using box = new Sandbox({
    "a.rst": ".. skip: next if(1 / 0)\n\n>>> open('ran', 'w')\n",
  });
  assert.match((await box.run(["--list", "a.rst"])).stdout, /unless.*1 \/ 0/);
  assert.equal((await box.check([HERE, "a.rst"])).statuses, "error skipped");
  assert.ok(!box.has("ran"));
});
