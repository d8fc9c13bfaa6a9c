import type { StreamedOutcome } from "../app/check_group.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { render } from "../core/match/terminal.ts";
import { type Ending, LONGEST_TIMER_MS } from "../core/model/ending.ts";
import { ifOurs } from "../core/model/errors.ts";
import { openKeyboard } from "./keyboard.ts";
import type { Step } from "../core/read/steps.ts";
import { prettyFile } from "../report/pretty.ts";
import { explain, reasonFor } from "../report/problems.ts";
import { resultOf } from "../report/results.ts";
import { oneLine, printable } from "../report/text.ts";
import type { SessionState } from "../core/run/session_state.ts";
import { print, printError } from "./output.ts";
import type { Reporter } from "./reporter.ts";

const SHOW_OUTPUT_EVERY_MS = 200;

/** The failed step's interpreter, or else its page's shell; a new one if that is not running. */
async function liveSession(
  { outcome: { step }, pool }: StreamedOutcome,
  { stream }: Reporter,
  signal: AbortSignal,
): Promise<SessionState> {
  const adapter = step.adapter ?? step.scope.shell;
  const session = pool.sessionOf({ ...step, adapter }) as SessionState;
  const isNew = !session.interpreter;
  if (isNew) await pool.start(session, signal);
  const folder = (await session.queryFolder())?.folder ?? session.origin?.cwd ??
    pool.judge.folders?.work;
  const which = isNew
    ? `The page has no ${adapter.name} running, so this is a new one`
    : `This is the page's ${adapter.name}, as that command left it`;
  print(stream, [
    oneLine(`${which}, in ${folder}`),
    "End the input (Ctrl-D) to clean up and leave.",
  ]);
  return session;
}

/** Runs a command with no time limit, and prints its output. */
async function runTyped(
  text: string,
  session: SessionState,
  { stream, paint }: Reporter,
): Promise<Ending> {
  const { live, adapter, isOnTerminal } = session;
  let pending = "";
  const show = (output: string, isLast = false) => {
    const lines = (pending + output).split("\n");
    pending = lines.pop() ?? "";
    if (isLast && pending) lines.push(pending);
    print(stream, lines.map((line) => printable(render(line))));
  };
  // Other drivers need all of the output to make their reply.
  const timer = adapter.semantics?.shell && !isOnTerminal
    ? setInterval(() => show(live.drain()), SHOW_OUTPUT_EVERY_MS)
    : undefined;
  const request = { text, timeoutMs: LONGEST_TIMER_MS, mayStayOpen: true };
  const ending = await session.run(request).finally(() => clearInterval(timer));
  const { output, errors = "", problem, exitCode, ended } = ending;
  if (problem?.kind === "incomplete") return ending;
  show(output + errors, true);
  if (problem && !ended) {
    print(stream, [paint("dim", oneLine(reasonFor(problem)))]);
  } else if (exitCode && adapter.isShell) {
    print(stream, [paint("dim", `[${exitCode}]`)]);
  }
  return ending;
}

async function converse(
  session: SessionState,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  const { stream } = reporter;
  const { name, notation } = session.adapter;
  const prompt = `${oneLine(name)}> `;
  let typed: string[] = [];
  const keyboard = openKeyboard("lines", stream, signal, () => {
    typed = [];
    session.interpreter?.interrupt();
  });
  const run = async () => {
    const text = typed.join("\n").trimEnd();
    const { problem } = await runTyped(text, session, reporter);
    if (problem?.kind !== "incomplete") typed = [];
  };
  try {
    while (session.interpreter) {
      const shown = typed.length === 0 ? prompt : "… ".padStart(prompt.length);
      const line = await keyboard.read(shown);
      if (line === undefined) break;
      if (!Deno.stdin.isTerminal()) print(stream, [printable(line)]);
      if (typed.length === 0 && notation.isEmpty(line)) continue;
      typed.push(line);
      if (!notation.wantsMore?.(typed)) await run();
    }
    if (typed.length > 0 && session.interpreter && !signal.aborted) await run();
  } finally {
    await keyboard.close();
    print(stream, [""]);
  }
}

/** Stops at the first failure, and lets the user type commands into its interpreter. */
export function debugDialogue(
  reporter: Reporter,
  signal: AbortSignal,
  stop: () => void,
) {
  const { stream, paint, hideProgress } = reporter;
  let isDone = false;
  /** Under `PATH:LINE`, the failures above the chosen examples. */
  const unreported = new Map<Step | undefined, StreamedOutcome>();

  async function onResult(latest: StreamedOutcome): Promise<void> {
    const { isWanted, baselineMatch, outcome: { step, skip } } = latest;
    if (!isWanted && hasFailed(latest.outcome) && !baselineMatch?.excuse) {
      unreported.set(step, latest);
    }
    const result = latest.isFailure
      ? latest
      : isWanted && unreported.get(skip?.blockedBy);
    if (!result || isDone || signal.aborted) return;
    const { document: { path, spellDirective }, outcome } = result;
    if (outcome.problem?.kind === "cannot-run") return;
    isDone = true;
    hideProgress();
    const failure = resultOf(outcome, explain(outcome, spellDirective));
    const commands = [{ ...failure, causedBy: undefined }];
    print(stream, await prettyFile({ path, commands, unread: [] }, { paint }));
    await liveSession(result, reporter, signal)
      .then((session) => converse(session, reporter, signal))
      .catch(ifOurs(printError));
    stop();
  }

  return { options: { onResult }, close() {} };
}
