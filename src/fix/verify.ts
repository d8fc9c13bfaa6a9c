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

/** The document as it reads with these changes, and the step that each of its own has become. */
export function reread(
  document: Document,
  proposals: readonly Proposal[],
): { fixed: Document; counterparts: Map<Step, Step> } {
  const text = applyProposals(document, proposals);
  const source = splitSource(text);
  const context = { ...document, text, source };
  const fixed = {
    ...context,
    ...readSteps(document.format.scan(source, document.path), context),
  };
  const gone = new Set<Step>(
    proposals.filter(vanishes).map(({ step }) => step),
  );
  const remaining = document.steps.filter((step) => !gone.has(step));
  return {
    fixed,
    counterparts: new Map(remaining.map((step, at) => [step, fixed.steps[at]])),
  };
}

/** Whether the changed page holds the same commands, and each fixed one matches what it printed. */
function readsBackRight(
  document: Document,
  proposals: readonly Proposal[],
): boolean {
  const byStep = new Map<Step, Proposal>(
    proposals.map((proposal) => [proposal.step, proposal]),
  );
  try {
    const { fixed, counterparts } = reread(document, proposals);
    return fixed.steps.length === counterparts.size &&
      [...counterparts].every(([before, after]) => {
        const proposal = byStep.get(before);
        return identity(before) === identity(after) &&
          (proposal
            ? isMended(proposal, after)
            : shownBy(before) === shownBy(after));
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
