/** Which tolerant options each page earns. Pure: it reads the runs so far, and names the next. */
import type { CommandResult } from "../../report/results.ts";
import { hasFailed } from "../../judge/outcome.ts";

/** The options that --adopt may give a page, each as one word: `terminal`, `words` or a kind of `varies`. */
export type Aids = readonly string[];

/** One run of one page. */
export interface Trial {
  readonly aids: Aids;
  readonly results: readonly CommandResult[];
}

export function optionsOf(aids: Aids): Record<string, unknown> {
  const varies = aids.filter((aid) => aid !== "terminal" && aid !== "words");
  return {
    ...varies.length > 0 && { varies },
    ...aids.includes("words") && { match: "words" },
    ...aids.includes("terminal") && { terminal: true },
  };
}

/** Rounding, or taking lines in any order, could hide what is really wrong. */
const TOO_LAX = ["float", "unordered"];

function aidsFor(results: readonly CommandResult[]): string[] {
  return results.flatMap(({ remedy }) => {
    const aids = [
      ...remedy?.varies ?? [],
      ...remedy?.match ? [remedy.match] : [],
      ...remedy?.terminal ? ["terminal"] : [],
    ];
    return aids.some((aid) => TOO_LAX.includes(aid)) ? [] : aids;
  });
}

export function passesIn({ results }: Trial): number {
  return results.filter(({ status }) => status === "passed").length;
}

/** The aids for a page's next run: those that have helped, and those that its failures still call for. */
export function nextAids(trials: readonly Trial[]): Aids {
  const [plain] = trials;
  const last = trials.at(-1);
  if (last === undefined) return [];
  if (last !== plain && passesIn(last) <= passesIn(plain)) {
    // A terminal changes all output, and may have undone what the others gained.
    return last.aids.includes("terminal")
      ? last.aids.filter((aid) => aid !== "terminal")
      : [];
  }
  const passing = new Set(
    last.results.filter(({ status }) => status === "passed").map(({ line }) =>
      line
    ),
  );
  const helped = aidsFor(plain.results.filter(({ line }) => passing.has(line)));
  const untried = aidsFor(last.results).filter((aid) =>
    !last.aids.includes(aid)
  );
  return [...new Set([...helped, ...untried])].sort();
}

/** The run whose aids are kept: it passed the most, and with the fewest. */
export function bestTrial(trials: readonly Trial[]): Trial {
  return trials.toSorted((a, b) =>
    passesIn(b) - passesIn(a) || a.aids.length - b.aids.length
  )[0];
}

/**
 * A run's results as they bear on the baseline. Under other aids than the best run's, a failure counts
 * only if the command printed something else that no aid allows, as a random choice does.
 */
export function evidenceIn(
  trial: Trial,
  best: Trial,
): readonly CommandResult[] {
  if (trial.aids.join() === best.aids.join()) return trial.results;
  if (trial.aids.includes("terminal") !== best.aids.includes("terminal")) {
    return [];
  }
  const bestByLine = new Map(best.results.map((kept) => [kept.line, kept]));
  return trial.results.map((result) => {
    const kept = bestByLine.get(result.line);
    const isByChance = hasFailed(result) && !result.remedy &&
      result.exitCode === kept?.exitCode && result.actual !== kept.actual;
    return isByChance
      ? result
      : { ...result, status: "skipped", standing: undefined };
  });
}

const CHANCE = /(?<![a-z])rand|random|shuf|\.(sample|choices?)\b/i;

/** Whether a command that passed draws on chance, so that a few runs prove little. */
export function mayBeLucky({ results }: Trial): boolean {
  return results.some(({ status, command }) =>
    status === "passed" && CHANCE.test(command)
  );
}
