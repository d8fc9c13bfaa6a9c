/** Which tolerant options each page earns. Pure: it reads the runs so far, and names the next. */
import type { CommandResult } from "../../report/results.ts";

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

/** The runs with the aids to keep: those that passed the most, and among them the fewest. The best run is first. */
export function bestTrials(trials: readonly Trial[]): Trial[] {
  const ranked = trials.toSorted((a, b) =>
    passesIn(b) - passesIn(a) || a.aids.length - b.aids.length
  );
  return ranked.filter(({ aids }) => aids.join() === ranked[0].aids.join());
}
