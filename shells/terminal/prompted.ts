import type {
  Dialogue,
  LaunchContext,
  Mark,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { fillSend, leftOpen } from "../../src/core/session/template.ts";
import {
  type BareProtocol,
  onTerminal,
} from "../../src/features/terminal/protocol.ts";
import { MORE } from "../posix/prompt_protocol.ts";

/** An interpreter that is typed at, and whose prompts are the marks: a status, or MORE. */
export interface Prompted extends Pick<BareProtocol, "argv" | "env"> {
  /** A command of rehearse's own for the first prompt. */
  readonly greeting?: string;
  /** The lines to type for a command. One that is `onDemand`, such as the data of a COPY, is typed only if the interpreter asks for more. */
  linesOf(
    command: string,
    isQuery?: boolean,
  ): readonly { text: string; onDemand?: boolean }[];
  /** Turns a request into commands, and their replies into its own. Default: its text is one command. */
  ask?(
    request: Omit<Request, "timeoutMs">,
    type: (command: string) => Dialogue<Reply>,
  ): Dialogue<Reply>;
  /** What a command came to, from all of its output and the last prompt. */
  replyTo(command: string, mark: Mark): Reply;
  /** What an incomplete command has left open. */
  openIn(command: string): string;
}

export function promptedOnTerminal(
  interpreter: Prompted,
  context: LaunchContext,
) {
  const { adapter } = context;
  let answer = "";

  /** Types each line after the prompt that asks for it. */
  function* type(command: string, isQuery?: boolean): Dialogue<Reply> {
    let output = "";
    for (const { text, onDemand } of interpreter.linesOf(command, isQuery)) {
      if (onDemand && answer !== MORE) continue;
      const mark = yield `${text}\n`;
      output += mark.before;
      answer = mark.answer;
    }
    return answer === MORE
      ? leftOpen(interpreter.openIn(command), output)
      : interpreter.replyTo(command, { before: output, answer });
  }

  return onTerminal({
    argv: interpreter.argv,
    env: interpreter.env,
    *greet() {
      yield "";
      if (interpreter.greeting) yield* type(interpreter.greeting, true);
      if (adapter.init) yield* type(adapter.init.trimEnd());
    },
    ask(request) {
      const send = (command: string) =>
        type(fillSend(adapter, command), request.isQuery);
      return interpreter.ask?.(request, send) ?? send(request.text);
    },
    isMidCommand: () => answer === MORE,
  }, context);
}
