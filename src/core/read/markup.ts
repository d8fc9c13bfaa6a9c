/** Blocks whose source is not what the reader of the built page sees. */
import { escapeRegExp } from "../match/kinds.ts";
import { WILDCARD } from "../match/wildcards.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { readCommands } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { findOpening } from "./prompts.ts";
import { type Example, isExample, skipped, type Step } from "./steps.ts";

/**
 * If markup may change what the block would run, the steps to take in its place. These are
 * its changes of folder, skipped, so that no later command runs in the wrong one.
 */
export function stepsInPlaceOf(
  block: CodeBlock,
  scope: BlockContext,
): Step[] | undefined {
  const { markup } = block;
  if (!markup || markup.mayBeText) return undefined;
  const opening = findOpening(block, scope);
  const commands = opening ? readCommands(block, opening, scope) : [];
  const output = new Set(commands.flatMap(({ slot }) => slot.places));
  if (markup.includes && [...markup.includes].every((at) => output.has(at))) {
    return undefined;
  }
  return skipped(
    commands.filter(({ adapter, text }) =>
      adapter.semantics?.effectsReader()(text).folderChanges.length
    ),
    markup.reason,
  );
}

/** Whether markup keeps some of the command's output from being compared. */
export function hasUnknownOutput(step: Step): boolean {
  return isExample(step) &&
    step.slot.places.some((at) => isUnknown(step, at));
}

function isUnknown({ slot: { block } }: Example, place: number): boolean {
  return block.markup !== undefined &&
    (block.markup.includes?.has(place) ?? true);
}

/** Lets unknown output be anything, and hides in the real output the comments that the page hides. */
export function asReaderSees(step: Step): Step {
  if (!isExample(step)) return step;
  const { block: { markup, hiddenComments = [] }, places } = step.slot;
  if (!markup && hiddenComments.length === 0) return step;
  const hidings = hiddenComments.map(escapeRegExp).map((text) => ({
    pattern: `^[ \\t]*${text}$\\n?|[ \\t]${text}$`,
    with: "",
  }));
  return {
    ...step,
    expected: step.expected.map((line, at) =>
      isUnknown(step, places[at]) ? WILDCARD : line
    ),
    rules: { ...step.rules, replace: [...hidings, ...step.rules.replace] },
  };
}
