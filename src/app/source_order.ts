import { realPathOf } from "../core/os/text_file.ts";
import { fileShownBy } from "../core/run/source_file.ts";
import type { FileResult } from "../report/results.ts";
import type { Group } from "./groups.ts";
import type { Project } from "./project.ts";

function realPathsOf(files: readonly { path: string }[]): Set<string> {
  return new Set(files.map(({ path }) => realPathOf(path)));
}

function showsOneOf({ documents }: Group, paths: Set<string>): boolean {
  return documents.flatMap(({ steps }) => steps).some((step) =>
    step.kind === "source" && paths.has(realPathOf(fileShownBy(step).path))
  );
}

/**
 * A fix may change a file that a `source=` block shows. So a group with such a block
 * comes after the others, once `allDone` says that their fixes are made.
 */
export async function* withSourcesLast(
  groups: AsyncIterable<Group | FileResult>,
  { files }: Project,
  allDone: () => Promise<unknown>,
): AsyncGenerator<Group | FileResult> {
  const checked = realPathsOf(files);
  const waiting: Group[] = [];
  for await (const group of groups) {
    if ("documents" in group && showsOneOf(group, checked)) waiting.push(group);
    else yield group;
  }
  while (waiting.length > 0) {
    const unfixed = realPathsOf(waiting.flatMap(({ documents }) => documents));
    const next = waiting.findIndex((group) => !showsOneOf(group, unfixed));
    await allDone();
    yield* waiting.splice(Math.max(next, 0), 1);
  }
}
