import type { Document } from "../core/read/read.ts";
import { type FileResult, isNewFailure } from "../report/results.ts";
import type { Project } from "./project.ts";

/** Adds what --adopt would try to each new failure and unread block. With neither, nothing is loaded. */
export async function hinted<
  File extends Pick<FileResult, "commands" | "unread">,
>(
  file: File,
  document: Document,
  { layers: [{ folder }] }: Project,
): Promise<File> {
  const isWanted = file.unread.length > 0 || file.commands.some(isNewFailure);
  if (document.profile?.stepsOf || !isWanted) return file;
  const { withHints } = await import("../features/adopt/hints.ts");
  return withHints(file, document, folder);
}
