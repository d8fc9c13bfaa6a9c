import type { Refusal } from "../../core/model/problem.ts";
import type {
  Answer,
  Move,
  Pause,
  Request,
} from "../../core/session/driver.ts";
import { type KeysRead, unexplainedLine } from "./input_signs.ts";
import { ShownLines } from "./page.ts";
import { Screen } from "./screen.ts";
import { type Keystrokes, Typist } from "./typist.ts";

const MASK = "***";
/** A shorter text, such as `y` or `2`, turns up in any output. */
const SHORTEST_SECRET = 4;

const areEqual = (shown: readonly string[], actual: readonly string[]) =>
  shown.join("\n").trimEnd() === actual.join("\n").trimEnd();

/** One command at a terminal: what it draws, and what is typed at it. */
export class Conversation {
  readonly #request: Omit<Request, "timeoutMs">;
  readonly #secrets: ReadonlySet<string>;
  readonly #screen: Screen;
  readonly #isInRepl: boolean;
  /** Made at the first pause, which most commands never reach. */
  #typist: Typist | undefined;
  /** The last keys, until it is known that they were read. */
  #unconfirmed: Typed | undefined;
  readonly #typed: Typed[] = [];
  #hasGivenUp = false;

  /** `replScreen` is given for a command that was typed at a REPL's prompt. */
  constructor(
    request: Omit<Request, "timeoutMs">,
    secrets: ReadonlySet<string>,
    replScreen?: Screen,
  ) {
    this.#screen = replScreen ?? new Screen();
    this.#isInRepl = replScreen !== undefined;
    this.#request = request;
    this.#secrets = secrets;
  }

  /** Takes in output, and the pause that followed it if there was one. Returns the move to make. */
  hear(text: string, pause?: Pause): Move {
    this.take(text, pause);
    return pause ? this.moveAt(pause) : "";
  }

  /** The first half of `hear`. */
  take(text: string, pause?: Pause): void {
    // What Ctrl-C then makes it print would only hide the question. But a REPL's prompt must be seen.
    if (this.#hasGivenUp && !this.#isInRepl) return;
    if (pause?.activity === "deaf") this.#takeBack();
    else this.#confirm();
    this.#screen.write(text);
  }

  /** The second half of `hear`. */
  moveAt(pause: Pause): Move {
    if (this.#hasGivenUp || pause.activity === "deaf") return "";
    const replies = this.#screen.takeReplies(pause);
    if (replies) return { keys: replies };
    const { shown = [], matches = areEqual, answers = [] } = this.#request;
    this.#typist ??= new Typist(
      new ShownLines(shown, matches),
      answers,
      !this.#isInRepl,
    );
    const view = this.#screen.view();
    const choice = this.#typist.choose(view, pause);
    if (choice === undefined) return "";
    if ("question" in choice) {
      this.#hasGivenUp = true;
      return { stop: { ...choice, question: this.#masked(choice.question) } };
    }
    const lastScreen = choice.leavesPrompt
      ? view.lines.slice(0, view.row)
      : undefined;
    this.#unconfirmed = {
      ...choice,
      row: view.row,
      asked: view.beforeCursor,
      lastScreen,
    };
    return { keys: choice.keys };
  }

  /** The screen, or its first lines, as a page would show them. */
  output(screen = this.#lines()): string {
    const lines = [...screen];
    // Last first, since a line may be added.
    for (const typed of this.#typed.toReversed()) {
      const { row, drawn, answer, isUnwritten } = typed;
      if (row >= lines.length) continue;
      // A line editor draws the key itself.
      if (drawn) lines[row] = lines[row].replace(drawn + drawn, drawn);
      if (answer) {
        lines[row] = this.#withoutEcho(lines[row], typed.asked, answer);
      }
      // Recorded with no ^D above it, that output would be typed in the next run.
      const isFollowed = isUnwritten && this.#request.shown &&
        lines.slice(row).some((line) => line.trim() !== "");
      if (isFollowed) lines.splice(row, 0, "^D");
    }
    return this.#masked(lines.join("\n"));
  }

  /** Why the screen cannot be trusted, though it may match the page. */
  doubt(): Refusal | undefined {
    if (this.#typed.length === 0) return undefined;
    const { text, answers = [] } = this.#request;
    const line = unexplainedLine(text, this.#lines(), this.#typed, answers);
    return line
      ? { kind: "output-read-as-input", line: this.#masked(line) }
      : undefined;
  }

  /** What a program prints as it leaves the prompt where the page ends is left out, unless it failed there. */
  #lines(): readonly string[] {
    const left = this.#typed.find(({ lastScreen }) => lastScreen);
    return !this.#hasGivenUp && left?.lastScreen || this.#screen.view().lines;
  }

  #confirm(): void {
    const typed = this.#unconfirmed;
    this.#unconfirmed = undefined;
    if (typed?.answer) {
      const { answers = [] } = this.#request;
      answers.splice(answers.indexOf(typed.answer), 1);
    }
    if (typed?.drawn) this.#screen.write(typed.drawn);
    if (typed) this.#typed.push(typed);
  }

  #takeBack(): void {
    if (this.#unconfirmed) this.#typist?.takeBack();
    this.#unconfirmed = undefined;
  }

  #isOnPage(text: string): boolean {
    return this.#request.shown?.some((line) => line.includes(text)) ?? false;
  }

  /** An entry of `answers` stays hidden even where the program lets the terminal echo it. */
  #withoutEcho(line: string, asked: string, { type }: Answer): string {
    const { shown = [], matches = areEqual } = this.#request;
    const isEchoed = line.trimEnd() === (asked + type).trimEnd();
    // The page may show the echo after all, or a wildcard in its place.
    const isShown = shown.some((one) =>
      one.startsWith(asked) && matches([one], [line])
    );
    return isEchoed && !isShown ? asked : line;
  }

  #masked(text: string): string {
    return [...this.#secrets]
      .filter((secret) =>
        secret.length >= SHORTEST_SECRET && text.includes(secret) &&
        !this.#isOnPage(secret)
      )
      .sort((one, other) => other.length - one.length)
      .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }
}

interface Typed extends Keystrokes, KeysRead {
  /** For keys that leave a prompt: all that stood above it. */
  readonly lastScreen?: readonly string[];
}
