import { judge } from "../judge/verdict.ts";
import { ifOurs } from "../model/errors.ts";
import { splitSource } from "../model/source.ts";
import { readCommands } from "../read/commands.ts";
import { type Document, readSteps } from "../read/read.ts";
import { adapterNameOf, isExample, type Step } from "../read/steps.ts";
import { applyFixes, slotOf, splicesOf } from "./edits.ts";
import type { Fix } from "./fix.ts";

/** Keeps the time in line with the page, whatever must be refused. */
const MOST_READINGS = 40;

export const MISREAD =
  "written into the page, its output would be read as a prompt, as input or as a different result";

function identity(step: Step): string {
  return [step.kind, adapterNameOf(step), step.text, Boolean(step.skipReason)]
    .join("\0");
}

function shownBy(step: Step): string {
  return isExample(step) ? step.expected.join("\n") : "";
}

/** An empty command counts as a step only while there is output under it. */
function vanishes(fix: Fix): boolean {
  return fix.seen.actual.length === 0 &&
    fix.step.opening?.adapter.notation.isEmpty(fix.step.text) === true;
}

function isMended(
  { step, seen, rules }: Fix,
  after: Step | undefined,
): boolean {
  return after !== undefined && isExample(after) && after.text === step.text &&
    judge({ ...seen, expected: after.expected.slice(seen.typedLines) }, rules)
        .kind === "passed";
}

/** The document as it reads with these changes, and the step that each of its own has become. */
export function reread(
  document: Document,
  fixes: readonly Fix[],
): { fixed: Document; counterparts: Map<Step, Step> } {
  const text = applyFixes(document, fixes);
  const source = splitSource(text);
  const context = { ...document, text, source };
  const fixed = {
    ...context,
    ...readSteps(document.format.scan(source, document.path), context),
  };
  const gone = new Set<Step>(fixes.filter(vanishes).map(({ step }) => step));
  const remaining = document.steps.filter((step) => !gone.has(step));
  return {
    fixed,
    counterparts: new Map(remaining.map((step, at) => [step, fixed.steps[at]])),
  };
}

/** Whether the changed page holds the same commands, and each fixed one matches what it printed. */
function readsBackRight(document: Document, fixes: readonly Fix[]): boolean {
  const byStep = new Map<Step, Fix>(fixes.map((fix) => [fix.step, fix]));
  try {
    const { fixed, counterparts } = reread(document, fixes);
    return fixed.steps.length === counterparts.size &&
      [...counterparts].every(([before, after]) => {
        const fix = byStep.get(before);
        return identity(before) === identity(after) &&
          (fix ? isMended(fix, after) : shownBy(before) === shownBy(after));
      });
  } catch (error) {
    return ifOurs(() => false)(error);
  }
}

/** The same for one command's lines alone, which finds nearly every fault without reading the page again. */
function readsBackAlone(fix: Fix): boolean {
  const { step: { opening, scope }, changes } = fix;
  const { block, places, inputEnd } = slotOf(fix);
  // Output anywhere but under the command is left to the whole reading.
  if (!opening || vanishes(fix) || places[0] < inputEnd) return true;
  const lines = [
    ...block.lines.slice(opening.start, inputEnd),
    ...changes.filter(({ kind }) => kind !== "removed").map(({ text }) => text),
  ];
  const steps = readCommands(
    { ...block, lines },
    { ...opening, start: 0 },
    scope,
  );
  return steps.length === 1 && isMended(fix, steps[0]);
}

/** Why the page cannot hold this fix, even alone. */
export function refusalOf(fix: Fix, { format, source }: Document) {
  const written = format.write(fix.step.slot.block, splicesOf(fix), source);
  if ("refusal" in written) return written.refusal;
  return readsBackAlone(fix) ? undefined : MISREAD;
}

/** Those of the fixes that can be made together, found by halving. */
export function soundFixes(
  document: Document,
  fixes: readonly Fix[],
): readonly Fix[] {
  let accepted: Fix[] = [];
  const queue = fixes.length > 0 ? [fixes] : [];
  for (let count = 0; count < Math.min(queue.length, MOST_READINGS); count++) {
    const some = queue[count];
    const half = some.length >> 1;
    const all = [...accepted, ...some];
    if (readsBackRight(document, all)) accepted = all;
    else if (half > 0) queue.push(some.slice(0, half), some.slice(half));
  }
  return accepted;
}
