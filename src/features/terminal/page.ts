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

  constructor(shown: readonly string[], readonly matches: LinesMatcher) {
    this.lines = shown.map((line) => line.trimEnd());
    this.end = this.lines.findLastIndex((line) => line !== "") + 1;
  }

  /** Whether lines `from` to `to` show this output. */
  shows(from: number, to: number, output: readonly string[]): boolean {
    return this.matches(this.lines.slice(from, to), output);
  }

  /** Cuts line `at` after the question, if it begins with that. */
  place(at: number, asked: string): Place | undefined {
    const rest = at >= 0 && at < this.end
      ? this.#after(this.lines[at], asked)
      : undefined;
    return rest === undefined ? undefined : { at, rest };
  }

  #after(line: string, asked: string): string | undefined {
    const question = asked.trimEnd();
    if (question === "") {
      if (line === "") return "";
      const isTyped = line.startsWith(asked) && !this.#standsForAnything(line);
      return isTyped ? line.slice(asked.length) : undefined;
    }
    // The literal reading comes first: in a nested Python, `...` is a prompt.
    if (line === question) return "";
    if (line.startsWith(asked)) return line.slice(asked.length);
    // The question holds a wildcard or a value that varies. Most likely it ends as the real one does.
    const heads = [...line.matchAll(/\S(?=\s|$)|[^\w\s]/g)]
      .map(({ index }) => line.slice(0, index + 1));
    const isQuestion = (head: string) =>
      this.matches([head], [question]) && !this.#standsForAnything(head);
    const alike = heads.filter((head) => head.endsWith(question.at(-1)!));
    const end = [...alike, ...heads].find(isQuestion)?.length;
    if (end === undefined) return undefined;
    const space = asked.slice(question.length);
    return line.slice(line.startsWith(space, end) ? end + space.length : end);
  }

  #standsForAnything(text: string): boolean {
    return this.matches([text], ["\u{10ffff}"]);
  }
}
