import { withLayer } from "../config/settings.ts";
import type { Tolerance } from "../match/tolerance.ts";
import { commentsStart } from "../match/observation.ts";
import type { CodeBlock } from "../model/blocks.ts";
import type { Directive } from "../model/directive.ts";
import { programRules, rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import { pasteAdapterFor } from "./paste_adapter.ts";
import { findOpening } from "./prompts.ts";
import { type Example, isExample, type Step } from "./steps.ts";

const OUTPUT_TAG = /^(output|error)$/;

export function mayBeOutput(
  block: CodeBlock,
  { roles = {} }: Directive,
): boolean {
  const { output, file, source, run, script } = roles;
  return output ??
    (OUTPUT_TAG.test(block.language) && !(file || source || run || script));
}

function showsNothing(step: Step): step is Example {
  return isExample(step) &&
    commentsStart(step.expected, step.rules) === 0 && step.mode !== "result";
}

/** How an output block is compared with this example; `mustFail` is true for an `error` block. */
function toleranceFor(
  step: Example,
  mustFail: boolean,
  scope: BlockContext,
): Tolerance {
  const owner = step.kind === "run" ? step.owner : undefined;
  const printsAlike = owner?.programsPrintAlike;
  const usual = { ...step.rules.tolerance, ...printsAlike && owner.tolerance };
  if (!mustFail) return usual;
  const showsFailure = () => true;
  const keys = (owner ?? step.adapter)?.errorBlockKeys;
  if (keys) return { showsFailure, findMissing: usual.findMissing, keys };
  const crashKeys = step.kind === "run" && !printsAlike &&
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

/** An example's steps, with the block as the output of its last commands that show none; undefined if it is not that. */
export function withOutput(
  steps: readonly Step[],
  block: CodeBlock,
  isAdjacent: boolean,
  scope: BlockContext,
): Step[] | undefined {
  const { directive } = scope.entry;
  const end =
    steps.findLastIndex((step) => !isExample(step) || step.mode !== "inner") +
    1;
  const last: Step | undefined = steps[end - 1];
  const isMarked = directive.roles?.output;
  const isOffered = isMarked || isAdjacent;
  // The output of a skipped example is skipped with it.
  if (isOffered && (!last || last.skipReason)) return [...steps];
  if (!last || !isOffered || !showsNothing(last)) return undefined;
  if (!isMarked && !isImplied(last, block, scope)) return undefined;
  const settings = withLayer(last.scope.settings, directive.options ?? {});
  const own = {
    ...last.scope,
    settings,
    rules: [...new Set([...last.scope.rules, ...scope.rules])],
  };
  const first =
    steps.slice(0, end).findLastIndex((step) =>
      !showsNothing(step) || step.kind !== last.kind
    ) + 1;
  const mustFail = block.language === "error";
  const rules = {
    ...last.kind === "command"
      ? rulesFor(own, last.adapter)
      : programRules(own),
    tolerance: toleranceFor(last, mustFail, scope),
    comment: undefined,
  };
  // With a part missing, the whole cannot be compared.
  const isWhole = !directive.guard?.skip &&
    !steps.slice(first, end).some(({ skipReason }) => skipReason);
  return steps.map((step, at) => {
    if (at < first || at >= end || !isExample(step)) return step;
    if (step !== last || !isWhole) return { ...step, joins: block };
    return {
      ...step,
      scope: own,
      rules,
      mustFail,
      expected: block.lines,
      slot: { block, places: [...block.lines.keys()], inputEnd: 0 },
      opening: undefined,
    };
  });
}
