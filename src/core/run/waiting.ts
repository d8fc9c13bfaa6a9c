import { outputLines } from "../match/compare.ts";
import { commentsStart } from "../match/observation.ts";
import { isGap, lineTest, WILDCARD } from "../match/wildcards.ts";
import { type Ending, finished, OutputBuffer } from "../model/ending.ts";
import type { Stop } from "../model/problem.ts";
import { delay, within } from "../os/wait.ts";
import type { CommandStep } from "../read/steps.ts";
import { type Interpreter, startInterpreter } from "../session/interpreter.ts";
import { type Outcome, outcomeOf, uncompared } from "../judge/outcome.ts";
import type { SessionPool } from "./session_pool.ts";
import type { SessionState } from "./session_state.ts";

const POLL_MS = 5;
const DRAIN_MS = 50;
/** The silence after which half a line is taken to be all that there is. */
const SETTLED_MS = 200;
/** The silence after which output that differs is not going to be redrawn, and how long a command that shows no text must stay up. */
const FINAL_MS = 1000;
const LONGEST_PAUSE_MS = 500;

/** Repeats an attempt until it passes or its seconds are over, and gives the last one. */
export async function retried(
  seconds: number,
  signal: AbortSignal,
  attempt: (limitMs: number) => Promise<Outcome>,
): Promise<Outcome> {
  const deadline = performance.now() + seconds * 1000;
  const left = () => deadline - performance.now();
  for (let pause = 20;; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    // The last attempt still needs time to answer.
    const outcome = await attempt(Math.max(left(), FINAL_MS));
    if (outcome.status !== "failed" || left() <= 0 || signal.aborted) {
      return outcome;
    }
    await delay(Math.min(pause, left()));
  }
}

/** Starts a command in a second shell, which has this one's folder and exported variables and lasts until the pool closes. */
export async function runInBackground(
  step: CommandStep,
  session: SessionState,
  { workspace: { host }, judge, backgroundClosers }: SessionPool,
  signal: AbortSignal,
): Promise<Outcome> {
  const { adapter, isOnTerminal: terminal } = session;
  const options = { ...await session.snapshot(), host, signal, terminal };
  const shell = await startInterpreter(adapter, options);
  backgroundClosers.push(shell.close);
  const text = judge.bindings.substitute(step.text);
  const outcome = await untilReady(judge.withValues(step), text, shell, signal);
  const timer = setInterval(shell.drain, DRAIN_MS);
  backgroundClosers.push(() => Promise.resolve(clearInterval(timer)));
  return outcome;
}

/** Leaves a command running once its output begins as the page shows. */
async function untilReady(
  step: CommandStep,
  text: string,
  shell: Interpreter,
  signal: AbortSignal,
): Promise<Outcome> {
  const timeoutMs = step.scope.settings.timeout * 1000;
  const startedAt = performance.now();
  const shown = step.expected.slice(
    0,
    commentsStart(step.expected, step.rules),
  );
  const texts = shown.filter((line) => !isGap(line) && line.trim() !== "");
  let ended: Ending | undefined;
  const running = shell.run({ text, timeoutMs: Infinity, isUnattended: true })
    .then((ending) => ended = ending);
  const buffer = new OutputBuffer();
  let [output, heardAt] = ["", startedAt];
  const ending = (rest: Partial<Ending>) => {
    const durationMs = performance.now() - startedAt;
    return finished({ output, exitCode: 0, durationMs, ...rest });
  };
  const stopped = (problem: Stop) =>
    uncompared(step, "error", ending({ exitCode: null, problem }));
  /** Judges as many lines as the page shows; under a gap, it may go on with any. */
  function beginning(): Outcome {
    if (!shown.some(isGap)) {
      const lines = outputLines(output, { ...step.rules, replace: [] });
      const upTo = (end: number) =>
        outcomeOf(step, ending({ output: lines.slice(0, end).join("\n") }));
      const outcome = upTo(shown.length);
      if (outcome.status === "passed") return outcome;
      // New lines may have pushed down the one that says it is ready, which a fix must keep.
      const ready = lines.findIndex(lineTest(texts.at(-1) ?? ""));
      return ready < shown.length ? outcome : upTo(ready + 1);
    }
    const outcome = outcomeOf(
      { ...step, expected: [...shown, WILDCARD] },
      ending({}),
    );
    return outcome.status === "passed"
      ? { ...outcome, step }
      : outcomeOf(step, ending({}));
  }

  for (let judged = -1;; await within(POLL_MS, running)) {
    buffer.add(ended?.output ?? shell.drain());
    const fresh = buffer.take();
    if (fresh) [output, heardAt] = [output + fresh, performance.now()];
    const quietMs = performance.now() - heardAt;
    const ageMs = performance.now() - startedAt;
    const isLate = ageMs > timeoutMs;
    const isSettled = texts.length === 0
      ? ageMs > FINAL_MS
      : quietMs > SETTLED_MS || output.endsWith("\n");
    const isFinal = ended || isLate ||
      (quietMs > FINAL_MS && !shown.some(isGap) &&
        output.split("\n").length > shown.length);
    if (signal.aborted || buffer.overflowed) {
      return stopped({ kind: signal.aborted ? "interrupted" : "output-limit" });
    }
    if (!isFinal && (!isSettled || judged === output.length)) continue;
    judged = output.length;
    const outcome = beginning();
    if (
      ended &&
      (outcome.status !== "passed" || ended.exitCode !== 0 ||
        texts.length === 0)
    ) {
      return uncompared(step, "failed", {
        ...ended,
        output,
        problem: ended.problem ?? { kind: "background-ended" },
      });
    }
    if (outcome.status === "passed") return outcome;
    if (!isFinal) continue;
    const hasSpoken = output.trimEnd().split("\n").length >= texts.length &&
      output.trim() !== "";
    return hasSpoken ? outcome : stopped({ kind: "timeout", ms: timeoutMs });
  }
}
