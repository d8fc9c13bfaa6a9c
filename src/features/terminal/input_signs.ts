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
export interface KeysRead {
  /** The line of the screen that they went to. */
  readonly row: number;
  /** What stood in that line. */
  readonly asked: string;
  /** Whether they began a line of the page, with no question before it. */
  readonly isWholeLine?: boolean;
  /** Whether they are a Ctrl-D that the page shows. */
  readonly endsInput?: boolean;
}

/** The first line that was typed although nothing shows it to be input. */
export function unexplainedLine(
  command: string,
  screen: readonly string[],
  inputs: readonly KeysRead[],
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
  const isExplained = inputs.some(({ endsInput }) => endsInput) ||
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
