import type { Repair } from "../fix/fix_document.ts";
import type { Proposal } from "../fix/proposal.ts";
import type { Warning } from "../model/report_data.ts";
import type { Document } from "../read/read.ts";
import { isExample, type Step } from "../read/steps.ts";
import {
  type CommandResult,
  type FileResult,
  resultOf,
} from "../report/results.ts";
import type { Outcome } from "../run/outcome.ts";

export interface FixOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
}

const DIRECTIVE_ADVICE = /put <!-- rehearse: (.*?) --> above the block/g;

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
  readonly warnings: Warning[] = [];
  readonly #results: [Step, CommandResult][] = [];
  readonly #proposals: Proposal[] = [];
  readonly #errors: string[] = [];

  constructor(readonly document: Document) {}

  /** `proposal` is the fix for a mismatch, or the reason to leave it. */
  add(outcome: Outcome, proposal?: Proposal | string): void {
    const { step, status, warning } = outcome;
    if (status === "passed" && !isExample(step)) {
      if (warning) this.warnings.push({ line: step.line, message: warning });
      return;
    }
    const result = this.#reworded(resultOf(outcome));
    this.#results.push([
      step,
      typeof proposal === "string" ? { ...result, unfixed: proposal } : result,
    ]);
    if (typeof proposal === "object") this.#proposals.push(proposal);
  }

  /** Hints spell a directive as Markdown does. */
  #reworded(result: CommandResult): CommandResult {
    const reworded = (_: string, text: string) => {
      const directive = this.document.spellDirective?.(text);
      return directive
        ? `put ${directive} above the block`
        : `add a rule under blocks that says ${text.replace("=", ": ")}`;
    };
    return result.hint
      ? { ...result, hint: result.hint.replace(DIRECTIVE_ADVICE, reworded) }
      : result;
  }

  addFault(message: string, line?: number): void {
    this.#errors.push(
      `${this.document.path}${line ? `:${line}` : ""}: ${message}`,
    );
  }

  /** Makes the fixes, and gives the document's result. */
  async close({ fix }: FixOptions): Promise<FileResult> {
    const { document, warnings } = this;
    const repair = fix && this.#proposals.length > 0
      ? await (await import("../fix/fix_document.ts")).fixDocument(
        document,
        this.#proposals,
        fix,
      )
      : undefined;
    const notices = new Map<Step, string | undefined>(
      this.#proposals.map(({ step, notice }) => [step, notice]),
    );
    const error = [...this.#errors, ...repair?.error ? [repair.error] : []]
      .join("\n");
    return {
      path: document.path,
      commands: this.#results.map(([step, result]) => {
        if (!repair) return result;
        const warning =
          (repair.made.has(step) ? notices.get(step) : undefined) ??
            result.warning;
        return repaired({ ...result, warning }, step, repair);
      }),
      unread: document.unread,
      failsUnread: document.settings.unread === "fail",
      ...warnings.length > 0 && { warnings },
      ...error && { error },
      ...repair?.patch && { patch: repair.patch },
    };
  }
}
