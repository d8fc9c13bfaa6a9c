import { basename, dirname, join } from "node:path";
import { askGit } from "./git.ts";
import { foldersUp } from "./project_folder.ts";
import { realPathOf, statOf } from "./text_file.ts";

/** Whether the last commit holds a file's lines `from` to `to` as they stand. Lines count from 1. */
export type CommitTest = (from: number, to: number) => boolean;

/** Outside a git repository there is no commit to differ from, so the test passes. If git cannot tell, it fails. */
export function commitTestFor(file: string): CommitTest {
  const path = realPathOf(file);
  const [folder, name] = [dirname(path), `./${basename(path)}`];
  if (!foldersUp(folder).some((each) => statOf(join(each, ".git")))) {
    return () => true;
  }
  const git = (...args: string[]) =>
    askGit(folder, "--literal-pathspecs", ...args);
  const patch = git("cat-file", "-e", `HEAD:${name}`) === undefined
    ? undefined
    : git("diff-index", "--text", "-U0", "HEAD", "--", name);
  if (patch === undefined) return () => false;
  const changed = new Set<number>();
  const hunks = patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm);
  for (const [, start, count = 1] of hunks) {
    // A hunk that only deletes counts for the line above it.
    for (let at = 0; at < Math.max(Number(count), 1); at++) {
      changed.add(Number(start) + at);
    }
  }
  return (from, to) => {
    for (let line = from; line <= to; line++) {
      if (changed.has(line)) return false;
    }
    return true;
  };
}
