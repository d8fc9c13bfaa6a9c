/** Runs pages under offers, many at once. */
import type { Project } from "../../app/project.ts";
import type { ProjectRunOptions } from "../../app/run_project.ts";
import { delay, now } from "../../core/os/wait.ts";
import type { FileResult } from "../../report/results.ts";
import type { Entry } from "../baseline/entry.ts";
import { KnownFailures } from "../baseline/known_failures.ts";
import { configText } from "./config.ts";
import type { Run } from "./evidence.ts";
import { type Clause, idOf } from "./offer.ts";
import type { Prover, Trials } from "./prover.ts";
import { type Assignment, documentsIn } from "./reading.ts";
import { literalGlob } from "./scope.ts";
import { guardsFor } from "./skips.ts";
import { projectWith } from "./survey.ts";

/** Runs a project once. `doing` says why, for the user. */
export type Runner = (
  project: Project,
  doing: string,
  options?: ProjectRunOptions,
) => Promise<FileResult[]>;

/** For a command that is read on trial. One that takes longer goes into the baseline. */
const TRIAL_SECONDS = 10;

function withTimeout({ why, options }: Clause): Clause {
  const blocks = options.blocks?.map((rule) =>
    rule.paste || rule.prompt ? { ...rule, timeout: TRIAL_SECONDS } : rule
  );
  return { why, options: { ...options, blocks } };
}

export class TrialRunner {
  /** For each page, the run that read most of it. */
  readonly fullest = new Map<string, FileResult>();
  /** The commands that did not end, by their pages. None is waited for twice. */
  readonly #timeouts = new Map<string, Entry[]>();
  /** The places of those that have passed in some run. */
  readonly #passed = new Set<string>();

  constructor(readonly runner: Runner) {}

  /** Gives each page its own offers, and no others. */
  run(
    base: readonly Clause[],
    assignments: readonly Assignment[],
    doing: string,
    flags = {},
  ): Promise<Run> {
    const hasTimeout = base.some(({ options }) => options.timeout);
    // Modules share an interpreter only if one override serves them all.
    const keyOf = ({ offers }: Assignment) => offers.map(idOf).join();
    const alike = Map.groupBy(assignments, keyOf);
    const placements = [...alike.values()].map((some) => ({
      offers: hasTimeout ? some[0].offers : some[0].offers.map(withTimeout),
      files: some.flatMap(({ pages }) => pages)
        .map(({ path }) => literalGlob(path)),
    }));
    const documents = documentsIn(assignments);
    const config = configText(base, [...placements, ...guardsFor(documents)]);
    const paths = documents.map(({ page }) => page.path);
    return this.runUnder(config, paths, doing, flags);
  }

  async runUnder(config: string, paths: string[], doing: string, flags = {}) {
    const startedAt = now();
    const knownIn = (path: string) => this.#timeouts.get(path) ?? [];
    const results = paths.length === 0 ? [] : await this.runner(
      { ...await projectWith(config, paths, flags), baseline: undefined },
      doing,
      { knownFailuresOf: (documents) => new KnownFailures(documents, knownIn) },
    );
    for (const file of results) this.#note(file);
    const files = new Map(results.map((file) => [file.path, file]));
    return { files, startedAt, endedAt: now() };
  }

  /** Runs the next trial of every prover at once, until none has any left. */
  async drive(
    base: readonly Clause[],
    provers: readonly Prover[],
    trialsOf: (prover: Prover) => Trials,
  ): Promise<void> {
    const all = provers.map(trialsOf);
    let run: Run | undefined;
    while (true) {
      const next = all.flatMap((trials, at) => {
        const { value: trial } = trials.next(run!);
        return trial ? { ...trial, pages: provers[at].pages } : [];
      });
      if (next.length === 0) return;
      await delay(Math.max(...next.map((each) => each.notBefore ?? 0)) - now());
      const doing = [...new Set(next.map(({ doing }) => doing))].slice(0, 3);
      run = await this.run(base, next, doing.join("; "));
    }
  }

  #note(file: FileResult): void {
    const { path, commands } = file;
    if (commands.length >= (this.fullest.get(path)?.commands.length ?? 0)) {
      this.fullest.set(path, file);
    }
    for (const { line, status, problem, baselineMatch } of commands) {
      if (status === "passed") this.#passed.add(`${path}:${line}`);
      // If it has passed before, the fault is an offer's.
      if (this.#passed.has(`${path}:${line}`) || !baselineMatch) continue;
      if (problem?.kind !== "timeout") continue;
      const known = this.#timeouts.get(path) ?? [];
      this.#timeouts.set(path, [...known, baselineMatch.own]);
    }
  }
}
