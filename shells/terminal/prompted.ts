import { leftOpen } from "../../src/core/adapter/notation.ts";
import type {
  Dialogue,
  LaunchContext,
  Mark,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { fillSend } from "../../src/core/session/template.ts";
import {
  type BareProtocol,
  onTerminal,
} from "../../src/features/terminal/protocol.ts";
import { MORE } from "../posix/prompt_protocol.ts";

/** An interpreter that is typed at, and whose prompts are the marks: a status, or MORE. */
export interface Prompted extends Pick<BareProtocol, "argv" | "env"> {
  /** A command of rehearse's own for the first prompt. */
  readonly greeting?: string;
  /** The lines to type for a command. */
  linesOf(
    command: string,
    request: Pick<Request, "isQuery">,
  ): readonly string[];
  /** The lines that are typed only if the interpreter asks for more, such as the data of a COPY. */
  dataLinesOf?(command: string): ReadonlySet<number>;
  /** Turns a request into commands, and their replies into its own. Default: its text is one command. */
  ask?(
    request: Omit<Request, "timeoutMs">,
    type: (command: string) => Dialogue<Reply>,
  ): Dialogue<Reply>;
  /** A last line, typed only if the interpreter still asks for more. */
  closingLine?(command: string): string | undefined;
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
  function* type(
    command: string,
    request: Pick<Request, "isQuery">,
  ): Dialogue<Reply> {
    let output = "";
    function* typeLine(line: string): Dialogue<void> {
      const mark = yield `${line}\n`;
      output += mark.before;
      answer = mark.answer;
    }
    const data = interpreter.dataLinesOf?.(command);
    for (const [at, line] of interpreter.linesOf(command, request).entries()) {
      if (answer === MORE || !data?.has(at)) yield* typeLine(line);
    }
    const closingLine = interpreter.closingLine?.(command);
    if (closingLine && answer === MORE) yield* typeLine(closingLine);
    return answer === MORE
      ? { output, refusal: leftOpen(interpreter.openIn(command)) }
      : interpreter.replyTo(command, { before: output, answer });
  }

  return onTerminal({
    argv: interpreter.argv,
    env: interpreter.env,
    *greet() {
      yield "";
      if (interpreter.greeting) {
        yield* type(interpreter.greeting, { isQuery: true });
      }
      if (adapter.init) yield* type(adapter.init.trimEnd(), {});
    },
    ask(request) {
      const send = (command: string) =>
        type(fillSend(adapter, command), request);
      return interpreter.ask?.(request, send) ?? send(request.text);
    },
    isMidCommand: () => answer === MORE,
  }, context);
}
