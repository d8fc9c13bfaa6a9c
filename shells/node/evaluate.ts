/** rehearse's side of the talk with `driver/main.cjs`, which lists the requests. */
import type { BlockProgress, Result } from "../../src/core/model/ending.ts";
import type { Dialogue, Pasted, Reply } from "../../src/core/session/driver.ts";
import { type Command, OPEN, type Tell } from "../repl/protocol.ts";
import { ParsedBlock } from "./block.ts";
import { compileCommand } from "./compile.ts";
import { resultOfTrace, type Trace, withLate, withOutput } from "./results.ts";
import { isFault, parseBlock, parseCommand } from "./syntax.ts";

/** What the driver sends with an answer. */
interface DriverData extends Omit<BlockProgress, "recordings"> {
  readonly trace?: Trace;
  readonly recorded?: readonly (readonly [id: number, Trace])[];
}

/** What the driver printed, and the data that it sent between NULs after that. */
function split(text: string): DriverData & { output: string } {
  const end = text.lastIndexOf("}\0");
  const start = text.lastIndexOf("\0{", end);
  if (start === -1 || end === -1) return { output: text };
  return {
    ...JSON.parse(text.slice(start + 1, end + 1)),
    output: text.slice(0, start) + text.slice(end + 2),
  };
}

/** The details of a `paste` or a `step`. */
function stepOf(
  { mode, switches = {} }: Command,
  { from, to, isLast, watched }: Pasted,
  block: ParsedBlock,
) {
  const isEnd = mode === "end";
  return {
    ...isEnd ? { from: 0, to: 0, isLast: true, isEnd } : { from, to, isLast },
    hasResult: mode === "result",
    showsValue: mode === "result" || mode === "cell",
    depth: switches.depth,
    mayThrow: mode === "result" && switches.mayThrow,
    awaitsIntervals: block.endsIntervals &&
      (switches.showsOutput || watched.some(({ isRemark }) => !isRemark)),
  };
}

export class Evaluator {
  /** The block that was last begun, with the ids of its top-level results by their last lines. */
  #open?: { id: number; block: ParsedBlock; results: Map<number, number> };
  #command?: Command;
  /** What each pending statement had given by its own end. */
  readonly #early = new Map<number, Trace>();

  *evaluate(command: Command, tell: Tell): Dialogue<Reply> {
    this.#command = command;
    return yield* command.pasted
      ? this.#paste(command, command.pasted, tell)
      : this.#type(command, tell);
  }

  /** As it exits, the driver tells what its block has recorded. */
  replyAtExit(rest: string): Omit<Result, "exitCode"> & BlockProgress {
    return this.#replyTo(rest);
  }

  *#type({ text, mode, switches = {} }: Command, tell: Tell): Dialogue<Reply> {
    const syntax = parseCommand(text);
    const { depth, refusesImport, refusesRedeclaring } = switches;
    // The REPL itself takes what is not JavaScript, and refuses an import.
    const request = isFault(syntax) || refusesImport
      ? { text }
      : { program: { ...compileCommand(syntax), refusesRedeclaring } };
    const { before, answer } = yield tell(
      `type ${
        JSON.stringify({ ...request, isQuiet: mode !== undefined, depth })
      }`,
    );
    const reply = this.#replyTo(before);
    return answer === OPEN
      ? { output: reply.output, refusal: { kind: "incomplete" } }
      : { ...reply, exitCode: Number(answer) };
  }

  *#paste(command: Command, pasted: Pasted, tell: Tell): Dialogue<Reply> {
    const { id, source, tag, watched } = pasted;
    const isFirst = this.#open?.id !== id;
    if (!this.#open || isFirst) {
      const syntax = parseBlock(source, tag);
      if (isFault(syntax)) {
        const output = `Uncaught SyntaxError: ${syntax.message}\n`;
        return { output, exitCode: 1 };
      }
      const results = new Map(
        watched.filter(({ kind }) => kind === "top").map((
          { to, id },
        ) => [to, id]),
      );
      this.#open = { id, block: new ParsedBlock(syntax, pasted), results };
    }
    const { block, results } = this.#open;
    const watchedId = results.get(pasted.to);
    const step = { ...stepOf(command, pasted, block), watchedId };
    let mark = isFirst
      ? undefined
      : yield tell(`step ${JSON.stringify({ ...step, isContinued: true })}`);
    if (!mark || mark.answer === "lost") {
      const lines = watched.filter(({ kind, isRemark }) =>
        kind !== "top" || isRemark
      )
        .map(({ id, isRemark, switches }) => ({
          id,
          depth: switches?.depth,
          hasResult: !isRemark,
        }));
      const { before, answer } = yield tell(`paste ${
        JSON.stringify({
          ...step,
          program: block.programFor(pasted),
          block: { id, watched: lines },
        })
      }`);
      mark = { before: (mark?.before ?? "") + before, answer };
    }
    return {
      ...this.#replyTo(mark.before, watchedId),
      exitCode: Number(mark.answer),
    };
  }

  #replyTo(
    text: string,
    watchedId?: number,
  ): Omit<Result, "exitCode"> & BlockProgress {
    const { output, trace, recorded = [], ...progress } = split(text);
    const recordings = recorded.map(([id, late]) => {
      const early = this.#early.get(id);
      this.#early.delete(id);
      return {
        id,
        ...resultOfTrace(early ? withLate(early, late) : late),
        skipReason: late.isCut
          ? "an error ended its block before it was done"
          : undefined,
      };
    });
    const reply = { ...progress, recordings, output };
    if (!trace) return reply;
    if (!this.#command?.pasted) {
      // The value stands last in a typed command's output.
      const at = output.lastIndexOf(trace.value);
      const whole = output.slice(0, at) + trace.whole +
        output.slice(at + trace.value.length);
      return at === -1 ? reply : { ...reply, forms: { whole } };
    }
    const whole = withOutput(trace, output);
    if (progress.isPending && watchedId) this.#early.set(watchedId, whole);
    const result = resultOfTrace(whole);
    return {
      ...reply,
      forms: result.forms,
      output: this.#command.mode === "result"
        ? result.output
        : trace.error
        ? whole.all + trace.error
        : output,
    };
  }
}
