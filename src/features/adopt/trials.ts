/** Runs pages under offers, many at once. */
import type { Entry } from "../baseline/entry.ts";
import { now } from "../../core/os/wait.ts";
import { isExample } from "../../core/read/steps.ts";
import type { FileResult } from "../../report/results.ts";
import { configFor, type Placement } from "./config.ts";
import type { Config } from "./config_text.ts";
import type { Run } from "./evidence.ts";
import { idOf, type Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import type { Prover, Trials } from "./prover.ts";
import { pageUnder } from "./reading.ts";
import { literalGlob } from "./scope.ts";
import { exceptionsFor, markedSkips } from "./skips.ts";

/** Runs these pages once under a config. `doing` says why, for the user. */
export type Runner = (
  config: Config,
  paths: readonly string[],
  doing: string,
  knownIn: (path: string) => readonly Entry[],
) => Promise<FileResult[]>;

/** Some pages, and the offers that they have. */
export interface Assignment {
  readonly pages: readonly Page[];
  readonly offers: readonly Offer[];
}

/** For a command that is read on trial. One that takes longer goes into the baseline. */
const TRIAL_SECONDS = 10;

function stepsOf(assignments: readonly Assignment[]) {
  return assignments.flatMap(({ pages, offers }) =>
    pages.map((page) => ({ page, steps: pageUnder(page, offers) }))
  );
}

/** The paths of the pages that have an example. */
export function documentsIn(assignments: readonly Assignment[]): string[] {
  return stepsOf(assignments).filter(({ steps }) => steps.some(isExample))
    .map(({ page }) => page.path);
}

/** Waits until the latest of these times. */
export function pauseUntil(times: readonly number[]): Promise<void> {
  const last = times.reduce((a, b) => Math.max(a, b), 0);
  return new Promise((done) => setTimeout(done, Math.max(0, last - now())));
}

/** The skips and the exceptions that these offers call for. They must stand last. */
export function guardsFor(assignments: readonly Assignment[]): Placement[] {
  const all = stepsOf(assignments);
  const { paths, offers } = exceptionsFor(all);
  return [{ offers: markedSkips(all) }, {
    offers,
    files: paths.map(literalGlob),
  }];
}

function withTimeout(offer: Offer): Offer {
  const blocks = offer.options.blocks?.map((rule) =>
    rule.paste || rule.prompt ? { ...rule, timeout: TRIAL_SECONDS } : rule
  );
  return blocks ? { ...offer, options: { ...offer.options, blocks } } : offer;
}

export class TrialRunner {
  /** The commands that did not end, by their pages. None is waited for twice. */
  readonly #timeouts = new Map<string, Entry[]>();
  /** The places of those that have ended in some run. */
  readonly #ended = new Set<string>();

  constructor(readonly runner: Runner) {}

  /** Gives each page its own offers, and no others. */
  run(
    base: Config,
    assignments: readonly Assignment[],
    doing: string,
  ): Promise<Run> {
    // Modules share an interpreter only if one override serves them all.
    const alike = Map.groupBy(
      assignments,
      ({ offers }) => offers.map(idOf).join(),
    );
    const placements = [...alike.values()].map((some) => ({
      offers: "timeout" in base
        ? some[0].offers
        : some[0].offers.map(withTimeout),
      files: some.flatMap(({ pages }) => pages).map(({ path }) =>
        literalGlob(path)
      ),
    }));
    const config = configFor(base, [...placements, ...guardsFor(assignments)]);
    return this.runUnder(config, documentsIn(assignments), doing);
  }

  async runUnder(
    config: Config,
    paths: readonly string[],
    doing: string,
  ): Promise<Run> {
    const startedAt = now();
    const knownIn = (path: string) => this.#timeouts.get(path) ?? [];
    const files = paths.length === 0
      ? []
      : await this.runner(config, paths, doing, knownIn);
    files.forEach((file) => this.#noteTimeouts(file));
    const byPath = new Map(files.map((file) => [file.path, file]));
    return { files: byPath, startedAt, endedAt: now() };
  }

  /** Runs the next trial of every prover at once, until none has any left. */
  async drive(
    base: Config,
    provers: readonly Prover[],
    trialsOf: (prover: Prover) => Trials,
  ): Promise<void> {
    let waiting = provers.map((prover) => ({
      prover,
      trials: trialsOf(prover),
    }));
    let run: Run | undefined;
    while (true) {
      const next = waiting.flatMap((each) => {
        const { value: trial } = each.trials.next(run!);
        return trial ? { ...each, ...trial, pages: each.prover.pages } : [];
      });
      if (next.length === 0) return;
      await pauseUntil(next.map(({ notBefore = 0 }) => notBefore));
      const doing = [...new Set(next.map(({ doing }) => doing))].slice(0, 3);
      run = await this.run(base, next, doing.join("; "));
      waiting = next;
    }
  }

  #noteTimeouts({ path, commands }: FileResult): void {
    for (const { line, status, problem, baselineMatch } of commands) {
      if (status === "passed") this.#ended.add(`${path}:${line}`);
      // If it has worked before, the fault is an offer's.
      if (problem?.kind !== "timeout" || this.#ended.has(`${path}:${line}`)) {
        continue;
      }
      const known = this.#timeouts.get(path) ?? [];
      if (baselineMatch) {
        this.#timeouts.set(path, [...known, baselineMatch.own]);
      }
    }
  }
}
