import type { Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import * as blocks from "./proposals/blocks.ts";
import * as files from "./proposals/files.ts";
import * as needs from "./proposals/needs.ts";
import { missingProgram } from "./proposals/programs.ts";
import * as tolerances from "./proposals/tolerances.ts";

/** Looks at a page, which is one of `all`, and offers changes. Where several have one target, the first is tried first. */
type Proposal = (page: Page, all: readonly Page[]) => Iterable<Offer>;

/** What a plain run hints at too. The likelier come first. */
export const HINTED: readonly Proposal[] = [
  tolerances.projectFlags,
  blocks.ownPrompt,
  files.defaultFile,
  blocks.outputInNextBlock,
  needs.gitIdentity,
  needs.advisedSetup,
  files.namedBlock,
  files.otherFolder,
  missingProgram,
  needs.earlierCode,
  files.shownCat,
  needs.installApart,
  needs.freshSections,
];

/** A plain run has its own words for the others. A tolerance has its evidence already, so it comes before the guesses. */
const ALL: readonly Proposal[] = [
  tolerances.looserMatch,
  blocks.dormantRepl,
  blocks.resultsInBlock,
  ...HINTED,
  needs.terminal,
  // Output that a page seems to leave out may stand in its next block.
  tolerances.unshownOutput,
];

export function offersFor(page: Page, all = [page], table = ALL): Offer[] {
  return table.flatMap((propose) => [...propose(page, all)]);
}
