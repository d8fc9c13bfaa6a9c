import type { Stop } from "../../core/model/problem.ts";
import type { Answer, Pause } from "../../core/session/driver.ts";
import { endsInQuestion, isPrompt, type Typed } from "./input_signs.ts";
import type { Place, ShownLines } from "./page.ts";
import type { View } from "./screen.ts";

type Keystrokes = Omit<Typed, "row" | "asked">;
type Unanswered = Extract<Stop, { kind: "unanswered" }>;

/** How long a program that may be at work must be silent before it counts as waiting. */
export const PATIENCE_MS = 2000;
/** A program that has just printed its last line may yet have to set its signal handler. */
const SIGNAL_AFTER_MS = 100;
/** A program that reads on after so many Ctrl-Ds will never stop. */
const MOST_ENDS_OF_INPUT = 10;

export const [ENTER, END_OF_INPUT] = ["\r", "\x04"];
const SIGNAL = /\^[CZ]/;
const ASKS_TO_CONFIRM = /\b(exit|quit|leave)\b/i;
/** A character, or the sequence that a key such as an arrow sends. */
// deno-lint-ignore no-control-regex
const KEY = /\x1b[[O][\d;]*[@-~]|./gsu;

/** Decides what to type for one command, from its page and its screen. It does no I/O and reads no clock. */
export class Typist {
  /** All that it has typed, which is its only state. */
  readonly typed: Typed[] = [];

  /**
   * An entry of `answers` that is typed is taken out. `mayEndInput` allows a Ctrl-D that the page does
   * not show, which could end a REPL that must go on.
   */
  constructor(
    readonly page: ShownLines,
    readonly answers: Answer[],
    readonly mayEndInput = true,
  ) {}

  /** Forgets the last keys, which nobody read. */
  takeBack(): void {
    const { answer } = this.typed.pop() ?? {};
    if (answer) this.answers.unshift(answer);
  }

  /** Undefined means that the program is to be left alone for now. */
  choose(view: View, pause: Pause): Keystrokes | Unanswered | undefined {
    const choice = this.#signal(view, pause) ??
      (this.#isAsking(view, pause) ? this.#answer(view, pause) : undefined);
    if (typeof choice === "object") {
      this.typed.push({ ...choice, row: view.row, asked: view.beforeCursor });
      return choice;
    }
    return choice && this.#isStuck(view, pause)
      ? { kind: "unanswered", why: choice, question: view.beforeCursor.trim() }
      : undefined;
  }

  /** The last line of the page that was typed from, and the line of the screen that it became. */
  get #reached(): { at: number; row: number } {
    const last = this.typed.findLast(({ at }) => at !== undefined);
    return { at: last?.at ?? -1, row: last?.row ?? -1 };
  }

  /** The questions that have proved to be such. What stands before a line's later keys is none. */
  get #answered(): string[] {
    return this.typed.filter(({ row }, n, all) => row !== all[n - 1]?.row)
      .map(({ asked }) => asked);
  }

  #isAsking(view: View, { activity, quietMs }: Pause): boolean {
    const hasQuestion = view.beforeCursor.trim() !== "";
    const isProved = () =>
      quietMs >= PATIENCE_MS ||
      (hasQuestion && view.row === this.typed.at(-1)?.row) ||
      this.#answered.includes(view.beforeCursor);
    if (activity === "listens") return hasQuestion || isProved();
    if (activity === "may-listen") {
      return (hasQuestion || view.isFullScreen === true) && isProved();
    }
    return activity === "reads" || activity === "unknown";
  }

  /** Whether a program that has no answer surely waits for one. */
  #isStuck(view: View, { activity, quietMs, echoes }: Pause): boolean {
    // Silence is no evidence, but a terminal with its echo off is set up for a question.
    if (activity === "unknown" && echoes) return false;
    return activity === "reads" || quietMs >= PATIENCE_MS ||
      (activity === "listens" && !this.#isRepeat(view));
  }

  /** Whether the last key left no trace. */
  #isRepeat({ row, beforeCursor }: View): boolean {
    const last = this.typed.at(-1);
    return row === last?.row && beforeCursor === last.asked;
  }

  #outputSinceAnswer({ lines, row }: View): readonly string[] {
    return lines.slice(this.#reached.row + 1, row);
  }

  /** Whether the output since the last answer is what the page shows from there up to line `end`. */
  #isAt(end: number, view: View): boolean {
    const output = this.#outputSinceAnswer(view);
    return this.page.shows(this.#reached.at + 1, end, output);
  }

  /** Where the screen is on the page, among the lines that pass a quick test. */
  #find(view: View, isWanted = /^/): Place | undefined {
    if (this.#isRepeat(view)) return undefined;
    const [{ page }, { at, row }] = [this, this.#reached];
    const asked = view.beforeCursor;
    const sameLine = view.row === row && page.place(at, asked);
    if (sameLine) return sameLine;
    const printed = this.#outputSinceAnswer(view).length;
    const likeliest = page.place(at + 1 + printed, asked);
    if (likeliest && this.#isAt(likeliest.at, view)) return likeliest;
    let first: Place | undefined;
    for (let n = at + 1; n < page.end; n++) {
      const place = isWanted.test(page.lines[n])
        ? page.place(n, asked)
        : undefined;
      if (place && this.#isAt(n, view)) return place;
      first ??= place;
    }
    // After output that differs, a question's own text finds the place again.
    return asked.trim() === "" ? undefined : first;
  }

  #signal(view: View, pause: Pause): Keystrokes | undefined {
    const { activity, quietMs, echoes } = pause;
    const isDue = activity === "reads" ||
      quietMs >= (activity === "busy" ? PATIENCE_MS : SIGNAL_AFTER_MS);
    const ahead = this.page.lines.slice(Math.max(this.#reached.at, 0));
    if (!isDue || !ahead.some((line) => SIGNAL.test(line))) return undefined;
    const place = this.#find(view, SIGNAL) ??
      (quietMs >= PATIENCE_MS ? this.#signalAfterWrongOutput(view) : undefined);
    const name = place?.rest.slice(0, 2) ?? "";
    if (!place || !SIGNAL.test(name)) return undefined;
    return {
      keys: name === "^C" ? "\x03" : "\x1a",
      at: place.at,
      drawn: echoes ? undefined : drawing(view, place),
    };
  }

  /** A program whose output is not even the start of what the page shows will never reach the signal's line. */
  #signalAfterWrongOutput(view: View): Place | undefined {
    const [{ lines }, { at }] = [this.page, this.#reached];
    const next = lines.findIndex((line, n) => n > at && /^\^[CZ]/.test(line));
    for (let end = at + 1; end < next; end++) {
      if (this.#isAt(end, view)) return undefined;
    }
    return next === -1 ? undefined : { at: next, rest: lines[next] };
  }

  /** The keys for a program that asks, or why there are none. */
  #answer(view: View, pause: Pause): Keystrokes | Unanswered["why"] {
    const last = this.typed.at(-1);
    if (last?.keysLeft?.length && view.row === last.row && !pause.isLineMode) {
      return { keys: last.keysLeft[0], keysLeft: last.keysLeft.slice(1) };
    }
    const place = this.#find(view);
    const question = view.beforeCursor.trim();
    const answer = this.answers.find(({ after }) =>
      question.endsWith(after.trim())
    );
    if (answer && !this.#isRepeat(view)) {
      this.answers.splice(this.answers.indexOf(answer), 1);
      const line = answer.type + ENTER;
      const [keys, ...keysLeft] = pause.isLineMode ? [line] : line.match(KEY)!;
      return { keys, keysLeft, answer, at: place?.at };
    }
    if (view.isFullScreen) return "full-screen";
    if (place) return keysFromPage(view, pause, place);
    const ends = this.typed.filter(({ isUnwritten }) => isUnwritten).length;
    if (!this.mayEndInput || ends === MOST_ENDS_OF_INPUT) return "not-shown";
    return (question ? this.#leavePrompt(view) : this.#endInput(view)) ??
      "not-shown";
  }

  #endInput(view: View): Keystrokes | undefined {
    const { page, typed } = this;
    // After one Ctrl-D the page has nothing more to say, whatever has been printed since.
    if (!typed.some(({ isUnwritten }) => isUnwritten)) {
      if (!this.#isAt(page.end, view)) return undefined;
      // A last blank line is Enter, except after typed lines, where it only parts two commands.
      const hasTypedLine = typed.some(({ asked }) => asked.trim() === "");
      if (page.end < page.lines.length && !hasTypedLine) {
        return { keys: ENTER, at: page.end };
      }
    }
    return { keys: END_OF_INPUT, isUnwritten: true };
  }

  /** A page may end inside a REPL, whose prompt it has shown. */
  #leavePrompt(view: View): Keystrokes | undefined {
    const unnumbered = (text: string) => text.replace(/\d+/g, "");
    const prompt = unnumbered(view.beforeCursor);
    const isKnown = isPrompt(view.beforeCursor) &&
      this.#answered.some((text) => unnumbered(text) === prompt);
    const mayLeave = this.typed.some(({ lastScreen }) => lastScreen)
      ? isKnown || ASKS_TO_CONFIRM.test(prompt)
      : isKnown && this.#hasReachedEnd(view);
    if (!mayLeave) return undefined;
    const lastScreen = view.lines.slice(0, view.row);
    return { keys: END_OF_INPUT, isUnwritten: true, lastScreen };
  }

  /** Other output than the page's last counts too, so that a fix can record it, unless it may ask for an answer. */
  #hasReachedEnd(view: View): boolean {
    return this.#isAt(this.page.end, view) ||
      (!endsInQuestion(this.#outputSinceAnswer(view)) &&
        !isPrompt(this.page.lines[this.#reached.at] ?? ""));
  }
}

function keysFromPage(
  view: View,
  { isLineMode, echoes }: Pause,
  place: Place,
): Keystrokes | "hidden" {
  const { at, rest } = place;
  if (rest === "^D") {
    return { keys: END_OF_INPUT, at, drawn: drawing(view, place) };
  }
  if (rest !== "" && isLineMode && !echoes) return "hidden";
  // A program that reads key by key may need no Enter, and a spare one would answer its next question.
  const keys = isLineMode || rest === "" ? rest + ENTER : [...rest][0];
  const isWholeLine = rest.trim() !== "" && view.beforeCursor.trim() === "";
  return { keys, at, isWholeLine };
}

/** A key such as `^C` that stands alone on the page takes a line of its own. */
function drawing({ beforeCursor }: View, { rest }: Place): string {
  const name = rest.slice(0, 2);
  return beforeCursor === "" && rest === name ? `${name}\r\n` : name;
}
