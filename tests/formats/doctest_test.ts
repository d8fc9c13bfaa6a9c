import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check } from "../../mod.ts";
import { oracle, samples } from "../support/formats.ts";
import { Sandbox } from "../support/sandbox.ts";

const pick = fc.constantFrom;
const TRACEBACK = "Traceback (most recent call last):";

/** Commands, each with output that doctest takes under some flags. */
const EXAMPLES = [
  ["1 == 1", "True", "1", "0", ""],
  ["list(range(4))", "[0, 1, 2, 3]", "[0, ..., 3]", "[0,  1,\n 2, 3]"],
  ["print('a\\n\\nb')", "a\n<BLANKLINE>\nb", "a b", "a...b"],
  ["print('a\\n  \\n')", "a\n<BLANKLINE>\n<BLANKLINE>", "a"],
  ["print('<BLANKLINE>')", "<BLANKLINE>"],
  ["print('a', end=' ')", "a ", "a"],
  ["print('  a\\tb')", "  a\tb", "a b"],
  ["print('a\\rb', '\\x1b[0m')", "a...", "a b ..."],
  ["print('# a', '$ b', sep='\\n')", "# a\n$ b"],
  ["for n in 1, 2:\n...     n\n...", "1\n2", "1..."],
  ["def f():\n...\n...     return 1", ""],
  ["# a comment", "", "text"],
  [
    "(1 +",
    `${TRACEBACK}\nSyntaxError: '(' was never closed`,
    `${TRACEBACK}\nSyntaxError`,
  ],
  [
    "print('a', end=''); 1 / 0",
    `${TRACEBACK}\nZeroDivisionError: division by zero`,
    `${TRACEBACK}\n...\n[more]\nx.ZeroDivisionError`,
  ],
  [
    "raise ValueError('a\\n\\nb')",
    `${TRACEBACK}\n  ...\nValueError: a\n<BLANKLINE>\nb`,
    "Traceback (innermost last):\nValueError: a...",
  ],
  ["raise KeyError(1) from OSError()", `${TRACEBACK}\nKeyError: 1`],
  [
    "raise ExceptionGroup('g', [OSError()])",
    `${TRACEBACK}\nExceptionGroup: g (1 sub-exception)`,
  ],
  ["sys.exit(2)", `${TRACEBACK}\nSystemExit: 2`],
  ["print('error: a')", "error: a", "e...a"],
  ["print('a', file=sys.stderr)", "", "a"],
  ["os.write(1, b'a')", "1"],
  ["early.write('a')", "1"],
  ["getattr(builtins, '_', None), 'f' in globals()", "(None, False)"],
];

const EXAMPLE = fc.tuple(
  pick(...EXAMPLES).chain(([command, ...outputs]) =>
    pick(...outputs, "wrong").map((output) => [command, output])
  ),
  fc.subarray([
    "+ELLIPSIS",
    "+NORMALIZE_WHITESPACE",
    "+IGNORE_EXCEPTION_DETAIL",
    "+DONT_ACCEPT_TRUE_FOR_1",
    "+DONT_ACCEPT_BLANKLINE",
  ], { maxLength: 2 }),
  pick("    ", "      ", "\t"),
).map(([[command, output], flags, margin]) => {
  const comment = flags.length > 0 && command[0] !== "#"
    ? `  # doctest: ${flags.join(", ")}`
    : "";
  const text = `>>> ${command.replace(/$/m, comment)}\n${output}`;
  return text.replace(/^(?=.)/gm, margin);
});

function moduleOf(examples) {
  const functions = examples.map((example, n) =>
    `def f${n}():\n    r"""Text.\n${example}\n\n    Text.\n    """\n`
  );
  return `import builtins, os, sys\nearly = sys.stdout\n${functions.join("")}`;
}

/** For each of the module's functions, whether doctest passes it. */
const DOCTEST = `
import doctest, json, os, runpy, sys
answer = open(os.dup(1), "w")
os.dup2(2, 1)
names = runpy.run_path(json.load(sys.stdin))
def passes(function):
    test = doctest.DocTestParser().get_doctest(function.__doc__, names, "", "", 0)
    return doctest.DocTestRunner().run(test, out=len).failed == 0
with answer:
    json.dump([passes(names[name]) for name in names if name[0] == "f"], answer)`;

/** For each example, its status under rehearse and whether doctest passes it. */
async function verdicts(box, examples) {
  const path = box.path("module.py");
  const [{ commands }] = (await check([path], { config: false })).files;
  const passes = await oracle(["python3", "-c", DOCTEST], path);
  let count = 0;
  const owners = box.read("module.py").split("\n").map((line) =>
    line.startsWith("def ") ? count++ : count - 1
  );
  const statuses = new Map(
    commands.map(({ line, status }) => [owners[line], status]),
  );
  assert.equal(passes.length, examples.length);
  return examples.map((
    example,
    at,
  ) => [example, statuses.get(at) ?? "passed", passes[at]]);
}

Deno.test("what doctest passes, rehearse passes", async () => {
  const examples = await samples(EXAMPLE, 1000);
  using box = new Sandbox({ "module.py": moduleOf(examples) });
  const all = await verdicts(box, examples);
  assert.ok(all.filter(([, , passes]) => passes).length > all.length / 4);
  for (const [example, status, passes] of all) {
    if (passes) assert.equal(status, "passed", example);
    else if (example.endsWith("wrong")) assert.equal(status, "failed", example);
  }
});

Deno.test("what --fix writes, doctest passes", async () => {
  const examples = (await samples(EXAMPLE, 1000)).filter((text) =>
    text.endsWith("wrong") && !text.includes(">>> #")
  );
  using box = new Sandbox({ "module.py": moduleOf(examples) });
  await box.run(["--fix", "--force", "module.py"]);
  const all = await verdicts(box, examples);
  const fixed = all.filter(([, status]) => status === "passed");
  assert.ok(fixed.length > all.length * 0.8);
  for (const [example, , passes] of fixed) assert.ok(passes, example);
});
