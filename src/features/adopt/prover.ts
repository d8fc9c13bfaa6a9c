/**
 * Finds the offers that one page's runs bear out. Pure: it yields each trial, and is given its run.
 *
 * It first takes every offer that changes its target's failure and harms nothing, since one failure may need
 * several. Then it takes away all that no matching output depends on.
 */
import { isExample, type Step } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import {
  byKey,
  comparedIn,
  doubtful,
  fateOf,
  gainsOf,
  misledIn,
  nearMissesIn,
  provedTargets,
  type Run,
  unluckyIn,
  winningsOf,
} from "./evidence.ts";
import { idOf, type Offer } from "./offer.ts";
import { keyOf, type Page } from "./page.ts";
import { offersFor } from "./proposals.ts";
import { awaitsEvidence, unshownIn } from "./proposals/tolerances.ts";
import {
  asksHistory,
  NEVER_ENDS,
  neverEnds,
  onOwnRepository,
  skipsFor,
  unsteadyIn,
} from "./skips.ts";

/** One page under some offers. */
export interface Trial {
  readonly offers: readonly Offer[];
  /** Every step that the page has under them. */
  readonly steps: readonly Step[];
  /** What it is for, in words. */
  readonly doing?: string;
  /** A time in milliseconds before which it must not start. */
  readonly notBefore?: number;
}

type Trying<Value> = Generator<Trial, Value, Run>;

/** How far apart two runs must be, so that a time or a commit's hash differs. */
export const APART_MS = 1000;
const AGAIN = "again, to see what varies";
const WITHOUT = "without what is not proved";
const MOST_TRIALS = 16;
/** How many more may go into finding which of the doubtful offers are needed. */
const MOST_DROPS = 10;

/** What an offer takes for itself: the blocks and commands that it gives a role, and each option that has one value. */
function claimsOf({ selections = [], options = {}, steps }: Offer): string[] {
  return [
    ...selections.flatMap(({ sample, command, directive }) => {
      if (!steps && !directive.file) return [];
      return command ? keyOf(command) : `${sample.block.line}`;
    }),
    ...Object.keys(options).filter((name) => /^(cwd|isolate)$/.test(name)),
  ];
}

export class Prover {
  /** The offers taken so far, in order. */
  offers: readonly Offer[] = [];
  /** The latest run under those. */
  run: Run = { results: [], startedAt: 0, endedAt: 0 };
  /** Commands that ran well only under offers which were not kept, and printed something else than the page shows. */
  nearMisses: readonly CommandResult[] = [];
  readonly #propose: typeof offersFor;
  readonly #runs: Run[] = [];
  /** Why each command is not run again. */
  readonly #stopped = new Map<string, string>();
  /** The gains that no offer may take away. */
  readonly #guarded = new Set<string>();
  readonly #tried = new Set<string>();
  #first: Run | undefined;
  #hasCheckedLuck = false;

  /** `given` are offers that it keeps, whatever its own runs show. */
  constructor(
    readonly page: Page,
    propose = offersFor,
    readonly given: readonly Offer[] = [],
  ) {
    this.#propose = propose;
    this.offers = given;
  }

  /** A prover for the same page that starts with this offer, and knows what not to wait for. */
  under(offer: Offer): Prover {
    const prover = new Prover(this.page, this.#propose, [offer]);
    this.#stopped.forEach((reason, key) => prover.#stopped.set(key, reason));
    prover.#first = this.#first;
    return prover;
  }

  /** The trial of what can be offered without a run. */
  firstTrial(): Trial {
    return this.trialOf(new Prover(this.page, this.#propose).#choose());
  }

  /** The page under these offers, with the skips that they call for. */
  trialOf(offers = this.offers): Trial {
    const added = offers.flatMap(({ steps = [] }) => steps);
    const reread = new Set(added.map(({ scope }) => scope.block));
    const steps = [
      ...this.page.document.steps.filter(({ scope }) =>
        !reread.has(scope.block)
      ),
      ...added,
    ];
    const keys = new Set(
      steps.map(keyOf).filter((key) => !this.#stopped.has(key)),
    );
    const present = offers.filter(({ selections = [] }) =>
      selections.every(({ command }) => !command || keys.has(keyOf(command)))
    );
    const skips = skipsFor(this.page, steps, this.#stopped);
    return { offers: [...present, ...skips], steps };
  }

  get winnings(): Map<Offer, CommandResult[]> {
    return winningsOf(this.offers, this.#first ?? this.run, this.run);
  }

  /** Runs the page as it stands, under the offers that it starts with. */
  *start(): Trying<void> {
    this.run = yield* this.#attempt(
      this.offers,
      this.given[0]?.why ?? "as written",
    );
    this.#first ??= this.run;
    this.#guard();
  }

  *prove(): Trying<void> {
    if (this.run.error !== undefined) return;
    yield* this.#grow();
    yield* this.#prune();
    yield* this.#skipUnsteady();
  }

  /** Takes offers that other pages have proved, unless they do harm here. */
  *share(offers: readonly Offer[]): Trying<void> {
    this.#guard();
    const all = [...offers, ...this.offers];
    const run = yield* this.#attempt(all, offers[0].why);
    if (!this.isHarmedBy(run)) [this.offers, this.run] = [all, run];
  }

  /** Runs a trial, and again without each command that does not end. */
  *#attempt(
    offers: readonly Offer[],
    doing: string,
    notBefore?: number,
  ): Trying<Run> {
    while (true) {
      const trial = this.trialOf(offers);
      const run: Run = trial.steps.some(isExample)
        ? this.#discounted(yield { ...trial, doing, notBefore })
        : { ...this.run, results: [], error: undefined };
      this.#runs.push(run);
      const { size } = this.#stopped;
      for (
        const key of run.results.filter(neverEnds).map(({ step }) =>
          keyOf(step)
        )
      ) {
        // If it has worked before, the fault is an offer's.
        if (!this.#guarded.has(`works ${key}`)) {
          this.#stopped.set(key, NEVER_ENDS);
        }
      }
      if (this.#stopped.size === size) return run;
    }
  }

  /** An output that matches only by the project's own repository proves no offer, and one that its next commit changes is worth nothing. */
  #discounted(run: Run): Run {
    const own = new Set(
      onOwnRepository({ ...this.page, results: run.results }),
    );
    const first = new Set(comparedIn(this.#first ?? run));
    const results = run.results.map((result) =>
      own.has(result) &&
        (asksHistory(result.step) || !first.has(keyOf(result.step)))
        ? { ...result, isCompared: false }
        : result
    );
    return { ...run, results };
  }

  /** This comes last, since until now an offer might have mended them. One that a matching output needs still runs. */
  *#skipUnsteady(): Trying<void> {
    const misled = misledIn(this.offers, this.#first ?? this.run, this.run);
    this.nearMisses = [...this.nearMisses, ...misled];
    const unsteady = [
      ...new Map([
        ...misled.map((each) =>
          [each, "it seems to need what the page does not show"] as const
        ),
        ...unsteadyIn(this.view),
      ]),
    ];
    const failed = unsteady.filter(([{ exitCode }]) => exitCode !== 0);
    for (const some of [unsteady, failed]) {
      if (some.length === 0) return;
      const keys = some.map(([{ step }]) => keyOf(step));
      keys.forEach((key, at) => this.#stopped.set(key, some[at][1]));
      const run = yield* this.#attempt(this.offers, "without what is skipped");
      if (
        some === failed || comparedIn(run).length >= comparedIn(this.run).length
      ) {
        keys.forEach((key) => this.#guarded.delete(`works ${key}`));
        this.run = run;
        return;
      }
      keys.forEach((key) => this.#stopped.delete(key));
    }
  }

  #guard(onlyOutputs = false): void {
    gainsOf(this.run, onlyOutputs).forEach((gain) => this.#guarded.add(gain));
  }

  isHarmedBy(run: Run): boolean {
    // A command that only begins to print what the page leaves out is about to get its tolerance.
    const gains = new Set([
      ...gainsOf(run),
      ...unshownIn({ ...this.page, results: run.results })
        .map(({ step }) => `works ${keyOf(step)}`),
    ]);
    const isUnready = run.results.some(({ step, status }) =>
      step.kind === "setup" && step.isOption && status !== "passed"
    );
    return run.error !== undefined || isUnready ||
      [...this.#guarded].some((gain) => !gains.has(gain));
  }

  get view(): Page {
    const earlier = this.#runs.filter(({ endedAt }) =>
      endedAt + APART_MS <= this.run.startedAt
    ).map(({ results }) => results);
    return { ...this.page, results: this.run.results, earlier };
  }

  /** The next offers to try together: at most one for each failure, and for each block. */
  #choose(): Offer[] {
    const results = byKey(this.run);
    const byId = Map.groupBy(this.#propose(this.view), idOf);
    const widened = (offer: Offer, others: readonly Offer[] = []) => ({
      ...offer,
      targets: [
        ...new Map(
          [offer, ...others].flatMap(({ targets }) => targets)
            .map((step) => [keyOf(step), step]),
        ).values(),
      ],
    });
    this.offers = this.offers.map((offer) => {
      const others = byId.get(idOf(offer));
      byId.delete(idOf(offer));
      return widened(offer, others);
    });
    const claimed = new Set(this.offers.flatMap(claimsOf));
    return [...byId].flatMap(([id, [first, ...others]]) => {
      const offer = widened(first, others);
      const keys = offer.targets.map(keyOf);
      const open = keys.filter((key) => !claimed.has(key));
      const claims = claimsOf(offer);
      const attempt = id + keys.map((key) => fateOf(results.get(key)));
      if (
        open.length === 0 || claims.some((claim) => claimed.has(claim)) ||
        this.#tried.has(id) || this.#tried.has(attempt)
      ) return [];
      this.#tried.add(attempt);
      [...keys, ...claims].forEach((claim) => claimed.add(claim));
      return [offer];
    });
  }

  *#grow(): Trying<void> {
    const batches: (readonly Offer[])[] = [];
    let looked: readonly Offer[] | undefined;
    while (this.#runs.length < MOST_TRIALS) {
      const batch = batches.shift() ?? this.#choose();
      if (batch.length > 0) batches.unshift(...yield* this.#try(batch));
      else if (
        looked?.length !== this.offers.length && awaitsEvidence(this.view)
      ) {
        looked = this.offers;
        this.run = yield* this.#attempt(
          looked,
          AGAIN,
          this.run.endedAt + APART_MS,
        );
      } else return;
    }
  }

  /** Takes what is useful of a batch. If it does harm, returns its parts, to be tried apart. */
  *#try(batch: readonly Offer[]): Trying<(readonly Offer[])[]> {
    const before = byKey(this.run);
    const run = yield* this.#attempt([...this.offers, ...batch], batch[0].why);
    const results = byKey(run);
    const isProved = (offer: Offer) => provedTargets(offer, results).length > 0;
    if (this.isHarmedBy(run)) yield* this.#forgetLuck();
    // A block that was read on trial, and stops the rest of its page.
    const blocking = new Set(
      run.results.map(({ blockedBy }) => blockedBy && keyOf(blockedBy)),
    );
    const stops = (offer: Offer) =>
      !offer.options && !isProved(offer) &&
      offer.steps?.some((step) => blocking.has(keyOf(step)));
    if (batch.some(stops)) {
      batch.filter(stops).forEach((offer) => this.#tried.add(idOf(offer)));
      return [batch.filter((offer) => !stops(offer))].filter(({ length }) =>
        length
      );
    }
    if (this.isHarmedBy(run)) {
      if (batch.length > 1) {
        return halves(batch, isProved, ({ options }) => !options);
      }
      this.#tried.add(idOf(batch[0]));
      return [];
    }
    const useful = batch.filter(({ targets }) =>
      targets.map(keyOf).some((key) =>
        fateOf(results.get(key)) !== fateOf(before.get(key))
      )
    );
    if (useful.length === 0) return [];
    this.offers = [...this.offers, ...useful];
    // An output that is no one's target may be owed to one of the others.
    const targets = new Set(
      useful.flatMap(({ targets }) => targets.map(keyOf)),
    );
    const mayDiffer = useful.length < batch.length &&
      comparedIn(run).some((key) =>
        !targets.has(key) && !before.get(key)?.isCompared
      );
    this.run = mayDiffer ? yield* this.#attempt(this.offers, WITHOUT) : run;
    this.#guard(true);
    return [];
  }

  /** A command that passed by luck would make every offer seem harmful. */
  *#forgetLuck(): Trying<void> {
    if (this.#hasCheckedLuck) return;
    this.#hasCheckedLuck = true;
    const gains = new Set(gainsOf(yield* this.#attempt(this.offers, AGAIN)));
    for (const gain of gainsOf(this.run)) {
      if (!gains.has(gain)) this.#guarded.delete(gain);
    }
  }

  *#prune(): Trying<void> {
    const grown = this.run;
    const results = byKey(grown);
    const isUseless = ({ targets }: Offer) =>
      !targets.some((step) => results.get(keyOf(step))?.status === "passed");
    const gains = new Set(gainsOf(grown));
    for (const gain of this.#guarded) {
      if (!gains.has(gain)) this.#guarded.delete(gain);
    }
    this.#guard(true);
    yield* this.#drop(
      doubtful(this.offers.slice(this.given.length), results),
      isUseless,
      this.#runs.length + MOST_DROPS,
    );
    // A command may have been within reach only under an offer that has gone.
    const last = byKey(this.run);
    this.offers = this.offers.filter((offer) =>
      !offer.selections?.[0].command || offer.selections[0].directive.file ||
      provedTargets(offer, last).length > 0
    );
    this.nearMisses = nearMissesIn(grown, this.run, this.#runs);
  }

  /** An output that is no offer's target, and that matched by chance, must not keep an offer alive. */
  #unguardLucky(run: Run): void {
    const targets = new Set(
      this.offers.flatMap(({ targets, steps }) => steps ? [] : targets)
        .map(keyOf),
    );
    for (const key of unluckyIn(run, this.#runs)) {
      if (targets.has(key)) continue;
      this.#guarded.delete(`matches ${key}`);
      this.#guarded.delete(`works ${key}`);
    }
  }

  /** Takes away those of the offers that no gain needs, until the page has had `limit` runs. Returns whether that was all of them. */
  *#drop(
    offers: readonly Offer[],
    isUseless: (offer: Offer) => boolean,
    limit: number,
    holdsNeeded = false,
  ): Trying<boolean> {
    if (offers.length === 0 || this.#runs.length >= limit) {
      return offers.length === 0;
    }
    if (!holdsNeeded) {
      const rest = this.offers.filter((offer) => !offers.includes(offer));
      const run = yield* this.#attempt(rest, WITHOUT);
      this.#unguardLucky(run);
      if (!this.isHarmedBy(run)) {
        [this.offers, this.run] = [rest, run];
        return true;
      }
    }
    if (offers.length === 1) return false;
    const [first, second] = halves(offers, isUseless);
    const isGone = yield* this.#drop(first, isUseless, limit);
    yield* this.#drop(second, isUseless, limit, isGone);
    return false;
  }
}

/** Parts offers by the first test that tells some from the others, or else in the middle. */
function halves(
  offers: readonly Offer[],
  ...tests: ((offer: Offer) => boolean)[]
): Offer[][] {
  const first = tests.map((test) => offers.filter(test))
    .find(({ length }) => length > 0 && length < offers.length) ??
    offers.slice(offers.length >> 1);
  return [first, offers.filter((offer) => !first.includes(offer))];
}
