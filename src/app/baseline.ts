/** Known failures. Pure: results go in, results and entries come out. */
import type { CommandResult } from "../report/results.ts";
import { hasFailed } from "../run/outcome.ts";

/** A command that is known to fail. It has no line, so that edits around it change nothing. */
export interface Entry {
  readonly command: string;
  /** Which of the file's commands with this text it is, from 1. */
  readonly occurrence: number;
  /** It fails only now and then, so a pass does not drop it. */
  readonly flaky?: boolean;
}

const READY =
  "this passes now: drop it from the baseline with --update-baseline";

function keyOf({ command, occurrence }: Entry): string {
  return `${occurrence} ${command}`;
}

/** Gives each of a file's commands, in order, its own entry and the one listed for it. */
export function entryFinder(
  entries: readonly Entry[],
): (command: string) => { own: Entry; listed?: Entry } {
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  const counts = new Map<string, number>();
  return (command) => {
    const own = { command, occurrence: (counts.get(command) ?? 0) + 1 };
    counts.set(command, own.occurrence);
    return { own, listed: byKey.get(keyOf(own)) };
  };
}

/** Turns listed failures into `known`, and warns of listed commands that pass. */
export function withKnown(
  results: readonly CommandResult[],
  entries: readonly Entry[],
): CommandResult[] {
  const find = entryFinder(entries);
  const knownLines = new Set<number | undefined>();
  return results.map((result) => {
    const { listed } = find(result.command);
    if (listed && hasFailed(result)) {
      knownLines.add(result.line);
      return { ...result, status: "known" };
    }
    if (listed && !listed.flaky && result.status === "passed") {
      const warning = result.warning ? `${result.warning}; ${READY}` : READY;
      return { ...result, warning };
    }
    // What passed beside a known failure does not fail because of it.
    return knownLines.has(result.causedBy)
      ? { ...result, causedBy: undefined }
      : result;
  });
}

/** The entries after a whole run of a file. A command that was skipped keeps its entry. */
export function updated(
  entries: readonly Entry[],
  results: readonly CommandResult[],
): Entry[] {
  const find = entryFinder(entries);
  return results.flatMap((result) => {
    const { own, listed } = find(result.command);
    if (hasFailed(result)) return [listed ?? own];
    const isKept = result.status === "skipped" ||
      (listed?.flaky && result.status === "passed");
    return listed && isKept ? [listed] : [];
  });
}

export function withoutFixed(
  entries: readonly Entry[],
  results: readonly CommandResult[],
): Entry[] {
  const find = entryFinder(entries);
  const fixed = new Set(results.map(({ command, status }) => {
    const { listed } = find(command);
    return status === "fixed" ? listed : undefined;
  }));
  return entries.filter((entry) => !fixed.has(entry));
}

/** What failed in any of several runs of one file; as flaky, if it passed in another. */
export function failedInAny(
  runs: readonly (readonly CommandResult[])[],
): Entry[] {
  const failed = new Map<string, Entry>();
  const passed = new Set<string>();
  for (const results of runs) {
    const find = entryFinder([]);
    for (const result of results) {
      const { own } = find(result.command);
      if (hasFailed(result)) failed.set(keyOf(own), own);
      if (result.status === "passed") passed.add(keyOf(own));
    }
  }
  return [...failed].map(([key, entry]) =>
    passed.has(key) ? { ...entry, flaky: true } : entry
  );
}
