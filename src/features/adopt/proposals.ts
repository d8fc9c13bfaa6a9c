import type { Offer, Proposal } from "./offer.ts";
import type { Page } from "./page.ts";
import * as blocks from "./proposals/blocks.ts";
import * as files from "./proposals/files.ts";
import * as needs from "./proposals/needs.ts";
import * as programs from "./proposals/programs.ts";
import * as tolerances from "./proposals/tolerances.ts";

/** What may make a page run as its author did. The likelier come first. */
export const READINGS: readonly Proposal[] = [
  blocks.dormantRepl,
  blocks.ownPrompt,
  blocks.resultsInBlock,
  files.defaultFile,
  blocks.outputInNextBlock,
  needs.gitIdentity,
  needs.projectSettings,
  files.namedBlock,
  files.otherFolder,
  needs.earlierBlock,
  programs.projectProgram,
  files.shownCat,
  files.blockBefore,
  programs.linkedExample,
  needs.stepBetween,
  needs.usualFolder,
  needs.freshSections,
  needs.terminal,
];

/** What may let a right output match. */
export const TOLERANCES: readonly Proposal[] = [
  tolerances.otherSpelling,
  tolerances.varyingValues,
  tolerances.unshownOutput,
];

export function offersFor(
  page: Page,
  proposals: readonly Proposal[] = [...READINGS, ...TOLERANCES],
): Offer[] {
  return proposals.flatMap((propose) => [...propose(page)]);
}
