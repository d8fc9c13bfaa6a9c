/** Takes all the pages of a project through their trials, and makes one config of what helped. */
import { delay, now } from "../../core/os/wait.ts";
import type { FileResult } from "../../report/results.ts";
import { configText } from "./config.ts";
import { drawsOnChance, pagesAfter } from "./evidence.ts";
import { distinct, type Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import { fittingConfig } from "./placement.ts";
import { offersFor } from "./proposals.ts";
import { byTutorial, chapters } from "./proposals/chapters.ts";
import { APART_MS, Prover } from "./prover.ts";
import { firstRun } from "./pytest.ts";
import { type Assignment, documentsIn } from "./reading.ts";
import { scopeOf } from "./scope.ts";
import { guardsFor } from "./skips.ts";
import { reasonIn, type Survey } from "./survey.ts";
import type { TrialRunner } from "./trials.ts";

/** What has been proved. */
export interface Adopted {
  /** The text of rehearse.yaml. */
  readonly config: string;
  /** Every page: alone, or with the other chapters of its tutorial. */
  readonly tutorials: readonly (readonly Page[])[];
  /** The results of all runs under that config. */
  readonly log: FileResult[];
}

/** With the other runs, a coin toss then escapes the baseline once in a thousand times. */
const MOST_RERUNS = 7;
const LEAST_RERUN_MS = 3000;

/** The config of what can be offered without a run, in which nothing is proved; none if no page would have an example. */
export function untriedConfig(survey: Survey): string | undefined {
  const offers = distinct(survey.pages.flatMap((page) => offersFor(page)));
  const documents = documentsIn([{ pages: survey.pages, offers }]);
  if (documents.length === 0) return undefined;
  const base = scopeOf(documents, survey).clauses.concat(survey.base);
  return configText(base, [{ offers }, ...guardsFor(documents)]);
}

/** Results under the final config, so that the plain run which follows can tell the failures that come and go. */
async function observe(
  config: string,
  assignments: readonly (Assignment & { prover: Prover })[],
  trials: TrialRunner,
): Promise<FileResult[]> {
  const log: FileResult[] = [];
  const again = assignments.filter(({ prover, pages, offers }) => {
    if (prover.differsUnder(offers)) return true;
    log.push(...pages.flatMap(({ path }) => prover.run.files.get(path) ?? []));
    return prover.run === prover.first;
  });
  async function rerun(paths: string[], doing: string): Promise<void> {
    log.push(...(await trials.runUnder(config, paths, doing)).files.values());
  }
  const paths = documentsIn(again).map(({ page }) => page.path);
  await rerun(paths, "again, to see what comes and goes");
  const [endedAt, { first }] = [now(), assignments[0].prover];
  const lucky = log.filter(({ commands }) =>
    commands.some(({ isCompared }) => isCompared) &&
    commands.some(drawsOnChance)
  ).map(({ path }) => path);
  const deadline = endedAt +
    Math.max(LEAST_RERUN_MS, (first.endedAt - first.startedAt) / 2);
  for (let count = 0; count < MOST_RERUNS && now() < deadline; count++) {
    await rerun(lucky, "again, since they draw on chance");
  }
  // A time that the page shows differs only after a second.
  const hasWrongNumber = log.flatMap(({ commands }) => commands).some((each) =>
    each.problem?.kind === "wrong-output" && /\d/.test(each.actual)
  );
  if (hasWrongNumber) await delay(endedAt + APART_MS - now());
  return log;
}

function conventionsIn(offers: readonly Offer[]): Offer[] {
  return distinct(offers).filter(({ isLocal }) => !isLocal);
}

/** Gives nothing if no page has an example. The files that cannot be run join the survey's `left`. */
export async function adopt(
  survey: Survey,
  trials: TrialRunner,
): Promise<Adopted | undefined> {
  const { base, first } = await firstRun(survey, trials);
  for (const [path, { error }] of first.files) {
    if (error) survey.left.set(path, reasonIn(path, error));
  }
  const pages = pagesAfter(survey.pages, first)
    .filter(({ path }) => !survey.left.has(path));
  const tutorials = byTutorial(pages);
  let provers = tutorials.map((some) =>
    new Prover(some, first, (page) => [
      ...some.length > 1 ? [chapters(page)] : [],
      ...offersFor(page, pages),
    ])
  );
  await trials.drive(base, provers, (prover) => prover.grow());
  const documents = documentsIn(provers);
  if (documents.length === 0) return undefined;
  const scope = scopeOf(documents, survey);
  provers = provers.filter(({ pages }) => scope.takes(pages[0].path));

  const gainful = conventionsIn(
    provers.flatMap((prover) =>
      prover.offers.filter((one) => prover.gainOf(one))
    ),
  );
  await trials.drive(base, provers, (prover) => prover.settle(gainful));
  // A convention with no gain of its own has stayed if a gain needs it.
  const offers = distinct(
    gainful.concat(...provers.map(({ offers }) => offers)),
  );
  const conventions = conventionsIn(offers);
  await trials.drive(base, provers, (prover) => prover.settle(conventions));

  const top = [...scope.clauses, ...base];
  const { config, assignments } = fittingConfig(top, offers, provers);
  return { config, tutorials, log: await observe(config, assignments, trials) };
}
