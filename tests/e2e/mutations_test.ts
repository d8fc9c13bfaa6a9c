/** A wrong page never passes: every recording is made wrong, and judged against what its real adapter does. */
import assert from "node:assert/strict";
import { basename } from "node:path";
import {
  checkAll,
  environment,
  foldersOf,
  once,
  sandboxOf,
} from "../support/cases.ts";
import { mutated, MUTATIONS, picker } from "../support/mutations.ts";
import { recordedRun } from "../support/recorded_run.ts";
import { isTolerated } from "../support/tolerances.ts";

/** The mutations that passed, and that the manual does not tolerate. */
function survivorsIn(before, mutations, after, isDialogue) {
  assert.equal(after.length, before.commands.length, before.path);
  return before.commands.flatMap((command, at) => {
    const [shown, rerun] = [mutations.get(command), after[at]];
    if (shown === undefined || rerun.status !== "passed") return [];
    // Another answer makes another right page, if the screen then shows just that.
    // Likewise in node, where a name may be declared again unless the page shows that error.
    const hasOtherInput = isDialogue ||
      before.commands.slice(0, at).some(({ expected }) =>
        expected.endsWith("has already been declared")
      );
    const printed = hasOtherInput
      ? { ...command, actual: rerun.actual }
      : command;
    return isTolerated(shown, printed)
      ? []
      : [{ place: `${before.path}:${command.line}`, shown }];
  });
}

/**
 * Each mutation of what the recordings show must fail. Each is tried on every command of a folder.
 * With `isPlain`, no page waits or types by what it shows. So each runs once, and again only if a
 * mutation changes what its driver is asked.
 */
function testMutations(pattern, { flags = [], isDialogue, isPlain } = {}) {
  for (const [folder, paths] of foldersOf(pattern)) {
    const original = once(async () => {
      using box = sandboxOf(paths);
      if (!isPlain) return await checkAll(box, paths, flags, environment());
      const names = paths.map((path) => basename(path));
      const options = { workdir: "temp", timeout: 20, env: environment() };
      return await recordedRun(box, names, options);
    });

    for (const [name, mutate] of Object.entries(MUTATIONS)) {
      Deno.test(`${folder}: a page with ${name} fails`, async () => {
        const { files, judgedWith } = await original();
        const commands = files.flatMap((file) => file.commands);
        assert.deepEqual(files.flatMap(({ error }) => error ?? []), []);
        assert.deepEqual(
          commands.filter(({ status }) => !/passed|skipped/.test(status))
            .map(({ command, reason }) => `${command}: ${reason}`),
          [],
        );
        const outputsOf = ({ adapter }) =>
          commands.filter((each) => each.adapter === adapter && each.expected)
            .map(({ expected }) => expected);
        using box = sandboxOf(paths);
        const verdicts = new Map();
        const mutations = files.map(({ path, commands }) => {
          const pick = picker(`${path} ${name}`);
          const { page, shown } = mutated(
            box.read(path),
            commands.filter(({ status, adapter }) =>
              status === "passed" && adapter !== "run"
            ),
            (lines, command) => mutate(lines, pick, outputsOf(command)),
          );
          box.write(path, page);
          verdicts.set(path, judgedWith?.(path, page));
          return shown;
        });
        // A dialogue that has lost its ^C waits for its timeout.
        const hurried = isDialogue ? ["--timeout", "3", "--jobs", "8"] : [];
        const toRun = [...verdicts.keys()].filter((path) =>
          !verdicts.get(path)
        );
        const run = toRun.length > 0 &&
          await checkAll(box, toRun, [...flags, ...hurried], environment());
        for (const file of run.files ?? []) {
          verdicts.set(file.path, file.commands);
        }
        assert.deepEqual(
          files.flatMap((file, at) =>
            survivorsIn(
              file,
              mutations[at],
              verdicts.get(file.path),
              isDialogue,
            )
          ),
          [],
        );
      });
    }
  }
}

testMutations("terminal/{bash,zsh,python,psql,sqlite3,node,irb,ipython}/*.md", {
  isPlain: true,
});
testMutations("dialogue/*.md", { isDialogue: true });
testMutations("only-on-a-terminal/*/*.md", {
  flags: ["--terminal"],
  isDialogue: true,
});
testMutations("configured/*/*.md");
// These run Debian's dash and sqlite3.
if (Deno.build.os === "linux") {
  testMutations("terminal/sh/*.md", { isPlain: true });
  testMutations("{notation,adapters/*}/*.md");
}
