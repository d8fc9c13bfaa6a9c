import type { Document } from "../core/read/read.ts";
import { type FileResult, isNewFailure } from "../report/results.ts";
import type { PageSite } from "./place_hints.ts";
import type { Project } from "./project.ts";

/** Adds what --adopt would try to each new failure and unread block. With neither, nothing is loaded. */
export async function hinted<
  File extends Pick<FileResult, "commands" | "unread">,
>(
  file: File,
  document: Document | undefined,
  { layers: [{ folder }] }: Project,
): Promise<File> {
  const isWanted = file.unread.length > 0 || file.commands.some(isNewFailure);
  if (!document || document.profile?.stepsOf || !isWanted) return file;
  const { withHints } = await import("../features/adopt/hints.ts");
  return withHints(file, document, folder);
}

/** Where a page's folder or home has caused a failure, the hint names the option that cures it. */
export async function withPlaceHints(
  file: FileResult,
  site: PageSite,
): Promise<FileResult> {
  if (!file.commands.some(isNewFailure)) return file;
  const { placeHint } = await import("./place_hints.ts");
  const commands = file.commands.map((result) => {
    const hint = isNewFailure(result) && placeHint(result, site);
    return hint ? { ...result, hint } : result;
  });
  return { ...file, commands };
}
