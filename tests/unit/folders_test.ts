import assert from "node:assert/strict";
import { hasFailed, leadsNowhere } from "../../src/core/run/folders.ts";
import { documentOf } from "../support/reading.ts";
import { shell } from "../support/sandbox.ts";

const stepOf = (command) => documentOf(shell(`$ ${command}`)).steps[0];
const ERROR = "bash: cd: a: No such file or directory";

/** Each command starts in /top. A row has its status, the folder that it ends in, and its output. */
for (
  const [isLost, command, status, folder, output = ""] of [
    [false, "cd a", 0, "/top/a"],
    [true, "cd a", 1, "/top", ERROR],
    [true, "cd a 2>/dev/null; ls", 0, "/top"],
    [false, "cd a; false", 1, "/top/a"],
    [false, "cd a || mkdir a", 0, "/top", ERROR],
    [true, "cd a || exit", 1, "/top", ERROR],
    [false, "cd a; ls; cd ..", 0, "/top"],
    [true, "cd a; ls; cd ..", 0, "/", ERROR],
    [true, "for d in a; do cd $d; done; true", 0, "/top", ERROR],
    [false, 'cd "$HOME"; ls', 0, "/home/ada"],
  ]
) {
  Deno.test(`${command}, ending in ${folder}, ${isLost ? "loses" : "keeps"} its folder`, () => {
    const { effects, adapter } = stepOf(command);
    const move = {
      changes: effects.folderChanges,
      output,
      hasSucceeded: status === 0,
      before: { folder: "/top", previous: "/" },
      after: { folder, previous: folder === "/top" ? "/" : "/top" },
    };
    assert.equal(hasFailed(move, adapter.semantics), isLost);
  });
}

for (
  const [isHarmless, command] of [
    [true, "cd a && make && cd .."],
    [true, "git clone x && cd top"],
    [false, "cd a"],
    [false, "cd $PLACE"],
  ]
) {
  Deno.test(`skipping ${command} ${isHarmless ? "leaves" : "loses"} the folder`, () =>
    assert.equal(
      leadsNowhere("/top", stepOf(command).effects.folderChanges),
      isHarmless,
    ));
}
