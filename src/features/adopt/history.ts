/** Finds the git commands that work on the project's own repository, and so fare otherwise after each commit. */
import { isolatedPartOf } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import { callsOf, type Page } from "./page.ts";

const USES_REPOSITORY =
  /^git (?!(config|help|init|clone|version|--version|--help)\b)/;
const ASKS_HISTORY =
  /^git (branch|describe|log|reflog|remote|rev-list|rev-parse|shortlog|show|status|tag)\b/;
const LEAVES = /^(cd|pushd|git -C) |^rm .* \.git\/?( |$)/;
/** With no folder named, it makes the repository where the shell is. */
const INIT_IN_PLACE = /^git init( -b \S+| -\S+)*$/;

/** `pages` are one page, or the chapters of a tutorial. A command whose output matches and is no history, such as `git ls-files`, is not among the results. */
export function onOwnRepository(pages: readonly Page[]): Set<CommandResult> {
  const own = new Set<CommandResult>();
  // The isolated parts that have made a repository, and those that have left the project's.
  const [made, left] = [new Set<string>(), new Set<string>()];
  for (const { path, start, project, results } of pages) {
    for (const result of results) {
      const { step, status, exitCode, isCompared } = result;
      if (status === "skipped") continue;
      const isShared = step.scope.settings.isolate === "folder";
      const part = isShared ? "" : `${path}:${isolatedPartOf(step.scope)}`;
      const calls = (pattern: RegExp) =>
        callsOf(step).some((words) => pattern.test(words.join(" ")));
      const leaves = calls(LEAVES) || (start !== "." && calls(INIT_IN_PLACE));
      if (!exitCode && calls(/^git (.* )?(init|clone)\b/)) made.add(part);
      if (!exitCode && (leaves || !project.kindOf(".git"))) left.add(part);
      if (made.has(part) && left.has(part)) continue;
      if (calls(isCompared ? ASKS_HISTORY : USES_REPOSITORY)) own.add(result);
    }
  }
  return own;
}
