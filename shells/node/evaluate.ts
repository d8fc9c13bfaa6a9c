/** rehearse's side of the talk with `driver/main.cjs`, which lists the requests. */
import type { BlockProgress, Result } from "../../src/core/model/ending.ts";
import type {
  Dialogue,
  Mark,
  Pasted,
  Reply,
} from "../../src/core/session/driver.ts";
import { type Command, OPEN, type Tell } from "../repl/protocol.ts";
import { ParsedBlock } from "./block.ts";
import { compileCommand } from "./compile.ts";
import { resultOfTrace, type Trace } from "./results.ts";
import { isFault, parseBlock, parseCommand } from "./syntax.ts";

/** What the driver sends with an answer. */
interface DriverData extends Omit<BlockProgress, "recordings"> {
  /** That of the pasted lines that were asked for. */
  readonly trace?: Trace;
  /** A typed command's value, as the REPL showed it and with nothing cut short. */
  readonly echo?: Pick<Trace, "value" | "whole">;
  readonly recorded?: readonly (readonly [id: number, Trace])[];
}

/** Reads what the driver printed, and the data that it sent between NULs after that. */
export function replyIn(
  text: string,
): Omit<Result, "exitCode"> & BlockProgress {
  const end = text.lastIndexOf("}\0");
  const start = text.lastIndexOf("\0{", end);
  if (start === -1 || end === -1) return { output: text };
  const output = text.slice(0, start) + text.slice(end + 2);
  const { trace, echo, recorded = [], ...progress }: DriverData = JSON.parse(
    text.slice(start + 1, end + 1),
  );
  const recordings = recorded.map(([id, trace]) => ({
    id,
    ...resultOfTrace(trace),
    skipReason: trace.skipReason,
  }));
  const reply = { ...progress, recordings, output };
  if (trace) return { ...reply, ...resultOfTrace(trace, output) };
  const at = echo ? output.lastIndexOf(echo.value) : -1;
  if (!echo || at === -1) return reply;
  const after = output.slice(at + echo.value.length);
  return {
    ...reply,
    forms: { whole: output.slice(0, at) + echo.whole + after },
  };
}

function replyTo({ before, answer }: Mark): Reply {
  const reply = replyIn(before);
  return answer === OPEN
    ? { output: reply.output, refusal: { kind: "incomplete" } }
    : { ...reply, exitCode: Number(answer) };
}

export class Evaluator {
  /** The block that was last begun. */
  #open?: { readonly id: number; readonly block: ParsedBlock };

  *evaluate(command: Command, tell: Tell): Dialogue<Reply> {
    const { text, mode, switches = {}, pasted } = command;
    if (pasted) return yield* this.#paste(command, pasted, tell);
    const syntax = parseCommand(text);
    // The REPL itself takes what is not JavaScript, and refuses an import.
    const code = isFault(syntax) || switches.refusesImport
      ? { text }
      : { program: compileCommand(syntax) };
    return replyTo(
      yield tell(`type ${JSON.stringify({ ...code, ...switches, mode })}`),
    );
  }

  *#paste(
    { mode, switches }: Command,
    pasted: Pasted,
    tell: Tell,
  ): Dialogue<Reply> {
    const { id, source, tag, watched, from, to, isLast } = pasted;
    const step = { ...switches, mode, from, to, isLast };
    let lost = "";
    if (this.#open?.id === id) {
      const mark = yield tell(`step ${JSON.stringify(step)}`);
      if (mark.answer !== "lost") return replyTo(mark);
      lost = mark.before;
    } else {
      const syntax = parseBlock(source, tag);
      if (isFault(syntax)) {
        const output = `Uncaught SyntaxError: ${syntax.message}\n`;
        return { output, exitCode: 1 };
      }
      this.#open = { id, block: new ParsedBlock(syntax, pasted) };
    }
    const { block } = this.#open;
    const { before, answer } = yield tell(`paste ${
      JSON.stringify({
        step,
        program: block.programFor(pasted),
        block: { id, watched, endsIntervals: block.endsIntervals },
      })
    }`);
    return replyTo({ before: lost + before, answer });
  }
}
