/** The consumer of results that fixes. It is loaded only for a run that does. */
import { EvidenceFinder } from "../core/fix/evidence.ts";
import { fixFor, noticeOf } from "../core/fix/fix.ts";
import { fixDocument } from "../core/fix/fix_document.ts";
import { Proposals } from "../core/fix/proposals.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { realPathOf } from "../core/os/text_file.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Reviewer } from "../features/review/review.ts";
import type { CommandResult, FileResult } from "../report/results.ts";
import { checkGroup, type GroupCheckOptions } from "./check_group.ts";
import type { PlannedGroup, StreamedOutcome } from "./result_stream.ts";
import { leaveUnconfirmed } from "./second_run.ts";

export interface FixOptions extends GroupCheckOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
  /** Chooses the fixes to make. */
  readonly reviewer?: Reviewer;
}

/** Decides on the result's fix, and returns whether it is to be made. With no `finder`, it needs no evidence. */
function propose(
  { outcome, baselineMatch, isWanted, pool }: StreamedOutcome,
  proposals: Proposals,
  finder: EvidenceFinder | undefined,
): boolean {
  if (!isWanted || !("seen" in outcome)) return false;
  const { step } = outcome;
  const fix = baselineMatch?.listed.some(({ flaky }) => flaky)
    ? "the baseline says that it fails only now and then"
    : fixFor(outcome);
  if (typeof fix === "string") {
    proposals.left.set(step, fix);
    return false;
  }
  proposals.possible.set(step, fix);
  const evidence = finder?.evidenceFor(outcome, fix, baselineMatch?.past);
  if (evidence) proposals.decide(step, evidence);
  if (proposals.left.has(step)) return false;
  // Later commands may use the ids that the fixed page shows.
  fix.captures.forEach((capture) => pool.judge.bindings.bind(capture));
  return true;
}

/** Makes a document's fixes, and returns its result as it then is. */
async function applied(
  file: FileResult,
  proposals: Proposals,
  { fix: mode = "write", reviewer, drafts }: FixOptions,
): Promise<FileResult> {
  const { document, possible, left } = proposals;
  await reviewer?.review(proposals, file.commands);
  // Fixes that hold together need not hold apart.
  if (left.size > 0 || reviewer) proposals.dropUnwritable();
  const { patch, draft, error, unwritten } = await fixDocument(proposals, mode);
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

/** Under `--fail-fast`, a failure ends only this run of the group, so that the fixes above it can still be confirmed. */
function stoppingAlone(options: FixOptions): FixOptions {
  const stop = new AbortController();
  return !options.onFailure ? options : {
    ...options,
    signal: AbortSignal.any([options.signal, stop.signal]),
    onFailure: () => stop.abort(STOPPED_EARLY),
  };
}

function staysFailed(result: CommandResult): boolean {
  return hasFailed(result) && !result.isInPatch &&
    !result.baselineMatch?.excuse;
}

/** Runs a group, decides on each fix as its result comes, and makes the fixes at the end. */
export async function fixGroup(
  group: PlannedGroup,
  options: FixOptions,
): Promise<FileResult[]> {
  const byPath = new Map(
    group.documents.map((each) => [each.path, new Proposals(each)]),
  );
  const proposalsFor = (path: string) => byPath.get(path) as Proposals;
  const finder = options.force ? undefined : new EvidenceFinder();
  const { onFailure, ...first } = stoppingAlone(options);
  const files = await checkGroup(group, {
    ...first,
    onResult(result) {
      const { document, outcome, baselineMatch, isFailure } = result;
      finder?.gaps.reach(outcome.step, document);
      const isFixed = propose(result, proposalsFor(document.path), finder);
      finder?.note(
        outcome,
        Boolean(baselineMatch?.excuse),
        baselineMatch?.past,
      );
      if (isFailure && !isFixed) onFailure?.();
    },
  });
  for (const proposals of byPath.values()) {
    // A fix that is left says how to take it, which must then be possible.
    proposals.dropUnwritable(
      [...proposals.possible.values()].filter(({ step }) =>
        proposals.left.has(step)
      ),
    );
    proposals.dropUnwritable();
  }
  if (finder) {
    await leaveUnconfirmed([...byPath.values()], group, stoppingAlone(options));
  }
  for (const [at, file] of files.entries()) {
    files[at] = await applied(file, proposalsFor(file.path), options);
  }
  if (
    files.some(({ commands, error }) => error || commands.some(staysFailed))
  ) {
    options.onFailure?.();
  }
  return files;
}
