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

  control(character: string): void {
    if (character === "\n") this.#toRow(this.#row + 1, 0);
    else if (character === "\r") this.#toColumn(() => 0);
    else if (character === "\b") this.#toColumn((column) => column - 1);
  }

  sequence(action: string, parameter: number): void {
    const count = Math.min(parameter || 1, LAST_COLUMN);
    switch (action) {
      case "A":
      case "B":
      case "E":
      case "F": {
        this.#edit();
        const row = this.#row + ("AF".includes(action) ? -count : count);
        return this.#toRow(
          Math.max(0, Math.min(row, this.rows.length - 1)),
          "AB".includes(action) ? this.#column : 0,
        );
      }
      case "C":
        return this.#toColumn((column) =>
          Math.max(column, Math.min(column + count, LAST_COLUMN))
        );
      case "D":
        return this.#toColumn((column) => column - count);
      case "G":
        return this.#toColumn(() => count - 1);
      case "J":
        if (parameter !== 0) return;
        this.rows.length = this.#row + 1;
        return this.#erase(0);
      case "K":
        return this.#erase(parameter);
    }
  }

  settle(): void {
    if (this.#cells) this.rows[this.#row] = this.#cells.join("");
    this.#cells = undefined;
  }

  #erase(part: number): void {
    // Colouring programs erase to the end of the line after every word.
    if (part === 0 && this.#cells === undefined) return;
    const cells = this.#edit();
    if (part === 1) cells.fill(" ", 0, this.#column + 1);
    else cells.length = part === 0 ? Math.min(cells.length, this.#column) : 0;
  }

  #edit(): string[] {
    if (this.#cells === undefined) {
      this.#cells = [...expandTabs(this.rows[this.#row])];
      this.#column = this.#cells.length;
    }
    return this.#cells;
  }

  #toColumn(move: (column: number) => number): void {
    this.#edit();
    this.#column = Math.max(0, move(this.#column));
  }

  #toRow(row: number, column: number): void {
    this.settle();
    this.#row = row;
    this.rows[row] ??= "";
    if (this.rows[row] !== "" || column > 0) this.#toColumn(() => column);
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
    if (match[2]) screen.sequence(match[2], Number.parseInt(match[1]) || 0);
    else screen.control(match[0]);
  }
  screen.write(text.slice(from));
  screen.settle();
  return screen.rows.join("\n");
}

export function hasControlCharacters(text: string): boolean {
  return CONTROL.test(text);
}
