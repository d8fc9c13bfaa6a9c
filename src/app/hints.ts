import { hasFailed } from "../core/judge/outcome.ts";
import type { Document } from "../core/read/read.ts";
import type { FileResult } from "../report/results.ts";
import type { Project } from "./project.ts";

/** Adds what --adopt would try to each new failure and unread block. With neither, nothing is loaded. */
export async function hinted<
  File extends Pick<FileResult, "commands" | "unread">,
>(
  file: File,
  document: Document | undefined,
  { layers: [{ folder }] }: Project,
): Promise<File> {
  const isWanted = file.unread.length > 0 ||
    file.commands.some((each) =>
      hasFailed(each) && !each.baselineMatch?.excuse
    );
  if (!document || document.profile || !isWanted) return file;
  const { withHints } = await import("../features/adopt/hints.ts");
  return withHints(file, document, folder);
}
