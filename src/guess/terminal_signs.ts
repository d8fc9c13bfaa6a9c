import { type Change, textsOf } from "../core/match/line_change.ts";
import type { Observation } from "../core/match/observation.ts";

const NO_TERMINAL =
  /not a (tty|terminal)|inappropriate ioctl|\/dev\/tty|no tty|terminal is required|EOF when reading a line/i;
/** A question, and what follows it on its line. */
const ANSWERED = /^(.{0,200}[:?>\])]) +(\S.*)$/;
const PLAIN_QUESTION =
  /\?( *[[(].*[\])])?:?$|[[(]y(es)?\/no?\b|\]:$|^(please|enter|choose|select)\b/i;

/** A list, a tuple or a repr, but not a debugger's prompt such as `(Pdb)`. */
const VALUE = /^(?!\([a-z]+\)$)[\w.]*[[({<].*[\])>]$/i;

/** `Out[1]:` or `sshd[88]:`, where a question would have a space before its default. */
const NUMBERED_LABEL = /\w\[\d+\]:$/;

/** With no input, a question stands alone, runs into the next line, or is not asked at all. */
export function losesAnswer(
  seen: Observation,
  changes: readonly Change[],
): boolean {
  const added = textsOf(changes, "added");
  const parts = added.map((line) => line.split(/(?<=[:?>\])]) +/, 2));
  const afterQuestion = new Map(parts.map(([first, rest]) => [first, rest]));
  const whole = new Set(added);
  return changes.some(({ kind, text, index = 0 }) => {
    const [, question, answer] = kind === "removed" && ANSWERED.exec(text) ||
      [];
    if (question === undefined || NUMBERED_LABEL.test(question)) return false;
    if (PLAIN_QUESTION.test(question)) return true;
    if (VALUE.test(question)) return false;
    if (whole.has(question)) return true;
    const later = seen.expected.slice(index + 1, index + 6);
    if (!afterQuestion.has(question)) {
      // An answer that was never typed is missing from the output too.
      const repeats = (line: string) =>
        line.split(/[\s,!'"]|\.$/).includes(answer);
      return /\bread\s|\binput\(/.test(seen.command) ||
        (answer.length > 1 && later.some(repeats) &&
          !seen.actual.some(repeats));
    }
    const word = afterQuestion.get(question)?.split(" ")[0];
    return word !== answer.split(" ")[0] &&
      later.some((line) => line.split(" ")[0] === word);
  });
}

/** On a pipe, programs such as `ls` print a name on each line. */
function losesColumns({ expected, actual }: Observation): boolean {
  const names = (lines: readonly string[]) =>
    lines.flatMap((line) => line.trim().split(/\s{2,}|\t/)).filter(Boolean)
      .sort().join("\n");
  return actual.length > expected.filter(Boolean).length &&
    names(expected) === names(actual);
}

/** Whether the page looks as if the command ran on a terminal, and its output as if it did not. */
export function needsTerminal(
  seen: Observation,
  changes: readonly Change[],
): boolean {
  return textsOf(changes, "removed").some((line) => /\^[CDZ]/.test(line)) ||
    textsOf(changes, "added").some((line) => NO_TERMINAL.test(line)) ||
    losesAnswer(seen, changes) || losesColumns(seen);
}
