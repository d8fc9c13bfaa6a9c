/** A wrong page never passes: every recording is made wrong, and run through its real adapter. */
import { testMutations } from "../support/cases.ts";

testMutations("terminal/{bash,zsh,python,psql,sqlite3,node,irb,ipython}/*.md");
testMutations("dialogue/*.md", { isDialogue: true });
testMutations("only-on-a-terminal/*/*.md", {
  flags: ["--terminal"],
  isDialogue: true,
});
testMutations("configured/*/*.md");
// These run Debian's dash and sqlite3.
if (Deno.build.os === "linux") {
  testMutations("{terminal/sh,notation,adapters/*}/*.md");
}
