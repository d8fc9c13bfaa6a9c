import type { Observation } from "../../src/core/match/observation.ts";
import {
  type Key,
  OPTIONAL,
  type Tolerance,
} from "../../src/core/match/tolerance.ts";
import { callsIn } from "./grammar.ts";
import { EXIT } from "./notation.ts";

const JOB_STARTED = /^\[\d+\] (\d+|\.\.\.)( \d+)*$/;
const JOB_ENDED =
  /^\[\d+\] *[+-]? +((\d+|\.\.\.) +)?(done|exit \d+|terminated|killed|hangup|interrupt)\b/i;
/** These may start a job, or stop one, out of our sight. */
const HIDES_JOBS = /^(source|\.|eval|bg)$/;

/** `sh: 2: `, `bash: line 2: `, `zsh:2: ` and the trace prefix `+zsh:2> `. */
const LINE_NUMBER =
  /^(-?(?:\S*\/)?(?:ba|da|a|z)?sh:)(?: line | ?)(?:\d+|\.\.\.):|^(\++zsh:)\d+(?=>)/;

function mayStartJob(command: string): boolean {
  return /&|\b(coproc|source|eval|bg)\b|\. /.test(command) &&
    callsIn(command, "bash").flatMap((call) => call.body ?? call).some((
      { isJob, words },
    ) => isJob || HIDES_JOBS.test(words[0]));
}

function keysOf(
  lines: readonly string[],
  command: string,
  hasJobs: boolean,
): Key[] {
  const farewell = EXIT.test(command) ? lines.indexOf("exit") : -1;
  return lines.map((line, at) => {
    if (at === farewell) return OPTIONAL;
    if (line[0] === "[") {
      // Without an & in the command, "[1] 3" is output: R prints it.
      const isNotice = JOB_ENDED.test(line)
        ? hasJobs || mayStartJob(command)
        : JOB_STARTED.test(line) &&
          callsIn(command, "bash").some(({ isJob }) => isJob);
      return isNotice ? OPTIONAL : line;
    }
    return line.includes("sh:") ? line.replace(LINE_NUMBER, "$1$2") : line;
  });
}

function keys(hasJobs: boolean): Tolerance["keys"] {
  return ({ expected, actual }, command) => ({
    expected: keysOf(expected, command, hasJobs),
    actual: keysOf(actual, command, hasJobs),
  });
}

/** The shell's statuses for a program that could not start, or that a signal ended. */
function isFatal({ calls, exitCode }: Observation): boolean {
  // `wait` only passes on the status of a job, which the page may well have killed.
  return exitCode >= 126 && exitCode <= 192 && exitCode !== 128 &&
    calls?.at(-1)?.words[0] !== "wait";
}

export const shellTolerance: Tolerance = {
  keys: keys(false),
  assertsStatus: true,
  isFatal,
  missing: [
    ["program", /^\S*sh:(?:\d+:)? command not found: (.+)$/m],
    ["program", /^\S*sh: (?:(?:line )?\d+: )?(.+): (?:command )?not found$/m],
    ["identity", /^\*\*\* Please tell me who you are\.\s+Run\s+(git) config/m],
    ["name", /^NameError: name '(.+?)' is not defined/m],
    ["module", /^ModuleNotFoundError: No module named '(.+)'$/m],
    [
      "file",
      /No such file or directory(?::| @ \w+ -) ['"]?(.+?)['"]?(?: \(\S+\))?$/m,
    ],
    ["file", /\bENOENT: no such file or directory, \w+ '(.+?)'/],
    ["file", /^(?:[^:\n]+: )+?([^:\n]+): Cannot \w+: No such file/m],
    [
      "file",
      /^(?:[^:\n]+: ){1,3}?(?:(?:[Cc]annot|can't|[Cc]ould not|[Ff]ailed to|[Uu]nable to) )?(?:(?:open|read|stat|access|remove|\w+(?= ['"`]))(?: \w+)? )?['"`]?([^:'"`\n]+)['"`]?(?: for \w+)?: (?:\[Errno 2\] )?[Nn]o such file/m,
    ],
  ],
};

const withJobs: Tolerance = { ...shellTolerance, keys: keys(true) };

/** Job notices are tolerated only once the shell has started a job. */
export function toleranceAfter(command: string): Tolerance | undefined {
  return mayStartJob(command) ? withJobs : undefined;
}
