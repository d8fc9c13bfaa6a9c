/** Tells where a REPL stands, from its screen and from what the system says that it is doing. Pure. */
import { afterPrompt, promptPattern } from "../../core/adapter/notation.ts";
import type { Adapter } from "../../core/model/adapter.ts";
import type { Pause, Request } from "../../core/session/driver.ts";
import { mayBeWaiting } from "./input_signs.ts";
import type { View } from "./screen.ts";
import { PATIENCE_MS } from "./typist.ts";

/** Where the program waits after a line, and the output that stands before the prompt in its row. */
export interface Wait {
  readonly at: "prompt" | "continuation" | "blank";
  readonly output: string;
}

/** A command as far as it has been typed, with the page's lines below that. */
interface SoFar extends Pick<Request, "text" | "shown" | "matches"> {
  readonly hasMore: boolean;
  /** Whether it has printed no line yet. */
  readonly isFirstRow: boolean;
}

/** A line of the page that stands for a key. */
const KEY_LINE = /^\s*\^[CDZ]\s*$/;
/** How much of a row's end is searched for the prompt. */
const LONGEST_PROMPT = 200;

/** Whether a bracket is left open, outside double quotes. */
function hasOpenBracket(text: string): boolean {
  const code = text.replace(/"(\\.|[^"\\])*"/g, "");
  return code.split(/[([{]/).length > code.split(/[)\]}]/).length;
}

/** The prompts of an adapter. Each `row` is the text before the cursor. */
export class ReplPrompts {
  readonly #prompt: RegExp | undefined;
  readonly continuation: RegExp | undefined;
  /** Whether the first prompt came from a line editor, which reads key by key. */
  hasEditor = false;

  constructor({ prompt, continuation }: Adapter) {
    [this.#prompt, this.continuation] = [prompt, continuation].map((source) =>
      source ? promptPattern(source) : undefined
    );
  }

  isPrompt(row: string, pause: Pause): boolean {
    return this.#waitsAt(this.#prompt, row, pause);
  }

  /** Where it waits, if the row is no plain prompt. Undefined while it works, or asks a question. */
  waitIn(view: View, pause: Pause, command: SoFar): Wait | undefined {
    const { text, shown = [], matches, hasMore, isFirstRow } = command;
    const row = view.beforeCursor;
    // `name> ` ends with Lua's prompt, but where the page shows `name> Ada` it is a question.
    const isAnswered = shown.some((line) => line.startsWith(row.trimEnd()));
    // Once something is printed, the page's lines are output, or answers.
    const mayGoOn = hasMore || (isFirstRow && !KEY_LINE.test(shown[0] ?? ""));
    if (this.#waitsAt(this.continuation, row, pause)) {
      if (isAnswered && !mayGoOn) return undefined;
      return { at: "continuation", output: "" };
    }
    const mayBeBlank = hasMore || (mayGoOn && !this.continuation);
    if (mayBeBlank && this.#readsOn(row, pause, text)) {
      return { at: "blank", output: "" };
    }
    const output = this.#outputBeforePrompt(row, pause);
    if (output === undefined || isAnswered) return undefined;
    // Where the page answers another question with that ending, as `who% Ada` does, the question has changed.
    const hasChanged = shown.some((line) =>
      line.includes(row.slice(output.length)) && !view.lines.includes(line) &&
      !matches?.([line], [output])
    );
    return hasChanged ? undefined : { at: "prompt", output };
  }

  /** The output with no final newline that stands before the prompt, if the row ends with one. */
  #outputBeforePrompt(row: string, pause: Pause): string | undefined {
    const isSure = pause.activity === "reads" || pause.activity === "listens";
    if (!isSure && pause.quietMs < PATIENCE_MS) return undefined;
    const first = Math.max(1, row.length - LONGEST_PROMPT);
    for (let at = first; at < row.length; at++) {
      if (this.isPrompt(row.slice(at), pause)) return row.slice(0, at);
    }
  }

  /** Whether it shows no prompt, and waits for more of the command that has been `typed`. */
  #readsOn(row: string, pause: Pause, typed: string): boolean {
    if (row.trim() !== "") return false;
    switch (pause.activity) {
      case "reads":
        return true;
      // An editor may listen for keys while a command runs.
      case "listens":
        return pause.isLineMode || pause.quietMs >= PATIENCE_MS;
      case "may-listen":
        return pause.isLineMode && !this.hasEditor;
      // With no word from the system, there must be another sign, such as the indent that OCaml prints.
      case "unknown":
        return row !== "" || hasOpenBracket(typed);
      default:
        return false;
    }
  }

  #waitsAt(pattern: RegExp | undefined, row: string, pause: Pause): boolean {
    // A line that is read past the editor is a question of the command's, as with Lua's `io.read()`.
    return mayBeWaiting(pause) && !(this.hasEditor && pause.isLineMode) &&
      row.length <= LONGEST_PROMPT && afterPrompt(row, pattern)?.trim() === "";
  }
}
