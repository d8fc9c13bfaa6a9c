/** rehearse's side of the talk with `driver/main.cjs`, which lists the requests. */
import type { Dialogue, Pasted, Reply } from "../../src/core/session/driver.ts";
import { type Command, OPEN, type Tell } from "../repl/protocol.ts";
import { Block } from "./block.ts";
import { compile } from "./compile.ts";
import {
  callerResultFor,
  cellValueFor,
  depthFor,
  fits,
  mayComeLater,
  resultFor,
  type Trace,
} from "./results.ts";
import { isFault, parseBlock, parseCommand } from "./syntax.ts";
import { nodeTolerance } from "./tolerance.ts";

const INTERRUPTED = 130;
const REDECLARED = /Identifier '(.+)' has already been declared/;
const REFUSED_IMPORT = /Cannot use import statement/;

/** What the driver printed for a request, and the data that it sent between NULs after that. */
function* ask<Data = Trace>(
  tell: Tell,
  verb: string,
  details: unknown,
): Dialogue<{ output: string; status: string; data?: Data }> {
  const { before, answer } = yield tell(`${verb} ${JSON.stringify(details)}`);
  const end = before.lastIndexOf("}\0");
  const start = before.lastIndexOf("\0{", end);
  if (start === -1 || end === -1) return { output: before, status: answer };
  return {
    output: before.slice(0, start) + before.slice(end + 2),
    status: answer,
    data: JSON.parse(before.slice(start + 1, end + 1)),
  };
}

function* typed(
  { text, mode, shown = [] }: Command,
  tell: Tell,
): Dialogue<Reply> {
  const syntax = parseCommand(text);
  const page = shown.join("\n");
  const program = isFault(syntax) || REFUSED_IMPORT.test(page)
    ? undefined
    : compile(syntax.source, syntax.statements, {
      last: syntax.statements.findLast(({ type }) => type !== "EmptyStatement"),
      isTyped: true,
    });
  const { output, status, data } = yield* ask(tell, "type", {
    text: program ? undefined : text,
    program,
    isQuiet: mode !== undefined,
    depth: depthFor(shown),
    fixedName: REDECLARED.exec(page)?.[1],
  });
  if (status === OPEN) return { output, refusal: { kind: "incomplete" } };
  const at = data?.value ? output.lastIndexOf(data.value) : -1;
  const isCut = data && at !== -1 && data.whole !== data.value &&
    !fits(shown, output, nodeTolerance);
  return {
    output: isCut
      ? output.slice(0, at) + data.whole + output.slice(at + data.value.length)
      : output,
    exitCode: Number(status),
  };
}

function ended(text: string): string {
  return text.replace(/[^\n]$/, "$&\n");
}

function* inner({ pasted, shown = [] }: Command, tell: Tell): Dialogue<Reply> {
  const { data, status } = yield* ask(tell, "recall", pasted?.to);
  if (status === "unreached") {
    return { output: "", refusal: { kind: "not-reached" } };
  }
  return data
    ? { output: resultFor(data, shown).output, exitCode: data.error ? 1 : 0 }
    : {
      output: "",
      exitCode: 0,
      skipReason: "its block never runs this line of its function",
    };
}

/** Warns of the first comment with no arrow that differs from its statement's result. */
function* checkRemarks(
  { watched, source }: Pasted,
  tell: Tell,
): Dialogue<string | undefined> {
  for (const { from, to, shown } of watched.filter((each) => each.isRemark)) {
    const { data } = yield* ask(tell, "recall", to);
    if (!data || resultFor(data, shown).isShown) continue;
    const line = source.split("\n")[from].trim();
    const real = resultFor(data, shown).output.split("\n")[0].slice(0, 80);
    return `"${line}" gives ${real}, unlike its comment; if that is a result, write // => or set results: plain`;
  }
}

export class Evaluator {
  /** The block that has begun and not ended. */
  #open?: { readonly source: string; readonly block: Block };

  *evaluate(command: Command, tell: Tell): Dialogue<Reply> {
    const { mode, pasted } = command;
    if (mode === "inner") return yield* inner(command, tell);
    if (pasted) return yield* this.#paste(command, pasted, tell);
    this.#open = undefined;
    return yield* typed(command, tell);
  }

  *#paste(
    { mode, shown = [] }: Command,
    pasted: Pasted,
    tell: Tell,
  ): Dialogue<Reply> {
    const { source, tag, isLast, watched } = pasted;
    let block = this.#open?.source === source ? this.#open.block : undefined;
    const isFirst = block === undefined;
    if (!block) {
      const syntax = parseBlock(source, tag);
      if (isFault(syntax)) {
        return {
          output: `Uncaught SyntaxError: ${syntax.message}\n`,
          exitCode: 1,
        };
      }
      block = new Block(syntax, pasted);
    }
    this.#open = isLast ? undefined : { source, block };
    const functions = isLast ? undefined : block.takeFunctions();
    const program = block.programFor(pasted);
    let reply = yield* ask(tell, "paste", {
      program,
      functions,
      watched: isFirst
        ? watched.map((
          { to, shown, isRemark },
        ) => [to, [depthFor(shown), !isRemark]])
        : undefined,
      awaitsIntervals: block.endsIntervals &&
        (shown.length > 0 || watched.some(({ isRemark }) => !isRemark)),
      isLast,
      mode,
      depth: depthFor(shown),
    });
    let printed = reply.output;
    const traceOf = (data: Trace): Trace => ({
      ...data,
      printed: ended(printed),
      // A child process may have printed too.
      logged: ended(data.printed === printed ? data.logged : printed),
    });
    // First for its own promise, and then for all else, so that later statements see little change.
    for (const isAll of mode === "result" && !isLast ? [false, true] : []) {
      const { data, status } = reply;
      if (!data || status !== "0" || !program.isExpression) break;
      if (!mayComeLater(traceOf(data), shown)) break;
      if (!isAll && !data.isPending) continue;
      reply = yield* ask(tell, "settle", isAll);
      printed += reply.output;
    }
    const exitCode = Number(reply.status);
    if (!reply.data || exitCode === INTERRUPTED) {
      return { output: printed, exitCode };
    }
    const trace = traceOf(reply.data);
    const last = trace.error ||
      (mode === "cell" ? cellValueFor(trace, shown) : "");
    return {
      output: mode === "result"
        ? callerResultFor(reply.data, trace, shown)
        : last
        ? trace.printed + last
        : printed,
      exitCode,
      warning: isLast ? yield* checkRemarks(pasted, tell) : undefined,
    };
  }
}
