import { createHash } from "node:crypto";
import type { Document } from "../../read/read.ts";
import {
  isExample,
  isGuestSession,
  isolatedPartOf,
  type Step,
} from "../../read/steps.ts";

/** Whether what the page shows for it decides what is typed, or how long it runs. */
function isSteeredByPage(step: Step, hasTerminal: boolean): boolean {
  return step.kind === "command" && Boolean(
    hasTerminal || step.retry || step.staysRunning || step.handOver ||
      step.adapter.heedsShown?.(step.expected, step.mode),
  );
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
      step.kind,
      step.text,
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
      step.kind === "file" && step.path,
      step.kind === "run" && [step.command, step.extension, step.rules.match],
      step.kind === "command" &&
        [
          step.mode,
          step.retry,
          step.staysRunning,
          step.pasted?.tag,
          step.pasted?.watched,
        ],
      isExample(step) && isSteeredByPage(step, hasTerminal) && step.expected,
    );
  });
  return hash.digest("hex");
}
