/** Step two of --adopt: runs the documents, and finds the options and the failures to keep. */
import type { Entry } from "../../baseline/entry.ts";
import { now } from "../../os/wait.ts";
import type { CommandResult, FileResult } from "../../report/results.ts";
import { plural } from "../../report/text.ts";
import { failedInAny } from "../baseline.ts";
import type { Project } from "../project.ts";
import { joined, type Noted, type Proposal } from "./config_text.ts";
import { exclusionOf, projectWith } from "./propose.ts";
import {
  type Aids,
  bestTrial,
  evidenceIn,
  mayBeLucky,
  nextAids,
  optionsOf,
  passesIn,
  type Trial,
} from "./trials.ts";

/** One run as the pages stand, and two that try aids, or else show what comes and goes. */
export const ROUNDS = 3;
/** With the rounds, a coin toss then escapes the baseline once in a thousand times. */
const MOST_RERUNS = 7;

/** Runs a project once, and throws if it is interrupted. A rerun has no round. */
type Run = (project: Project, round?: number) => Promise<FileResult[]>;

export interface SettledPage {
  readonly path: string;
  readonly results: readonly CommandResult[];
  readonly entries: readonly Entry[];
}

export interface Settled {
  readonly proposal: Proposal;
  readonly pages: readonly SettledPage[];
  /** How many files could not be run. */
  readonly excluded: number;
}

interface Choice {
  readonly path: string;
  readonly aids: Aids;
  readonly gain?: number;
}

/** One override for each set of aids. */
function overridesFor(choices: readonly Choice[]): Noted[] {
  const aided = choices.filter(({ aids }) => aids.length > 0);
  return [...Map.groupBy(aided, ({ aids }) => aids.join()).values()].map(
    (group) => {
      const gain = group.reduce((sum, { gain = 0 }) => sum + gain, 0);
      return {
        value: {
          files: group.map(({ path }) => path),
          ...optionsOf(group[0].aids),
        },
        saw: `${plural(gain, "more example")} ${
          gain === 1 ? "passes" : "pass"
        } so`,
      };
    },
  );
}

/** Adds trials of the pages that draw on chance, and starts none after `ms`. */
async function rerunLucky(
  trials: ReadonlyMap<string, Trial[]>,
  amended: (choices: readonly Choice[]) => Proposal,
  run: Run,
  ms: number,
): Promise<void> {
  const kept = [...trials].map(([path, all]) => ({ path, ...bestTrial(all) }));
  const paths = kept.filter(mayBeLucky).map(({ path }) => path);
  if (paths.length === 0) return;
  const project = await projectWith(amended(kept), paths);
  const deadline = now() + ms;
  for (let count = 0; count < MOST_RERUNS && now() < deadline; count++) {
    for (const { path, commands, error } of await run(project)) {
      const all = error === undefined ? trials.get(path) : undefined;
      all?.push({ aids: bestTrial(all).aids, results: commands });
    }
  }
}

export async function settle(proposal: Proposal, run: Run): Promise<Settled> {
  const startedAt = now();
  const trials = new Map<string, Trial[]>();
  const exclude: Noted[] = [];
  const amended = (choices: readonly Choice[]) =>
    joined(proposal, { exclude, overrides: overridesFor(choices) });
  for (let round = 1; round <= ROUNDS; round++) {
    const aidsOf = (path: string) => nextAids(trials.get(path) ?? []);
    const choices = [...trials.keys()].map((path) => ({
      path,
      aids: aidsOf(path),
    }));
    const project = await projectWith(amended(choices));
    for (const { path, commands, error } of await run(project, round)) {
      const aids = aidsOf(path);
      if (error !== undefined && aids.length === 0) {
        exclude.push(exclusionOf(path, error));
        trials.delete(path);
      } else {
        const results = error === undefined ? commands : [];
        trials.set(path, [...trials.get(path) ?? [], { aids, results }]);
      }
    }
  }
  // Half a round's time keeps the whole within four plain runs.
  await rerunLucky(trials, amended, run, (now() - startedAt) / ROUNDS / 2);
  const pages = [...trials].map(([path, all]) => {
    const best = bestTrial(all);
    return {
      path,
      ...best,
      entries: failedInAny(all.map((trial) => evidenceIn(trial, best))),
      gain: passesIn(best) - passesIn(all[0]),
    };
  });
  return { proposal: amended(pages), pages, excluded: exclude.length };
}
