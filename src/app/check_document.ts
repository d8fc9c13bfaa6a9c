import type { Repair } from "../fix/fix_document.ts";
import type { Proposal } from "../fix/proposal.ts";
import { ifOurs } from "../model/errors.ts";
import type { Document } from "../read/read.ts";
import { isExample, type Step } from "../read/steps.ts";
import {
  type CommandResult,
  type FileResult,
  resultOf,
} from "../report/results.ts";
import { runDocument } from "../run/document_run.ts";
import { hasFailed, type Mismatch, type Outcome } from "../run/outcome.ts";
import type { Plan } from "../run/plan.ts";
import { Stage } from "../run/stage.ts";
import { Workspace } from "../run/workspace.ts";

export interface DocumentCheckOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
  readonly signal: AbortSignal;
  readonly onStep?: (path: string, step: Step) => void;
  /** Called at a failure that will not be fixed. */
  readonly onFailure?: () => void;
}

function repaired(
  result: CommandResult,
  step: Step,
  { made, left, patch }: Repair,
): CommandResult {
  if (!made.has(step)) {
    return left.has(step) ? { ...result, unfixed: left.get(step) } : result;
  }
  return patch
    ? { ...result, isInPatch: true }
    : { ...result, status: "fixed", hint: undefined };
}

/** Runs one document, fixes it if asked, and leaves nothing behind. */
export async function checkDocument(
  document: Document,
  plan: Plan,
  { fix, force = false, signal, onStep, onFailure }: DocumentCheckOptions,
): Promise<FileResult> {
  const { path, settings, unread } = document;
  const fixer = fix && await import("../fix/proposal.ts");
  const results: [Step, CommandResult][] = [];
  const proposals: Proposal[] = [];
  const errors: string[] = [];
  const warnings = plan.idle.map(({ line, kind }) => ({
    line,
    message:
      `this ${kind} is not run, since no example is read that it could serve`,
  }));

  function onOutcome(outcome: Outcome | Mismatch): void {
    const { step, status, warning } = outcome;
    if (status === "passed" && !isExample(step)) {
      if (warning) warnings.push({ line: step.line, message: warning });
      return;
    }
    const proposal = fixer && "seen" in outcome
      ? fixer.propose(outcome, { force })
      : undefined;
    const result = resultOf(outcome);
    results.push([
      step,
      typeof proposal === "string" ? { ...result, unfixed: proposal } : result,
    ]);
    if (typeof proposal === "object") proposals.push(proposal);
    else if (hasFailed(outcome)) onFailure?.();
  }

  const onFault = (message: string, line?: number) =>
    void errors.push(`${path}${line ? `:${line}` : ""}: ${message}`);
  const stage = new Stage(
    new Workspace(path, settings, plan.workdir, signal),
    settings,
    plan.client,
  );
  await runDocument(plan, stage, {
    signal,
    onOutcome,
    onFault,
    onStep: (step) => onStep?.(path, step),
  })
    .finally(() => stage.close().catch(ifOurs(onFault)));
  const repair = fix && proposals.length > 0 &&
    await (await import("../fix/fix_document.ts")).fixDocument(
      document,
      proposals,
      fix,
    );
  if (repair && repair.error) errors.push(repair.error);
  return {
    path,
    commands: results.map(([step, result]) =>
      repair ? repaired(result, step, repair) : result
    ),
    unread,
    failsUnread: settings.unread === "fail",
    ...warnings.length > 0 && { warnings },
    ...errors.length > 0 && { error: errors.join("\n") },
    ...repair && repair.patch && { patch: repair.patch },
  };
}
