/** Takes all the pages of a project through their trials, and makes one config of what helped. */
import { now } from "../../core/os/wait.ts";
import { configFor, optionsOf } from "./config.ts";
import { type Config, plain } from "./config_text.ts";
import { resultsOf, type Run } from "./evidence.ts";
import { Observations } from "./observations.ts";
import { distinct, idOf } from "./offer.ts";
import type { Page } from "./page.ts";
import { fittingConfig, worthsOf } from "./placement.ts";
import { offersFor, PROJECT_PROPOSALS } from "./proposals.ts";
import { byTutorial, chapters } from "./proposals/chapters.ts";
import { APART_MS, Prover } from "./prover.ts";
import {
  IGNORED,
  mayRunInPytest,
  OBEYS_COLLECT_IGNORE,
  UNDER_PYTEST,
} from "./pytest.ts";
import { type ProjectPaths, reasonIn, scopeOf } from "./scope.ts";
import {
  type Assignment,
  documentsIn,
  guardsFor,
  pauseUntil,
  type Runner,
  TrialRunner,
} from "./trials.ts";

/** A project that is to be adopted. */
export interface Survey extends ProjectPaths {
  /** The documents that have a code block. */
  readonly pages: readonly Page[];
  /** The options that need no proof. */
  readonly base: Config;
}

/** What has been proved. */
export interface Adopted {
  /** Absent if no page has an example. */
  readonly config?: Config;
  /** Why each file or folder is left out. */
  readonly left: ReadonlyMap<string, string>;
  readonly log: Observations;
}

/** With the other runs, a coin toss then escapes the baseline once in a thousand times. */
const MOST_RERUNS = 7;
const LEAST_RERUN_MS = 3000;

/** The config of what can be offered without a run, in which nothing is proved; none if no page would have an example. */
export function untriedConfig(survey: Survey): Config | undefined {
  const offers = distinct(survey.pages.flatMap((page) => offersFor(page)));
  const assignments = [{ pages: survey.pages, offers }];
  const documents = documentsIn(assignments);
  if (documents.length === 0) return undefined;
  const { config } = scopeOf(documents, survey, survey.base);
  return configFor(config, [{ offers }, ...guardsFor(assignments)]);
}

function withResults(pages: readonly Page[], run: Run): Page[] {
  return pages.map((page) => ({ ...page, results: resultsOf(page, run) }));
}

function comparedIn({ files }: Run): number {
  return [...files.values()].flatMap(({ commands }) => commands)
    .filter(({ isCompared }) => isCompared).length;
}

/** Runs the pages as they are written, and then under each offer for the whole project, which stays unless fewer outputs match. */
async function startPlainly(
  pages: readonly Page[],
  base: Config,
  trials: TrialRunner,
) {
  const all = [{ pages, offers: [] }];
  let first = await trials.run(base, all, "as written");
  for (const propose of PROJECT_PROPOSALS) {
    for (const offer of propose(withResults(pages, first))) {
      const changed = { ...base, ...optionsOf([offer], base) };
      const run = await trials.run(changed, all, offer.why);
      if (comparedIn(run) >= comparedIn(first)) [base, first] = [changed, run];
    }
  }
  return { base, first };
}

/** The first run: inside the project's pytest, unless that cannot start, or fewer outputs match there. */
async function start({ pages, base }: Survey, trials: TrialRunner) {
  if (!pages.some(mayRunInPytest)) {
    return { ...await startPlainly(pages, base, trials), ignored: [] };
  }
  // This run comes first, so that no other imports a module which the project shuns.
  const config = { ...base, ...UNDER_PYTEST };
  const env = { ...Object(plain(base.env)), ...OBEYS_COLLECT_IGNORE };
  const first = await trials.run(
    { ...config, env },
    [{ pages, offers: [] }],
    "inside pytest",
  );
  const ignored = [...first.files.values()].filter(({ commands }) =>
    commands.some(({ reason }) => reason === IGNORED)
  ).map(({ path }) => path);
  const rest = pages.filter(({ path }) => !ignored.includes(path));
  const other = await startPlainly(rest, base, trials);
  const isWorse = comparedIn(first) < comparedIn(other.first) ||
    rest.some(({ path }) =>
      first.files.get(path)?.error && !other.first.files.get(path)?.error
    );
  return { ...isWorse ? other : { base: config, first }, ignored };
}

/** Logs runs under the final config, so that the plain run which follows can tell the failures that come and go. */
async function confirm(
  config: Config,
  assignments: readonly (Assignment & { prover: Prover })[],
  trials: TrialRunner,
  log: Observations,
): Promise<void> {
  const again = assignments.filter(({ prover, pages, offers }) => {
    const isStale = prover.differsUnder(offers);
    if (!isStale) {
      log.add(pages.flatMap(({ path }) => prover.run.files.get(path) ?? []));
    }
    return isStale || prover.run === prover.first;
  });
  const rerun = async (paths: readonly string[], doing: string) => {
    const run = await trials.runUnder(config, paths, doing);
    log.add([...run.files.values()]);
    return run;
  };
  const { endedAt } = await rerun(
    documentsIn(again),
    "again, to see what comes and goes",
  );
  const { first } = assignments[0].prover;
  const deadline = now() +
    Math.max(LEAST_RERUN_MS, (first.endedAt - first.startedAt) / 2);
  for (let count = 0; count < MOST_RERUNS && now() < deadline; count++) {
    await rerun(log.lucky, "again, since they draw on chance");
  }
  // A time that the page shows differs only after a second.
  if (log.hasWrongNumber) await pauseUntil([endedAt + APART_MS]);
}

export async function adopt(survey: Survey, runner: Runner): Promise<Adopted> {
  const trials = new TrialRunner(runner);
  const { base, first, ignored } = await start(survey, trials);
  const left = new Map(survey.left);
  for (const path of ignored) left.set(path, IGNORED);
  for (const [path, { error }] of first.files) {
    if (error !== undefined) left.set(path, reasonIn(path, error));
  }
  const pages = withResults(survey.pages, first).filter(({ path }) =>
    !left.has(path)
  );
  let provers = byTutorial(pages).map((some) =>
    new Prover(some, first, (page) => [
      ...some.length > 1 ? [chapters(page)] : [],
      ...offersFor(page, pages),
    ])
  );

  await trials.drive(base, provers, (prover) => prover.grow());
  const needed = new Set(
    provers.flatMap((prover) =>
      prover.offers.filter((offer) => !offer.isLocal && prover.gainOf(offer))
    ).map(idOf),
  );
  await trials.drive(base, provers, (prover) => prover.prune(needed));

  const documents = documentsIn(provers);
  const log = new Observations(provers.map(({ pages }) => pages));
  if (documents.length === 0) return { left, log };
  const scope = scopeOf(documents, { ...survey, left }, base);
  provers = provers.filter(({ pages }) => scope.takes(pages[0].path));
  const worths = worthsOf(provers);
  const offers = distinct(provers.flatMap(({ offers }) => offers));
  const conventions = offers.filter(({ isLocal }) => !isLocal);
  await trials.drive(base, provers, (prover) => prover.share(conventions));

  const local = offers.filter(({ isLocal }) => isLocal);
  const { config, assignments } = fittingConfig(
    scope.config,
    [...conventions, ...local],
    provers,
    worths,
  );
  await confirm(config, assignments, trials, log);
  return { config, left, log };
}
