/** Decides which pages each offer goes to: all of them, unless it harms some. Pure. */
import { foldersAbove } from "../../core/adapter/advice.ts";
import type { Placement } from "./config.ts";
import { distinct, idOf, type Offer } from "./offer.ts";
import type { Prover } from "./prover.ts";
import { literalGlob } from "./scope.ts";

export interface Placed extends Placement {
  /** The provers whose pages get it. */
  readonly takers: ReadonlySet<Prover>;
}

function pathsOf(provers: readonly Prover[]): string[] {
  return provers.flatMap(({ pages }) => pages.map(({ path }) => path));
}

function holds({ offers }: Prover, id: string): boolean {
  return offers.some((offer) => idOf(offer) === id);
}

/** For the pages of `wanted`, by the widest folders that hold no page of `spared`, so that a new page beside them gets it too. */
function placed(
  offers: readonly Offer[],
  all: readonly Prover[],
  wanted: readonly Prover[],
  spared: readonly Prover[],
): Placed {
  if (spared.length === 0) return { offers, takers: new Set(all) };
  const mixed = new Set(pathsOf(spared).flatMap(foldersAbove));
  const nameOf = (path: string) =>
    foldersAbove(path).findLast((folder) => !mixed.has(folder)) ?? path;
  const names = new Set(pathsOf(wanted).map(nameOf));
  const takers = all.filter(({ pages }) => names.has(nameOf(pages[0].path)));
  return {
    offers,
    files: [...names].map(literalGlob),
    takers: new Set(takers),
  };
}

/** For an offer that is no setup. `needing` are the provers that it has helped. */
export function placeOffer(
  offer: Offer,
  all: readonly Prover[],
  needing: readonly Prover[],
): Placed {
  const id = idOf(offer);
  const spared = all.filter((each) =>
    !holds(each, id) && each.isAffectedBy(offer)
  );
  return placed([offer], all, needing, spared);
}

/** One setup for each interpreter. Only a page that some part of it harms gets an override, without that part. */
export function placeSetups(
  offers: readonly Offer[],
  all: readonly Prover[],
): Placed[] {
  const byAdapter = Map.groupBy(
    distinct(offers),
    ({ options }) => Object.keys(options.setup ?? {})[0],
  );
  return [...byAdapter].flatMap(([adapter, parts]) => {
    const users = all.filter((each) => each.isAffectedBy(parts[0]));
    const partsOf = (prover: Prover) =>
      parts.filter((offer) => holds(prover, idOf(offer)));
    const [usual = [], ...others] = [
      ...Map.groupBy(users, (each) => partsOf(each).map(idOf).join()).values(),
    ].sort((a, b) =>
      partsOf(b[0]).length - partsOf(a[0]).length || b.length - a.length
    );
    const none: Offer = {
      why: "the setup would harm these",
      targets: [],
      options: { setup: { [adapter]: [] } },
    };
    const overrides = others.map((some) => {
      const rest = users.filter((each) => !some.includes(each));
      return placed([none, ...partsOf(some[0])], some, some, rest);
    });
    const taken = new Set(others.flat());
    const rest = all.filter((each) => !taken.has(each));
    const top = usual.length > 0 ? partsOf(usual[0]) : [];
    return [placed(top, rest, rest, []), ...overrides];
  });
}
