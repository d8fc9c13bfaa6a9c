// deno-lint-ignore-file no-control-regex
import type { IBufferLine, Terminal } from "@xterm/headless";
import type { Pause } from "../../core/session/driver.ts";
import { mayBeWaiting } from "./input_signs.ts";
import { COLUMNS, ROWS } from "./pty.ts";

// The package reads navigator.platform as it loads, and Deno 1 has none.
if (!navigator.platform) {
  Object.defineProperty(navigator, "platform", { value: "Linux" });
}
// Its "module" field names a missing file, so a bundle needs the full path.
const xterm: { Terminal: typeof Terminal } = await import(
  "@xterm/headless/lib-headless/xterm-headless.mjs"
);

/** All that has been on a screen, in whole lines: rows that wrapped are joined. */
export interface View {
  readonly lines: readonly string[];
  /** The line that the cursor is in; negative while that is one that has been cut. */
  readonly row: number;
  /** That line, up to the cursor. */
  readonly beforeCursor: string;
  /** Whether a program, such as an editor, has taken over the screen. */
  readonly isFullScreen?: boolean;
}

/** Colours, which leave the text as it is. */
const STYLE = /\x1b\[[\d;]*m/g;
const MOVES_CURSOR = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|(?<!\r)\n/;
const STARTS_ABOVE = /^\r?\x1b\[1?A/;
/** Of the text and of the background, by the number of the query. */
const COLOURS = [[10, "ffff/ffff/ffff"], [11, "0000/0000/0000"]] as const;

function append(lines: string[], row: IBufferLine | undefined): void {
  const start = row?.isWrapped ? lines.pop() ?? "" : "";
  lines.push(start + (row?.translateToString(true) ?? ""));
}

/** What a command, or a REPL, draws. Plain text, which is most output, is kept as it comes, tabs and all. */
export class Screen {
  /** With an emulator, only the lines that have scrolled out of it. */
  #lines = [""];
  #emulator: Terminal | undefined;
  #replies = "";
  /** How many of the emulator's rows, from the top, have been cut. */
  #cutRows = 0;
  /** After a cut, the first line is left out: always, or if the cursor leaves it empty. */
  #hidesFirst: "always" | "if-empty" | undefined;

  write(text: string): void {
    // After a line that fills its row, readline goes back up to end it. So the next row is output, even if it is blank.
    if (this.#hidesFirst === "if-empty" && STARTS_ABOVE.test(text)) {
      this.#hidesFirst = undefined;
    }
    if (this.#emulator === undefined) {
      const plain = text.replace(STYLE, "");
      if (!MOVES_CURSOR.test(plain)) {
        const start = this.#lines.pop();
        plain.split("\r\n").forEach((line, at) =>
          this.#lines.push(at === 0 ? start + line : line)
        );
        return;
      }
      text = this.#lines.splice(-ROWS).join("\r\n") + text;
      this.#emulator = this.#startEmulator();
    }
    // The public `write` waits for a timer, and a dialogue cannot wait.
    (this.#emulator as Terminal & { _core: { writeSync(text: string): void } })
      ._core.writeSync(text);
  }

  /** Hands over the terminal's answers to queries, such as where the cursor is, if the program waits for them. */
  takeReplies(pause: Pause): string {
    if (!mayBeWaiting(pause)) return "";
    const replies = this.#replies;
    this.#replies = "";
    // In line mode nobody waits for these any more, and they would spoil an answer.
    return pause.isLineMode ? "" : replies;
  }

  /** Whether the program has asked to be told pasted text from keys. */
  get takesPaste(): boolean {
    return this.#emulator?.modes.bracketedPasteMode ?? false;
  }

  /** Forgets all down to the end of the line that is being typed. `isEchoToCome` if that line is not drawn yet. */
  cut(isEchoToCome: boolean): void {
    const buffer = this.#emulator?.buffer.active;
    this.#lines = buffer ? [] : this.#lines.slice(-1);
    this.#cutRows = buffer?.cursorY ?? 0;
    // After a line that fills its row, an editor has moved on to the next, where output may then start.
    const isRowEmpty = buffer ? buffer.cursorX === 0 : this.#lines[0] === "";
    this.#hidesFirst = isRowEmpty && !isEchoToCome ? "if-empty" : "always";
  }

  view(): View {
    const view = this.#wholeView();
    const isHidden = this.#hidesFirst === "always" ||
      (this.#hidesFirst && view.row > 0 && view.lines[0]?.trim() === "");
    return isHidden
      ? { ...view, lines: view.lines.slice(1), row: view.row - 1 }
      : view;
  }

  #wholeView(): View {
    const buffer = this.#emulator?.buffer.active;
    if (buffer === undefined) {
      const row = this.#lines.length - 1;
      return { lines: this.#lines, row, beforeCursor: this.#lines[row] };
    }
    const lines = [...this.#lines];
    let [row, beforeCursor] = [-1, ""];
    for (let y = this.#cutRows; y < ROWS; y++) {
      const line = buffer.getLine(buffer.baseY + y);
      if (y === buffer.cursorY) {
        beforeCursor = (line?.isWrapped ? lines.at(-1) ?? "" : "") +
          line?.translateToString(false, 0, buffer.cursorX);
      }
      append(lines, line);
      if (y === buffer.cursorY) row = lines.length - 1;
    }
    while (lines.length > row + 1 && lines.at(-1)?.trim() === "") lines.pop();
    const isFullScreen = buffer.type === "alternate";
    return { lines, row, beforeCursor, isFullScreen };
  }

  /** Rows are taken out as they scroll off, since the emulator spends a kilobyte on each. */
  #startEmulator(): Terminal {
    const emulator = new xterm.Terminal({
      cols: COLUMNS,
      rows: ROWS,
      scrollback: 1,
      allowProposedApi: true,
      logLevel: "off",
    });
    const { buffer, parser } = emulator;
    let scrollsFromTop = true;
    parser.registerCsiHandler({ final: "r" }, ([top]) => {
      scrollsFromTop = !(Number(top) > 1);
      return false;
    });
    // `clear` erases what has scrolled off, too.
    parser.registerCsiHandler({ final: "J" }, ([part]) => {
      if (part === 3) this.#lines = [];
      if (part === 2) [this.#cutRows, this.#hidesFirst] = [0, undefined];
      return part === 3;
    });
    emulator.onScroll(() => {
      if (
        scrollsFromTop && buffer.active.baseY > 0 && buffer.active.cursorY > 0
      ) {
        if (this.#cutRows > 0) this.#cutRows--;
        else append(this.#lines, buffer.active.getLine(0));
      }
    });
    emulator.onData((reply) => this.#replies += reply);
    // Programs that ask for the background's colour wait seconds for an answer.
    for (const [query, colour] of COLOURS) {
      parser.registerOscHandler(query, (text) => {
        if (text === "?") this.#replies += `\x1b]${query};rgb:${colour}\x1b\\`;
        return true;
      });
    }
    return emulator;
  }
}
