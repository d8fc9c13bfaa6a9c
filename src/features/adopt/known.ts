/** The baseline's entries for one page, from several runs of it. Pure. */
import type { Entry } from "../baseline/entry.ts";
import { hasFailed } from "../../core/judge/outcome.ts";
import type { CommandResult } from "../../report/results.ts";

function identityOf({ kind: _, ...identity }: Entry): string {
  return JSON.stringify(identity);
}

/** What failed in any run. It is flaky if it passed in another, or printed something else, which no fix could record. */
export function entriesFrom(
  runs: readonly (readonly CommandResult[])[],
): Entry[] {
  const failed = new Map<string, Entry[]>();
  const outputs = new Map<string, string>();
  const unsteady = new Set<string>();
  for (const results of runs) {
    const entries: Entry[] = [];
    for (const result of results) {
      const { status, baselineMatch, actual } = result;
      if (!baselineMatch) continue;
      const { own } = baselineMatch;
      const identity = identityOf(own);
      if (hasFailed(result) || status === "known" || own.kind === "blocked") {
        entries.push(own);
      }
      if (own.kind === "output" && !outputs.has(identity)) {
        outputs.set(identity, actual);
      }
      if (
        status === "passed" ||
        (own.kind === "output" && outputs.get(identity) !== actual)
      ) unsteady.add(identity);
    }
    for (
      const [key, equal] of Map.groupBy(entries, (each) => JSON.stringify(each))
    ) {
      if (equal.length > (failed.get(key)?.length ?? 0)) failed.set(key, equal);
    }
  }
  return [...failed.values()].flat().map((entry) =>
    unsteady.has(identityOf(entry)) ? { ...entry, flaky: true } : entry
  );
}

const CHANCE = /(?<![a-z])rand|random|shuf|\.(sample|choices?)\b/i;

/** Whether a command that matched seems to draw on chance, so that more runs are worth their time. */
export function mayBeLucky(results: readonly CommandResult[]): boolean {
  return results.some(({ isCompared }) => isCompared) &&
    results.some(({ status, command }) =>
      status === "passed" && CHANCE.test(command)
    );
}
