import assert from "node:assert/strict";
import { replInvocation } from "../../shells/python/command_line.ts";
import { scanPasted } from "../../shells/python/paste.ts";
import { cautionAboutFlags } from "../../shells/python/flags.ts";
import { openIn } from "../../shells/python/scanner.ts";
import { check } from "../../mod.ts";
import { fence, Sandbox } from "../support/sandbox.ts";

for (
  const [source, open] of [
    ['f"{"("}"'],
    ['t"{"["}" + Rf"{x["("]}"'],
    ['f"{1 +', "a bracket {"],
    ['f"{1 + # }"\n2}"'],
    ['f"{x:#x} {y:\'^{w}} {{ (" + (', "a bracket ("],
    ['f"\\N{LEFT PARENTHESIS}" + [', "a bracket ["],
    ['rf"\\N{x', "a bracket {"],
    ['f"""{x}\n', 'a string """'],
    ['1 if"{"else (', "a bracket ("],
    ['"a""b" + "\\\\"'],
    ['"a\\', 'a string "'],
    ['(f"{"'],
    ["(]"],
    ["1 + \\", "a line that ends in a backslash"],
  ]
) {
  Deno.test(`Python's ${JSON.stringify(source)} leaves open: ${open}`, () => {
    assert.equal(openIn(source), open);
  });
}

Deno.test("only a doctest flag with no effect gets a warning", () => {
  const caution = (comment, flags = []) =>
    cautionAboutFlags(`1 # doctest: ${comment}`, { "doctest-flags": flags });
  assert.equal(caution("+NUMBER, -SKIP # noqa", ["ELLIPSIS"]), undefined);
  assert.match(caution("+SKPI"), /\+SKPI is unknown/);
  assert.match(caution("SKIP"), /without \+ or -/);
  assert.match(caution("+SKIP", ["-ELIPSIS"]), /-ELIPSIS/);
});

const TRACEBACK = "Traceback (most recent call last):\n  ...\n";
const GROUP = "raise ExceptionGroup('g', [ValueError(1)])";

/** Each command, with output that passes and output that fails. */
const RULES = [
  ["print('<a> at 0x1000')", "<a> at 0x1000", "<a> at 0x2000"],
  ["print('at 0x1000, n < 2')", "at 0x1000, n < 2", "at 0x2000, n < 2"],
  ["print('<A at 0x1000\\n b>')", "<A at 0x2000\n b>", "<A at 0x2000\n c>"],
  ["object()", "...object at 0x1234>", "...list at 0x1234>"],
  ["object()", "<object object at 0x12...", "<list object at 0x12..."],
  ["print('a...') # doctest: -ELLIPSIS", "a...", "..."],
  ["'a  b' # doctest: -ELLIPSIS +NORMALIZE_WHITESPACE", "'a b'", "'a...'"],
  [
    "1 / 0 # doctest: -ELLIPSIS",
    ...["division by zero", "..."].map((text) =>
      `${TRACEBACK}ZeroDivisionError: ${text}`
    ),
  ],
  ["1 / 3, 2 / 3 # doctest: +NUMBER", "(0.3, 0.666)", "(0.3, 0.665)"],
  ["[1e-7 / 3, 1] # doctest: +FLOAT_CMP", "[3.3e-08, 1]", "[3.3e-07, 1]"],
  [
    "1 / 3, object() # doctest: +FLOAT_CMP",
    "(0.333333, <object object at 0x1234>)",
    "(0.33, <object object at 0x1234>)",
  ],
  ["1 == 1 # doctest: +NUMBER", "True", "1"],
  ["b'a' # doctest: +ALLOW_BYTES", "'a'", "'b'"],
  [
    GROUP,
    ...["g", "h"].map((name) =>
      `${TRACEBACK}ExceptionGroup: ${name} (1 sub-exception)`
    ),
  ],
  [GROUP, "...\n    | ValueError: 1\n...", "...\n    | ValueError: 2\n..."],
  ["print('<stdin>:1: x')", "<python-input-7>:1: x", "<python-input-7>:2: x"],
  ["exit", "Use exit() or Ctrl-D (i.e. EOF) to exit", "Bye"],
];

Deno.test("Python's tolerances pass a right page and fail a wrong one", async () => {
  const page = RULES.flatMap(([command, ...outputs]) =>
    outputs.map((output) => fence("pycon", `>>> ${command}`, output))
  );
  using box = new Sandbox({ "a.md": page.join("") });
  const [{ commands }] =
    (await check([box.path("a.md")], { config: false })).files;
  assert.deepEqual(
    commands.map(({ command, status }) => `${command}: ${status}`),
    RULES.flatMap(([command]) => [`${command}: passed`, `${command}: failed`]),
  );
});

Deno.test("a bare exit ends Python", async () => {
  using box = new Sandbox({
    "a.md": fence("pycon", ">>> x = 1", ">>> exit") +
      fence("pycon", ">>> 'x' in dir()", "False"),
  });
  const [{ commands }] =
    (await check([box.path("a.md")], { config: false })).files;
  assert.deepEqual(commands.map(({ status }) => status), [
    "passed",
    "passed",
    "passed",
  ]);
});

for (
  const [line, command, program] of [
    ["python3", "python3", ""],
    [
      ".venv/bin/python -qi -W ignore -Xdev",
      ".venv/bin/python -q -W ignore -Xdev",
      "",
    ],
    ["python3.12 -i a.py -c", "python3.12", "a.py -c"],
    ["python a.py -i"],
    ["python -ic pass"],
    ["python -m asyncio"],
    ["python --version"],
    ["python-config"],
  ]
) {
  Deno.test(`${line} opens ${command ? "a" : "no"} REPL`, () => {
    const found = replInvocation(line.split(" "));
    assert.equal(found?.command.join(" "), command);
    assert.equal(found?.program.join(" "), program);
  });
}

Deno.test("pasted Python is cut at top-level statements, and only real comments count", () => {
  const { statements, comments } = scanPasted([
    "@d(",
    ")",
    "def f():",
    "",
    "  return '''",
    "# text'''",
    "#> 1",
    "if a: b  # c",
    "else: f'{d:#x}'",
  ]);
  assert.deepEqual(statements, [{ from: 0, to: 6 }, { from: 7, to: 9 }]);
  assert.deepEqual(comments, [{ line: 6, column: 0 }, { line: 7, column: 9 }]);
});
