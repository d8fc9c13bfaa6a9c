import { testCases, testCasesOn } from "../support/cases.ts";

testCases("terminal/{bash,zsh}/*.md");

// These were recorded on dash. On macOS and Fedora, sh is bash.
if (Deno.build.os === "linux") testCases("terminal/sh/*.md");
testCasesOn("with bash as sh", "terminal/sh/*.md", {
  async bin(box, env) {
    await box.sh('ln -s "$(command -v bash)" "$TMPDIR/sh"', { env });
    return box.temp;
  },
  // They show dash's own words.
  except: [
    "builtin-errors.md",
    "command-not-found.md",
    "expansion-error.md",
    "set-u.md",
    "special-builtin-error.md",
  ],
});
