/** Tells where a REPL stands, from its screen and from what the system says that it is doing. Pure. */
import { afterPrompt, promptPattern } from "../../core/adapter/notation.ts";
import type { Adapter } from "../../core/model/adapter.ts";
import type { Pause } from "../../core/session/driver.ts";
import { mayBeWaiting } from "./input_signs.ts";
import { PATIENCE_MS } from "./typist.ts";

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

  isContinuation(row: string, pause: Pause): boolean {
    return this.#waitsAt(this.continuation, row, pause);
  }

  /** The output with no final newline that stands before the prompt, if the row ends with one. */
  outputBeforePrompt(row: string, pause: Pause): string | undefined {
    const isSure = pause.activity === "reads" || pause.activity === "listens";
    if (!isSure && pause.quietMs < PATIENCE_MS) return undefined;
    const first = Math.max(1, row.length - LONGEST_PROMPT);
    for (let at = first; at < row.length; at++) {
      if (this.isPrompt(row.slice(at), pause)) return row.slice(0, at);
    }
  }

  /** Whether it shows no prompt, and waits for more of the command that has been `typed`. */
  readsOn(row: string, pause: Pause, typed: string): boolean {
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
