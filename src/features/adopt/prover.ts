/**
 * Finds the offers that help one page, or the chapters of one tutorial. Pure: it yields each trial, and is
 * given its run. There is one loop: change the offers, run the pages, and keep the change unless the run is worse.
 * It adds first, since one failure may need several offers, and then drops what is not needed.
 */
import { newlyRead } from "./code.ts";
import {
  isBroken,
  isWorse,
  MATCHES,
  placeOf,
  resultsOf,
  type Run,
  type Scores,
  scoresOf,
  sum,
} from "./evidence.ts";
import { idOf, type Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import { awaitsEvidence } from "./proposals/tolerances.ts";
import { affects, pageUnder } from "./reading.ts";

/** A run that a prover asks for. */
interface Trial {
  readonly offers: readonly Offer[];
  /** What it is for, in words. */
  readonly doing: string;
  /** A time in milliseconds before which it must not start. */
  readonly notBefore?: number;
}

export type Trials<Value = void> = Generator<Trial, Value, Run>;

/** How far apart two runs must be, so that a time or a commit's hash differs. */
export const APART_MS = 1000;
/** How often the pages may run before no more is added: less often if they have over 100 blocks. */
const [MOST_RUNS, MOST_LONG_RUNS, LONG] = [10, 6, 100];
/** So many blocks that may be output are exceptions. If there are more, and they are the majority, the page has another convention. */
const FEW_EXCEPTIONS = 2;

/** An offer for some pages only must make an output match. A convention may also just make a command work. */
function leastScoreFor(offers: readonly Offer[]): number {
  return offers.every(({ isLocal }) => isLocal) ? MATCHES : 0;
}

/** Tries a change for all these offers at once, and if that is refused, for each half of them. */
function* inHalves(
  offers: readonly Offer[],
  attempt: (some: readonly Offer[]) => Trials<boolean>,
  mayRun = () => true,
): Trials {
  if (offers.length === 0 || !mayRun()) return;
  if ((yield* attempt(offers)) || offers.length === 1) return;
  yield* inHalves(offers.slice(0, offers.length >> 1), attempt, mayRun);
  yield* inHalves(offers.slice(offers.length >> 1), attempt, mayRun);
}

export class Prover {
  /** The offers taken so far. */
  offers: readonly Offer[] = [];
  /** The latest run under those. */
  run: Run;
  readonly #runs: Run[];
  readonly #tried = new Set<string>();
  /** For each example's place, the last offer that was made to mend it. */
  readonly #menders = new Map<string, Offer>();

  /** `first` is a run with no offer. */
  constructor(
    readonly pages: readonly Page[],
    readonly first: Run,
    readonly propose: (page: Page) => Offer[],
  ) {
    this.run = first;
    this.#runs = [first];
  }

  /** What the examples that were made for this offer have gained, or with none given, what all have. */
  gainOf(offer?: Offer): number {
    const before = this.#scoresOf(this.first);
    const gains = [...this.#scoresOf()].filter(([place, score]) =>
      score > (before.get(place) ?? 0) &&
      (!offer ||
        (this.#menders.get(place) === offer && score >= leastScoreFor([offer])))
    );
    return sum(gains.map(([, score]) => score));
  }

  /** Adds what the proposals offer, until they have no more. What comes after the last gain is taken back. */
  *grow(): Trials {
    let best = { offers: this.offers, run: this.run, gain: 0 };
    const isLong = sum(this.pages.map(({ samples }) => samples.size)) > LONG;
    const mayRun = () =>
      this.#runs.length < (isLong ? MOST_LONG_RUNS : MOST_RUNS);
    while (mayRun()) {
      const batch = this.#nextBatch();
      if (batch.length > 0) {
        yield* inHalves(
          batch,
          (some) => this.#try([...this.offers, ...some], some[0].why),
          mayRun,
        );
      } else if (this.#viewsOf().some(awaitsEvidence)) {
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

  /** Drops the offers that no gain needs. `needed` holds the ids of the conventions that some page needs, which all keep. */
  *prune(needed: ReadonlySet<string>): Trials {
    const idle = this.offers.filter((offer) =>
      !needed.has(idOf(offer)) && !this.gainOf(offer)
    );
    yield* inHalves(idle, (some) =>
      this.#try(
        this.offers.filter((offer) => !some.includes(offer)),
        "without what may not be needed",
        leastScoreFor(some),
      ));
  }

  /** Takes the project's conventions, unless they do harm here. */
  *share(conventions: readonly Offer[]): Trials {
    const ids = conventions.map(idOf);
    const own = new Set(this.offers.map(idOf));
    // In the order of the config, where a later line of a setup may undo an earlier one.
    const rankOf = (offer: Offer) => ids.indexOf(idOf(offer)) >>> 0;
    const lacking = conventions.filter((_, at) => !own.has(ids[at]));
    yield* inHalves(lacking, (some) =>
      this.#try(
        [...this.offers, ...some].sort((a, b) => rankOf(a) - rankOf(b)),
        "what other pages need",
      ));
  }

  isAffectedBy(offer: Offer, offers = this.offers): boolean {
    return this.pages.some((page) =>
      affects(offer, page, pageUnder(page, offers))
    );
  }

  /** Whether the pages may fare otherwise under these offers than in their latest run. */
  differsUnder(offers: readonly Offer[]): boolean {
    const [before, after] = [this.offers, offers].map((some) =>
      some.filter((offer) => this.isAffectedBy(offer, some)).map(idOf).sort()
        .join()
    );
    return before !== after;
  }

  /** The pages as a run left them. */
  #viewsOf(run = this.run): Page[] {
    const before = this.#runs.filter(({ endedAt }) =>
      endedAt + APART_MS <= run.startedAt
    );
    return this.pages.map((page) => ({
      ...page,
      results: resultsOf(page, run),
      earlier: before.map((each) => resultsOf(page, each)),
    }));
  }

  #scoresOf(run = this.run): Scores {
    return scoresOf(this.#viewsOf(run));
  }

  /** The offers to try together, each only once. Conventions come first, and no two are for one failure or one option. */
  #nextBatch(): Offer[] {
    const made = this.#viewsOf().flatMap((page) =>
      this.propose(page).map((offer) => ({ offer, page }))
    ).filter(({ offer }) => !this.#tried.has(idOf(offer)));
    const scores = this.#scoresOf();
    const claimed = new Set(
      [...scores.keys()].filter((at) => scores.get(at) === MATCHES),
    );
    const batch: Offer[] = [];
    made.sort((a, b) =>
      Number(a.offer.isLocal ?? false) - Number(b.offer.isLocal ?? false)
    );
    for (const [id, all] of Map.groupBy(made, ({ offer }) => idOf(offer))) {
      const [{ offer }] = all;
      const places = all.flatMap(({ offer, page }) =>
        offer.targets.map((step) => placeOf(page, step))
      ).filter((place) => !claimed.has(place));
      const options = ["cwd", "isolate"].filter((name) =>
        name in offer.options
      );
      if (places.length === 0 || options.some((name) => claimed.has(name))) {
        continue;
      }
      if (offer.isLocal && batch.some(({ isLocal }) => !isLocal)) break;
      [...places, ...options].forEach((claim) => claimed.add(claim));
      places.forEach((place) => this.#menders.set(place, offer));
      this.#tried.add(id);
      batch.push(offer);
    }
    return batch;
  }

  /** Takes these offers in place of the present ones, unless the examples that score at least `least` are the worse for it. */
  *#try(offers: readonly Offer[], doing: string, least = 0): Trials<boolean> {
    const misreads = this.pages.some((page) => {
      const { code, doubtful } = newlyRead(page, pageUnder(page, offers));
      return doubtful.length > Math.max(FEW_EXCEPTIONS, code.length);
    });
    if (misreads) return false;
    if (this.differsUnder(offers)) {
      const run = yield { offers, doing };
      this.#runs.push(run);
      if (isBroken(this.pages, run)) return false;
      if (isWorse(this.#scoresOf(run), this.#scoresOf(), least)) return false;
      this.run = run;
    }
    this.offers = offers;
    return true;
  }
}
