/** Blocks whose source is not what the reader of the built page sees. */
import { escapeRegExp } from "../match/kinds.ts";
import { WILDCARD } from "../match/wildcards.ts";
import type { CodeBlock, Markup } from "../model/blocks.ts";
import { readCommands } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { findOpening } from "./prompts.ts";
import {
  type Draft,
  type Example,
  isExample,
  skipped,
  type Step,
} from "./steps.ts";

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

/** Whether markup keeps some of the steps' output from being compared. */
export function hasUnknownOutput({ includes }: Markup, steps: readonly Step[]) {
  return steps.filter(isExample).some(({ slot }) =>
    slot.places.some((at) => includes?.has(at) ?? true)
  );
}

/** Lets unknown output be anything, and hides in the real output the comments that the page hides. */
export function showAsBuilt(step: Draft<Example>): void {
  const { block: { markup, hiddenComments }, places } = step.slot;
  if (markup) {
    step.expected = step.expected.map((line, at) =>
      markup.includes?.has(places[at]) === false ? line : WILDCARD
    );
  }
  if (!hiddenComments) return;
  const hidings = hiddenComments.map(escapeRegExp).map((text) => ({
    pattern: `^[ \\t]*${text}$\\n?|[ \\t]${text}$`,
    with: "",
  }));
  step.rules = { ...step.rules, replace: [...hidings, ...step.rules.replace] };
}
