import type { Stop } from "../../core/model/problem.ts";
import type { Answer, Pause } from "../../core/session/driver.ts";
import { endsInQuestion, isPrompt, type KeysRead } from "./input_signs.ts";
import type { Place, ShownLines } from "./page.ts";
import type { View } from "./screen.ts";

export interface Keystrokes extends Omit<KeysRead, "row" | "asked"> {
  readonly keys: string;
  /** What the page shows for a key that the terminal does not echo. */
  readonly drawn?: string;
  /** The entry of `answers` that these keys begin. */
  readonly answer?: Answer;
  /** Whether it is a Ctrl-D that the page does not show. */
  readonly isUnwritten?: boolean;
  /** Whether it is a Ctrl-D at the prompt where the page ends, so that the page shows nothing from there on. */
  readonly leavesPrompt?: boolean;
}

export type Choice = Keystrokes | Extract<Stop, { kind: "unanswered" }>;

/** What has been typed so far. */
interface TypedSoFar {
  /** The last line of the page that was typed from, and the line of the screen that it became. */
  readonly at: number;
  readonly row: number;
  /** What stood before the cursor at the last key, and in which line. */
  readonly asked?: string;
  readonly askedRow?: number;
  /** The rest of an entry of `answers`, for a program that reads key by key. */
  readonly keysLeft: readonly string[];
  readonly endsOfInput: number;
  readonly hasTypedWholeLine: boolean;
  readonly hasLeftPrompt: boolean;
  /** The questions that have proved to be such. */
  readonly answered: ReadonlySet<string>;
  readonly unused: readonly Answer[];
}

/** How long a program that may be at work must be silent before it counts as waiting. */
export const PATIENCE_MS = 2000;
/** A program that has just printed its last line may yet have to set its signal handler. */
const SIGNAL_AFTER_MS = 100;
/** A program that reads on after so many Ctrl-Ds will never stop. */
const MOST_ENDS_OF_INPUT = 10;

const ENTER = "\r";
const END_OF_INPUT = "\x04";
const SIGNAL = /\^[CZ]/;
const ASKS_TO_CONFIRM = /\b(exit|quit|leave)\b/i;
const ANY_LINE = /^/;
/** A character, or the sequence that a key such as an arrow sends. */
// deno-lint-ignore no-control-regex
const KEY = /\x1b[[O][\d;]*[@-~]|./gsu;

/** Decides what to type for one command, from its page and its screen. It does no I/O and reads no clock. */
export class Typist {
  readonly #page: ShownLines;
  /** Whether it may press a Ctrl-D that the page does not show. That could end a REPL that must go on. */
  readonly #mayEndInput: boolean;
  #progress: TypedSoFar;
  #before: TypedSoFar;

  constructor(
    page: ShownLines,
    answers: readonly Answer[],
    mayEndInput = true,
  ) {
    this.#mayEndInput = mayEndInput;
    this.#page = page;
    this.#before = this.#progress = {
      at: -1,
      row: -1,
      keysLeft: [],
      endsOfInput: 0,
      hasTypedWholeLine: false,
      hasLeftPrompt: false,
      answered: new Set(),
      unused: [...answers],
    };
  }

  /** Forgets the last keys, which nobody read. */
  takeBack(): void {
    this.#progress = this.#before;
  }

  /** Undefined means that the program is to be left alone for now. */
  choose(view: View, pause: Pause): Choice | undefined {
    const signal = this.#signal(view, pause);
    if (signal || !this.#isAsking(view, pause)) return signal;
    const choice = this.#answer(view, pause);
    if ("keys" in choice) return choice;
    const isSure = pause.activity === "reads" ||
      (pause.activity === "listens" && !this.#isRepeat(view));
    if (pause.activity !== "unknown") {
      return isSure || pause.quietMs >= PATIENCE_MS ? choice : undefined;
    }
    // Silence is no evidence, but a terminal with its echo off is set up for a question.
    return !pause.echoes && pause.quietMs >= PATIENCE_MS ? choice : undefined;
  }

  #isAsking(
    { row, beforeCursor, isFullScreen = false }: View,
    { activity, quietMs }: Pause,
  ): boolean {
    const { answered, askedRow } = this.#progress;
    const hasQuestion = beforeCursor.trim() !== "";
    const isProved = quietMs >= PATIENCE_MS || answered.has(beforeCursor) ||
      (hasQuestion && row === askedRow);
    if (activity === "listens") return hasQuestion || isProved;
    if (activity === "may-listen") {
      return (hasQuestion || isFullScreen) && isProved;
    }
    return activity === "reads" || activity === "unknown";
  }

  /** Whether the last key left no trace. */
  #isRepeat({ row, beforeCursor }: View): boolean {
    return row === this.#progress.askedRow &&
      beforeCursor === this.#progress.asked;
  }

  #outputSinceAnswer({ lines, row }: View): readonly string[] {
    return lines.slice(this.#progress.row + 1, row);
  }

  /** Where the screen is on the page, among the lines that pass a quick test. */
  #find(view: View, isWanted: RegExp): Place | undefined {
    const [page, { at, row }] = [this.#page, this.#progress];
    const asked = view.beforeCursor;
    if (this.#isRepeat(view)) return undefined;
    const sameLine = view.row === row && page.place(at, asked);
    if (sameLine) return sameLine;
    const output = this.#outputSinceAnswer(view);
    const isReached = (place: Place) => page.shows(at + 1, place.at, output);
    const likeliest = page.place(at + 1 + output.length, asked);
    if (likeliest && isReached(likeliest)) return likeliest;
    let first: Place | undefined;
    for (const place of page.places(at + 1, asked, isWanted)) {
      if (isReached(place)) return place;
      first ??= place;
    }
    // After output that differs, a question's own text finds the place again.
    return asked.trim() === "" ? undefined : first;
  }

  #signal(view: View, pause: Pause): Keystrokes | undefined {
    const [page, { at }] = [this.#page, this.#progress];
    const isPatient = pause.quietMs >= PATIENCE_MS;
    const isDue = pause.activity === "busy"
      ? isPatient
      : pause.activity === "reads" ||
        pause.quietMs >= SIGNAL_AFTER_MS;
    if (!isDue) return undefined;
    const next = page.lines.findIndex((line, n) =>
      n >= at && SIGNAL.test(line)
    );
    if (next === -1) return undefined;
    const place = this.#find(view, SIGNAL) ??
      (isPatient ? this.#signalAfterWrongOutput(view) : undefined);
    const name = place?.rest.slice(0, 2);
    if (place === undefined || (name !== "^C" && name !== "^Z")) {
      return undefined;
    }
    return this.#type(view, place, {
      keys: name === "^C" ? "\x03" : "\x1a",
      drawn: pause.echoes ? undefined : drawing(name, view, place),
    });
  }

  /** A program whose output is not even the start of what the page shows will never reach the signal's line. */
  #signalAfterWrongOutput(view: View): Place | undefined {
    const [page, { at }] = [this.#page, this.#progress];
    const next = page.lines.findIndex((line, n) =>
      n > at && /^\^[CZ]/.test(line)
    );
    const output = this.#outputSinceAnswer(view);
    for (let end = at + 1; end < next; end++) {
      if (page.shows(at + 1, end, output)) return undefined;
    }
    return next === -1 ? undefined : { at: next, rest: page.lines[next] };
  }

  #answer(view: View, pause: Pause): Choice {
    const { keysLeft, askedRow, unused } = this.#progress;
    if (keysLeft.length > 0 && view.row === askedRow && !pause.isLineMode) {
      return this.#type(view, undefined, { keys: keysLeft[0] }, {
        keysLeft: keysLeft.slice(1),
      });
    }
    const place = this.#find(view, ANY_LINE);
    const question = view.beforeCursor.trim();
    const answer = unused.find(({ after }) => question.endsWith(after.trim()));
    if (answer && !this.#isRepeat(view)) {
      const line = answer.type + ENTER;
      const [keys = line, ...keysLeft] = pause.isLineMode
        ? [line]
        : line.match(KEY) ?? [];
      return this.#type(view, place, { keys, answer }, {
        keysLeft,
        unused: unused.toSpliced(unused.indexOf(answer), 1),
      });
    }
    if (view.isFullScreen) {
      return { kind: "unanswered", why: "full-screen", question };
    }
    if (place) return this.#fromPage(view, pause, place);
    const end = this.#mayEndInput &&
      (question === "" ? this.#endInput(view) : this.#leavePrompt(view));
    return end || { kind: "unanswered", why: "not-shown", question };
  }

  #fromPage(view: View, { isLineMode, echoes }: Pause, place: Place): Choice {
    const { rest } = place;
    if (rest === "^D") {
      return this.#type(view, place, {
        keys: END_OF_INPUT,
        drawn: drawing(rest, view, place),
        endsInput: true,
      });
    }
    if (rest !== "" && isLineMode && !echoes) {
      return {
        kind: "unanswered",
        why: "hidden",
        question: view.beforeCursor.trim(),
      };
    }
    // A program that reads key by key may need no Enter, and a spare one would answer its next question.
    const keys = isLineMode || rest === "" ? rest + ENTER : [...rest][0];
    const isWholeLine = view.beforeCursor === "";
    return this.#type(
      view,
      place,
      {
        keys,
        isWholeLine: rest.trim() !== "" && view.beforeCursor.trim() === "",
      },
      isWholeLine ? { hasTypedWholeLine: true } : {},
    );
  }

  #endInput(view: View): Keystrokes | undefined {
    const page = this.#page;
    const { at, endsOfInput, hasTypedWholeLine } = this.#progress;
    const isAtEnd = page.shows(at + 1, page.end, this.#outputSinceAnswer(view));
    // After one Ctrl-D the page has nothing more to say, whatever has been printed since.
    if ((!isAtEnd && endsOfInput === 0) || endsOfInput === MOST_ENDS_OF_INPUT) {
      return undefined;
    }
    // A last blank line is Enter, except after typed lines, where it only parts two commands.
    if (
      page.end < page.lines.length && !hasTypedWholeLine && endsOfInput === 0
    ) {
      return this.#type(view, { at: page.end, rest: "" }, { keys: ENTER }, {
        hasTypedWholeLine: true,
      });
    }
    return this.#type(view, undefined, {
      keys: END_OF_INPUT,
      isUnwritten: true,
    }, {
      endsOfInput: endsOfInput + 1,
    });
  }

  /** A page may end inside a REPL, whose prompt it has shown. */
  #leavePrompt(view: View): Keystrokes | undefined {
    const { endsOfInput, hasLeftPrompt, answered } = this.#progress;
    const unnumbered = (text: string) => text.replace(/\d+/g, "");
    const prompt = unnumbered(view.beforeCursor);
    const isKnown = isPrompt(view.beforeCursor) &&
      [...answered].some((text) => unnumbered(text) === prompt);
    const mayLeave = hasLeftPrompt
      ? isKnown || ASKS_TO_CONFIRM.test(prompt)
      : isKnown && this.#hasReachedEnd(view);
    if (!mayLeave || endsOfInput === MOST_ENDS_OF_INPUT) return undefined;
    return this.#type(view, undefined, {
      keys: END_OF_INPUT,
      leavesPrompt: true,
    }, {
      endsOfInput: endsOfInput + 1,
      hasLeftPrompt: true,
    });
  }

  /** Other output than the page's last counts too, so that a fix can record it, unless it may ask for an answer. */
  #hasReachedEnd(view: View): boolean {
    const [page, { at }] = [this.#page, this.#progress];
    const output = this.#outputSinceAnswer(view);
    return page.shows(at + 1, page.end, output) ||
      (!endsInQuestion(output) && !isPrompt(page.lines[at] ?? ""));
  }

  #type(
    { row, beforeCursor }: View,
    place: Place | undefined,
    keystrokes: Keystrokes,
    changes: Partial<TypedSoFar> = {},
  ): Keystrokes {
    const before = this.#before = this.#progress;
    // Half a line is no question, and there would be one for each key.
    const isNew = row !== before.askedRow && !before.answered.has(beforeCursor);
    this.#progress = {
      ...before,
      ...place && { at: place.at, row },
      asked: beforeCursor,
      askedRow: row,
      keysLeft: [],
      answered: isNew
        ? new Set([...before.answered, beforeCursor])
        : before.answered,
      ...changes,
    };
    return keystrokes;
  }
}

/** A key that stands alone on the page takes a line of its own. */
function drawing(
  name: string,
  { beforeCursor }: View,
  { rest }: Place,
): string {
  return beforeCursor === "" && rest === name ? `${name}\r\n` : name;
}
