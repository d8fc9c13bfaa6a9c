import { createHash } from "node:crypto";
import type { Document } from "../../core/read/read.ts";
import {
  isExample,
  isGuestSession,
  isolatedPartOf,
  type Step,
} from "../../core/read/steps.ts";

/** The fields of a step that hold places or shown output, or that count below in another form. Any other counts as it is. */
const APART = new Set<string>([
  ...[
    "line",
    "scope",
    "slot",
    "opening",
    "followedBy",
    "isLastInBlock",
    "doubt",
  ],
  ...["expected", "rules", "joins", "skipReason", "conditions", "effects"],
  ...["adapter", "owner", "handOver", "pasted"],
]);

/** What the page shows for it, as far as that decides what is typed, how it runs or how long. */
function steeringOf(step: Step, hasTerminal: boolean): unknown {
  if (step.kind !== "command") return undefined;
  return hasTerminal || step.retry || step.staysRunning || step.handOver
    ? step.expected
    : step.adapter.heedsShown?.(step.expected, step.mode) && step.expected;
}

/** A module's text without the output that its examples show. */
function codeOf({ source, steps }: Document): string[] {
  const shown = new Set(
    steps.filter(isExample).flatMap(({ slot }) =>
      slot.leads ? [] : slot.places.map((at) => slot.block.places[at])
    ),
  );
  return source.lines.filter((_, at) => !shown.has(at));
}

/** The same for two versions of a document if running them would do the same, whatever prose and output they show. */
export function signatureOf(document: Document): string {
  const { steps, selection, settings, isModule } = document;
  const hash = createHash("sha256");
  const add = (...values: unknown[]) => hash.update(JSON.stringify(values));
  add(
    settings,
    isModule && codeOf(document),
    selection && [...selection.needed],
  );
  const hasTerminal = steps.some(({ scope }) => scope.settings.terminal);
  steps.forEach((step, at) => {
    const { scope, adapter, conditions = [] } = step;
    const before = steps[at - 1]?.scope ?? scope;
    add(
      Object.entries(step).filter(([name]) => !APART.has(name)),
      adapter?.name,
      adapter?.command,
      Boolean(step.skipReason),
      conditions.map(({ kind, text }) => [kind, text]),
      scope.settings !== settings && scope.settings,
      // A guest's name holds a line.
      isGuestSession(scope.session) || scope.session,
      scope.requires,
      scope.block === before.block,
      isolatedPartOf(scope) === isolatedPartOf(before),
      step.kind === "run" && step.rules.match,
      step.kind === "command" && [step.pasted?.tag, step.pasted?.watched],
      steeringOf(step, hasTerminal),
    );
  });
  return hash.digest("hex");
}
