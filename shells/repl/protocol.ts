/**
 * What node, irb and IPython share. Each has a small driver inside the real REPL, which
 * reads one request a line from descriptor 3:
 *
 *   run HEX     runs a command as if it were typed
 *   quiet HEX   the same, with no value shown
 *   show        prints the last value; `offer` does so unless it is the language's nothing
 *   hold        keeps standard error back, until `release` prints it
 *   say TEXT    the sentinel: prints the text, with the status in place of %s
 *
 * node has requests of its own in place of the first three.
 */
import { Buffer } from "node:buffer";
import type {
  Dialogue,
  LaunchContext,
  Protocol,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { fillSentinel } from "../../src/core/session/template.ts";

/** The page's commands find their standard input empty. */
const ON_DESCRIPTOR_3 = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh"];
/** The status of a command that the REPL would want more lines of. */
export const OPEN = "open";

export type Command = Pick<
  Request,
  "text" | "mode" | "pasted" | "switches"
>;
/** Gives the text that sends a request, and asks for its status. */
export type Tell = (request: string) => string;

export interface Repl {
  readonly argv: readonly string[];
  readonly env: LaunchContext["env"];
  evaluate(command: Command, tell: Tell): Dialogue<Reply>;
}

/** Evaluates with `run`, `quiet` and `show`. A pasted block shows its last value if `showsValueAfter` its output. */
export function plainEvaluation(
  showsValueAfter: (output: string) => boolean,
): Repl["evaluate"] {
  return function* ({ text, mode }, tell) {
    if (mode === "end") return { output: "", exitCode: 0 };
    const verb = mode ? "quiet" : "run";
    const { before: output, answer } = yield tell(
      `${verb} ${Buffer.from(text).toString("hex")}`,
    );
    if (answer === OPEN) return { output, refusal: { kind: "incomplete" } };
    const showsValue = mode === "cell"
      ? showsValueAfter(output)
      : mode === "result" && output === "";
    if (answer !== "0" || !showsValue) {
      return { output, exitCode: Number(answer) };
    }
    const value = yield tell(mode === "cell" ? "offer" : "show");
    return { output: output + value.before, exitCode: Number(value.answer) };
  };
}

export function replProtocol(
  { adapter, marker }: LaunchContext,
  repl: Repl,
): Protocol {
  const sentinel = `${fillSentinel(adapter, marker)}\n`;
  const tell = (request: string) => `${request}\n${sentinel}`;

  function* evaluate(command: Command): Dialogue<Reply> {
    return command.text.trim() === "" && command.mode !== "end"
      ? { output: "", exitCode: 0 }
      : yield* repl.evaluate(command, tell);
  }

  return {
    argv: [...ON_DESCRIPTOR_3, ...repl.argv],
    env: repl.env,
    *greet() {
      const { before: output } = yield sentinel;
      yield* evaluate({ text: adapter.init ?? "", mode: "script" });
      return { output, exitCode: 0 };
    },
    *ask(request) {
      if (!request.splitsErrors) return yield* evaluate(request);
      const { before } = yield tell("hold");
      const reply = yield* evaluate(request);
      const { before: errors } = yield tell("release");
      return { ...reply, output: before + reply.output, errors };
    },
    *resynchronize() {
      yield sentinel;
    },
  };
}
