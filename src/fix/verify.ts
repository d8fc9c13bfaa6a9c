import { readCommands } from "../read/commands.ts";
import { blocksOf, readSteps } from "../read/read.ts";
import { splitSource } from "../model/source.ts";
import { adapterNameOf, type Step } from "../read/steps.ts";
import { judge } from "../match/verdict.ts";
import type { Document } from "../app/load.ts";
import { applyProposals } from "./edits.ts";
import type { Proposal } from "./proposal.ts";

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
    proposal.step.transcript.adapter.notation.isEmpty(proposal.step.text);
}

/** Whether the changed page holds the same commands, and each fixed one matches what it printed. */
function readsBackRight(
  document: Document,
  proposals: readonly Proposal[],
): boolean {
  const { lines } = splitSource(applyProposals(document.saved, proposals));
  const reading = readSteps(blocksOf(lines, document.path), {
    ...document,
    source: lines,
  });
  const fixed = new Map<Step, Proposal>(
    proposals.map((proposal) => [proposal.step, proposal]),
  );
  const remaining = document.steps.filter((step) => !vanishes(fixed.get(step)));
  if ("fault" in reading || reading.steps.length !== remaining.length) {
    return false;
  }
  return remaining.every((before, index) => {
    const after = reading.steps[index];
    const proposal = fixed.get(before);
    if (identity(before) !== identity(after)) return false;
    if (proposal === undefined || after.kind !== "command") {
      return shownBy(before) === shownBy(after);
    }
    return judge({ ...proposal.seen, expected: after.expected }, proposal.rules)
      .kind === "passed";
  });
}

/** The same for one command's lines alone, which finds nearly every fault without reading the page again. */
function readsBackAlone(proposal: Proposal): boolean {
  const { step, changes, seen, rules } = proposal;
  // Output between a command's own lines is left to the whole reading.
  if (vanishes(proposal) || step.expectedAt[0] < step.lastInputAt) return true;
  const lines = [
    ...step.lines.slice(0, step.lastInputAt - step.line + 2),
    ...changes.filter(({ kind }) => kind !== "removed").map(({ text }) => text),
  ];
  const [after, ...more] = readCommands(
    { lines, offset: 0, fences: [] },
    { ...step.transcript, start: 0 },
    step.scope,
  );
  return after?.text === step.text && more.length === 0 &&
    judge({ ...seen, expected: after.expected }, rules).kind === "passed";
}

/** Keeps the time in line with the page, whatever must be refused. */
const MOST_READINGS = 40;

/** Those of the proposals that can be made together, found by halving. */
export function soundProposals(
  document: Document,
  proposals: readonly Proposal[],
): readonly Proposal[] {
  let accepted: Proposal[] = [];
  const queue = [proposals.filter(readsBackAlone)];
  for (let count = 0; count < Math.min(queue.length, MOST_READINGS); count++) {
    const some = queue[count];
    const all = [...accepted, ...some];
    if (readsBackRight(document, all)) accepted = all;
    else if (some.length > 1) {
      queue.push(some.slice(0, some.length >> 1), some.slice(some.length >> 1));
    }
  }
  return accepted;
}
