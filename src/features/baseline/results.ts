/** Marks a file's known failures, and gives the entries that its results call for. Pure. */

import type { Entry } from "./entry.ts";
import type { CommandResult } from "../../report/results.ts";
import { hasFailed } from "../../core/judge/outcome.ts";

const READY =
  "this passes now: drop it from the baseline with --update-baseline";

function isBlocked({ baselineMatch }: CommandResult): boolean {
  return baselineMatch?.own.kind === "blocked";
}

/** Turns listed failures into `known`, fails what they newly block, and warns of listed commands that pass. */
export function withKnown(results: readonly CommandResult[]): CommandResult[] {
  const knownLines = new Set<number | undefined>();
  const used = new Set(
    results.map(({ baselineMatch }) => baselineMatch?.excuse),
  );
  return results.map((result) => {
    const { excuse, listed = [], hasOrphan, newlyBlockedBy } =
      result.baselineMatch ?? {};
    if (excuse && !isBlocked(result) && result.status !== "fixed") {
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
    return {
      ...result,
      // What passed beside a known failure does not fail because of it.
      ...knownLines.has(result.causedBy) && { causedBy: undefined },
      ...before &&
        {
          warning:
            `the baseline knows another kind of failure here (${before})`,
        },
    };
  });
}

/** The entries after a whole run of a file. A command that was skipped, or that is flaky, keeps its own. */
export function updated(results: readonly CommandResult[]): Entry[] {
  const flaky = new Set(
    results.flatMap(({ baselineMatch }) =>
      baselineMatch?.listed.filter(({ flaky }) => flaky).map(({ command }) =>
        command
      ) ?? []
    ),
  );
  return [
    ...new Set(
      results.flatMap(({ status, baselineMatch }): readonly Entry[] => {
        if (!baselineMatch || baselineMatch.excuse) {
          return baselineMatch?.excuse ? [baselineMatch.excuse] : [];
        }
        const { own, listed } = baselineMatch;
        return listed.filter(({ flaky: isFlaky, by }) =>
          by ? flaky.has(by) : isFlaky || status === "skipped"
        ).map((entry) =>
          entry.flaky && !entry.kind
            ? { ...own, kind: "output", flaky: true }
            : entry
        );
      }),
    ),
  ];
}
