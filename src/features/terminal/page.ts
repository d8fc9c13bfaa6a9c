import type { LinesMatcher } from "../../core/session/driver.ts";

/** A line of the page that begins with what the program has printed. */
export interface Place {
  readonly at: number;
  /** The rest of that line, which the page's author typed. */
  readonly rest: string;
}

/** The lines that a page shows under a command, searched for the place that the screen has reached. */
export class ShownLines {
  readonly lines: readonly string[];
  /** The number of lines before the blank ones at the end. */
  readonly end: number;
  readonly #matches: LinesMatcher;

  constructor(shown: readonly string[], matches: LinesMatcher) {
    this.lines = shown.map((line) => line.trimEnd());
    this.end = this.lines.findLastIndex((line) => line !== "") + 1;
    this.#matches = matches;
  }

  /** Whether lines `from` to `to` show this output. */
  shows(from: number, to: number, output: readonly string[]): boolean {
    return this.#matches(this.lines.slice(from, to), output);
  }

  /** Cuts line `at` after the question, if it begins with that. */
  place(at: number, asked: string): Place | undefined {
    const rest = at >= 0 && at < this.end
      ? this.#after(this.lines[at], asked)
      : undefined;
    return rest === undefined ? undefined : { at, rest };
  }

  /** Every such place from line `from` on, in order, among the lines that pass a quick test. */
  *places(from: number, asked: string, isWanted: RegExp): Generator<Place> {
    for (let at = from; at < this.end; at++) {
      const place = isWanted.test(this.lines[at]) && this.place(at, asked);
      if (place) yield place;
    }
  }

  #after(line: string, asked: string): string | undefined {
    const question = asked.trimEnd();
    if (question === "") {
      return line.startsWith(asked) && !this.#standsForAnything(line)
        ? line.slice(asked.length)
        : line === ""
        ? ""
        : undefined;
    }
    // The literal reading comes first: in a nested Python, `...` is a prompt.
    if (line === question) return "";
    if (line.startsWith(asked)) return line.slice(asked.length);
    // The question holds a wildcard or a value that varies. Most likely it ends as the real one does.
    const ends = [...line.matchAll(/\S(?=\s|$)|[^\w\s]/g)].map(({ index }) =>
      index + 1
    );
    const endsAlike = (end: number) => line[end - 1] === question.at(-1);
    const end = [
      ...ends.filter(endsAlike),
      ...ends.filter((end) => !endsAlike(end)),
    ]
      .find((end) =>
        this.#matches([line.slice(0, end)], [question]) &&
        !this.#standsForAnything(line.slice(0, end))
      );
    if (end === undefined) return undefined;
    const space = asked.slice(question.length);
    return line.slice(line.startsWith(space, end) ? end + space.length : end);
  }

  #standsForAnything(text: string): boolean {
    return this.#matches([text], ["\u{10ffff}"]);
  }
}
