/** A screen does not say who wrote a line. These signs tell a line that is meant as input from one that was output. */
import type { Answer, Pause } from "../../core/session/driver.ts";

/** A command that itself reads the terminal, or that sends its output elsewhere. */
const READS_INPUT =
  /(?<![\w./-])(read|readarray|mapfile|select|vared|input|prompt)(?![\w./-])|\b(stdin|readline|getline)\b|\bcat *(- *)?[|)`]|(?<![\d&=>-])>(?![&=])/i;
const ASKS =
  /\?\s*([[(].*)?$|\b(enter|type|paste|press|choose|select|pick|please)\b|^\W*(describe|write|give|tell|say|provide|specify|answer|guess)\s/i;
const AWAITS_MORE = /[:>]\s*$/;
/** As in `>>>`, `db=#`, `In [2]:`, `(Pdb)` and `?-`. */
const PROMPT = /^[^?]*[>$#%*»›❯➜λ]$|\[\d+\]:$|^\(\w+\)$|^\?-$/;

export function mayBeWaiting({ activity }: Pause): boolean {
  return activity !== "busy" && activity !== "sleeps" && activity !== "deaf";
}

/** Whether the text before the cursor has the look of a REPL's prompt, rather than of a question. */
export function isPrompt(text: string): boolean {
  return PROMPT.test(text.trim());
}

/** Whether the output ends by asking for an answer. */
export function endsInQuestion(output: readonly string[]): boolean {
  const lines = output.filter((line) => line.trim() !== "");
  return lines.some((line) => ASKS.test(line)) ||
    AWAITS_MORE.test(lines.at(-1) ?? "");
}

/** Keys that a program has read. */
export interface Typed {
  readonly keys: string;
  /** The line of the screen that they went to, and what stood in it. */
  readonly row: number;
  readonly asked: string;
  /** The line of the page that they came from. */
  readonly at?: number;
  /** Whether they began that line, with no question before it. */
  readonly isWholeLine?: boolean;
  /** What the page shows for a key that the terminal does not echo. */
  readonly drawn?: string;
  /** The entry of `answers` that they begin, and its rest for a program that reads key by key. */
  readonly answer?: Answer;
  readonly keysLeft?: readonly string[];
  /** Whether they are a Ctrl-D that the page does not show. */
  readonly isUnwritten?: boolean;
  /** For a Ctrl-D at the prompt where the page ends: all that stood above it. */
  readonly lastScreen?: readonly string[];
}

/** The first line that was typed although nothing shows it to be input. */
export function unexplainedLine(
  command: string,
  screen: readonly string[],
  inputs: readonly Typed[],
  answers: readonly Answer[],
): string | undefined {
  const rows = inputs.filter(({ isWholeLine }) => isWholeLine).map(({ row }) =>
    row
  );
  if (rows.length === 0 || READS_INPUT.test(command)) return undefined;
  const typed = new Set(inputs.map(({ row }) => row));
  const printed = (from: number, to?: number) =>
    screen.slice(from, to).filter((line, at) =>
      line.trim() && !typed.has(from + at)
    );
  const [first] = rows;
  const line = screen[first]?.trim() ?? "";
  const last = inputs[inputs.length - 1];
  const start = (inputs.findLast(({ row }) => row < first)?.row ?? -1) + 1;
  const above = [command, ...screen.slice(0, first)].join("\n").trimEnd();
  const below = printed(first).join("\n").toLowerCase();
  const isExplained = inputs.some(({ drawn }) => drawn?.startsWith("^D")) ||
    endsInQuestion(printed(start, first)) ||
    // It answers and then reads again, as bc does, or it goes on to a question.
    printed(first, last.row).length > 0 ||
    inputs.some(({ row, asked }) => row > first && asked.trim()) ||
    // It reads before it prints anything, or it repeats the line.
    (below !== "" && (first === 0 || below.includes(line.toLowerCase()))) ||
    answers.some(({ after, type }) =>
      type === line && above.endsWith(after.trim())
    );
  return isExplained ? undefined : line;
}
