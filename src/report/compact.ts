import { hasFailed } from "../core/judge/outcome.ts";
import type { FileResult } from "./results.ts";
import { oneLine } from "./text.ts";

/** A line for each of a document's failures, as a compiler would write it. */
export function compactFile(
  { path, commands, unread, failsUnread }: FileResult,
): string[] {
  return [
    ...commands.filter(hasFailed),
    ...(failsUnread ? unread : []).map(({ line, reason }) => ({
      line,
      reason: `this block is not read: ${reason}`,
    })),
  ].map(({ line, reason }) => oneLine(`${path}:${line}: ${reason}`));
}
