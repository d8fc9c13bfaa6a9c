import assert from "node:assert/strict";
import { applyFixes } from "../../src/core/fix/edits.ts";
import { fixFor } from "../../src/core/fix/fix.ts";
import { soundFixes } from "../../src/core/fix/verify.ts";
import { painter } from "../../src/report/text.ts";
import { prettyFile } from "../../src/report/pretty.ts";
import { explain } from "../../src/report/problems.ts";
import { resultOf } from "../../src/report/results.ts";
import { diagnose } from "../../src/core/judge/diagnosis.ts";
import { outcomeOf } from "../../src/core/judge/outcome.ts";
import { documentOf } from "../support/reading.ts";
import { fence, shell } from "../support/sandbox.ts";

function outcomeFor(document, output, ending = {}) {
  const outcome = outcomeOf(document.steps[0], {
    kind: "finished",
    output,
    exitCode: 0,
    durationMs: 0,
    ...ending,
  });
  return outcome.seen ? diagnose(outcome, []) : outcome;
}

for (
  const [lines, output, ending, heading] of [
    [["$ a", "1"], "1\n", {}, "ok    a.md (1 passed)"],
    [["$ a", "1"], "2\n", {}, "FAIL  a.md:2: the output differs"],
    [
      ["$ a", "1", "2"],
      "2\n1\n",
      {},
      "FAIL  a.md:2: the same lines come in another order",
    ],
    [
      ["$ a"],
      "bash: a: command not found\n",
      { exitCode: 127 },
      "FAIL  a.md:2: missing program: a",
    ],
    [
      ["$ exit 3", "[3]"],
      "",
      { kind: "exited", exitCode: 3 },
      "ok    a.md (1 passed)",
    ],
    [
      ["$ a"],
      "",
      {
        kind: "exited",
        exitCode: 3,
        problem: { kind: "interpreter-ended", exitCode: 3 },
      },
      "ERROR a.md:2: the interpreter ended with status 3",
    ],
  ]
) {
  Deno.test(`${lines.join(" / ")} is reported as ${heading}`, async () => {
    const outcome = outcomeFor(documentOf(shell(...lines)), output, ending);
    const result = resultOf(outcome, explain(outcome));
    const file = { path: "a.md", commands: [result], unread: [] };
    assert.equal(
      (await prettyFile(file, { paint: painter(false) }))[0],
      heading,
    );
  });
}

for (
  const [name, page, output, fixed] of [
    [
      "one line",
      shell("$ a", "1", "x", "3"),
      "1\n2\n3\n",
      shell("$ a", "1", "2", "3"),
    ],
    [
      "a prefix and line ends",
      "> ```\r\n> $ a\r\n> ```",
      "1\n\n2\n",
      "> ```\r\n> $ a\r\n> 1\r\n>\r\n> 2\r\n> ```",
    ],
    ["the last line", "    $ a", "1\n", "    $ a\n    1"],
    ["a longer fence", shell("$ a"), "```\n", "````console\n$ a\n```\n````\n"],
    [
      "nothing that would be read as input",
      fence("pycon", ">>> a"),
      "... x\n",
      fence("pycon", ">>> a"),
    ],
  ]
) {
  Deno.test(`a fix writes ${name}`, () => {
    const document = documentOf(page);
    const fix = fixFor(outcomeFor(document, output), { force: false });
    assert.equal(
      applyFixes(document, soundFixes(document, [fix])),
      fixed,
    );
  });
}
