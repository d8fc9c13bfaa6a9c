import assert from "node:assert/strict";
import { planFor } from "../../src/core/run/plan.ts";
import { documentOf } from "../support/reading.ts";
import { directive, fence, shell } from "../support/sandbox.ts";

const nameOf = ({ kind, steps, text }) =>
  steps ? `[${steps.map(nameOf).join(" ")}]` : text?.trim() ?? kind;

for (
  const [name, page, options, expected] of [
    ["one batch across blocks", shell("$ a") + shell("$ b"), {}, "copy: [a b]"],
    [
      "a cd ends a batch",
      shell("$ a", "$ cd x", "$ b"),
      {},
      "copy: [a] cd x [b]",
    ],
    [
      "so does another interpreter",
      shell("$ a") + fence("pycon", ">>> b"),
      {},
      "copy: [a] [b]",
    ],
    [
      "and a skip",
      shell("$ a", "$ b", "$ c"),
      { skip: "b" },
      "copy: [a] b [c]",
    ],
    [
      "a teardown forbids batches",
      directive("teardown t") + shell("$ a", "$ b"),
      {},
      "copy: a b",
    ],
    [
      "a setup is replayed",
      directive("setup s") + shell("$ a") + shell("$ b"),
      { isolate: "block" },
      "temp: restart s [a] restart s [b]",
    ],
    ["a setup alone is idle", directive("setup s"), {}, "temp: "],
  ]
) {
  Deno.test(`plan: ${name}`, () => {
    const { steps, settings } = documentOf(page, options);
    const { workdir, actions } = planFor(steps, settings);
    assert.equal(`${workdir}: ${actions.map(nameOf).join(" ")}`, expected);
  });
}
