/** The consumer of results that fixes. It is loaded only for a run that does. */
import { EvidenceFinder, type PastVerdict } from "../core/fix/evidence.ts";
import { fixFor, noticeOf } from "../core/fix/fix.ts";
import { fixDocument } from "../core/fix/fix_document.ts";
import { Proposals } from "../core/fix/proposals.ts";
import type { Mismatch } from "../core/judge/outcome.ts";
import { realPathOf } from "../core/os/text_file.ts";
import type { Document } from "../core/read/read.ts";
import type { Reviewer } from "../features/review/review.ts";
import type { CommandResult, FileResult } from "../report/results.ts";
import type {
  PlannedGroup,
  StreamedOutcome,
  StreamOptions,
} from "./result_stream.ts";
import { leaveUnconfirmed, type Rerun } from "./second_run.ts";

export interface FixOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
  /** Chooses the fixes to make. */
  readonly reviewer?: Reviewer;
  /** Whether a baseline has been written, so that an example which it does not list has passed. */
  readonly hasBaseline?: boolean;
}

/** Decides on each fix of a group as its results come, and makes the fixes at the end. */
export class Fixer {
  readonly #finder: EvidenceFinder;
  readonly #proposals = new Map<Document, Proposals>();

  constructor(
    readonly group: PlannedGroup,
    readonly options: FixOptions & StreamOptions,
  ) {
    this.#finder = new EvidenceFinder(options.hasBaseline ?? false);
    for (const document of group.documents) {
      this.#proposals.set(document, new Proposals(document));
    }
  }

  /** Returns whether the result is to be fixed. */
  add(result: StreamedOutcome): boolean {
    const { document, outcome, baselineMatch, isWanted } = result;
    const past = this.options.hasBaseline && baselineMatch?.past || "unknown";
    const isFixed = isWanted && "seen" in outcome &&
      this.#propose(outcome, result, past);
    if (!this.options.force) {
      const isKnown = baselineMatch?.excuse !== undefined;
      this.#finder.note(document, outcome, { past, isKnown });
    }
    return isFixed;
  }

  #propose(
    mismatch: Mismatch,
    { document, baselineMatch, pool }: StreamedOutcome,
    past: PastVerdict,
  ): boolean {
    const { step } = mismatch;
    const proposals = this.#proposals.get(document) as Proposals;
    const fix = baselineMatch?.listed.some(({ flaky }) => flaky)
      ? "the baseline says that it fails only now and then"
      : fixFor(mismatch);
    if (typeof fix === "string") {
      proposals.left.set(step, fix);
      return false;
    }
    proposals.possible.set(step, fix);
    if (!this.options.force) {
      proposals.decide(
        step,
        this.#finder.evidenceFor(document, mismatch, fix, past),
      );
    }
    if (proposals.left.has(step)) return false;
    // Later commands may use the ids that the fixed page shows.
    fix.captures.forEach((capture) => pool.judge.bindings.bind(capture));
    return true;
  }

  /** Call it once the group has run and its interpreters are gone. */
  async confirm(rerun: Rerun): Promise<void> {
    const all = [...this.#proposals.values()];
    for (const proposals of all) {
      const { possible, left } = proposals;
      // A fix that is left says how to take it, which must then be possible.
      proposals.dropUnwritable(
        [...possible.values()].filter(({ step }) => left.has(step)),
      );
      proposals.dropUnwritable();
    }
    if (this.options.force) return;
    await leaveUnconfirmed(all, this.group, rerun);
  }

  /** Makes a document's fixes, and returns its result as it then is. */
  async apply(document: Document, file: FileResult): Promise<FileResult> {
    const { fix: mode = "write", reviewer, drafts } = this.options;
    const proposals = this.#proposals.get(document) as Proposals;
    const { possible, left } = proposals;
    await reviewer?.review(proposals, file.commands);
    // Fixes that hold together need not hold apart.
    if (left.size > 0 || reviewer) proposals.dropUnwritable();
    const { patch, draft, error, unwritten } = await fixDocument(
      document,
      proposals.accepted,
      mode,
    );
    if (draft) drafts?.set(realPathOf(document.path), draft);
    function fixed(result: CommandResult): CommandResult {
      const fix = possible.get(result.step);
      const unfixed = left.get(result.step) ?? (fix && unwritten);
      if (unfixed) return { ...result, unfixed };
      if (!fix) return result;
      const warning = noticeOf(fix) ?? result.warning;
      return patch
        ? { ...result, warning, isInPatch: true }
        : { ...result, warning, status: "fixed", hint: undefined };
    }
    return {
      ...file,
      commands: file.commands.map(fixed),
      ...error && { error: [file.error, error].filter(Boolean).join("\n") },
      ...patch && { patch },
    };
  }
}
