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
import { ReplPrompts, type Wait } from "./repl_prompts.ts";
import { Screen } from "./screen.ts";
import { startOnTerminal } from "./transport.ts";
import { END_OF_INPUT, ENTER, PATIENCE_MS } from "./typist.ts";

type Command = Omit<Request, "timeoutMs">;

const ERASE_LINE = "\x15";
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

export const replDriver: Driver = (context) => {
  const { adapter, env, host } = context;
  const prompts = new ReplPrompts(adapter);
  const screen = new Screen();
  const secrets = new Set<string>();
  const row = () => screen.view().beforeCursor;
  /** The program's last pause. */
  let pause: Pause;
  /** What the running command has come to so far. */
  let reply = { output: "", typedLines: 0 };
  /** Answers the questions that come after the last line. */
  let conversation = new Conversation({ text: "" }, secrets, screen);
  /** The lines of a command that is left open for `--debug`'s user to finish. */
  let openLines = 0;
  let isInterrupted = false;

  // The terminal draws a Ctrl-C, perhaps in the prompt's row.
  const isAtPrompt = () =>
    prompts.isPrompt(
      isInterrupted ? row().replace(/^.*\^C/, "") : row(),
      pause,
    );

  /** Makes a move, and waits for the next pause. On the way it answers an editor that asks where the cursor is. */
  function* play(move: Move): Dialogue<void> {
    while (true) {
      const mark = yield move;
      conversation.hear(mark.before, mark.pause);
      const keys = mark.pause && screen.takeReplies(mark.pause);
      move = keys ? { keys } : "";
      if (mark.pause && !move) return void (pause = mark.pause);
    }
  }

  function* untilPrompt(move: Move): Dialogue<void> {
    yield* play(move);
    while (!isAtPrompt()) yield* play("");
  }

  /** Gives up the command, and drops what the program holds of it. */
  function* refuse(refusal: Refusal): Dialogue<Reply> {
    if (!isAtPrompt()) yield* untilPrompt({ stop: refusal });
    return { ...reply, refusal };
  }

  /** Types a line and presses Enter. The screen then holds only what comes below that line. */
  function* enter(line: string): Dialogue<void> {
    const { isLineMode, echoes } = pause;
    let keys = line === "^D" ? END_OF_INPUT : line + ENTER;
    if (!isLineMode && line !== "^D") {
      // An editor may have indented the line, which the page has done already.
      const erase = /\S\s{2,}$/.test(row()) ? ERASE_LINE : "";
      const text = erase + (line.includes("\t") ? pasted(line) : line);
      // An editor draws as it likes, so the echo ends wherever the cursor then is.
      yield* play({ keys: text, isAwaited: true });
      while (!mayBeWaiting(pause) && !row().endsWith(line)) yield* play("");
      keys = ENTER;
    }
    screen.cut(isLineMode);
    if (isLineMode && !echoes) screen.write("\r\n");
    yield* play({ keys, isAwaited: true });
  }

  /** Answers questions until the program waits for a line. `command` has the text typed so far, and the page's lines below that. */
  function* untilWaiting(command: Command, hasMore: boolean): Dialogue<Wait> {
    while (true) {
      const view = screen.view();
      if (view.row >= 0 && isAtPrompt()) return { at: "prompt", output: "" };
      const isFirstRow = view.row === 0 && !reply.output;
      const wait = view.row >= 0 && !isInterrupted &&
        prompts.waitIn(view, pause, { ...command, hasMore, isFirstRow });
      if (wait) return wait;
      // An answer that is typed on a guess, just as the command ends, would run as the next one.
      const isEarly = pause.activity === "unknown" && pause.isLineMode &&
        pause.quietMs < PATIENCE_MS;
      const heard: Pause = isEarly ? { ...pause, activity: "sleeps" } : pause;
      yield* play(isInterrupted ? "" : conversation.moveAt(heard));
    }
  }

  /** `unasked` are the lines that the page shows at a continuation prompt that never came. They must have been output. */
  function finish(unasked: readonly string[]): Reply {
    const printed = reply.output.split("\n");
    const isOutput = unasked.every((line, at) =>
      afterPrompt(printed[at], prompts.continuation)?.trimEnd() ===
        line.trimEnd()
    );
    const output = printed.slice(unasked.length).join("\n");
    return isOutput
      ? { ...reply, output, exitCode: 0 }
      : { ...reply, refusal: { kind: "not-continued" } };
  }

  function* ask(command: Command): Dialogue<Reply> {
    // A script holds many commands, but a prompt on a page only one.
    const isScript = !command.shown || command.mode;
    const own = (isScript ? command.text.trimEnd() : command.text).split("\n");
    const lines = own.slice(openLines);
    reply = { output: "", typedLines: 0 };
    [openLines, isInterrupted] = [0, false];
    for (let at = 0;; at++) {
      // An editor takes the key Tab for completion, so a tab must be pasted.
      if (lines[at].includes("\t") && !pause.isLineMode && !screen.takesPaste) {
        return yield* refuse({ kind: "typed-tab" });
      }
      const hasMore = at + 1 < lines.length;
      const shown = command.shown?.slice(reply.typedLines);
      const soFar = {
        ...command,
        shown,
        text: lines.slice(0, at + 1).join("\n"),
      };
      conversation = new Conversation(soFar, secrets, screen);
      yield* enter(lines[at]);
      const wait = yield* untilWaiting(soFar, hasMore);
      const view = screen.view();
      reply.output += conversation.output([
        ...view.lines.slice(0, view.row),
        wait.output,
      ]);
      const refusal = conversation.doubt();
      if (refusal) return yield* refuse(refusal);
      if (isInterrupted) return { ...reply, exitCode: 0 };
      if (hasMore && (isScript || wait.at !== "prompt")) continue;
      if (wait.at === "prompt") return finish(lines.slice(at + 1));
      const next = wait.at === "blank"
        ? shown?.[0]?.replace(row(), "")
        : afterPrompt(shown?.[0], prompts.continuation);
      if (next !== undefined && !reply.output) {
        lines.push(next);
        reply.typedLines++;
      } else if (command.mayStayOpen) {
        openLines = own.length;
        return { ...reply, refusal: { kind: "incomplete" } };
      } else return yield* refuse({ kind: "incomplete", prompt: row().trim() });
    }
  }

  return {
    argv: adapter.command,
    env: terminalEnvironment(env, context),
    connect: (start, listener) => startOnTerminal(start, true, listener, host),
    endsAtPause: true,
    *greet() {
      yield* untilPrompt("");
      prompts.hasEditor = !pause.isLineMode;
      if (adapter.init) yield* ask({ text: adapter.init });
    },
    ask,
    // A command gets only one Ctrl-C, since a second would end Lua.
    cancel() {
      const wasInterrupted = isInterrupted;
      isInterrupted = true;
      return Promise.resolve(wasInterrupted);
    },
    // Each dialogue has ended at the prompt already.
    *resynchronize() {},
    replyAtExit(rest) {
      conversation.hear(rest);
      const last = { ...reply, output: reply.output + conversation.output() };
      reply = { output: "", typedLines: 0 };
      screen.cut(true);
      return last;
    },
  };
};
