import { withLayer } from "../config/settings.ts";
import type { Tolerance } from "../match/tolerance.ts";
import { commentsStart } from "../match/observation.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { programRules, rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { pasteAdapterFor } from "./paste_adapter.ts";
import { findOpening } from "./prompts.ts";
import { type Draft, type Example, isExample, type Step } from "./steps.ts";

const OUTPUT_TAG = /^(output|error)$/;

export function mayBeOutput(
  block: CodeBlock,
  { roles = {} }: Directive,
): boolean {
  const { output, file, source, run, script } = roles;
  return output ??
    (OUTPUT_TAG.test(block.language) && !(file || source || run || script));
}

function showsNothing(step: Step): step is Draft<Example> {
  return isExample(step) &&
    commentsStart(step.expected, step.rules) === 0 && step.mode !== "result";
}

/** How an output block is compared with this example. */
function toleranceFor(step: Example, scope: BlockContext): Tolerance {
  const owner = step.kind === "run" ? step.owner : undefined;
  // A Python program prints addresses and errors as its prompt does.
  const usual = {
    ...step.rules.tolerance,
    ...!owner?.isShell && owner?.tolerance,
  };
  if (!step.mustFail) return usual;
  const showsFailure = () => true;
  const keys = (owner ?? step.adapter)?.errorBlockKeys;
  if (keys) return { showsFailure, missing: usual.missing, keys };
  const crashKeys = step.kind === "run" &&
    pasteAdapterFor(step.slot.block.language, scope)?.crashKeys;
  return { ...usual, showsFailure, ...crashKeys && { keys: crashKeys } };
}

/** Whether a block that nothing marks as output is the output of this command all the same. */
function isImplied(
  step: Example,
  block: CodeBlock,
  scope: BlockContext,
): boolean {
  const { settings } = step.scope;
  if (
    settings.match === "ignore" || settings["undocumented-output"] === "ignore"
  ) return false;
  if (scope.entry.block.kind === "code") return !findOpening(block, scope);
  const paste = step.adapter?.paste;
  const lines = step.text.split("\n");
  const last = step.mode && paste?.takesTable &&
    paste.scan(lines).statements.at(-1);
  return Boolean(
    last && paste.takesTable?.(lines.slice(last.from, last.to).join("\n")),
  );
}

/** Makes the block the output of an example's last commands that show none. False if it is not that. */
export function takeOutput(
  steps: readonly Step[],
  block: CodeBlock,
  isAdjacent: boolean,
  scope: BlockContext,
): boolean {
  const { roles, options = {}, guard } = scope.directive;
  if (!roles?.output && !isAdjacent) return false;
  const outer = steps.filter((step) =>
    !isExample(step) || step.mode !== "inner"
  );
  const last = outer.at(-1);
  // The output of a skipped example is skipped with it.
  if (!last || last.skipReason) return true;
  if (!showsNothing(last)) return false;
  if (!roles?.output && !isImplied(last, block, scope)) return false;
  const above = outer.findLastIndex((step) =>
    !showsNothing(step) || step.kind !== last.kind
  );
  const sharing = outer.slice(above + 1).filter(isExample);
  // With a part missing, the whole cannot be compared.
  const isWhole = !guard?.skip && !sharing.some(({ skipReason }) => skipReason);
  for (const step of isWhole ? sharing.slice(0, -1) : sharing) {
    step.joins = block;
  }
  if (!isWhole) return true;
  last.mustFail = block.language === "error";
  last.scope = {
    ...last.scope,
    settings: withLayer(last.scope.settings, options),
    rules: [...new Set([...last.scope.rules, ...scope.rules])],
  };
  last.rules = {
    ...last.kind === "command"
      ? rulesFor(last.scope, last.adapter)
      : programRules(last.scope),
    tolerance: toleranceFor(last, scope),
    comment: undefined,
  };
  last.expected = block.lines;
  last.slot = { block, places: [...block.lines.keys()], inputEnd: 0 };
  last.opening = undefined;
  return true;
}
