/** The driver of an adapter with no sentinel. It types at the program, and a command has ended when that waits at its prompt. */
import { afterPrompt } from "../../core/adapter/notation.ts";
import type { Refusal } from "../../core/model/problem.ts";
import type {
  Dialogue,
  Driver,
  Move,
  Pause,
  Reply,
  Request,
} from "../../core/session/driver.ts";
import { Conversation } from "./conversation.ts";
import { mayBeWaiting } from "./input_signs.ts";
import { terminalEnvironment } from "./protocol.ts";
import { ReplPrompts } from "./repl_prompts.ts";
import { Screen } from "./screen.ts";
import { startOnTerminal } from "./transport.ts";
import { PATIENCE_MS } from "./typist.ts";

type Command = Omit<Request, "timeoutMs">;

/** Where the program waits after a line, and what it has printed since. */
interface Wait {
  readonly at: "prompt" | "continuation" | "blank";
  readonly output: string;
}

const [ENTER, END_OF_INPUT, ERASE_LINE] = ["\r", "\x04", "\x15"];
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;
/** A line of the page that stands for a key. */
const KEY_LINE = /^\s*\^[CDZ]\s*$/;

class TypedRepl {
  readonly #prompts: ReplPrompts;
  readonly #screen = new Screen();
  readonly #secrets = new Set<string>();
  /** The program's last pause. */
  #pause!: Pause;
  /** What the running command has come to so far. */
  #reply = { output: "", typedLines: 0 };
  /** Answers the questions that come after the last line. */
  #conversation: Conversation | undefined;
  /** The lines of a command that is left open for `--debug`'s user to finish. */
  #openLines = 0;
  #isInterrupted = false;

  constructor(prompts: ReplPrompts) {
    this.#prompts = prompts;
  }

  *greet(): Dialogue<void> {
    yield* this.untilPrompt();
    this.#prompts.hasEditor = !this.#pause.isLineMode;
  }

  *untilPrompt(move: Move = ""): Dialogue<void> {
    for (yield* this.#hear(move); !this.#isAtPrompt; yield* this.#hear(""));
  }

  /** True after the first call for a command, which so gets one Ctrl-C. A second would end Lua. */
  noteInterrupt(): boolean {
    const wasInterrupted = this.#isInterrupted;
    this.#isInterrupted = true;
    return wasInterrupted;
  }

  *ask(command: Command): Dialogue<Reply> {
    for (const { type } of command.answers ?? []) this.#secrets.add(type);
    // A script holds many commands, but a prompt on a page only one.
    const isScript = !command.shown || command.mode;
    const own = (isScript ? command.text.trimEnd() : command.text).split("\n");
    const lines = own.slice(this.#openLines);
    const reply = this.#reply = { output: "", typedLines: 0 };
    [this.#openLines, this.#isInterrupted] = [0, false];
    for (let at = 0;; at++) {
      if (!this.#canType(lines[at])) {
        return yield* this.#refuse({ kind: "typed-tab" });
      }
      yield* this.#enter(lines[at]);
      const hasMore = at + 1 < lines.length;
      const shown = command.shown?.slice(reply.typedLines);
      const wait = yield* this.#untilWaiting(
        { ...command, shown, text: lines.slice(0, at + 1).join("\n") },
        hasMore,
      );
      const refusal = this.#conversation?.doubt();
      this.#conversation = undefined;
      reply.output += wait.output;
      if (refusal) return yield* this.#refuse(refusal);
      if (this.#isInterrupted) return { ...reply, exitCode: 0 };
      if (hasMore && (isScript || wait.at !== "prompt")) continue;
      if (wait.at === "prompt") return this.#finish(lines.slice(at + 1));
      const next = reply.output
        ? undefined
        : wait.at === "blank"
        ? shown?.[0]?.replace(this.#row, "")
        : afterPrompt(shown?.[0], this.#prompts.continuation);
      if (next !== undefined) {
        lines.push(next);
        reply.typedLines++;
      } else if (command.mayStayOpen) {
        this.#openLines = own.length;
        return { ...reply, refusal: { kind: "incomplete" } };
      } else {
        const prompt = this.#row.trim();
        return yield* this.#refuse({ kind: "incomplete", prompt });
      }
    }
  }

  replyAtExit(rest: string) {
    this.#screen.write(rest);
    const last = this.#conversation?.output() ??
      this.#screen.view().lines.join("\n");
    const reply = { ...this.#reply, output: this.#reply.output + last };
    this.#screen.cut(true);
    [this.#reply, this.#conversation] = [
      { output: "", typedLines: 0 },
      undefined,
    ];
    return reply;
  }

  get #row(): string {
    return this.#screen.view().beforeCursor;
  }

  get #isAtPrompt(): boolean {
    // The terminal draws a Ctrl-C, perhaps in the prompt's row.
    const row = this.#isInterrupted
      ? this.#row.replace(/^.*\^C/, "")
      : this.#row;
    return this.#prompts.isPrompt(row, this.#pause);
  }

  /** Makes a move, and waits for the next pause. On the way it answers an editor that asks where the cursor is. */
  *#hear(move: Move): Dialogue<void> {
    while (true) {
      const { before, pause } = yield move;
      if (this.#conversation) this.#conversation.take(before, pause);
      else this.#screen.write(before);
      const keys = pause && this.#screen.takeReplies(pause);
      move = keys ? { keys } : "";
      if (pause && !move) return void (this.#pause = pause);
    }
  }

  /** An editor takes the key Tab for completion, so a tab must be pasted. */
  #canType(line: string): boolean {
    return !line.includes("\t") || this.#pause.isLineMode ||
      this.#screen.takesPaste;
  }

  /** Types a line and presses Enter. The screen then holds only what comes below that line. */
  *#enter(line: string): Dialogue<void> {
    const { isLineMode, echoes } = this.#pause;
    let keys = line === "^D" ? END_OF_INPUT : line + ENTER;
    if (!isLineMode && line !== "^D") {
      // An editor may have indented the line, which the page has done already.
      const erase = /\S\s{2,}$/.test(this.#row) ? ERASE_LINE : "";
      const text = erase + (line.includes("\t") ? pasted(line) : line);
      // An editor draws as it likes, so the echo ends wherever the cursor then is.
      yield* this.#hear({ keys: text, isAwaited: true });
      while (!mayBeWaiting(this.#pause) && !this.#row.endsWith(line)) {
        yield* this.#hear("");
      }
      keys = ENTER;
    }
    this.#screen.cut(isLineMode);
    if (isLineMode && !echoes) this.#screen.write("\r\n");
    yield* this.#hear({ keys, isAwaited: true });
  }

  /** `command` has the text typed so far, and the page's lines below that. */
  *#untilWaiting(command: Command, hasMore: boolean): Dialogue<Wait> {
    const conversation = this.#conversation = new Conversation(
      command,
      this.#secrets,
      this.#screen,
    );
    while (true) {
      const { lines, row } = this.#screen.view();
      const found = row < 0 ? undefined : this.#waitIn(command, hasMore);
      if (found) {
        const printed = [...lines.slice(0, row), found.output];
        return { ...found, output: conversation.output(printed) };
      }
      const pause = this.#pause;
      // An answer that is typed on a guess, just as the command ends, would run as the next one.
      const isEarly = pause.activity === "unknown" && pause.isLineMode &&
        pause.quietMs < PATIENCE_MS;
      yield* this.#hear(
        this.#isInterrupted ? "" : conversation.moveAt(
          isEarly ? { ...pause, activity: "sleeps" } : pause,
        ),
      );
    }
  }

  /** Where the program waits, with the output in the cursor's row. Undefined while it works, or asks a question. */
  #waitIn(command: Command, hasMore: boolean): Wait | undefined {
    const { text, shown = [], matches } = command;
    const [prompts, pause] = [this.#prompts, this.#pause];
    const { lines, row, beforeCursor: asked } = this.#screen.view();
    if (this.#isAtPrompt) return { at: "prompt", output: "" };
    if (this.#isInterrupted) return undefined;
    // `name> ` ends with Lua's prompt, but where the page shows `name> Ada` it is a question.
    const isAnswered = () =>
      shown.some((line) => line.startsWith(asked.trimEnd()));
    // Once something is printed, the page's lines are output, or answers.
    const mayGoOn = hasMore ||
      (row === 0 && !this.#reply.output && !KEY_LINE.test(shown[0] ?? ""));
    if (prompts.isContinuation(asked, pause)) {
      return mayGoOn || !isAnswered()
        ? { at: "continuation", output: "" }
        : undefined;
    }
    if (
      mayGoOn && (hasMore || !prompts.continuation) &&
      prompts.readsOn(asked, pause, text)
    ) return { at: "blank", output: "" };
    const output = prompts.outputBeforePrompt(asked, pause);
    if (output === undefined || isAnswered()) return undefined;
    // Where the page answers another question with that ending, as `who% Ada` does, the question has changed.
    const hasChanged = shown.some((line) =>
      line.includes(asked.slice(output.length)) && !lines.includes(line) &&
      !matches?.([line], [output])
    );
    return hasChanged ? undefined : { at: "prompt", output };
  }

  /** `unasked` are the lines that the page shows at a continuation prompt that never came. They must have been output. */
  #finish(unasked: readonly string[]): Reply {
    const printed = this.#reply.output.split("\n");
    const isOutput = unasked.every((line, at) =>
      afterPrompt(printed[at], this.#prompts.continuation)?.trimEnd() ===
        line.trimEnd()
    );
    const output = printed.slice(unasked.length).join("\n");
    return isOutput
      ? { ...this.#reply, output, exitCode: 0 }
      : { ...this.#reply, refusal: { kind: "not-continued" } };
  }

  /** Gives up the command, and drops what the program holds of it. */
  *#refuse(refusal: Refusal): Dialogue<Reply> {
    if (!this.#isAtPrompt) yield* this.untilPrompt({ stop: refusal });
    return { ...this.#reply, refusal };
  }
}

export const replDriver: Driver = (context) => {
  const { adapter, env, host } = context;
  const repl = new TypedRepl(new ReplPrompts(adapter));
  return {
    argv: adapter.command,
    env: terminalEnvironment(env, context),
    connect: (start, listener) =>
      startOnTerminal(start, true, listener, host.devicesRoot),
    endsAtPause: true,
    *greet() {
      yield* repl.greet();
      if (adapter.init) yield* repl.ask({ text: adapter.init });
    },
    ask: (request) => repl.ask(request),
    cancel: () => Promise.resolve(repl.noteInterrupt()),
    // Each dialogue has ended at the prompt already.
    *resynchronize() {},
    replyAtExit: (rest) => repl.replyAtExit(rest),
  };
};
