import assert from "node:assert/strict";
import { ShownLines } from "../../src/features/terminal/page.ts";
import { Typist } from "../../src/features/terminal/typist.ts";
import { linesOf } from "../support/matching.ts";

const READS = { activity: "reads", quietMs: 0, isLineMode: true, echoes: true };
const SECRET = [{ after: "Password:", type: "hunter2" }];

/** A row has the page, the screen up to the cursor, and the keys to type or why there are none. */
for (
  const [page, screen, wanted, pause = {}, answers = []] of [
    ["Name: Ada|Hello", "Name: ", "Ada\r"],
    ["Intro|Name: Ada", "Intro|Name: ", "Ada\r"],
    ["Go on? yes", "Go on? ", "y", { isLineMode: false }],
    ["Name: Ada", "Name: ", undefined, { activity: "busy" }],
    ["Name: Ada", "Name: ", undefined, { activity: "sleeps" }],
    ["Name: Ada", "Age: ", "not-shown"],
    ["Name: Ada", "Age: ", undefined, { activity: "unknown" }],
    ["Password: abc", "Password: ", "hidden", { echoes: false }],
    ["Password:", "Password: ", "hunter2\r", { echoes: false }, SECRET],
    ["Ready|^D", "Ready|", "\x04"],
    ["Ready", "Ready|", "\x04"],
    ["Serving|^C", "Serving|", "\x03", { activity: "sleeps", quietMs: 100 }],
    ["Serving|^C", "Serving|", undefined, { activity: "sleeps", quietMs: 10 }],
    ["^Z", "", "\x1a", { activity: "busy", quietMs: 2000 }],
  ]
) {
  Deno.test(`at "${screen}" under "${page}", ${JSON.stringify(pause)} gives ${JSON.stringify(wanted)}`, () => {
    const areEqual = (shown, actual) => shown.join("\n") === actual.join("\n");
    const lines = screen.split("|");
    const view = { lines, row: lines.length - 1, beforeCursor: lines.at(-1) };
    const choice = new Typist(new ShownLines(linesOf(page), areEqual), answers)
      .choose(view, { ...READS, ...pause });
    assert.equal(choice?.keys ?? choice?.why, wanted);
  });
}
