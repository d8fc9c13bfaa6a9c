import assert from "node:assert/strict";
import { editDistance, unknownName } from "../../src/core/model/nearest.ts";

Deno.test("two swapped letters are one edit", () => {
  assert.equal(editDistance("reheasre", "rehearse"), 1);
  assert.equal(editDistance("erheasre", "rehearse"), 2);
  assert.equal(
    unknownName("option", "Tiemout", ["terminal", "timeout"]),
    'unknown option "Tiemout"; did you mean "timeout"?',
  );
});

Deno.test("a word of a million letters is far from any name", () => {
  assert.ok(editDistance("rehearse".repeat(125_000), "rehearse") > 1);
});
