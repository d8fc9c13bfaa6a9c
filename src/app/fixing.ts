/** The consumer of results that fixes. It is loaded only for a run that does. */
import { reasonToLeave } from "../core/fix/decision.ts";
import { EvidenceFinder } from "../core/fix/evidence.ts";
import { fixFor, noticeOf } from "../core/fix/fix.ts";
import { type Proposal, Proposals } from "../core/fix/proposals.ts";
import { refusalOf } from "../core/fix/verify.ts";
import { isMismatch } from "../core/judge/outcome.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Reviewer } from "../features/review/review.ts";
import {
  type CommandResult,
  type FileResult,
  isNewFailure,
} from "../report/results.ts";
import {
  checkGroup,
  type GroupCheckOptions,
  type PlannedGroup,
  type StreamedOutcome,
} from "./check_group.ts";
import { leaveUnconfirmed } from "./second_run.ts";

export interface FixOptions extends GroupCheckOptions {
  /** What to do with output that has drifted: write it into the page, or into a patch. */
  readonly fix?: "write" | "patch";
  readonly force?: boolean;
  /** Chooses the fixes to make. */
  readonly reviewer?: Reviewer;
}

/** Decides on the result's fix. With no `finder`, it needs no evidence. */
function proposalFor(
  { document, outcome, baselineMatch, isWanted }: StreamedOutcome,
  finder: EvidenceFinder | undefined,
): Proposal | undefined {
  if (!isWanted || !isMismatch(outcome)) return undefined;
  const fix = baselineMatch?.listed.some(({ flaky }) => flaky)
    ? "the baseline says that it fails only now and then"
    : fixFor(outcome);
  if (typeof fix === "string") return { refusal: fix };
  const refusal = refusalOf(fix, document);
  if (refusal) return { refusal };
  const evidence = finder?.evidenceFor(outcome, fix, baselineMatch?.past);
  return { fix, evidence, refusal: evidence && reasonToLeave(evidence) };
}

/** Makes a document's fixes, and returns its result as it then is. */
async function applied(
  file: FileResult,
  proposals: Proposals,
  { fix: mode, reviewer, drafts }: FixOptions,
): Promise<FileResult> {
  await reviewer?.review(proposals, file.commands);
  // Fixes that held together need not hold apart.
  proposals.dropUnsound();
  const { patch, error } = await proposals.make(mode, drafts);
  function fixed(result: CommandResult): CommandResult {
    const { fix, refusal } = proposals.byStep.get(result.step) ?? {};
    if (refusal) return { ...result, unfixed: refusal };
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

function staysFailed({ commands, error }: FileResult): boolean {
  return Boolean(error) ||
    commands.some((result) => isNewFailure(result) && !result.isInPatch);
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
      const { document, outcome, baselineMatch, isFailure, pool } = result;
      finder?.gaps.reach(outcome.step, document);
      const proposal = proposalFor(result, finder);
      finder?.note(outcome, baselineMatch);
      if (proposal) {
        proposalsFor(document.path).byStep.set(outcome.step, proposal);
      }
      const fix = proposal?.refusal ? undefined : proposal?.fix;
      // Later commands may use the ids that the fixed page shows.
      fix?.captures.forEach((capture) => pool.judge.bindings.bind(capture));
      if (isFailure && !fix) onFailure?.();
    },
  });
  if (finder) {
    await leaveUnconfirmed([...byPath.values()], group, stoppingAlone(options));
  }
  for (const [at, file] of files.entries()) {
    files[at] = await applied(file, proposalsFor(file.path), options);
  }
  if (files.some(staysFailed)) options.onFailure?.();
  return files;
}
