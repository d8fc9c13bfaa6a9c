import type { ResolvedAdapter } from "../adapter/adapter.ts";
import { withLayer } from "../config/settings.ts";
import type { Tolerance } from "../match/tolerance.ts";
import { commentsStart } from "../match/observation.ts";
import type { CodeBlock } from "../model/blocks.ts";
import { type Directive, hasRole } from "../model/directive.ts";
import { programRules, rulesFor } from "./commands.ts";
import type { BlockContext } from "./context.ts";
import type { PageEntry } from "./entries.ts";
import { pasteAdapterFor } from "./paste.ts";
import { findOpening } from "./prompts.ts";
import { type Example, isExample, type Step } from "./steps.ts";

const OUTPUT_TAG = /^(output|error)$/;

export function mayBeOutput(
  { language }: CodeBlock,
  directive: Directive,
): boolean {
  return hasRole(directive, "output") ||
    (OUTPUT_TAG.test(language) && !directive.deniedRoles?.includes("output") &&
      !hasRole(directive, "file", "source", "run", "script"));
}

function showsNothing(step: Step): step is Example {
  return isExample(step) &&
    commentsStart(step.expected, step.rules) === 0 && step.mode !== "result";
}

function isInner(step: Step): boolean {
  return step.kind === "command" && step.mode === "inner";
}

function errorTolerance(
  tolerance: Tolerance,
  adapter: ResolvedAdapter | undefined,
): Tolerance {
  const showsFailure = () => true;
  const keys = adapter?.errorBlockKeys;
  return keys
    ? { showsFailure, findMissing: tolerance.findMissing, keys }
    : { ...tolerance, showsFailure };
}

/** Whether a block that nothing marks as output is the output of this command all the same. */
function isImplied(
  step: Example,
  block: CodeBlock,
  isTable: boolean,
  scope: BlockContext,
): boolean {
  const { settings } = step.scope;
  if (
    settings.match === "ignore" || settings["undocumented-output"] === "ignore"
  ) return false;
  if (!isTable) return !findOpening(block, scope);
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
  { directive, block: { kind } }: PageEntry,
  isAdjacent: boolean,
  scope: BlockContext,
): Step[] | undefined {
  const end = steps.findLastIndex((step) => !isInner(step)) + 1;
  const last: Step | undefined = steps[end - 1];
  const isMarked = hasRole(directive, "output");
  const isOffered = isMarked || isAdjacent;
  // The output of a skipped example is skipped with it.
  if (isOffered && (!last || last.skipReason)) return [...steps];
  if (!last || !isOffered || !showsNothing(last)) return undefined;
  if (!isMarked && !isImplied(last, block, kind !== "code", scope)) {
    return undefined;
  }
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
  const crashKeys = mustFail && last.kind === "run" &&
    pasteAdapterFor(last.slot.block.language, scope)?.crashKeys;
  const { tolerance, ...rules } = {
    ...last.kind === "command"
      ? rulesFor(own, last.adapter)
      : programRules(own),
    tolerance: last.kind === "run" && last.owner?.programsPrintAlike
      ? { ...last.rules.tolerance, ...last.owner.tolerance }
      : crashKeys
      ? { ...last.rules.tolerance, keys: crashKeys }
      : last.rules.tolerance,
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
      rules: {
        ...rules,
        tolerance: mustFail
          ? errorTolerance(
            tolerance,
            last.kind === "run" ? last.owner : last.adapter,
          )
          : tolerance,
      },
      mustFail,
      expected: block.lines,
      slot: { block, places: [...block.lines.keys()], inputEnd: 0 },
      opening: undefined,
    };
  });
}
