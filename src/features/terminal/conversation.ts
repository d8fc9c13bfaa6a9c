import type { Refusal } from "../../core/model/problem.ts";
import type {
  Answer,
  Move,
  Pause,
  Request,
} from "../../core/session/driver.ts";
import { unexplainedLine } from "./input_signs.ts";
import { ShownLines } from "./page.ts";
import { Screen } from "./screen.ts";
import { Typist } from "./typist.ts";

const MASK = "***";
/** A shorter text, such as `y` or `2`, turns up in any output. */
const SHORTEST_SECRET = 4;

const areEqual = (shown: readonly string[], actual: readonly string[]) =>
  shown.join("\n").trimEnd() === actual.join("\n").trimEnd();

/** One command at a terminal: what it draws, and what is typed at it. */
export class Conversation {
  readonly #screen: Screen;
  readonly #page: ShownLines;
  readonly #typist: Typist;
  /** Whether the last keys may yet go unread. */
  #isUnconfirmed = false;
  #hasGivenUp = false;

  /** `secrets` gathers a session's hidden answers. `replScreen` is given for a command that was typed at a REPL's prompt. */
  constructor(
    readonly request: Omit<Request, "timeoutMs">,
    readonly secrets: Set<string>,
    readonly replScreen?: Screen,
  ) {
    const { shown = [], matches = areEqual, answers = [] } = request;
    for (const { type } of answers) secrets.add(type);
    this.#screen = replScreen ?? new Screen();
    this.#page = new ShownLines(shown, matches);
    this.#typist = new Typist(this.#page, answers, !replScreen);
  }

  /** Takes in output, and the pause that followed it if there was one. */
  hear(text: string, pause?: Pause): void {
    // What Ctrl-C then makes it print would only hide the question. But a REPL's prompt must be seen.
    if (this.#hasGivenUp && !this.replScreen) return;
    if (this.#isUnconfirmed) {
      if (pause?.activity === "deaf") this.#typist.takeBack();
      else this.#screen.write(this.#typist.typed.at(-1)?.drawn ?? "");
    }
    this.#isUnconfirmed = false;
    this.#screen.write(text);
  }

  moveAt(pause: Pause): Move {
    if (this.#hasGivenUp || pause.activity === "deaf") return "";
    const replies = this.#screen.takeReplies(pause);
    if (replies) return { keys: replies };
    const choice = this.#typist.choose(this.#screen.view(), pause);
    if (choice === undefined) return "";
    if ("question" in choice) {
      this.#hasGivenUp = true;
      return { stop: { ...choice, question: this.#masked(choice.question) } };
    }
    this.#isUnconfirmed = true;
    return { keys: choice.keys };
  }

  /** The screen, or its first lines, as a page would show them. */
  output(screen = this.#lines()): string {
    const lines = [...screen];
    // Last first, since a line may be added.
    for (const typed of this.#typist.typed.toReversed()) {
      const { row, asked, drawn, answer, isUnwritten, lastScreen } = typed;
      if (row >= lines.length) continue;
      // A line editor draws the key itself.
      if (drawn) lines[row] = lines[row].replace(drawn + drawn, drawn);
      if (answer && this.#isEcho(lines[row], asked, answer)) lines[row] = asked;
      // Recorded with no ^D above it, that output would be typed in the next run.
      const isFollowed = isUnwritten && !lastScreen && this.request.shown &&
        lines.slice(row).some((line) => line.trim() !== "");
      if (isFollowed) lines.splice(row, 0, "^D");
    }
    return this.#masked(lines.join("\n"));
  }

  /** Why the screen cannot be trusted, though it may match the page. */
  doubt(): Refusal | undefined {
    const { text, answers = [] } = this.request;
    const line = unexplainedLine(
      text,
      this.#lines(),
      this.#typist.typed,
      answers,
    );
    return line
      ? { kind: "output-read-as-input", line: this.#masked(line) }
      : undefined;
  }

  /** What a program prints as it leaves the prompt where the page ends is left out, unless it failed there. */
  #lines(): readonly string[] {
    const left = this.#typist.typed.find(({ lastScreen }) => lastScreen);
    return !this.#hasGivenUp && left?.lastScreen || this.#screen.view().lines;
  }

  /** An entry of `answers` stays hidden even where the program lets the terminal echo it. */
  #isEcho(line: string, asked: string, { type }: Answer): boolean {
    // The page may show the echo after all, or a wildcard in its place.
    const isShown = this.request.shown?.some((one, at) =>
      one.startsWith(asked) && this.#page.shows(at, at + 1, [line])
    );
    return line.trimEnd() === (asked + type).trimEnd() && !isShown;
  }

  #masked(text: string): string {
    return [...this.secrets]
      .filter((secret) =>
        secret.length >= SHORTEST_SECRET && text.includes(secret) &&
        !this.request.shown?.some((line) => line.includes(secret))
      )
      .sort((one, other) => other.length - one.length)
      .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }
}
