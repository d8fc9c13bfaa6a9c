import type { Outcome } from "../core/judge/outcome.ts";
import type { Warning } from "../core/model/report_data.ts";
import type { Document } from "../core/read/read.ts";
import { isExample, type Step } from "../core/read/steps.ts";
import type { BaselineMatch } from "../features/baseline/known_failures.ts";
import {
  type CommandResult,
  type Explanation,
  type FileResult,
  resultOf,
} from "../report/results.ts";

/** Collects one document's results for the report. */
export class FileRecord {
  readonly warnings: Warning[];
  readonly #results: CommandResult[] = [];
  readonly #errors: string[] = [];
  readonly #chosen: ReadonlySet<Step>;
  /** Under `PATH:LINE`, the steps that are reported. */
  readonly #shown = new Set<Step | undefined>();

  constructor(readonly document: Document, idle: readonly Step[]) {
    const { selection, steps } = document;
    this.#chosen = new Set([...selection?.chosen ?? []].map((at) => steps[at]));
    this.warnings = (selection ? [] : idle).map(({ line, kind }) => ({
      line,
      message:
        `this ${kind} is not run, since no example is read that it could serve`,
    }));
  }

  /** Under `PATH:LINE`, only the chosen examples count, and the preparations that they depend on. */
  wants(step: Step): boolean {
    if (!this.document.selection) return true;
    return isExample(step)
      ? this.#chosen.has(step)
      : step.kind !== "teardown" && !step.skipReason;
  }

  add(outcome: Outcome, match?: BaselineMatch, explanation?: Explanation) {
    const { step, status, warning, problem, skip } = outcome;
    if (problem?.kind === "cannot-run") {
      this.addFault(problem.message, step.line);
    }
    if (status === "passed" && !isExample(step)) {
      if (warning) this.warnings.push({ line: step.line, message: warning });
      return;
    }
    const result = resultOf(outcome, explanation);
    this.#results.push(match ? { ...result, baselineMatch: match } : result);
    // A failure that keeps a chosen example from running must not leave the run green.
    if (this.document.selection && this.wants(step)) {
      this.#shown.add(step).add(skip?.blockedBy);
    }
  }

  addFault(message: string, line?: number): void {
    const { path } = this.document;
    this.#errors.push(`${line ? `${path}:${line}` : path}: ${message}`);
  }

  #chosenResults(): CommandResult[] {
    const shown = this.#shown;
    const lines = new Set([...shown].map((step) => step?.line));
    return this.#results.filter(({ step }) => shown.has(step)).map((result) =>
      result.causedBy === undefined || lines.has(result.causedBy) ? result : {
        ...result,
        causedBy: undefined,
        hint:
          `line ${result.causedBy} failed before it, and is the likely cause`,
      }
    );
  }

  toResult(): FileResult {
    const { document: { path, selection, unread, settings }, warnings } = this;
    const error = this.#errors.join("\n");
    return {
      path,
      commands: selection ? this.#chosenResults() : this.#results,
      unread: selection ? [] : unread,
      failsUnread: settings.unread === "fail",
      ...warnings.length > 0 && { warnings },
      ...error && { error },
    };
  }
}
