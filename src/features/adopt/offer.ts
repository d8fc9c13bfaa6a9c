import type { Options } from "../../core/model/options.ts";
import type { Step } from "../../core/read/steps.ts";

/** Some lines of config. */
export interface Clause {
  /** Its comment in the config. */
  readonly why: string;
  /** A setup is a list of parts, so that a part which two clauses share is written once. */
  readonly options: Omit<Options, "setup"> & {
    readonly setup?: Readonly<Record<string, readonly string[]>>;
  };
}

/** A clause that may make more of a page's output match. */
export interface Offer extends Clause {
  /** The commands that it should mend, or that it reads for the first time. */
  readonly targets: readonly Step[];
  /** Whether it is only for the pages that need it. Any other is a convention, for every page that it does not harm. */
  readonly isLocal?: boolean;
}

/** The same for clauses that make the same change. */
export function idOf({ options }: Clause): string {
  return JSON.stringify(options);
}

/** Each change once, as it was first offered. */
export function distinct(offers: readonly Offer[]): Offer[] {
  return [...Map.groupBy(offers, idOf).values()].map(([first]) => first);
}
