import type { Warning } from "../core/model/report_data.ts";
import type { Document } from "../core/read/read.ts";
import { isExample, type Step } from "../core/read/steps.ts";
import {
  type CommandResult,
  type Explanation,
  type FileResult,
  resultOf,
} from "../report/results.ts";
import type { StreamedOutcome } from "./result_stream.ts";

/** Collects one document's results for the report. */
export class FileRecord {
  readonly warnings: Warning[];
  readonly #results: CommandResult[] = [];
  readonly #errors: string[] = [];
  /** Under `PATH:LINE`, the steps that are reported. */
  readonly #shown = new Set<Step | undefined>();

  constructor(readonly document: Document, idle: readonly Step[]) {
    this.warnings = (document.selection ? [] : idle).map(({ line, kind }) => ({
      line,
      message:
        `this ${kind} is not run, since no example is read that it could serve`,
    }));
  }

  add(
    { outcome, baselineMatch, isWanted }: StreamedOutcome,
    explanation?: Explanation,
  ): void {
    const { step, status, warning, problem, skip } = outcome;
    if (problem?.kind === "cannot-run") {
      this.addFault(problem.message, step.line);
    }
    if (status === "passed" && !isExample(step)) {
      if (warning) this.warnings.push({ line: step.line, message: warning });
      return;
    }
    const result = resultOf(outcome, explanation);
    this.#results.push(baselineMatch ? { ...result, baselineMatch } : result);
    // A failure that keeps a chosen example from running must not leave the run green.
    if (isWanted && this.document.selection) {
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
