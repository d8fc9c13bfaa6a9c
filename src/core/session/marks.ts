/** An answer is a status or a word; a longer line was never a mark. */
const LONGEST_ANSWER = 200;

/** Splits a byte stream into text and marks, however the reads cut it. */
export class MarkScanner {
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #held = "";

  constructor(
    readonly marker: string,
    readonly onText: (text: string) => void,
    readonly onMark: (answer: string) => void,
  ) {}

  push(bytes: Uint8Array): void {
    const text = this.#held + this.#decoder.decode(bytes, { stream: true });
    let from = 0;
    let hold: number | undefined;
    let at = text.indexOf(this.marker);
    while (at !== -1 && hold === undefined) {
      const answerAt = at + this.marker.length;
      const lineEnd = text.indexOf("\n", answerAt);
      const length = (lineEnd === -1 ? text.length : lineEnd) - answerAt;
      if (length > LONGEST_ANSWER) {
        at = text.indexOf(this.marker, answerAt);
      } else if (lineEnd === -1) {
        hold = at;
      } else {
        if (at > from) this.onText(text.slice(from, at));
        this.onMark(text.slice(answerAt, lineEnd).trim());
        from = lineEnd + 1;
        at = text.indexOf(this.marker, from);
      }
    }
    hold ??= this.#partialMarkerAt(text, from);
    this.#held = text.slice(hold);
    if (hold > from) this.onText(text.slice(from, hold));
  }

  /** Gives up what was held back in case it began a mark. */
  release(): void {
    const held = this.#held;
    this.#held = "";
    if (held !== "") this.onText(held);
  }

  end(): void {
    this.#held += this.#decoder.decode();
    this.release();
  }

  #partialMarkerAt(text: string, from: number): number {
    let at = Math.max(from, text.length - this.marker.length + 1);
    while (at < text.length && !this.marker.startsWith(text.slice(at))) at++;
    return at;
  }
}
