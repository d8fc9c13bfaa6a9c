import { resolve } from "node:path";
import { Judge } from "../../core/judge/judge.ts";
import type { Mismatch, Outcome } from "../../core/judge/outcome.ts";
import { Bindings } from "../../core/match/bindings.ts";
import { isExample, type Step } from "../../core/read/steps.ts";
import type { Placed, PlannedGroup, Recorder } from "../../app/check_group.ts";
import { signatureOf } from "./signature.ts";

/** What one document did when it last ran to its end. */
interface Recording {
  readonly key: string;
  readonly steps: readonly Step[];
  /** `startsAfresh` says that the page's ids were forgotten before it. */
  readonly entries: { outcome: Outcome | Mismatch; startsAfresh: boolean }[];
}

/** For each document, all that its run depends on besides the project's other files. */
function keysOf({ documents, plans }: PlannedGroup): string[] {
  let chapters = "";
  return documents.map((document, at) => {
    const leftOut = document.steps.flatMap((step, n) =>
      plans[at].leftOut?.has(step) ? n : []
    );
    const key = [signatureOf(document), plans[at].workdir, leftOut].join();
    return document.isModule ? key : chapters += key;
  });
}

/** Finds each step in the edited page. One that the run made up, such as a condition, only moves. */
function counterparts(
  before: readonly Step[],
  after: readonly Step[],
): (step: Step) => Step {
  const steps = new Map(before.map((step, at) => [step, after[at]]));
  const lines = new Map(before.flatMap(({ line, scope }, at) => [
    [scope.block, after[at].scope.block],
    [line, after[at].line],
  ]));
  return (step) =>
    steps.get(step) ?? { ...step, line: lines.get(step.line) ?? step.line };
}

/** The outcome for the edited page; undefined if the run would have gone on otherwise. */
function judgedAgain(
  old: Outcome | Mismatch,
  now: (step: Step) => Step,
  judge: Judge,
): Outcome | Mismatch | undefined {
  const { evidence, skip } = old;
  const step = now(old.step);
  if (skip) {
    // The reasons for later skips name the line of such a step.
    const named = skip.blockedBy ??
      (step.effects?.folderChanges.length ? old.step : undefined);
    if (named && now(named).line !== named.line) return undefined;
    const blockedBy = skip.blockedBy && now(skip.blockedBy);
    return {
      ...old,
      step,
      skip: { reason: step.skipReason ?? skip.reason, blockedBy },
    };
  }
  if (!evidence || !isExample(step)) return { ...old, step };
  const { ending, hasLostFolder, folders } = evidence;
  judge.folders = folders;
  const outcome = judge.outcomeOf(step, ending, hasLostFolder);
  const stopsSession = ({ isEnded, problem }: Outcome) =>
    Boolean(isEnded) || problem?.kind === "wrong-folder";
  if (stopsSession(outcome) !== stopsSession(old)) return undefined;
  // A program's warning comes from outside its output.
  return step.kind === "run"
    ? { ...outcome, warning: outcome.warning ?? old.warning }
    : outcome;
}

/** The last run of each document. */
export class Recordings implements Recorder {
  readonly #byPath = new Map<string, Recording>();

  /** `onRun` hears of each group that must run after all. */
  constructor(readonly onRun: (group: PlannedGroup) => void) {}

  /** Forgets one document's run, or every one. */
  forget(path?: string): void {
    if (path === undefined) this.#byPath.clear();
    else this.#byPath.delete(resolve(path));
  }

  async *record(
    group: PlannedGroup,
    outcomes: AsyncIterable<Placed>,
    judge: Judge,
    signal: AbortSignal,
  ): AsyncGenerator<Placed> {
    const { documents } = group;
    this.onRun(group);
    const recordings = keysOf(group).map((key, at): Recording => ({
      key,
      steps: documents[at].steps,
      entries: [],
    }));
    let { bindings } = judge;
    let isWhole = true;
    for await (const [at, outcome] of outcomes) {
      recordings[at].entries.push({
        outcome,
        startsAfresh: bindings !== judge.bindings,
      });
      bindings = judge.bindings;
      // The user may have mended the machine by the next save.
      if (outcome.problem?.kind === "cannot-run") isWhole = false;
      yield [at, outcome];
    }
    documents.forEach(({ path }, at) => {
      if (isWhole && !signal.aborted) {
        this.#byPath.set(resolve(path), recordings[at]);
      } else this.forget(path);
    });
  }

  async replay(group: PlannedGroup): Promise<Placed[] | undefined> {
    const keys = keysOf(group);
    const judge = new Judge();
    /** The ids as the recorded run bound them. */
    let bound = new Bindings();
    const outcomes: Placed[] = [];
    for (const [at, { path, steps }] of group.documents.entries()) {
      const recording = this.#byPath.get(resolve(path));
      if (recording?.key !== keys[at]) return undefined;
      const now = counterparts(recording.steps, steps);
      judge.startDocument();
      for (const { outcome: old, startsAfresh } of recording.entries) {
        if (startsAfresh) {
          [bound, judge.bindings] = [new Bindings(), new Bindings()];
        }
        const isTypedAlike = [old.step, ...old.step.conditions ?? []].every((
          { text },
        ) => bound.substitute(text) === judge.bindings.substitute(text));
        const outcome = isTypedAlike && judgedAgain(old, now, judge);
        if (!outcome) return undefined;
        old.captures?.forEach((capture) => bound.bind(capture));
        outcomes.push([at, await judge.conclude(outcome)]);
      }
    }
    return outcomes;
  }
}
