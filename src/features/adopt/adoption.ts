/** Takes all the pages of a project through their trials, side by side. */
import { dirname, extname } from "node:path";
import type { Entry } from "../baseline/entry.ts";
import { listOf } from "../../core/config/settings.ts";
import { now } from "../../core/os/wait.ts";
import { isExample } from "../../core/read/steps.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { configFor, type ConfigOptions } from "./config.ts";
import { type Config, Noted, plain } from "./config_text.ts";
import type { Run } from "./evidence.ts";
import { entriesFrom, mayBeLucky } from "./known.ts";
import { idOf, type Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import { chapters } from "./proposals/chapters.ts";
import { APART_MS, Prover, type Trial } from "./prover.ts";
import { reasonIn, Scope } from "./scope.ts";

/** A project that is to be adopted. */
export interface Survey {
  readonly pages: readonly Page[];
  /** Why each other document is left out. */
  readonly left: ReadonlyMap<string, string>;
  /** The paths that the user named. */
  readonly named: readonly string[];
  /** The options that need no proof. */
  readonly base: Config;
}

/** Runs these pages once under a config. `doing` says why, for the user. */
export type Runner = (
  config: Config,
  paths: readonly string[],
  doing: string,
) => Promise<FileResult[]>;

type Trials = Generator<Trial, void, Run>;

/** An option that this many pages need goes to their like too, to keep the config short. */
const MANY_PAGES = 6;
/** With the other runs, a coin toss then escapes the baseline once in a thousand times. */
const MOST_RERUNS = 7;
/** For a block that is read on trial. One that takes longer stays unread. */
const TRIAL_SECONDS = 10;
const LEAST_RERUN_MS = 3000;

function pause(until: number): Promise<void> {
  return new Promise((done) => setTimeout(done, Math.max(0, until - now())));
}

function hasExamples({ steps }: Trial): boolean {
  return steps.some(isExample);
}

function countCompared(provers: readonly Prover[]): number {
  return provers.flatMap(({ run }) => run.results)
    .filter(({ isCompared }) => isCompared).length;
}

export class Adoption {
  readonly #survey: Survey;
  readonly #left: Map<string, string>;
  readonly #provers: Map<string, Prover>;
  /** The runs of each page under its final offers. */
  readonly #runs = new Map<string, (readonly CommandResult[])[]>();

  constructor(survey: Survey) {
    this.#survey = survey;
    this.#left = new Map(survey.left);
    this.#provers = new Map(
      survey.pages.map((page) => [page.path, new Prover(page)]),
    );
  }

  /** Whether any page has an example, or a block to try. */
  get hasWork(): boolean {
    return [...this.#provers.values()].some((prover) =>
      hasExamples(prover.trialOf()) || hasExamples(prover.firstTrial())
    );
  }

  /** The config of the first trials, in which nothing is proved. */
  get proposal(): Config {
    return this.#configUnder(
      new Map(
        [...this.#provers].map(([path, prover]) => [path, prover.firstTrial()]),
      ),
    );
  }

  /** The config that has been proved; none if no page has an example under it. */
  get config(): Config | undefined {
    const winnings = [...this.#provers.values()].flatMap((
      prover,
    ) => [...prover.winnings]);
    return this.#paths.length > 0
      ? this.#configUnder(new Map(), { winnings: new Map(winnings) })
      : undefined;
  }

  /** The pages that turned out not to run, each with the reason. */
  get excluded(): string[] {
    return [...this.#left].filter(([path]) => !this.#survey.left.has(path))
      .map(([path, why]) => `${path}: ${why}`);
  }

  get nearMisses(): Map<string, readonly CommandResult[]> {
    return new Map(
      [...this.#provers].map(([path, { nearMisses }]) => [path, nearMisses]),
    );
  }

  /** Each page's known failures. */
  get entries(): Map<string, Entry[]> {
    return new Map(
      [...this.#runs].map(([path, runs]) => [path, entriesFrom(runs)]),
    );
  }

  /** Takes note of a run under the final config. */
  record(files: readonly FileResult[]): void {
    for (const { path, commands } of files) {
      this.#runs.set(path, [...this.#runs.get(path) ?? [], commands]);
    }
  }

  async prove(run: Runner): Promise<void> {
    await this.#drive(run, this.#provers, (prover) => prover.start());
    for (const [path, { run: { error } }] of this.#provers) {
      if (error !== undefined) this.#exclude(path, error);
    }
    await this.#joinChapters(run);
    await this.#drive(run, this.#provers, (prover) => prover.prove());
    await this.#share(run);
    await this.#confirm(run);
  }

  get #paths(): string[] {
    return [...this.#provers].filter(([, prover]) =>
      hasExamples(prover.trialOf())
    )
      .map(([path]) => path);
  }

  #exclude(path: string, error: string): void {
    this.#left.set(path, reasonIn(path, error));
    this.#provers.delete(path);
    this.#runs.delete(path);
  }

  /** The config with these trials, and for the other pages, the offers that they have. */
  #configUnder(
    trials: ReadonlyMap<string, Trial>,
    options?: ConfigOptions,
  ): Config {
    const { base, named } = this.#survey;
    const drafts = [...this.#provers].map(([path, prover]) => ({
      path,
      samples: prover.page.samples,
      ...trials.get(path) ?? prover.trialOf(),
    }));
    const documents = drafts.filter(hasExamples).map(({ path }) => path);
    const scope = new Scope(documents, named);
    const own = scope.config(this.#left);
    const asked = listOf(plain(base.exclude)).map((value) =>
      new Noted(value, "from --exclude")
    );
    const exclude = [...asked, ...listOf(own.exclude)];
    return configFor(
      { ...own, ...base, ...exclude.length > 0 && { exclude } },
      drafts.filter(({ path }) => scope.takes(path)),
      options,
    );
  }

  /** Runs the next trial of every page at once, until none has any left. */
  async #drive(
    run: Runner,
    provers: ReadonlyMap<string, Prover>,
    trialsOf: (prover: Prover) => Trials,
  ): Promise<void> {
    const all = new Map(
      [...provers].map(([path, prover]) => [path, trialsOf(prover)]),
    );
    const trials = new Map<string, Trial>();
    const advance = (path: string, run?: Run) => {
      const { value } = all.get(path)!.next(run!);
      if (value) trials.set(path, value);
      else trials.delete(path);
    };
    for (const path of all.keys()) advance(path);
    while (trials.size > 0) {
      const waiting = [...trials.values()];
      await pause(
        waiting.reduce(
          (last, { notBefore = 0 }) => Math.max(last, notBefore),
          0,
        ),
      );
      const doing = [...new Set(waiting.map(({ doing }) => doing))].slice(0, 3)
        .join("; ");
      const startedAt = now();
      const files = await run(
        this.#configUnder(trials, {
          timeout: "timeout" in this.#survey.base ? undefined : TRIAL_SECONDS,
        }),
        [...trials.keys()],
        doing,
      );
      const byPath = new Map(files.map((file) => [file.path, file]));
      const endedAt = now();
      for (const path of [...trials.keys()]) {
        const { commands: results = [], error } = byPath.get(path) ?? {};
        advance(path, { results, error, startedAt, endedAt });
      }
    }
  }

  /** Pages that build on each other are proved as one, since each changes those after it. */
  async #joinChapters(run: Runner): Promise<void> {
    const folders = Map.groupBy(this.#paths, (path) => dirname(path));
    for (const paths of folders.values()) {
      const apart = paths.map((path) => this.#provers.get(path)!);
      const offer = chapters(apart.map(({ view }) => view));
      if (!offer) continue;
      const joined = apart.map((prover) => prover.under({ ...offer }));
      const provers = new Map(
        joined.map((prover) => [prover.page.path, prover]),
      );
      await this.#drive(run, provers, (prover) => prover.start());
      const isBetter = countCompared(joined) > countCompared(apart) &&
        apart.every((prover, at) => !prover.isHarmedBy(joined[at].run));
      if (isBetter) {
        provers.forEach((prover, path) => this.#provers.set(path, prover));
      }
    }
  }

  /** Gives a setup or flags that many pages need to the other pages of their kind. */
  async #share(run: Runner): Promise<void> {
    const kindOf = (path: string) => `${path.split("/")[0]} ${extname(path)}`;
    const shared = new Map<string, Offer[]>();
    for (const paths of Map.groupBy(this.#paths, kindOf).values()) {
      const offersOf = (path: string) => this.#provers.get(path)!.offers;
      const held = paths.flatMap(offersOf).filter(({ options, selections }) =>
        !selections &&
        (options?.setup || options?.["doctest-flags"] || options?.path)
      );
      for (const [id, [offer, ...others]] of Map.groupBy(held, idOf)) {
        if (others.length + 1 < MANY_PAGES) continue;
        for (const path of paths) {
          if (offersOf(path).some((own) => idOf(own) === id)) continue;
          shared.set(path, [...shared.get(path) ?? [], {
            ...offer,
            targets: [],
          }]);
        }
      }
    }
    const provers = new Map(
      [...this.#provers].filter(([path]) => shared.has(path)),
    );
    await this.#drive(
      run,
      provers,
      (prover) => prover.share(shared.get(prover.page.path)!),
    );
  }

  /** Runs the pages again, to find the failures that come and go. */
  async #confirm(run: Runner): Promise<void> {
    const paths = this.#paths;
    if (paths.length === 0) return;
    const latest = paths.map((path) => this.#provers.get(path)!.run);
    paths.forEach((path, at) => this.#runs.set(path, [latest[at].results]));
    const wrong = latest.filter(({ results }) =>
      results.some(({ problem, actual }) =>
        problem?.kind === "wrong-output" && /\d/.test(actual)
      )
    );
    await pause(
      wrong.reduce(
        (last, { endedAt }) => Math.max(last, endedAt + APART_MS),
        0,
      ),
    );
    const config = this.#configUnder(new Map());
    const startedAt = now();
    const files = await run(config, paths, "again, to see what comes and goes");
    this.record(files);
    for (const { path, error } of files) {
      if (error !== undefined) this.#exclude(path, error);
    }
    const deadline = now() + Math.max(LEAST_RERUN_MS, (now() - startedAt) / 2);
    const lucky = files.filter(({ commands, error }) =>
      !error && mayBeLucky(commands)
    )
      .map(({ path }) => path);
    for (
      let count = 0;
      lucky.length > 0 && count < MOST_RERUNS && now() < deadline;
      count++
    ) {
      this.record(await run(config, lucky, "again, since they draw on chance"));
    }
  }
}
