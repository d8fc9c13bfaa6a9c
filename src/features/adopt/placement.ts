/** Decides which offers the config holds, and which pages each goes to: all of them, unless it harms some. Pure. */
import { basename, dirname, join } from "node:path";
import { foldersAbove } from "../../core/adapter/advice.ts";
import { configText, type Placement } from "./config.ts";
import { sum } from "./evidence.ts";
import { type Clause, idOf, type Offer } from "./offer.ts";
import type { Prover } from "./prover.ts";
import { documentsIn } from "./reading.ts";
import { literalGlob } from "./scope.ts";
import { guardsFor } from "./skips.ts";

/** One screen. */
const MOST_LINES = 30;
/** An offer that is worth this share of all gains stays, even if the config gets longer. */
const ESSENTIAL_SHARE = 0.1;

/**
 * Patterns for the pages that hold an offer; none if it harms no page. So that a new page beside them gets it too, they name
 * the widest folders that hold no page without it, or all of a folder but a few entries, as in `docs/!(a.md|b.md)`.
 */
export function filesFor(offer: Offer, provers: readonly Prover[]) {
  const pathsWhere = (holds: boolean) =>
    provers.filter((one) =>
      one.holds(offer) === holds && one.isAffectedBy(offer)
    )
      .flatMap(({ pages }) => pages.map(({ path }) => path));
  const spared = pathsWhere(false);
  if (spared.length === 0) return undefined;
  const avoided = new Set([...spared, ...spared.flatMap(foldersAbove)]);
  const names = pathsWhere(true).map((path) =>
    foldersAbove(path).findLast((folder) => !avoided.has(folder)) ?? path
  );
  const byFolder = Map.groupBy(new Set(names), (name) => dirname(name));
  return [...byFolder].flatMap(([folder, some]) => {
    const others = [...avoided]
      .filter((path) => path !== "." && dirname(path) === folder)
      .map((path) => literalGlob(basename(path)));
    return some.length > others.length
      ? join(literalGlob(folder), `!(${others.join("|")})`)
      : some.map(literalGlob);
  });
}

/** Takes the offers that are worth most, for as long as the config fits. What the others would mend goes into the baseline. */
export function fittingConfig(
  base: readonly Clause[],
  offers: readonly Offer[],
  provers: readonly Prover[],
) {
  const placements = offers.map((offer) => ({
    offers: [offer],
    files: filesFor(offer, provers),
    id: idOf(offer),
    worth: sum(provers.map((prover) => prover.worthOf(offer))),
  })).filter(({ worth }) => worth > 0);
  const kept = new Set<string>();
  const isKept = ({ id }: { id: string }) => kept.has(id);
  const textWith = (guards: readonly Placement[]) =>
    configText(base, [...placements.filter(isKept), ...guards]);
  const mostGuards = guardsFor(documentsIn(provers));
  const length = () => textWith(mostGuards).split("\n").length - 1;
  const essential = ESSENTIAL_SHARE * sum(placements.map(({ worth }) => worth));
  const byWorth = placements.toSorted((a, b) => b.worth - a.worth);
  for (const { id, worth } of byWorth) {
    const most = Math.max(MOST_LINES, length());
    kept.add(id);
    if (length() > most && worth <= essential) kept.delete(id);
  }
  const assignments = provers.map((prover) => {
    const offers = prover.offers.filter((offer) => kept.has(idOf(offer)));
    return { prover, pages: prover.pages, offers };
  });
  return { assignments, config: textWith(guardsFor(documentsIn(assignments))) };
}
