/**
 * What node, irb and IPython share. Each has a small driver inside the real REPL, which
 * reads one request a line from descriptor 3:
 *
 *   run HEX     runs a command as if it were typed
 *   quiet HEX   the same, with no value shown
 *   show        prints the last value
 *   errors PATH sends standard error to that file; with no path, back to standard output
 *   say TEXT    the sentinel: prints the text, with the status in place of %s
 *
 * node takes lines of JSON in place of the first three.
 */
import { Buffer } from "node:buffer";
import type {
  Dialogue,
  LaunchContext,
  Protocol,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { ErrorFile } from "../../src/core/session/error_file.ts";
import { fillSentinel } from "../../src/core/session/template.ts";

/** The page's commands find their standard input empty. */
const ON_DESCRIPTOR_3 = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh"];

export type Command = Pick<Request, "text" | "mode" | "pasted" | "switches">;

export interface Repl {
  readonly argv: readonly string[];
  readonly env: LaunchContext["env"];
  /** `tell` gives the text that sends a request, and asks for its status. */
  evaluate(
    command: Command,
    tell: (request: string) => string,
  ): Dialogue<Reply>;
}

/**
 * Evaluates with `run`, `quiet` and `show`. A pasted block shows its last value
 * if `showsValueAfter` its output, unless that value is the language's `nothing`.
 */
export function plainEvaluation(
  nothing: string,
  showsValueAfter: (output: string) => boolean,
): Repl["evaluate"] {
  return function* ({ text, mode }, tell) {
    if (mode === "end") return { output: "", exitCode: 0 };
    const verb = mode ? "quiet" : "run";
    const { before: output, answer } = yield tell(
      `${verb} ${Buffer.from(text).toString("hex")}`,
    );
    if (answer === "open") return { output, refusal: { kind: "incomplete" } };
    const showsValue = mode === "cell"
      ? showsValueAfter(output)
      : mode === "result" && output === "";
    if (answer !== "0" || !showsValue) {
      return { output, exitCode: Number(answer) };
    }
    const value = yield tell("show");
    const isLeftOut = mode === "cell" && value.before === `${nothing}\n`;
    return {
      output: isLeftOut ? output : output + value.before,
      exitCode: Number(value.answer),
    };
  };
}

export function replProtocol(
  { adapter, marker, scratchFolder }: LaunchContext,
  repl: Repl,
): Protocol {
  const sentinel = `${fillSentinel(adapter, marker)}\n`;
  const tell = (request: string) => `${request}\n${sentinel}`;
  const errorFile = new ErrorFile(scratchFolder);

  function* evaluate(command: Command): Dialogue<Reply> {
    return command.text.trim() === "" && command.mode !== "end"
      ? { output: "", exitCode: 0 }
      : yield* repl.evaluate(command, tell);
  }

  return {
    argv: [...ON_DESCRIPTOR_3, ...repl.argv],
    env: repl.env,
    errorFile,
    *greet() {
      const { before: output } = yield sentinel;
      yield* evaluate({ text: adapter.init ?? "", mode: "script" });
      return { output, exitCode: 0 };
    },
    *ask(request) {
      if (!request.splitsErrors) return yield* evaluate(request);
      errorFile.open();
      const { before } = yield tell(`errors ${errorFile.path}`);
      const reply = yield* evaluate(request);
      yield tell("errors");
      return { ...reply, output: before + reply.output };
    },
    *resynchronize() {
      yield sentinel;
    },
  };
}
