import { judge } from "../match/verdict.ts";
import { ifOurs } from "../model/errors.ts";
import { splitSource } from "../model/source.ts";
import { readCommands } from "../read/commands.ts";
import { type Document, readSteps } from "../read/read.ts";
import { adapterNameOf, type Step } from "../read/steps.ts";
import { applyProposals } from "./edits.ts";
import type { Proposal } from "./proposal.ts";

/** Keeps the time in line with the page, whatever must be refused. */
const MOST_READINGS = 40;

function identity(step: Step): string {
  return [step.kind, adapterNameOf(step), step.text, Boolean(step.skipReason)]
    .join("\0");
}

function shownBy(step: Step): string {
  return step.kind === "command" ? step.expected.join("\n") : "";
}

/** An empty command counts as a step only while there is output under it. */
function vanishes(proposal: Proposal | undefined): boolean {
  return proposal?.seen.actual.length === 0 &&
    proposal.step.opening !== undefined &&
    proposal.step.adapter.notation.isEmpty(proposal.step.text);
}

function isMended(
  { step, seen, rules }: Proposal,
  after: Step | undefined,
): boolean {
  return after?.kind === "command" && after.text === step.text &&
    judge({ ...seen, expected: after.expected }, rules).kind === "passed";
}

/** Whether the changed page holds the same commands, and each fixed one matches what it printed. */
function readsBackRight(
  document: Document,
  proposals: readonly Proposal[],
): boolean {
  const source = splitSource(applyProposals(document, proposals));
  const fixed = new Map<Step, Proposal>(
    proposals.map((proposal) => [proposal.step, proposal]),
  );
  const remaining = document.steps.filter((step) => !vanishes(fixed.get(step)));
  try {
    const { steps } = readSteps(document.format.scan(source, document.path), {
      ...document,
      source,
    });
    return steps.length === remaining.length &&
      remaining.every((before, at) => {
        const proposal = fixed.get(before);
        return identity(before) === identity(steps[at]) &&
          (proposal
            ? isMended(proposal, steps[at])
            : shownBy(before) === shownBy(steps[at]));
      });
  } catch (error) {
    return ifOurs(() => false)(error);
  }
}

/** The same for one command's lines alone, which finds nearly every fault without reading the page again. */
function readsBackAlone(proposal: Proposal): boolean {
  const {
    step: { slot: { block, places, inputEnd }, opening, scope },
    changes,
  } = proposal;
  // Output anywhere but under the command is left to the whole reading.
  if (!opening || vanishes(proposal) || places[0] < inputEnd) return true;
  const lines = [
    ...block.lines.slice(opening.start, inputEnd),
    ...changes.filter(({ kind }) => kind !== "removed").map(({ text }) => text),
  ];
  const steps = readCommands(
    { ...block, lines },
    { ...opening, start: 0 },
    scope,
  );
  return steps.length === 1 && isMended(proposal, steps[0]);
}

/** Those of the proposals that can be made together, found by halving. */
export function soundProposals(
  document: Document,
  proposals: readonly Proposal[],
): readonly Proposal[] {
  let accepted: Proposal[] = [];
  const queue = [proposals.filter(readsBackAlone)];
  for (let count = 0; count < Math.min(queue.length, MOST_READINGS); count++) {
    const some = queue[count];
    const half = some.length >> 1;
    const all = [...accepted, ...some];
    if (readsBackRight(document, all)) accepted = all;
    else if (half > 0) queue.push(some.slice(0, half), some.slice(half));
  }
  return accepted;
}
