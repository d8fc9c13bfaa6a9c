/** What a run is worth, and whether another is worse. Pure. */
import { isExample, type Step } from "../../core/read/steps.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { onOwnRepository } from "./history.ts";
import { type Page, showsOutput } from "./page.ts";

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

export function resultsOf({ path }: Page, run: Run): readonly CommandResult[] {
  return run.files.get(path)?.commands ?? [];
}

/** A command that merely works counts only if the page ran it before any offer. What may match by luck, and the project's history, count for nothing. */
export function scoresOf(pages: readonly Page[]): Scores {
  const unsteady = onOwnRepository(pages);
  return new Map(pages.flatMap((page) => {
    const silent = page.document.steps.filter((step) =>
      isExample(step) && !showsOutput(step)
    );
    const lines = new Set(silent.map(({ line }) => line));
    const lucky = new Set(
      page.results.filter(drawsOnChance).map(({ step }) => step.scope.block),
    );
    return page.results.filter((each) =>
      !unsteady.has(each) && !lucky.has(each.step.scope.block)
    )
      .map(({ step, status, exitCode, isCompared }) => {
        const works = status === "passed" && !exitCode && lines.has(step.line);
        return [placeOf(page, step), isCompared ? MATCHES : Number(works)];
      });
  }));
}

export function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0);
}

/** Whether an output no longer matches, or the examples that score at least `least` are worth less in all. */
export function isWorse(after: Scores, before: Scores, least: number): boolean {
  const [now, then] = [after, before].map((scores) =>
    sum([...scores.values()].filter((score) => score >= least))
  );
  return now < then ||
    [...before].some(([at, score]) =>
      score === MATCHES && after.get(at) !== score
    );
}

/** Whether the config itself is at fault: a page cannot be read under it, or its setup fails. */
export function isBroken(pages: readonly Page[], { files }: Run): boolean {
  return pages.some(({ path }) =>
    files.get(path)?.error !== undefined ||
    files.get(path)?.commands.some(({ step, status }) =>
      step.kind === "setup" && step.isOption && status !== "passed"
    )
  );
}
