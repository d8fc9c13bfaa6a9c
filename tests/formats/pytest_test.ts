import assert from "node:assert/strict";
import { join } from "node:path";
import { PYTHON_TEST_TOOLS } from "../../scripts/prerequisites.ts";
import { oracle } from "../support/formats.ts";
import { Sandbox } from "../support/sandbox.ts";

const PYTHON = join(PYTHON_TEST_TOOLS.bin, "python");
const TRACEBACK = "Traceback (most recent call last):";

/** For each tool: its switch, and flags, each with a command and outputs to try. */
const TOOLS = {
  pytest: ["--doctest-modules", [
    [
      "NUMBER",
      "2 / 3",
      "0.66",
      "0.67",
      "0.65",
      "0.7",
      "1.",
      "0.668",
      "6.6e-1",
      "1",
    ],
    ["NUMBER", "1e-7", "1e-7", "2e-7", "3e-7", "0.0", "1.2e-7"],
    [
      "NUMBER",
      "[-1 / 3, 12345.6]",
      "[-0.34, 1.2e4]",
      "[0.33, 1.2e4]",
      "[-.3, 12345.]",
      "[-.3, 1.4e4]",
    ],
    ["NUMBER", "print('a', 0.126, 7)", "a 0.12 7", "b 0.12 7", "a 0.12 8"],
  ]],
  doctestplus: ["--doctest-plus", [
    [
      "FLOAT_CMP",
      "2 ** 0.5",
      "1.41421",
      "1.4142",
      "1.414",
      "1.41423",
      "1.41422",
      "14.1421e-1",
    ],
    ["FLOAT_CMP", "1e-9", "0.0", "-1e-9", "2e-8", "0"],
    [
      "FLOAT_CMP",
      "[1.0, -2.5, 3]",
      "[ 1., -2.500001, 3]",
      "[1., 2.5, 3]",
      "[1., -2.5, 4]",
      "(1., -2.5, 3)",
    ],
    [
      "FLOAT_CMP",
      "[1 / 3, 0.5, 2 / 3, 1.5]",
      "[0.333333, ..., 1.5]",
      "[..., 0.666667, ...]",
      "[..., 0.67, ...]",
      "[0.5, ...]",
      "[..., 1.6]",
    ],
    [
      "FLOAT_CMP",
      "float('nan'), 1 / 3 + 1j / 3",
      "(nan, (0.333333+0.333333j))",
      "(0.0, (0.333333+0.333333j))",
    ],
    ["FLOAT_CMP", "print('v1.2000001')", "v1.2", "v1.2000001"],
    ["IGNORE_OUTPUT", "1", "2", "", `${TRACEBACK}\nKeyError: 1`],
    ["IGNORE_OUTPUT", "1 / 0", "2", `${TRACEBACK}\nKeyError: 1`],
    [
      "SHOW_WARNINGS",
      "warn('a'); warn('a', FutureWarning); 1",
      "1\nUserWarning: a\nFutureWarning: a",
      "1\nUserWarning: a",
      "1",
    ],
    ["SHOW_WARNINGS", "1", "1", "1\nUserWarning: a"],
    ["IGNORE_WARNINGS", "warn('a'); 1", "1", "1\nUserWarning: a"],
  ]],
};

const PYTEST = `
import json, os, sys, pytest
answer, passes = open(os.dup(1), "w"), {}
os.dup2(2, 1)
class Recorder:
    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            passes[report.nodeid.rpartition(".")[2]] = report.passed
sys.dont_write_bytecode = True
# If a failure ends its docstring, its flags stay on for the next one.
pytest.main(["-p", "no:cacheprovider", "--doctest-continue-on-failure", *json.load(sys.stdin)], [Recorder()])
with answer:
    json.dump(passes, answer)`;

for (const [tool, [option, rows]] of Object.entries(TOOLS)) {
  Deno.test(`under its flags, ${tool} and rehearse agree, before a fix and after it`, async () => {
    const examples = rows.flatMap(([flag, command, ...outputs]) =>
      outputs.map((output) => `>>> ${command}  # doctest: +${flag}\n${output}`)
    );
    const functions = examples.map((example, n) =>
      `def f${n}():\n    """\n${example.replace(/^/gm, "    ")}\n    """\n`
    );
    using box = new Sandbox({
      "shop.py": `from warnings import warn\n${functions.join("")}`,
    });
    const others = tool === "pytest" ? ["-p", "no:doctestplus"] : [];
    async function verdicts(...flags) {
      const before = box.read("shop.py");
      const { stdout } = await box.run([
        "--reporter",
        "json",
        ...flags,
        "shop.py",
      ]);
      const [{ commands }] = JSON.parse(stdout).files;
      const passes = await oracle([PYTHON, "-c", PYTEST], [
        option,
        ...others,
        box.path("shop.py"),
      ]);
      assert.equal(commands.length, examples.length, before);
      assert.deepEqual(
        commands.map((
          { status },
          n,
        ) => [examples[n], /passed|fixed/.test(status)]),
        examples.map((example, n) => [example, passes[`f${n}`]]),
      );
      return Object.values(passes).filter(Boolean).length;
    }
    const passed = await verdicts();
    assert.ok(passed > examples.length / 3 && passed < examples.length * 2 / 3);
    assert.ok(await verdicts("--fix", "--force") > examples.length * 0.9);
  });
}
