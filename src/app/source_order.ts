import { realPathOf } from "../core/os/text_file.ts";
import { fileShownBy } from "../core/run/source_file.ts";
import type { FileResult } from "../report/results.ts";
import type { Group } from "./groups.ts";
import type { Project } from "./project.ts";

/** The real paths of the files that the group's `source=` blocks show. */
function filesShownIn({ documents }: Group): string[] {
  return documents.flatMap(({ steps }) => steps).flatMap((step) =>
    step.kind === "source" ? realPathOf(fileShownBy(step).path) : []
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
  const checked = new Set(files.map(({ path }) => realPathOf(path)));
  const waiting = new Map<Group, string[]>();
  for await (const group of groups) {
    const shown = "documents" in group ? filesShownIn(group) : [];
    if (shown.some((path) => checked.has(path))) {
      waiting.set(group as Group, shown);
    } else yield group;
  }
  while (waiting.size > 0) {
    const unfixed = [...waiting.keys()].flatMap(({ documents }) => documents)
      .map(({ path }) => realPathOf(path));
    const [next] = [...waiting].find(([, shown]) =>
      !shown.some((path) =>
        unfixed.includes(path)
      )
    ) ?? [...waiting][0];
    waiting.delete(next);
    await allDone();
    yield next;
  }
}
