/** Decides which offers the config holds, and which pages each goes to: all of them, unless it harms some. Pure. */
import { basename, dirname, join } from "node:path";
import { foldersAbove } from "../../core/adapter/advice.ts";
import { configText, type Placement } from "./config.ts";
import { sum } from "./evidence.ts";
import { type Clause, distinct, idOf, type Offer } from "./offer.ts";
import type { Prover } from "./prover.ts";
import { documentsIn } from "./reading.ts";
import { literalGlob } from "./scope.ts";
import { guardsFor } from "./skips.ts";

/** One screen. */
const MOST_LINES = 30;
/** An offer that is worth this share of all gains stays, even if the config gets longer. */
const ESSENTIAL_SHARE = 0.1;

/**
 * Patterns for the pages of those `wanted`, and not of the others. So that a new page beside them is taken too, they name
 * the widest folders that hold no other page, or all of a folder but a few entries, as in `docs/!(a.md|b.md)`.
 */
function filesOf(all: readonly Prover[], isWanted: (each: Prover) => boolean) {
  const pathsOf = ({ pages }: Prover) => pages.map(({ path }) => path);
  const spared = all.filter((each) => !isWanted(each)).flatMap(pathsOf);
  if (spared.length === 0) return undefined;
  const avoided = new Set([...spared, ...spared.flatMap(foldersAbove)]);
  const names = all.filter(isWanted).flatMap(pathsOf).map((path) =>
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

/** For an offer that is no setup. */
export function placeOffer(offer: Offer, all: readonly Prover[]): Placement {
  const users = all.filter((each) => each.isAffectedBy(offer));
  const files = filesOf(users, (each) => each.holds(offer));
  return { offers: [offer], files };
}

/** One setup for an interpreter, from these parts. Only a page that some part harms gets an override, without that part. */
function placeSetup(
  [adapter, parts]: readonly [string, readonly Offer[]],
  all: readonly Prover[],
): Placement[] {
  const users = all.filter((each) => each.isAffectedBy(parts[0]));
  const partsOf = (user: Prover) => parts.filter((part) => user.holds(part));
  const groups = Map.groupBy(users, (each) => partsOf(each).map(idOf).join());
  const why = "the setup would harm these";
  const none = { why, options: { setup: { [adapter]: [] } } };
  return [...groups.values()].sort((a, b) =>
    partsOf(b[0]).length - partsOf(a[0]).length || b.length - a.length
  ).map((some, at) =>
    at === 0 ? { offers: partsOf(some[0]) } : {
      offers: [none, ...partsOf(some[0])],
      files: filesOf(users, (each) => some.includes(each)),
    }
  );
}

/** Takes the offers that are worth most, for as long as the config fits. What the others would mend goes into the baseline. */
export function fittingConfig(
  base: readonly Clause[],
  conventions: readonly Offer[],
  provers: readonly Prover[],
) {
  const offers = distinct([
    ...conventions,
    ...provers.flatMap((p) => p.offers),
  ]);
  const candidates = offers.map((offer) => ({
    offer,
    worth: sum(provers.map((prover) => prover.worthOf(offer))),
    placement: offer.options.setup ? [] : placeOffer(offer, provers),
  })).filter(({ worth }) => worth > 0);
  const kept = new Set<string>();

  function textWith(guards: readonly Placement[]): string {
    const some = candidates.filter(({ offer }) => kept.has(idOf(offer)));
    const parts = Map.groupBy(
      some.flatMap(({ offer }) => offer.options.setup ? offer : []),
      ({ options }) => Object.keys(options.setup!)[0],
    );
    const setups = [...parts].flatMap((each) => placeSetup(each, provers));
    const others = some.flatMap(({ placement }) => placement);
    return configText(base, [...setups, ...others, ...guards]);
  }

  const mostGuards = guardsFor(documentsIn(provers));
  const length = () => textWith(mostGuards).split("\n").length - 1;
  const essential = ESSENTIAL_SHARE * sum(candidates.map(({ worth }) => worth));
  for (const each of candidates.toSorted((a, b) => b.worth - a.worth)) {
    const most = Math.max(MOST_LINES, length());
    kept.add(idOf(each.offer));
    if (length() > most && each.worth <= essential) {
      kept.delete(idOf(each.offer));
    }
  }
  const assignments = provers.map((prover) => {
    const offers = prover.offers.filter((offer) => kept.has(idOf(offer)));
    return { prover, pages: prover.pages, offers };
  });
  return { assignments, config: textWith(guardsFor(documentsIn(assignments))) };
}
