/** Runs one command in its session, and judges it. */
import { type Outcome, uncompared } from "../judge/outcome.ts";
import { matchLines, type MatchRules, outputLines } from "../match/compare.ts";
import { commentsStart, shownStatus } from "../match/observation.ts";
import type { Ending } from "../model/ending.ts";
import type { CommandStep, ScriptStep, Step } from "../read/steps.ts";
import type { Request } from "../session/driver.ts";
import type { SessionPool } from "./session_pool.ts";
import type { SessionState } from "./session_state.ts";

/** Finds a question's place on the page, which needs the lines in their order. */
function matcherFor({ rules: own, text }: CommandStep): Request["matches"] {
  const rules: MatchRules = ["ignore", "unordered"].includes(own.match)
    ? { ...own, match: "normal" }
    : own;
  return (expected, lines) =>
    matchLines(
      { expected, actual: outputLines(lines.join("\n"), rules) },
      text,
      rules,
    ) !== undefined;
}

function withoutStatus({ expected, rules }: CommandStep): readonly string[] {
  return shownStatus(expected, rules) === undefined
    ? expected
    : expected.slice(0, commentsStart(expected, rules) - 1);
}

export function requestFor(
  step: CommandStep | ScriptStep,
  { answers, hasTerminal, judge }: SessionPool,
  typed = judge.bindings.substitute(step.text),
): Request {
  const { timeout, stderr, terminal } = step.scope.settings;
  const timeoutMs = timeout * 1000;
  if (step.kind !== "command") {
    return { text: step.text, timeoutMs, mode: "script", answers };
  }
  const { mode, pasted, expected, rules, adapter } = step;
  return {
    text: typed,
    timeoutMs,
    mode,
    switches: adapter.switchesFor?.(expected),
    options: rules,
    pasted: pasted &&
      { ...pasted, source: judge.bindings.substitute(pasted.source) },
    splitsErrors: stderr === "ignore" && !terminal,
    shown: hasTerminal ? withoutStatus(step) : undefined,
    matches: hasTerminal ? matcherFor(judge.withValues(step)) : undefined,
    answers,
  };
}

/** What an ending means for a step that has only to succeed. */
export function scriptOutcome(step: Step, ending: Ending): Outcome {
  const { problem, exitCode } = ending;
  return !problem && (exitCode === 0 || "mayFail" in step)
    ? { step, status: "passed" }
    : uncompared(step, "error", {
      ...ending,
      problem: problem ?? { kind: "wrong-status", wanted: 0 },
    });
}

/** Runs a command that nothing may be sent along with. */
export async function runCommand(
  step: CommandStep,
  session: SessionState,
  pool: SessionPool,
  signal: AbortSignal,
): Promise<Outcome> {
  const { judge } = pool;
  if (step.staysRunning) {
    const { runInBackground } = await import("./waiting.ts");
    const outcome = await runInBackground(step, session, pool, signal);
    return { ...outcome, step, isEnded: false };
  }
  let hasLostFolder = false;
  async function attempt(limitMs: number): Promise<Outcome> {
    const text = judge.bindings.substitute(step.text);
    const watched = await session.watch({ ...step, text }, (text) => {
      const request = requestFor(step, pool, text);
      const timeoutMs = Math.min(request.timeoutMs, limitMs);
      return session.run({ ...request, timeoutMs });
    });
    hasLostFolder = watched.hasLostFolder;
    return judge.outcomeOf(step, watched.ending, hasLostFolder);
  }
  const outcome = step.retry
    ? await (await import("./waiting.ts")).retried(step.retry, signal, attempt)
    : await attempt(Infinity);
  if (
    outcome.problem?.kind === "wrong-folder" ||
    (hasLostFolder && outcome.status === "error")
  ) {
    session.markWrongFolder(step.line, step);
  }
  return outcome;
}
