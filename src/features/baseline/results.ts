/** Marks a file's known failures, and gives the entries that its results call for. Pure. */

import type { Entry } from "./entry.ts";
import { type BaselineChange, lineOf } from "./file.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { hasFailed } from "../../core/judge/outcome.ts";

const READY =
  "this passes now: drop it from the baseline with --update-baseline";

/** Turns listed failures into `known`, fails what they newly block, and warns of listed commands that pass. */
export function withKnown(file: FileResult): FileResult {
  const { commands: results } = file;
  const knownLines = new Set<number | undefined>();
  const used = new Set(
    results.map(({ baselineMatch }) => baselineMatch?.excuse),
  );
  const commands = results.map((result): CommandResult => {
    const { excuse, listed = [], hasOrphan, newlyBlockedBy } =
      result.baselineMatch ?? {};
    if (excuse && excuse.kind !== "blocked" && result.status !== "fixed") {
      knownLines.add(result.line);
      return { ...result, status: "known" };
    }
    if (newlyBlockedBy) {
      return {
        ...result,
        status: "failed",
        reason:
          `it cannot run, and the baseline does not say so: ${result.reason}`,
        hint:
          `mend line ${newlyBlockedBy.line}, or accept this with --update-baseline`,
      };
    }
    const isStale = (entry: Entry) =>
      !entry.flaky && !entry.by && !used.has(entry);
    if (result.status === "passed" && (hasOrphan || listed.some(isStale))) {
      const warning = result.warning ? `${result.warning}; ${READY}` : READY;
      return { ...result, warning };
    }
    const before = hasFailed(result) && listed.find(isStale)?.kind;
    const warning = before
      ? `the baseline knows another kind of failure here (${before})`
      : result.warning;
    // What passed beside a known failure does not fail because of it.
    const causedBy = knownLines.has(result.causedBy)
      ? undefined
      : result.causedBy;
    return { ...result, warning, causedBy };
  });
  return { ...file, commands };
}

/** The entries after a whole run of a file. A command that was skipped, or that is flaky, keeps its own. */
function updated(results: readonly CommandResult[]): Entry[] {
  const flaky = new Set(
    results.flatMap(({ baselineMatch }) => baselineMatch?.listed ?? [])
      .filter((entry) => entry.flaky).map(({ command }) => command),
  );
  const entries = results.flatMap(({ status, baselineMatch }): Entry[] => {
    if (!baselineMatch) return [];
    const { own, listed, excuse } = baselineMatch;
    if (excuse) return [excuse];
    return listed.filter((entry) =>
      entry.by ? flaky.has(entry.by) : entry.flaky || status === "skipped"
    ).map((entry) =>
      entry.flaky && !entry.kind
        ? { ...own, kind: "output", flaky: true }
        : entry
    );
  });
  return [...new Set(entries)];
}

/** What a run of a file changes: all its entries under `--update-baseline`, and otherwise those that were fixed. */
export function changeAfter(
  { path, commands, error }: FileResult,
  isUpdating = false,
): BaselineChange[] {
  // A file that did not run to its end says nothing of its later entries.
  if (isUpdating && !error) return [[path, () => updated(commands)]];
  const fixed = new Set(
    commands.flatMap(({ status, baselineMatch }) =>
      status === "fixed" && baselineMatch?.excuse || []
    ).map(lineOf),
  );
  const isLeft = (entry: Entry) => !fixed.has(lineOf(entry));
  return fixed.size > 0 ? [[path, (entries) => entries.filter(isLeft)]] : [];
}
