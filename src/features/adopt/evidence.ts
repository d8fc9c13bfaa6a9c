/** What a run is worth, and whether another is worse. Pure. */
import { isExample, type Step } from "../../core/read/steps.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { onOwnRepository } from "./history.ts";
import { type Page, showsOutput, withResults } from "./page.ts";

export interface Run {
  /** By their paths. A page with no example is absent. */
  readonly files: ReadonlyMap<string, FileResult>;
  readonly startedAt: number;
  readonly endedAt: number;
}

/** What each example is worth, by its place. */
export type Scores = ReadonlyMap<string, number>;

/** An output that matches counts for more than any number of commands that only work. */
export const MATCHES = 1e6;

const CHANCE = /(?<![a-z])rand|random|shuf|\b(sample|choices?)\(/i;

export function drawsOnChance({ exitCode, command }: CommandResult): boolean {
  return exitCode === 0 && CHANCE.test(command);
}

/** Names an example in every reading of its page. */
export function placeOf({ path }: Page, { line }: Step): string {
  return `${path}:${line}`;
}

/** The pages with the results of a run, and of those that came well before it. */
export function pagesAfter(
  pages: readonly Page[],
  run: Pick<Run, "files">,
  earlier: readonly Run[] = [],
): Page[] {
  return pages.map((page) => {
    const resultsIn = ({ files }: typeof run) =>
      files.get(page.path)?.commands ?? [];
    return withResults(page, resultsIn(run), earlier.flatMap(resultsIn));
  });
}

/** A command that merely works counts only if the page ran it before any offer. What may match by luck, and the project's history, count for nothing. */
export function scoresOf(pages: readonly Page[]): Scores {
  const unsteady = onOwnRepository(pages);
  const scores = new Map<string, number>();
  for (const page of pages) {
    const silent = new Set(
      page.document.steps.filter(isExample)
        .flatMap((step) => showsOutput(step) ? [] : step.line),
    );
    const lucky = new Set(
      page.results.filter(drawsOnChance).map(({ step }) => step.scope.block),
    );
    for (const result of page.results) {
      const { step, status, exitCode, isCompared } = result;
      if (unsteady.has(result) || lucky.has(step.scope.block)) continue;
      const works = status === "passed" && !exitCode && silent.has(step.line);
      scores.set(placeOf(page, step), isCompared ? MATCHES : Number(works));
    }
  }
  return scores;
}

export function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0);
}

/** Whether an output no longer matches, or the examples that score at least `least` are worth less in all. */
export function isWorse(after: Scores, before: Scores, least: number): boolean {
  const worthOf = (scores: Scores) =>
    sum([...scores.values()].filter((score) => score >= least));
  const isLost = ([place, score]: [string, number]) =>
    score === MATCHES && after.get(place) !== score;
  return worthOf(after) < worthOf(before) || [...before].some(isLost);
}

/** Whether the config itself is at fault: a page cannot be read under it, or its setup fails. */
export function isBroken(pages: readonly Page[], { files }: Run): boolean {
  const isFailedSetup = ({ step, status }: CommandResult) =>
    step.kind === "setup" && step.isOption && status !== "passed";
  return pages.map(({ path }) => files.get(path))
    .some((file) => file?.error || file?.commands.some(isFailedSetup));
}
