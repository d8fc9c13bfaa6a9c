import type { BaselineMatch } from "../features/baseline/known_failures.ts";
import type { Repair } from "../core/fix/fix_document.ts";
import type { Fix } from "../core/fix/fix.ts";
import type { Warning } from "../core/model/report_data.ts";
import type { Document } from "../core/read/read.ts";
import { isExample, type Step } from "../core/read/steps.ts";
import {
  type CommandResult,
  type FileResult,
  resultOf,
} from "../report/results.ts";
import type { Outcome } from "../core/judge/outcome.ts";

export interface FixOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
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

/** Gathers what becomes of one document's steps, and the fixes that they call for. */
export class Ledger {
  readonly warnings: Warning[];
  readonly #results: [Step, CommandResult][] = [];
  readonly #errors: string[] = [];
  /** What became of every step, preparations included. */
  readonly outcomes: Pick<Outcome, "step" | "status">[] = [];
  fixes: Fix[] = [];
  /** Why each mismatch that has no fix is left. */
  readonly #left = new Map<Step, string>();
  /** Fixes that are left, and that a user may still accept. */
  readonly doubtful = new Map<Step, Fix>();
  /** Under `PATH:LINE`, the only examples that are reported and fixed. */
  readonly #chosen: ReadonlySet<Step> | undefined;

  constructor(readonly document: Document, idle: readonly Step[]) {
    const { selection, steps } = document;
    this.#chosen = selection &&
      new Set([...selection.chosen].map((at) => steps[at]));
    this.warnings = (selection ? [] : idle).map(({ line, kind }) => ({
      line,
      message:
        `this ${kind} is not run, since no example is read that it could serve`,
    }));
  }

  /** Whether the step's failure counts. A chosen example depends on its preparations. */
  isWanted(step: Step): boolean {
    if (!this.#chosen) return true;
    return isExample(step)
      ? this.#chosen.has(step)
      : step.kind !== "teardown" && !step.skipReason;
  }

  /** `fix` is the fix for a mismatch, or the reason to leave it. */
  add(
    outcome: Outcome,
    fix?: Fix | string,
    baselineMatch?: BaselineMatch,
  ): void {
    const { step, status, warning, problem } = outcome;
    this.outcomes.push({ step, status });
    if (problem?.kind === "cannot-run") {
      this.addFault(problem.message, step.line);
    }
    if (status === "passed" && !isExample(step)) {
      if (warning) this.warnings.push({ line: step.line, message: warning });
      return;
    }
    const result = resultOf(outcome, this.document.spellDirective);
    this.#results.push([
      step,
      baselineMatch ? { ...result, baselineMatch } : result,
    ]);
    if (typeof fix === "object") this.fixes.push(fix);
    else if (fix) this.#left.set(step, fix);
  }

  /** Gives up the fixes for these steps, each for its reason. */
  leave(reasons: ReadonlyMap<Step, string>): void {
    for (const fix of this.fixes) {
      const reason = reasons.get(fix.step);
      if (!reason) continue;
      this.#left.set(fix.step, reason);
      this.doubtful.set(fix.step, fix);
    }
    this.fixes = this.fixes.filter(({ step }) => !reasons.has(step));
  }

  /** Takes a fix that was left. */
  accept(fix: Fix): void {
    this.#left.delete(fix.step);
    this.fixes.push(fix);
  }

  /** What is to be reported, each with the reason why its fix is left. */
  get results(): CommandResult[] {
    const all = this.#results.map(([step, result]) => {
      const unfixed = this.#left.get(step);
      return unfixed ? { ...result, unfixed } : result;
    });
    if (!this.#chosen) return all;
    const wanted = all.filter(({ step }) => this.isWanted(step));
    // A failure that keeps a chosen example from running must not leave the run green.
    const shown = new Set(
      wanted.flatMap(({ step, blockedBy }) => [step, blockedBy]),
    );
    const lines = new Set([...shown].map((step) => step?.line));
    return all.filter(({ step }) => shown.has(step)).map((result) =>
      result.causedBy === undefined || lines.has(result.causedBy) ? result : {
        ...result,
        causedBy: undefined,
        hint:
          `line ${result.causedBy} failed before it, and is the likely cause`,
      }
    );
  }

  addFault(message: string, line?: number): void {
    this.#errors.push(
      `${this.document.path}${line ? `:${line}` : ""}: ${message}`,
    );
  }

  /** Makes the fixes, and gives the document's result. */
  async close({ fix }: FixOptions): Promise<FileResult> {
    const { document, warnings } = this;
    const fixer = fix && this.fixes.length > 0 &&
      await import("./fixing.ts");
    const repair = fixer
      ? await fixer.fixDocument(document, this.fixes, fix)
      : undefined;
    const notices = new Map<Step, string | undefined>(
      fixer
        ? this.fixes.map((
          fix,
        ) => [fix.step, fixer.noticeOf(fix)])
        : [],
    );
    const error = [...this.#errors, ...repair?.error ? [repair.error] : []]
      .join("\n");
    return {
      path: document.path,
      commands: this.results.map((result) => {
        const { step, unfixed } = result;
        if (unfixed || !repair) return result;
        const warning =
          (repair.made.has(step) ? notices.get(step) : undefined) ??
            result.warning;
        return repaired({ ...result, warning }, step, repair);
      }),
      unread: document.selection ? [] : document.unread,
      failsUnread: document.settings.unread === "fail",
      ...warnings.length > 0 && { warnings },
      ...error && { error },
      ...repair?.patch && { patch: repair.patch },
    };
  }
}
