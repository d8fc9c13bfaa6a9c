import type { Offer } from "./offer.ts";
import type { Page } from "./page.ts";
import * as blocks from "./proposals/blocks.ts";
import * as files from "./proposals/files.ts";
import * as needs from "./proposals/needs.ts";
import * as programs from "./proposals/programs.ts";
import * as tolerances from "./proposals/tolerances.ts";

/** Looks at a page, which is one of `all`, and offers changes. Where several have one target, the first is tried first. */
type Proposal = (page: Page, all: readonly Page[]) => Iterable<Offer>;

/** What suits the whole project or nothing. Each sees the pages as they ran with no offer, and is tried before any other. */
export const PROJECT_PROPOSALS: readonly ((all: readonly Page[]) => Offer[])[] =
  [tolerances.projectFlags];

/** What may make a page run as its author did. The likelier come first. */
export const READINGS: readonly Proposal[] = [
  blocks.dormantRepl,
  blocks.ownPrompt,
  blocks.resultsInBlock,
  files.defaultFile,
  blocks.outputInNextBlock,
  needs.gitIdentity,
  needs.advisedSetup,
  files.namedBlock,
  files.otherFolder,
  programs.projectProgram,
  needs.earlierCode,
  files.shownCat,
  programs.linkedExample,
  needs.installApart,
  needs.freshSections,
  needs.terminal,
];

/** A tolerance has its evidence already, so it comes before the guesses. Output that a page leaves out may stand in its next block, so that comes last. */
const ALL: readonly Proposal[] = [
  tolerances.ownEllipsis,
  tolerances.looserMatch,
  ...READINGS,
  tolerances.unshownOutput,
];

export function offersFor(
  page: Page,
  all: readonly Page[] = [page],
  proposals = ALL,
): Offer[] {
  return proposals.flatMap((propose) => [...propose(page, all)]);
}
