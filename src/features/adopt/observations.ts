/** Makes the baseline from several runs under one config. Pure. */
import type { Entry } from "../baseline/entry.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { drawsOnChance } from "./evidence.ts";
import { onOwnRepository } from "./history.ts";
import type { Page } from "./page.ts";

function identityOf({ kind: _, ...identity }: Entry): string {
  return JSON.stringify(identity);
}

/**
 * What failed in any run. It is flaky if it passed in another, or printed something else, which no fix could
 * record. So is each command on the `unsteadyLines`, even if it has always passed.
 */
export function entriesFrom(
  runs: readonly (readonly CommandResult[])[],
  unsteadyLines: ReadonlySet<number> = new Set(),
): Entry[] {
  const failed = new Map<string, Entry[]>();
  const outputs = new Map<string, string>();
  const unsteady = new Set<string>();
  for (const results of runs) {
    const entries: Entry[] = [];
    for (const { line, status, baselineMatch, actual } of results) {
      if (!baselineMatch) continue;
      const { own } = baselineMatch;
      const identity = identityOf(own);
      const isUnsteady = unsteadyLines.has(line) && own.kind !== "timeout";
      if (own.kind || isUnsteady) {
        entries.push({ ...own, kind: own.kind ?? "output" });
      }
      if (own.kind === "output" && !outputs.has(identity)) {
        outputs.set(identity, actual);
      }
      if (
        status === "passed" || isUnsteady ||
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

export class Observations {
  /** The runs of each page, by its path. */
  readonly #runs = new Map<string, (readonly CommandResult[])[]>();

  /** `tutorials` holds every page: alone, or with the other chapters. */
  constructor(readonly tutorials: readonly (readonly Page[])[]) {}

  add(files: readonly FileResult[]): void {
    for (const { path, commands } of files) {
      this.#runs.set(path, [...this.#runs.get(path) ?? [], commands]);
    }
  }

  /** The pages on which an output may have matched by luck, so that more runs are worth their time. */
  get lucky(): string[] {
    return [...this.#runs].filter(([, [results]]) =>
      results.some(({ isCompared }) => isCompared) &&
      results.some(drawsOnChance)
    ).map(([path]) => path);
  }

  get hasWrongNumber(): boolean {
    return [...this.#runs.values()].flat(2).some(({ problem, actual }) =>
      problem?.kind === "wrong-output" && /\d/.test(actual)
    );
  }

  /** Each page's known failures. */
  get entries(): Map<string, Entry[]> {
    const surveyed = new Map(this.tutorials.flatMap((pages) => {
      const views = pages.map((page) => (
        { ...page, results: this.#runs.get(page.path)?.at(-1) ?? [] }
      ));
      const own = onOwnRepository(views);
      return views.map(({ path, results }) => {
        const lines = results.filter((each) => own.has(each)).map(({ line }) =>
          line
        );
        return [path, entriesFrom(this.#runs.get(path) ?? [], new Set(lines))];
      });
    }));
    // A plain run may reach a page by another name, through a link.
    return new Map(
      [...this.#runs].map((
        [path, runs],
      ) => [path, surveyed.get(path) ?? entriesFrom(runs)]),
    );
  }
}
