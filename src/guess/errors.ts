import { exceptionLineIn, opensTraceback } from "../../shells/python/crash.ts";
import type { Observation } from "../core/match/observation.ts";
import { hasWildcard, isGap, lineTest } from "../core/match/wildcards.ts";

/** A line such as `fatal: …`. It is anchored, so that an error which a diff or a listing merely quotes does not count. */
const ERROR =
  /^(?:[\w./]\S* ?: ){0,3}(?:fatal|(?:fatal |syntax |[\w.]*)error(?:\[\w+\])?|panic|[\w.]+exception)(?::|$)|^[\w./]\S*: .*(?:not found|no such file or directory|permission denied)|^(?:segmentation fault|exception in thread|thread .* panicked at)/i;
const FILE_ERROR = /no such file or directory|permission denied/i;
const ERROR_WORDS =
  /error|fatal|panic|exception|traceback|not found|no such|denied|cannot|^\S*sh: /i;
const NOT_FOUND =
  /^\S*sh:(?:\d+:)? (?:command not found: (\S+)|(?:(?:line )?\d+: )?(\S+): (?:command not found|not found|No such file or directory))$/;

/** Whether the line is surely a program's report that it failed. */
export function isError(line: string): boolean {
  return opensTraceback(line) || ERROR.test(line);
}

/** Whether the page's own words, rather than its wildcards, tell of the error in the output. */
export function spellsOutError(
  shown: readonly string[],
  actual: readonly string[],
): boolean {
  const raised = exceptionLineIn(actual)?.split(":")[0];
  // `cat: a.txt: No such file` is mostly the file's name, so a page that shows `cat: a.txt: ...` shows the error.
  const aboutFile = actual.findLast((line) => FILE_ERROR.test(line));
  return shown.some((line) =>
    isError(line) || line.split(":")[0] === raised ||
    (hasWildcard(line) && ERROR_WORDS.test(line)) ||
    (aboutFile !== undefined && !isGap(line) && lineTest(line)(aboutFile))
  );
}

/** The command's own program that the line says is missing, which a pipeline's status does not tell. */
export function missingProgramIn(
  line: string,
  { calls = [] }: Pick<Observation, "calls">,
): string | undefined {
  const name = NOT_FOUND.exec(line)?.slice(1).find(Boolean) ?? "";
  const isNeeded = calls.some(({ words, hasFallback }) =>
    !hasFallback && words.includes(name)
  );
  return name && isNeeded ? name : undefined;
}

/** Whether the line tells of a crash even where the status is 0. */
export function isCrash(line: string): boolean {
  return opensTraceback(line) || NOT_FOUND.test(line);
}
