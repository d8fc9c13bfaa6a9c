import type { DocumentOptions } from "../../core/model/options.ts";
import type { Step } from "../../core/read/steps.ts";

/** Some lines of config that may make more of a page's output match. */
export interface Offer {
  /** Its comment in the config, and the start of its hint. */
  readonly why: string;
  /** The commands that it should mend, or that it reads for the first time. */
  readonly targets: readonly Step[];
  /** A setup is a list of parts, so that a part which two offers share is written once. */
  readonly options: Omit<DocumentOptions, "setup"> & {
    readonly setup?: Readonly<Record<string, readonly string[]>>;
  };
  /** Whether it is only for the pages that need it. Any other is a convention, for all that it does no harm. */
  readonly isLocal?: boolean;
}

/** The same for offers that make the same change. */
export function idOf({ options }: Offer): string {
  return JSON.stringify(options);
}

/** Each change once, as it was first offered. */
export function distinct(offers: readonly Offer[]): Offer[] {
  return [...Map.groupBy(offers, idOf).values()].map(([first]) => first);
}
