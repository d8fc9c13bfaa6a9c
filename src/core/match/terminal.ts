// deno-lint-ignore-file no-control-regex
import { eastAsianWidth } from "get-east-asian-width";

const CONTROL = /[\x00-\x08\x0b-\x1f\x7f]/;

/** A control sequence, a string sequence such as a hyperlink, another escape, or one control character. */
const SEQUENCE =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]|[\x00-\x08\x0a-\x1f\x7f]/g;

const TAB_STOP = 8;
/** Cursor moves stop here, as they do at a screen's edge. */
const LAST_COLUMN = 1000;

/** The columns that text takes on a terminal. */
export function displayWidth(text: string): number {
  if (!/[\u0300-\uffff]/.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    if (/(?!\xad)[\p{Mn}\p{Me}\p{Cf}]/u.test(character)) continue;
    width += eastAsianWidth(character.codePointAt(0) ?? 0);
  }
  return width;
}

export function expandTabs(line: string): string {
  if (!line.includes("\t")) return line;
  let column = 0;
  return line.replace(/([^\t]*)(\t|$)/g, (_, text: string, tab: string) => {
    column += displayWidth(text);
    const spaces = tab ? TAB_STOP - column % TAB_STOP : 0;
    column += spaces;
    return text + " ".repeat(spaces);
  });
}

/** The rows of a screen that never scrolls or wraps. */
class ScreenRows {
  readonly rows = [""];
  #row = 0;
  /** The current row, one character a cell, once the cursor has moved in it. Until then tabs are kept. */
  #cells: string[] | undefined;
  #column = 0;

  write(text: string): void {
    if (this.#cells === undefined) {
      this.rows[this.#row] += text;
      return;
    }
    for (const character of text) {
      if (character === "\t") {
        this.#column += TAB_STOP - this.#column % TAB_STOP;
        continue;
      }
      while (this.#cells.length < this.#column) this.#cells.push(" ");
      this.#cells[this.#column++] = character;
    }
  }

  /** Applies a control character, or the sequence that ends in this letter. */
  control(action: string, parameter: number): void {
    if (action === "\n") return this.#toRow(this.#row + 1, 0);
    if (action === "J" && parameter === 0) this.rows.length = this.#row + 1;
    else if (!/^[\r\x08A-GK]$/.test(action)) return;
    const erasesRest = "JK".includes(action) && parameter === 0;
    // Colouring programs erase to the end of the line after every word.
    if (erasesRest && this.#cells === undefined) return;
    const cells = this.#edit();
    const column = this.#column;
    const count = Math.min(parameter || 1, LAST_COLUMN);
    switch (action) {
      case "J":
      case "K":
        if (parameter === 1) cells.fill(" ", 0, column + 1);
        else cells.splice(erasesRest ? column : 0);
        break;
      case "\r":
      case "G":
        this.#column = count - 1;
        break;
      case "\b":
      case "D":
        this.#column = Math.max(0, column - count);
        break;
      case "C":
        this.#column = Math.max(column, Math.min(column + count, LAST_COLUMN));
        break;
      default: {
        const row = this.#row + ("AF".includes(action) ? -count : count);
        this.#toRow(
          Math.max(0, Math.min(row, this.rows.length - 1)),
          "AB".includes(action) ? column : 0,
        );
      }
    }
  }

  settle(): void {
    if (this.#cells) this.rows[this.#row] = this.#cells.join("");
    this.#cells = undefined;
  }

  #edit(): string[] {
    if (this.#cells === undefined) {
      this.#cells = [...expandTabs(this.rows[this.#row])];
      this.#column = this.#cells.length;
    }
    return this.#cells;
  }

  #toRow(row: number, column: number): void {
    this.settle();
    this.#row = row;
    this.rows[row] ??= "";
    if (this.rows[row] !== "" || column > 0) this.#edit();
    this.#column = column;
  }
}

/** Returns output as a terminal shows it: escapes, carriage returns and backspaces applied. */
export function render(output: string): string {
  if (!CONTROL.test(output)) return output;
  const text = output.replaceAll("\r\n", "\n");
  const screen = new ScreenRows();
  let from = 0;
  for (const match of text.matchAll(SEQUENCE)) {
    screen.write(text.slice(from, match.index));
    from = match.index + match[0].length;
    screen.control(match[2] ?? match[0], Number.parseInt(match[1]) || 0);
  }
  screen.write(text.slice(from));
  screen.settle();
  return screen.rows.join("\n");
}

export function hasControlCharacters(text: string): boolean {
  return CONTROL.test(text);
}
