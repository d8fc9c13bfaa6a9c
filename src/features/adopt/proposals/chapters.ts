/** The proposal for pages that build on each other. They are proved as one, since each changes those after it. */
import { mayWrite } from "../../../../shells/posix/effects.ts";
import { basename, dirname } from "node:path";
import { isChapter } from "../../../core/read/read.ts";
import type { Offer } from "../offer.ts";
import type { Page } from "../page.ts";

/** Whether the pages are numbered, one may write a file, and a later one fails. */
function isTutorial(pages: readonly Page[]): boolean {
  const numbered = pages.filter(({ path }) =>
    /^\D{0,10}\d/.test(basename(path))
  );
  const writer = numbered.findIndex(({ results }) =>
    results.some(({ status, step }) =>
      status === "passed" && step.adapter?.isShell && mayWrite(step.effects)
    )
  );
  return writer !== -1 &&
    numbered.slice(writer + 1).some(({ failures }) => failures.length > 0);
}

/** The chapters of each tutorial together, and every other page alone. */
export function byTutorial(pages: readonly Page[]): Page[][] {
  const folders = Map.groupBy(
    pages,
    (page) => page.isSource ? page.path : dirname(page.path),
  );
  return [...folders.values()].flatMap((some) =>
    isTutorial(some) || some.some(({ document }) => isChapter(document))
      ? [some]
      : some.map((page) => [page])
  );
}

export function chapters(page: Page): Offer {
  return {
    why: "numbered pages that build on each other",
    targets: page.failures.map(({ step }) => step),
    options: { isolate: "folder" },
    isLocal: true,
  };
}
