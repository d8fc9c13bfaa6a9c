/** Decides which offers the config holds, and which pages each goes to: all of them, unless it harms some. Pure. */
import { basename, dirname, join } from "node:path";
import { pathTest } from "../../app/find_files.ts";
import { foldersAbove } from "../../core/adapter/advice.ts";
import { configFor, type Placement } from "./config.ts";
import { type Config, configLines } from "./config_text.ts";
import { sum } from "./evidence.ts";
import { idOf, type Offer } from "./offer.ts";
import type { Prover } from "./prover.ts";
import { literalGlob } from "./scope.ts";
import { guardsFor } from "./trials.ts";

/** One screen. */
const MOST_LINES = 30;
/** An offer that is worth this share of all gains stays, even if the config gets longer. */
const ESSENTIAL_SHARE = 0.1;

/** By an offer's id: what it gains for each prover that needs it. */
type Worths = ReadonlyMap<string, { prover: Prover; gain: number }[]>;

interface Placed extends Placement {
  /** The provers whose pages get it. */
  readonly takers: ReadonlySet<Prover>;
}

function pathsOf(provers: readonly Prover[]): string[] {
  return provers.flatMap(({ pages }) => pages.map(({ path }) => path));
}

function holds({ offers }: Prover, id: string): boolean {
  return offers.some((offer) => idOf(offer) === id);
}

/**
 * For the pages of `wanted`, and not those of `spared`. So that a new page beside them gets it too, it names the widest
 * folders that hold no spared page, or all of a folder but its few spared entries, as in `docs/!(a.md|b.md)`.
 */
function placed(
  offers: readonly Offer[],
  all: readonly Prover[],
  wanted: readonly Prover[],
  spared: readonly Prover[],
): Placed {
  if (spared.length === 0) return { offers, takers: new Set(all) };
  const avoided = new Set(
    pathsOf(spared).flatMap((path) => [path, ...foldersAbove(path)]),
  );
  const nameOf = (path: string) =>
    foldersAbove(path).findLast((folder) => !avoided.has(folder)) ?? path;
  const names = new Set(pathsOf(wanted).map(nameOf));
  const files = [...Map.groupBy(names, (name) => dirname(name))].flatMap(
    ([folder, some]) => {
      const others = [...avoided].filter((path) =>
        path !== "." && dirname(path) === folder
      );
      return some.length > others.length
        ? join(
          literalGlob(folder),
          `!(${others.map((path) => literalGlob(basename(path))).join("|")})`,
        )
        : some.map(literalGlob);
    },
  );
  const takes = pathTest(files, ".");
  return {
    offers,
    files,
    takers: new Set(all.filter(({ pages }) => takes(pages[0].path))),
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
function placeSetups(
  offers: readonly Offer[],
  all: readonly Prover[],
): Placed[] {
  const byAdapter = Map.groupBy(
    offers.filter(({ options }) => options.setup),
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

/** An offer that has stayed with no gain of its own is one that the others need, so it is worth them all. */
export function worthsOf(provers: readonly Prover[]): Worths {
  const all = provers.flatMap((prover) =>
    prover.offers.map((offer) => ({
      id: idOf(offer),
      prover,
      gain: prover.gainOf(offer) || prover.gainOf(),
    }))
  );
  return Map.groupBy(all.filter(({ gain }) => gain > 0), ({ id }) => id);
}

/** Takes the offers that are worth most, for as long as the config fits. What the others would mend goes into the baseline. */
export function fittingConfig(
  base: Config,
  all: readonly Offer[],
  provers: readonly Prover[],
  worths: Worths,
) {
  const candidates = all.map((offer) => {
    const gains = worths.get(idOf(offer)) ?? [];
    const needing = gains.map(({ prover }) => prover);
    const placed = offer.options.setup
      ? []
      : placeOffer(offer, provers, needing);
    return { offer, placed, worth: sum(gains.map(({ gain }) => gain)) };
  }).filter(({ worth }) => worth > 0);
  const kept = new Set(candidates);
  const place = () => {
    const some = candidates.filter((each) => kept.has(each));
    return placeSetups(some.map(({ offer }) => offer), provers).concat(
      some.flatMap(({ placed }) => placed),
    );
  };
  const assign = (placed: readonly Placed[]) =>
    provers.map((prover) => {
      const own = placed.filter(({ takers }) => takers.has(prover));
      return {
        prover,
        pages: prover.pages,
        offers: own.flatMap(({ offers }) => offers),
      };
    });
  const guards = guardsFor(assign(place()));
  const length = () =>
    configLines(configFor(base, [...place(), ...guards])).length;
  const essential = ESSENTIAL_SHARE * sum(candidates.map(({ worth }) => worth));
  if (length() > MOST_LINES) kept.clear();
  for (const each of candidates.toSorted((a, b) => b.worth - a.worth)) {
    if (kept.has(each)) continue;
    const most = Math.max(MOST_LINES, length());
    kept.add(each);
    if (length() > most && each.worth <= essential) kept.delete(each);
  }
  const assignments = assign(place());
  return {
    assignments,
    config: configFor(base, [...place(), ...guardsFor(assignments)]),
  };
}
