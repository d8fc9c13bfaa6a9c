import { NEW_PYTHON } from "../../scripts/prerequisites.ts";
import { binOf, testCases, testCasesOn } from "../support/cases.ts";

testCases("terminal/{python,psql}/*.md");
testCasesOn("on a new Python", "terminal/python/*.md", {
  bin: () => binOf(NEW_PYTHON),
});
// Some of these run Debian's dash and sqlite3.
if (Deno.build.os === "linux") testCases("{notation,adapters}/**/*.md");
