import { HISTORIES } from "../../../shells/variables.ts";
import type { Refusal } from "../../core/model/problem.ts";
import type { Environment } from "../../core/os/environment.ts";
import {
  type Dialogue,
  type LaunchContext,
  type Mark,
  type Move,
  type Protocol,
  withoutPage,
} from "../../core/session/driver.ts";
import { Conversation } from "./conversation.ts";
import { startOnTerminal } from "./transport.ts";

/**
 * Input that a program left unread would run as a command. So before its prompt a shell prints
 * this mark, and discards lines until one ends with the key. At a prompt, the key does nothing.
 */
export const GATE = "gate";
export const GATE_KEY = " \t\t \t   \t\t\t ";

/** What a terminal changes in the environment. Programs that think a person is typing keep a history. */
export function terminalEnvironment(
  env: Environment,
  { scratchFolder }: LaunchContext,
): Environment {
  return {
    ...env,
    ...Object.fromEntries(
      HISTORIES.map((name) => [name, `${scratchFolder()}/${name}`]),
    ),
    TERM: (env.TERM ?? "dumb") === "dumb" ? "xterm-256color" : env.TERM,
  };
}

/** Makes a move, and opens any gate that comes before the next mark or pause. */
function* pastGates(move: Move): Dialogue<Mark> {
  let before = "";
  let mark = yield move;
  while (mark.answer === GATE) {
    before += mark.before;
    mark = yield `${GATE_KEY}\n`;
  }
  return { ...mark, before: before + mark.before };
}

/** Drops all marks until an interpreter that reads the terminal is back at its prompt. */
function* untilIdle(move: Move): Dialogue<void> {
  let { pause } = yield* pastGates(move);
  while (!pause || pause.activity === "busy" || pause.activity === "sleeps") {
    ({ pause } = yield* pastGates(""));
  }
}

/** Brings it back to a fresh prompt. zsh notices an interrupt only once it has read a line. */
function* recover(move: Move): Dialogue<void> {
  yield* untilIdle(move);
  yield* untilIdle("\n");
}

/** An interpreter's protocol before it is put on a terminal. */
export interface BareProtocol
  extends Pick<Protocol, "argv" | "env" | "greet" | "ask"> {
  /** Given if commands reach it by a pipe of its own. Otherwise they are typed, and its prompts are the marks. */
  resynchronize?(): Dialogue<unknown>;
  /** Whether its last prompt asked for more of a command. */
  isMidCommand?(): boolean;
}

/** Puts a protocol on a terminal, where a command's output is its screen and its questions are answered. */
export function onTerminal(
  bare: BareProtocol,
  context: LaunchContext,
): Protocol {
  const secrets = new Set<string>();
  let conversation = new Conversation({ text: "" }, secrets);
  /** Why the last dialogue's screens cannot be trusted. */
  let refusal: Refusal | undefined;

  /** Runs a dialogue that knows only marks. At the pauses between them, the questions of its request are answered. */
  function* overheard<Result>(
    dialogue: Dialogue<Result>,
    request?: Conversation["request"],
  ): Dialogue<Result> {
    refusal = undefined;
    let step = dialogue.next();
    while (!step.done) {
      conversation = new Conversation(request ?? { text: "" }, secrets);
      let mark = yield* pastGates(step.value);
      while (mark.pause) {
        conversation.hear(mark.before, mark.pause);
        mark = yield* pastGates(request ? conversation.moveAt(mark.pause) : "");
      }
      conversation.hear(mark.before);
      refusal ??= conversation.doubt();
      step = dialogue.next({ ...mark, before: conversation.output() });
    }
    return step.value;
  }

  return {
    argv: bare.argv,
    env: terminalEnvironment(bare.env, context),
    connect: (start, listener) =>
      startOnTerminal(start, !bare.resynchronize, listener, context.host),
    greet: () => overheard(bare.greet()),
    *ask(request) {
      const reply = yield* overheard(bare.ask(withoutPage(request)), request);
      if (bare.isMidCommand?.()) yield* recover({ afterInterrupt: "" });
      return refusal ? { output: reply.output, refusal } : reply;
    },
    resynchronize: () =>
      bare.resynchronize ? overheard(bare.resynchronize()) : recover(""),
    replyAtExit(rest) {
      conversation.hear(rest);
      const output = conversation.output();
      conversation = new Conversation({ text: "" }, secrets);
      return { output };
    },
  };
}
