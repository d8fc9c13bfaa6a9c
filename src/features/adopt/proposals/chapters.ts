import { basename } from "node:path";
import type { Offer } from "../offer.ts";
import { failuresOf, hasGroups, missing, type Page } from "../page.ts";

/** Given the pages of one folder: they are numbered, and a later one lacks a folder or a file, or may lack a change to one. */
export function chapters(pages: readonly Page[]): Offer | undefined {
  const numbered = pages.filter((page) =>
    /^\D{0,10}\d/.test(basename(page.path)) && !hasGroups(page)
  );
  const hasWriter = numbered.slice(0, -1).flatMap(({ results }) => results)
    .some(({ status, step }) =>
      status === "passed" && step.adapter?.isShell && step.effects?.mayWrite
    );
  const isLacking = numbered.slice(1).flatMap(failuresOf).some((failure) =>
    failure.problem?.kind === "wrong-folder" || missing(failure, "file") ||
    (hasWriter && failure.problem?.kind === "wrong-output")
  );
  if (!isLacking) return undefined;
  const why = "numbered pages that build on each other";
  return { why, targets: [], options: { isolate: "folder" } };
}
