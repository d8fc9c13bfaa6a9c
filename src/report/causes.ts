/** Groups a run's failures by what caused them, since one cure often mends a whole group. */
import { exceptionLineIn } from "../../shells/python/crash.ts";
import { hasFailed } from "../core/judge/outcome.ts";
import { isError } from "../guess/errors.ts";
import type { CommandResult, FileResult } from "./results.ts";
import { headOf } from "./text.ts";

export interface Cause {
  /** The error's own words, as its first failure has them. */
  readonly message: string;
  /** In the order of the run. */
  readonly places: readonly {
    readonly path: string;
    readonly line: number;
    readonly isBlocked: boolean;
  }[];
}

/** The message for examples that ran well. */
export const OTHER_OUTPUT =
  "it runs, and prints something else than the page shows";

const DIFFERS =
  /^(wrong-output|undocumented-output|id-conflict|too-deep|typed-input)$/;
const COMPLAINT =
  /\b(\w*errors?|\w*exception|fatal|failed|cannot|can't|could not|unable to|invalid|unknown|unrecognized|denied|refused|not found|no such)\b/i;
const STACK_FRAME = /^\s+at /;
/** The start of a long path is the scratch folder. */
const LONG_PATH = /(?<![\w:/])(?:\/[^\s/]+){4,}(?=\/)/g;
/** What differs between two failures with one cause: a folder's path, a line's number. */
const INCIDENTAL = /\/\S*\/|\d+/g;

export function isFailure(result: CommandResult): boolean {
  return hasFailed(result) || result.status === "known";
}

/** The line of the output that says what went wrong. A traceback says it last, and other programs first. */
function errorLineOf({ actual, stderr, problem }: CommandResult) {
  const lines = `${actual}\n${stderr ?? ""}`.split("\n").filter((line) =>
    line.trim() && !STACK_FRAME.test(line)
  );
  if (problem?.kind === "missing") {
    const named = lines.filter((line) => line.includes(problem.missing.name));
    return named.findLast(isError) ??
      named.findLast((line) => COMPLAINT.test(line));
  }
  return exceptionLineIn(lines) ?? lines.find(isError) ??
    lines.find((line) => COMPLAINT.test(line)) ?? lines.at(-1);
}

/** A failure's message, and what it has in common with others of the same cause. */
function describe(result: CommandResult): { message: string; key: string } {
  const { problem, exitCode, reason = "", status } = result;
  const differs = DIFFERS.test(problem?.kind ?? "");
  if (differs && !exitCode) return { message: OTHER_OUTPUT, key: "" };
  const hasOwnWords = problem?.kind === "missing" ||
    problem?.kind === "wrong-folder" ||
    (exitCode && problem?.kind !== "timeout" && status !== "skipped");
  const words = hasOwnWords && errorLineOf(result) ||
    (differs ? `it fails with status ${exitCode}, and prints nothing` : reason);
  const message = headOf(words.replace(LONG_PATH, "…"), 120);
  const key = problem?.kind === "missing"
    ? JSON.stringify(problem.missing)
    : message.replace(INCIDENTAL, "_");
  return { message, key };
}

/** The commonest first. A command that an earlier failure blocks, or makes fail, counts with that failure. */
export function causesOf(files: readonly FileResult[]): Cause[] {
  const failures = files.flatMap(({ path, commands }) => {
    const byLine = new Map<number | undefined, ReturnType<typeof describe>>();
    return commands.flatMap((result) => {
      const { line, blockedBy, causedBy } = result;
      if (!isFailure(result) && !blockedBy) return [];
      const cause = byLine.get(blockedBy?.line ?? causedBy) ?? describe(result);
      byLine.set(line, cause);
      return { ...cause, path, line, isBlocked: !isFailure(result) };
    });
  });
  return [...Map.groupBy(failures, ({ key }) => key).values()]
    .sort((a, b) => b.length - a.length)
    .map((places) => ({ message: places[0].message, places }));
}
