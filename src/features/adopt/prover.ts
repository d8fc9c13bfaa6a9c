/**
 * Finds the offers that help one page, or the chapters of one tutorial. Pure: it yields each trial, and is
 * given its run. There is one loop: add or drop some offers, run the pages, and keep the change unless the run is worse.
 * It adds first, since one failure may need several offers, and then drops what is not needed.
 */
import { misreads } from "./code.ts";
import {
  isBroken,
  isWorse,
  MATCHES,
  pagesAfter,
  placeOf,
  type Run,
  scoresOf,
  sum,
} from "./evidence.ts";
import { idOf, type Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import { awaitsEvidence } from "./proposals/tolerances.ts";
import { affects } from "./reading.ts";

/** Yields each run that it asks for, with what that is for, and any time before which it must not start. */
export type Trials = Generator<
  { offers: readonly Offer[]; doing: string; notBefore?: number },
  void,
  Run
>;

/** How far apart two runs must be, so that a time or a commit's hash differs. */
export const APART_MS = 1000;
/** How often the pages may run before no more is added: less often if they have over 100 blocks. */
const [MOST_RUNS, MOST_LONG_RUNS, LONG] = [10, 6, 100];
/** The options of which a page can have only one value. */
const EXCLUSIVE = ["cwd", "isolate"];

/** An offer for some pages only must make an output match. A convention may also just make a command work. */
function leastScoreFor(offers: readonly Offer[]): number {
  return offers.every(({ isLocal }) => isLocal) ? MATCHES : 0;
}

export class Prover {
  /** The offers taken so far. */
  offers: readonly Offer[] = [];
  /** The latest run under those. */
  run: Run;
  readonly #runs: Run[];
  /** The ids of the offers that its own pages called for. */
  readonly #proposed = new Set<string>();
  /** The ids of those that `settle` has tried to add or to drop. */
  readonly #settled = new Set<string>();
  /** The ids of the project's conventions. */
  #shared: readonly string[] = [];
  /** For each example's place, the id of the last offer that was made to mend it. */
  readonly #menders = new Map<string, string>();

  /** `first` is a run with no offer. */
  constructor(
    readonly pages: readonly Page[],
    readonly first: Run,
    readonly propose: (page: Page) => Offer[],
  ) {
    this.run = first;
    this.#runs = [first];
  }

  holds(offer: Offer): boolean {
    return this.offers.map(idOf).includes(idOf(offer));
  }

  /** What the examples that this offer was made for have gained, or with none given, what all have. */
  gainOf(offer?: Offer): number {
    const before = this.#scoresOf(this.first);
    const id = offer && idOf(offer);
    const gains = [...this.#scoresOf(this.run)].filter(([place, score]) =>
      score > (before.get(place) ?? 0) &&
      (!offer ||
        (this.#menders.get(place) === id && score >= leastScoreFor([offer])))
    );
    return sum(gains.map(([, score]) => score));
  }

  /** An offer of its own that has stayed with no gain is one that the others need, so it is worth them all. */
  worthOf(offer: Offer): number {
    const isOwn = this.#proposed.has(idOf(offer)) && this.holds(offer);
    return isOwn ? this.gainOf(offer) || this.gainOf() : 0;
  }

  /** Adds what the proposals offer, until they have no more. What comes after the last gain is taken back. */
  *grow(): Trials {
    let best = { offers: this.offers, run: this.run, gain: 0 };
    const isLong = sum(this.pages.map(({ samples }) => samples.size)) > LONG;
    const mostRuns = isLong ? MOST_LONG_RUNS : MOST_RUNS;
    while (this.#runs.length < mostRuns) {
      const pages = this.#pagesAfter(this.run);
      const batch = this.#nextBatch(pages);
      if (batch.length > 0) yield* this.#change(batch, mostRuns);
      else if (pages.some(awaitsEvidence)) {
        const notBefore = this.run.endedAt + APART_MS;
        const doing = "again, to see what varies";
        this.run = yield { offers: this.offers, doing, notBefore };
        this.#runs.push(this.run);
      } else break;
      const now = { offers: this.offers, run: this.run, gain: this.gainOf() };
      // A further output that matches may cost a few commands that only worked.
      if (now.gain - best.gain > leastScoreFor(batch) / 2) best = now;
    }
    ({ offers: this.offers, run: this.run } = best);
  }

  /** Takes the project's conventions, unless they do harm here, and drops every other offer that no gain needs. */
  *settle(conventions: readonly Offer[]): Trials {
    this.#shared = conventions.map(idOf);
    const changes = [
      ...this.offers.filter((offer) =>
        !this.#shared.includes(idOf(offer)) && !this.gainOf(offer)
      ),
      ...conventions.filter((offer) => !this.holds(offer)),
    ].filter((offer) => !this.#settled.has(idOf(offer)));
    for (const offer of changes) this.#settled.add(idOf(offer));
    yield* this.#change(changes);
  }

  isAffectedBy(offer: Offer, offers = this.offers): boolean {
    return this.pages.some((page) => affects(offer, page, offers));
  }

  /** Whether the pages may fare otherwise under these offers than in their latest run. */
  differsUnder(offers: readonly Offer[]): boolean {
    const keyOf = (some: readonly Offer[]) =>
      some.filter((offer) => this.isAffectedBy(offer, some)).map(idOf).sort();
    return keyOf(offers).join() !== keyOf(this.offers).join();
  }

  #pagesAfter(run: Run): Page[] {
    const isEarlier = ({ endedAt }: Run) => endedAt + APART_MS <= run.startedAt;
    return pagesAfter(this.pages, run, this.#runs.filter(isEarlier));
  }

  #scoresOf(run: Run) {
    return scoresOf(pagesAfter(this.pages, run));
  }

  /** The offers to try together, each only once. Conventions come first, and no two are for one failure or one option. */
  #nextBatch(pages: readonly Page[]): Offer[] {
    const made = pages.flatMap((page) =>
      this.propose(page).map((offer) => ({ offer, page }))
    ).sort((a, b) => Number(!b.offer.isLocal) - Number(!a.offer.isLocal));
    const scores = scoresOf(pages);
    const claimed = new Set<string>();
    const batch: Offer[] = [];
    for (const [id, all] of Map.groupBy(made, ({ offer }) => idOf(offer))) {
      const [{ offer }] = all;
      const places = all.flatMap(({ offer, page }) =>
        offer.targets.map((step) => placeOf(page, step))
      ).filter((place) => !claimed.has(place) && scores.get(place) !== MATCHES);
      const options = EXCLUSIVE.filter((name) => name in offer.options);
      if (this.#proposed.has(id) || places.length === 0) continue;
      if (options.some((name) => claimed.has(name))) continue;
      if (offer.isLocal && batch.some(({ isLocal }) => !isLocal)) break;
      for (const claim of [...places, ...options]) claimed.add(claim);
      for (const place of places) this.#menders.set(place, id);
      this.#proposed.add(id);
      batch.push(offer);
    }
    return batch;
  }

  /** Drops those of these offers that it holds, and adds the others: all at once, or if that is refused, each half by itself. */
  *#change(changes: readonly Offer[], mostRuns = Infinity): Trials {
    if (changes.length === 0 || this.#runs.length >= mostRuns) return;
    const added = changes.filter((offer) => !this.offers.includes(offer));
    // In the order of the config, where a later line of a setup may undo an earlier one.
    const rankOf = (offer: Offer) => this.#shared.indexOf(idOf(offer)) >>> 0;
    const offers = this.offers.filter((offer) => !changes.includes(offer))
      .concat(added).sort((a, b) => rankOf(a) - rankOf(b));
    let isRefused = this.pages.some((page) => misreads(page, offers));
    let { run } = this;
    if (!isRefused && this.differsUnder(offers)) {
      const doing = added[0]?.why ?? "without what may not be needed";
      run = yield { offers, doing };
      this.#runs.push(run);
      const least = added.length > 0 ? 0 : leastScoreFor(changes);
      isRefused = isBroken(this.pages, run) ||
        isWorse(this.#scoresOf(run), this.#scoresOf(this.run), least);
    }
    if (!isRefused) [this.offers, this.run] = [offers, run];
    else if (changes.length > 1) {
      yield* this.#change(changes.slice(0, changes.length >> 1), mostRuns);
      yield* this.#change(changes.slice(changes.length >> 1), mostRuns);
    }
  }
}
