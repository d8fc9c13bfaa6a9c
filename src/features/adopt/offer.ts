import type { BlockRule } from "../../core/model/block_rule.ts";
import type { DocumentOptions } from "../../core/model/options.ts";
import type { Step } from "../../core/read/steps.ts";
import type { CommandResult } from "../../report/results.ts";
import { keyOf, likeness, type Page, type Sample } from "./page.ts";

/** Directives for one block, or for one command in it. */
export interface Selection {
  readonly sample: Sample;
  readonly command?: Step;
  readonly directive: BlockRule;
  /** Selectors that name the page's convention, and so suit a rule better than the block's own text. */
  readonly sign?: BlockRule;
  /** Whether it must be selected even if no selector can tell it from others. */
  readonly isForced?: boolean;
}

/** A change to the config that may make one page's output match. */
export interface Offer {
  /** Its comment in the config, and the start of its hint. */
  readonly why: string;
  /** The commands that it should mend, or that it reads for the first time. */
  readonly targets: readonly Step[];
  /** Whether it is proved once a target passes, even one that shows no output. */
  readonly needsNoOutput?: boolean;
  /** Whether nothing else could have mended its targets, so that no trial without it is needed. */
  readonly isDirect?: boolean;
  /** Whether a wrong output may be its own doing, as when it gives a command the wrong file. A fix would record that. */
  misleads?(result: CommandResult, all: readonly CommandResult[]): boolean;
  readonly options?: DocumentOptions;
  readonly selections?: readonly Selection[];
  /** The steps that it adds to the page. */
  readonly steps?: readonly Step[];
}

/** Looks at a page, and offers changes. Where several have one target, the first is tried first. */
export type Proposal = (page: Page) => Iterable<Offer>;

export function isUnlikePage({ expected, actual }: CommandResult): boolean {
  return likeness(expected, actual) < 0.6;
}

/** The same for offers that make the same change. */
export function idOf({ options, selections = [] }: Offer): string {
  return JSON.stringify([
    options,
    ...selections.map((
      { sample, command, directive },
    ) => [command ? keyOf(command) : sample.block.line, directive]),
  ]);
}

/** An offer of directives for one command; none if its block is unknown. */
export function forCommand(
  { samples }: Pick<Page, "samples">,
  command: Step,
  why: string,
  directive: BlockRule,
): Offer[] {
  const sample = samples.get(command.scope.block);
  return sample
    ? [{
      why,
      targets: [command],
      selections: [{ sample, command, directive }],
    }]
    : [];
}
