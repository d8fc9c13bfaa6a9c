/** What a run of one page says about its offers. Pure. */
import type { CommandResult } from "../../report/results.ts";
import type { Offer } from "./offer.ts";
import { isMiss, keyOf } from "./page.ts";

export interface Run {
  readonly results: readonly CommandResult[];
  /** Why the page could not be read or run. */
  readonly error?: string;
  readonly startedAt: number;
  readonly endedAt: number;
}

export type Results = ReadonlyMap<string, CommandResult>;

export function byKey({ results }: Run): Results {
  return new Map(results.map((result) => [keyOf(result.step), result]));
}

export function comparedIn({ results }: Run): string[] {
  return results.flatMap(({ isCompared, step }) =>
    isCompared ? keyOf(step) : []
  );
}

/** What a run has that could be lost: each output that matches, and each command that works. */
export function gainsOf({ results }: Run, onlyOutputs = false): string[] {
  return results.flatMap(({ status, isCompared, exitCode, step }) => {
    if (isCompared) return [`matches ${keyOf(step)}`, `works ${keyOf(step)}`];
    // One that fails in silence passes too.
    return status === "passed" && !exitCode && !onlyOutputs
      ? `works ${keyOf(step)}`
      : [];
  });
}

/** How a command fared, without the text of its output. */
export function fateOf(result: CommandResult | undefined): string {
  const { status, isCompared, exitCode, problem } = result ?? {};
  return JSON.stringify([status, isCompared, exitCode, problem]);
}

/** The targets that do what the offer was made for. */
export function provedTargets(
  { targets, needsNoOutput }: Offer,
  results: Results,
): string[] {
  return targets.map(keyOf).filter((key) => {
    const result = results.get(key);
    return needsNoOutput ? result?.status === "passed" : result?.isCompared;
  });
}

/** Whether its targets have an output to compare only because of it. */
export function readsItsTargets(
  { steps = [], selections = [], targets }: Offer,
): boolean {
  return steps.includes(targets[0]) ||
    selections.some(({ directive }) => directive.output);
}

/** The offers that a run does not prove by itself: their targets fail, or another offer may have mended them. */
export function doubtful(offers: readonly Offer[], results: Results): Offer[] {
  const proofs = offers.map((offer) => provedTargets(offer, results));
  const lastFor = new Map(
    proofs.flatMap((keys, at) => keys.map((key) => [key, at])),
  );
  const widest = offers.find(({ options }) => options);
  return offers.filter((offer, at) => {
    if (readsItsTargets(offer)) return proofs[at].length === 0;
    const hasRival = offer.options
      ? offer !== widest && !offer.isDirect
      : offer.steps && offers.length > 1;
    return hasRival || !proofs[at].some((key) => lastFor.get(key) === at);
  });
}

/** The commands that ran well and printed a wrong output, each with all that it printed so. */
function missesIn(runs: readonly Run[]): Map<string, Set<string>> {
  const misses = Map.groupBy(
    runs.flatMap(({ results }) => results).filter(isMiss),
    ({ step }) => keyOf(step),
  );
  return new Map(
    [...misses].map((
      [key, all],
    ) => [key, new Set(all.map(({ actual }) => actual))]),
  );
}

/** The commands whose output is wrong in this run, and has been wrong in another way, so that a match was luck. */
export function unluckyIn(run: Run, all: readonly Run[]): string[] {
  const misses = missesIn(all);
  return run.results.filter(isMiss).map(({ step }) => keyOf(step))
    .filter((key) => (misses.get(key)?.size ?? 0) > 1);
}

/** The commands that ran well in a trial, and steadily printed something else than the page shows, but fare otherwise in the end. */
export function nearMissesIn(
  trial: Run,
  last: Run,
  all: readonly Run[],
): CommandResult[] {
  const final = byKey(last);
  const misses = missesIn(all);
  return trial.results.filter((result) => {
    const key = keyOf(result.step);
    return isMiss(result) && fateOf(result) !== fateOf(final.get(key)) &&
      misses.get(key)?.size === 1;
  });
}

/** The commands that work only under an offer, and whose wrong output may be its doing. */
export function misledIn(
  offers: readonly Offer[],
  first: Run,
  last: Run,
): CommandResult[] {
  const before = byKey(first);
  const tests = new Set(offers.flatMap(({ misleads }) => misleads ?? []));
  return last.results.filter((result) => {
    const { step, status, exitCode } = result;
    return status === "failed" && exitCode === 0 &&
      fateOf(result) !== fateOf(before.get(keyOf(step))) &&
      [...tests].some((misleads) => misleads(result, last.results));
  });
}

/** The outputs that each offer has won: its own targets, and for the first with options, all that no other claims. */
export function winningsOf(
  offers: readonly Offer[],
  first: Run,
  last: Run,
): Map<Offer, CommandResult[]> {
  const results = byKey(last);
  const unclaimed = new Set(comparedIn(last));
  comparedIn(first).forEach((key) => unclaimed.delete(key));
  const won = offers.map((offer) =>
    provedTargets({ ...offer, needsNoOutput: false }, results)
  );
  won.flat().forEach((key) => unclaimed.delete(key));
  const widest = offers.find(({ options }) => options) ?? offers[0];
  return new Map(offers.map((offer, at) => [
    offer,
    [...won[at], ...offer === widest ? unclaimed : []]
      .flatMap((key) => results.get(key) ?? []),
  ]));
}
