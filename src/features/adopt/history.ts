/** Finds the git commands that work on the project's own repository, and so fare otherwise after each commit. */
import { isolatedPartOf } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import { callsOf, type Page } from "./page.ts";

const USES_REPOSITORY =
  /^git (?!(config|help|init|clone|version|--version|--help)\b)/;
const ASKS_HISTORY =
  /^git (branch|describe|log|reflog|remote|rev-list|rev-parse|shortlog|show|status|tag)\b/;
/** With no folder named, it makes the repository where the shell is. */
const INIT_IN_PLACE = /^git init( -b \S+| -\S+)*$/;

/** `pages` are one page, or the chapters of a tutorial. A command whose output matches and is no history, such as `git ls-files`, is not among the results. */
export function onOwnRepository(pages: readonly Page[]): Set<CommandResult> {
  const [{ project, start }] = pages;
  const parts = Map.groupBy(
    pages.flatMap(({ path, results }) =>
      results.map((result) => ({ path, result }))
    ),
    ({ path, result: { step: { scope } } }) =>
      scope.settings.isolate === "folder"
        ? ""
        : `${path}:${isolatedPartOf(scope)}`,
  );
  return new Set([...parts.values()].flatMap((part) => {
    let [hasMade, hasLeft] = [false, !project.kindOf(".git")];
    return part.map(({ result }) => result).filter(
      ({ step, status, exitCode, isCompared }) => {
        if (status === "skipped") return false;
        const lines = callsOf(step).map(({ words }) => words.join(" "));
        const has = (pattern: RegExp) =>
          lines.some((line) => pattern.test(line));
        const did = (pattern: RegExp) => !exitCode && has(pattern);
        hasMade ||= did(/^git (.* )?(init|clone)\b/);
        hasLeft ||= did(/^(cd|pushd|git -C) |^rm .* \.git\/?( |$)/) ||
          (start !== "." && did(INIT_IN_PLACE));
        return !(hasMade && hasLeft) &&
          has(isCompared ? ASKS_HISTORY : USES_REPOSITORY);
      },
    );
  }));
}
