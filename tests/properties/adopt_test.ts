import assert from "node:assert/strict";
import * as fc from "fast-check";
import { offersFor } from "../../src/features/adopt/proposals.ts";
import { pageOf, stepsUnder } from "../support/adoption.ts";
import { holds } from "../support/properties.ts";
import { fence } from "../support/sandbox.ts";

const pairs = fc.array(
  fc.record({
    heading: fc.constantFrom("", "", "# A (b)\n", "## C\n"),
    words: fc.constantFrom("", "-l ", "-l a.b ", "'[x]' ", "a\tb "),
    between: fc.constantFrom("", "It prints:\n", "Then you see:\n"),
    tag: fc.constantFrom("", "text"),
    hasListing: fc.boolean(),
  }),
  { minLength: 1, maxLength: 12, size: "max" },
);

Deno.test("the rules read every pair, also once its command and its output have changed", () => {
  return holds(
    fc.property(pairs, (all) => {
      const textWith = (program, output) =>
        all.map(({ heading, words, between, tag }, at) =>
          `${heading}Run:\n${
            fence("sh", `${program} ${words}${at}`)
          }${between}${fence(tag, output + at)}`
        ).join("");
      const adopted = textWith("ls", "a");
      const steps = stepsUnder(
        offersFor(pageOf(adopted)),
        textWith("echo", "b"),
        adopted,
      );
      assert.deepEqual(
        steps.map(({ text, expected }) => `${text} -> ${expected}`),
        all.map(({ words }, at) => `echo ${words}${at} -> b${at}`),
      );
    }),
    150,
  );
});

Deno.test("no rule makes a command of a line that may be output", () => {
  return holds(
    fc.property(pairs, (all) => {
      const text = all.map(({ heading, words, between, tag, hasListing }) =>
        `${heading}Run:\n${
          fence("sh", `ls ${words}`, ...hasListing ? ["notes.txt"] : [])
        }${between}${fence(tag, "a")}`
      ).join("");
      const steps = stepsUnder(offersFor(pageOf(text)), text);
      assert.ok(steps.every(({ text }) => text.startsWith("ls")));
      assert.equal(
        steps.length,
        all.filter(({ hasListing }) => !hasListing).length,
      );
    }),
    150,
  );
});
