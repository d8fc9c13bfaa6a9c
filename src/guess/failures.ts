/** Whether a command whose output differs has also failed, where its status alone does not tell. */
import { type Mismatch, STOPPING_KEY } from "../core/judge/outcome.ts";
import { textsOf } from "../core/match/line_change.ts";
import {
  BROKEN_PIPE,
  type Observation,
  shownStatus,
} from "../core/match/observation.ts";
import { isError } from "./errors.ts";

const COMPLAINT =
  /^usage:|\b(errors?|failed|cannot|can't|could not|unable to|invalid|unknown|unrecognized|illegal|denied|refused|not found|no such)\b/i;
/** For these, the status 1 is an answer: no match, or a difference. */
const ANSWERS_BY_STATUS = /^(\S*\/)?([ef]?grep|rg|diff|cmp)$/;

function isAnswer(status: number, words: readonly string[] = []): boolean {
  return status === 1 && words.some((word) => ANSWERS_BY_STATUS.test(word));
}

/** The word before a line's first colon, which names the program or the error. */
function speakerOf(line: string): string | undefined {
  return /^(?:\S*\/)?([^\s:]+): /.exec(line)?.[1];
}

function announcesError(line: string): boolean {
  return isError(line) || /^(ERROR|FATAL|[Uu]sage:) /.test(line);
}

/** Whether the page shows an error too. If only the output's line is surely one, the two share their speaker, as in `ls: …`. */
function showsError({ expected, actual }: Observation): boolean {
  const speakers = new Set(actual.filter(isError).map(speakerOf));
  speakers.delete(undefined);
  return expected.some((line) =>
    announcesError(line) || speakers.has(speakerOf(line))
  );
}

function showsFailure({ seen, rules }: Mismatch): boolean {
  return Boolean(
    shownStatus(seen.expected, rules) ||
      rules.tolerance.showsFailure?.(seen.expected),
  );
}

function hasFailedStage(
  { calls = [], pipeStatuses = [] }: Observation,
): boolean {
  return pipeStatuses.slice(0, -1).some((status, at) => {
    const words = calls.findLast(({ stage }) => stage === at)?.words;
    return words && status !== 0 && status !== BROKEN_PIPE &&
      !isAnswer(status, words);
  });
}

/** Whether the output has gained an error's message. In a compound command, any complaint of one of its programs is one. */
function gainsError({ seen, changes = [] }: Mismatch): boolean {
  const programs = (seen.calls ?? []).map(({ words: [name = ""] }) =>
    name.split("/").pop()
  );
  const isComplaint = (line: string) =>
    isError(line) || programs.length > 1 &&
      (COMPLAINT.test(line) || programs.includes(speakerOf(line)));
  return textsOf(changes, "added").some(isComplaint) &&
    !seen.expected.some(isComplaint);
}

/** Whether a program failed before the end of a pipeline, and the page does not show that. */
export function failsInPipeline(mismatch: Mismatch): boolean {
  const { seen } = mismatch;
  if (showsFailure(mismatch) || showsError(seen)) return false;
  // sh does not tell the statuses of a pipeline's stages.
  return seen.pipeStatuses?.length
    ? hasFailedStage(seen)
    : Boolean(seen.calls?.some(({ stage }) => stage)) && gainsError(mismatch);
}

/** How the command failed, if it did and the page does not show that. */
export function unshownFailure(mismatch: Mismatch): string | undefined {
  const { seen, missing, problem, changes = [] } = mismatch;
  const { exitCode, expected, actual, calls } = seen;
  if (problem.kind === "wrong-folder") return "it failed to change folder";
  if (missing && !expected.some((line) => line.includes(missing.name))) {
    return `a ${missing.kind} is missing`;
  }
  if (showsFailure(mismatch)) return undefined;
  if (showsError(seen) && actual.some(announcesError)) return undefined;
  const isStopped = changes.some(({ kind, text }) =>
    kind === "same" && STOPPING_KEY.test(text)
  );
  const hasAnswered = isAnswer(exitCode, calls?.at(-1)?.words.slice(0, 2)) &&
    actual.length > 0 && expected.length > 0;
  if (exitCode !== 0 && !isStopped && !hasAnswered) return "the command failed";
  if (gainsError(mismatch)) return "it prints an error message";
  return failsInPipeline(mismatch)
    ? "a program in its pipeline failed"
    : undefined;
}

/** How the command ended, if that is not as the page shows. */
export function otherEnding(mismatch: Mismatch): string | undefined {
  const { seen, rules } = mismatch;
  const hasFailed = seen.exitCode !== 0 ||
    rules.tolerance.showsFailure?.(seen.actual);
  return showsFailure(mismatch) && !hasFailed
    ? "it succeeds, where the page shows a failure"
    : unshownFailure(mismatch);
}
