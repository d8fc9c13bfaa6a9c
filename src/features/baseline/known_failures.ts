import type { Document } from "../../core/read/read.ts";
import {
  commandOf,
  firstFolderOf,
  isExample,
  sessionKeyOf,
  type Step,
} from "../../core/read/steps.ts";
import {
  hasFailed,
  type Mismatch,
  type Outcome,
} from "../../core/judge/outcome.ts";
import { BROKEN_PIPE, shownStatus } from "../../core/match/observation.ts";
import type { PastVerdict } from "../../core/fix/evidence.ts";
import { failsInPipeline } from "../../guess/failures.ts";
import { type Entry, excuses, type FailureKind, Identities } from "./entry.ts";

/** What the baseline says about one outcome. */
export interface BaselineMatch {
  /** Its identity, and the kind of its failure if it failed or was blocked. */
  readonly own: Entry;
  /** The entries that may mean its command. */
  readonly listed: readonly Entry[];
  readonly past?: PastVerdict;
  /** Whether an entry for its text is left over, since the page shows other output now. */
  readonly hasOrphan?: boolean;
  /** The one that makes this failure known. */
  readonly excuse?: Entry;
  /** Given if it could run when the baseline was written, and a known failure now keeps it from running. */
  readonly newlyBlockedBy?: Step;
}

function isSignal(status: number | null = null): boolean {
  return status !== null && status > 128 && status <= 192;
}

/** Whether it fails as the page says it does, and only its words are stale. */
function failsAsShown({ seen, rules, missing }: Mismatch): boolean {
  const [shown, real] = [seen.expected, seen.actual].map((lines) =>
    lines.findLast((line) => line.trim() !== "")?.split(":")[0]
  );
  return !missing && (shownStatus(seen.expected, rules) === seen.exitCode ||
    (Boolean(rules.tolerance.showsFailure?.(seen.expected)) && shown === real));
}

function kindOf(outcome: Outcome | Mismatch): FailureKind {
  const { status, problem, exitCode, isEnded } = outcome;
  const stages = "seen" in outcome && outcome.seen.pipeStatuses || [];
  if (problem?.kind === "timeout") return "timeout";
  if (problem?.kind === "wrong-folder") return "lost-folder";
  if (isEnded) return "interpreter-ended";
  if (exitCode === 127) return "missing-program";
  const hasCrashed = isSignal(exitCode) ||
    stages.some((stage) => isSignal(stage) && stage !== BROKEN_PIPE);
  if (hasCrashed) return "crash";
  if (exitCode && !("seen" in outcome && failsAsShown(outcome))) return "error";
  if ("seen" in outcome && failsInPipeline(outcome)) return "error";
  return status === "failed" ? "output" : "incomplete";
}

/** Whether a known timeout can go unrun. If it changes the folder, the commands after it may need that change. */
function canLeaveOut(
  step: Step,
  examples: readonly Step[],
  entries: readonly Entry[],
): boolean {
  if (step.skipReason) return false;
  const key = sessionKeyOf(step);
  return !step.effects?.folderChanges.length ||
    firstFolderOf(step) !== undefined ||
    entries.some(({ by }) => by === commandOf(step)) ||
    examples.findLast((each) => sessionKeyOf(each) === key) === step;
}

/** Holds the outcomes of documents that run together against their entries. */
export class KnownFailures {
  readonly #places = new Map<Step, { identities: Identities; at: number }>();
  readonly #listed = new Map<Step, Entry[]>();
  readonly #orphans = new Set<string>();
  /** The commands that have had their outcome, any of which may be what an entry is blocked `by`. */
  readonly #earlier = new Set<string>();
  readonly #used = new Set<Entry>();
  readonly #excused = new Map<Step, Entry>();
  /** The known timeouts, which are not waited for again, and the commands that they block. */
  readonly leftOut = new Map<Step, Step>();

  constructor(
    documents: readonly Document[],
    readonly entriesOf: (path: string) => readonly Entry[],
    readonly isUpdating = false,
  ) {
    for (const { path, steps } of documents) {
      const examples = steps.filter(isExample);
      const identities = new Identities(examples.map((step) => ({
        command: commandOf(step),
        shown: step.expected.join("\n").trimEnd(),
      })));
      examples.forEach((step, at) =>
        this.#places.set(step, { identities, at })
      );
      const entries = entriesOf(path);
      for (const entry of entries) {
        const meant = identities.find(entry).map((at) => examples[at]);
        if (meant.length === 0) this.#orphans.add(`${path}\0${entry.command}`);
        for (const step of meant) {
          this.#listed.get(step)?.push(entry) ??
            this.#listed.set(step, [entry]);
        }
        if (entry.kind !== "timeout" || entry.flaky || isUpdating) continue;
        if (meant.length === 1 && canLeaveOut(meant[0], examples, entries)) {
          this.leftOut.set(meant[0], meant[0]);
        }
      }
    }
    if (this.leftOut.size > 0) this.#leaveOutBlocked();
  }

  #leaveOutBlocked(): void {
    const timeouts = new Map<string | undefined, Step>();
    const taken = new Set<Entry>();
    for (const step of this.#places.keys()) {
      if (this.leftOut.has(step)) timeouts.set(commandOf(step), step);
      const entry = this.#listed.get(step)?.find((each) =>
        timeouts.has(each.by) && !taken.has(each)
      );
      const timeout = timeouts.get(entry?.by);
      if (!entry || !timeout || this.leftOut.has(step)) continue;
      if (sessionKeyOf(step) !== sessionKeyOf(timeout)) continue;
      taken.add(entry);
      this.leftOut.set(step, timeout);
    }
  }

  #pastVerdict(listed: readonly Entry[], orphanKey: string) {
    if (listed.some(({ by }) => by === undefined)) return "failed";
    const wasBlocked = listed.some(({ by = "" }) => this.#earlier.has(by));
    return wasBlocked || this.#orphans.has(orphanKey) ? undefined : "passed";
  }

  /** Call it once for each outcome, in order: an entry excuses only one failure. */
  matchOf(outcome: Outcome, path: string): BaselineMatch {
    const { step, skip: { blockedBy } = {} } = outcome;
    const place = this.#places.get(step);
    const command = commandOf(step);
    const identity = place?.identities.of(place.at) ?? { command };
    // A setup has no output, and fails only once.
    const listed = place
      ? this.#listed.get(step) ?? []
      : this.entriesOf(path).filter((each) =>
        each.command === command && !each.shown
      );
    const own: Entry = blockedBy === step
      ? { ...identity, kind: "timeout" }
      : blockedBy
      ? { command, kind: "blocked", by: commandOf(blockedBy) }
      : hasFailed(outcome)
      ? { ...identity, kind: kindOf(outcome) }
      : identity;
    const orphanKey = `${path}\0${command}`;
    const past = this.#pastVerdict(listed, orphanKey);
    this.#earlier.add(command);
    if (own.kind === undefined) {
      return { own, listed, past, hasOrphan: this.#orphans.delete(orphanKey) };
    }
    const found = listed.find((each) =>
      !this.#used.has(each) && excuses(each, own)
    );
    const excuse = this.isUpdating
      ? { ...own, ...found?.flaky && { flaky: true } }
      : found;
    if (found) this.#used.add(found);
    if (excuse) this.#excused.set(step, excuse);
    // One that is listed as failing guarded nothing, so nothing is lost if it now cannot run.
    const hasFailedBefore = listed.some(({ by, flaky }) => !by && !flaky);
    const isNewlyBlocked = !excuse && !hasFailedBefore && blockedBy &&
      this.#excused.get(blockedBy)?.kind;
    const newlyBlockedBy = isNewlyBlocked ? blockedBy : undefined;
    return { own, listed, past, excuse, newlyBlockedBy };
  }
}
