/** Starts `driver/main.cjs`, and holds rehearse's side of the talk with it. */
import { loadValues } from "../../src/core/match/values.ts";
import type { BlockProgress } from "../../src/core/model/ending.ts";
import type { LaunchContext, Reply } from "../../src/core/session/driver.ts";
import { type Command, type Repl, replProtocol } from "../repl/protocol.ts";
import { stepRequests } from "./block.ts";
import { compileCommand } from "./compile.ts";
import * as DRIVER from "./driver/files.ts";
import { resultOfTrace, type Trace } from "./results.ts";
import { isFault, loadParser, parseBlock, parseCommand } from "./syntax.ts";

/** What the driver sends with an answer. For a typed command it adds an `exitCode` and its value's `forms`, or a `refusal`. */
interface DriverData extends Omit<BlockProgress, "recordings"> {
  /** That of the pasted lines that were asked for. */
  readonly trace?: Trace;
  /** The line from which their program can go on. */
  readonly pausedAt?: number;
  readonly recorded?: readonly Trace[];
}

/** Reads what the driver printed, and the data that it sent between NULs after that. */
function replyIn(text: string): Reply & Pick<DriverData, "pausedAt"> {
  const end = text.lastIndexOf("}\0");
  const start = text.lastIndexOf("\0{", end);
  if (start === -1 || end === -1) return { output: text, exitCode: 1 };
  const output = text.slice(0, start) + text.slice(end + 2);
  const { trace, recorded = [], ...rest }: DriverData & Reply = JSON
    .parse(text.slice(start + 1, end + 1));
  const recordings = recorded.map((each) => resultOfTrace(each));
  const result = trace ? resultOfTrace(trace, output) : { output };
  return { ...rest, ...result, recordings };
}

function typedRequest({ text, mode, switches = {} }: Command) {
  const syntax = parseCommand(text);
  // The REPL itself takes what is not JavaScript, and refuses an import.
  const program = !isFault(syntax) && !switches.refusesImport &&
    { ...compileCommand(syntax), ...switches, isTyped: true };
  return { typed: { text, program, isQuiet: !!mode, depth: switches.depth } };
}

function evaluation(): Repl["evaluate"] {
  /** The pasted block that was last begun. */
  let block: { id: number; requestFor: ReturnType<typeof stepRequests> };
  let pausedAt = -1;
  return function* (command, tell) {
    const { pasted } = command;
    if (pasted && pasted.id !== block?.id) {
      const syntax = parseBlock(pasted.source, pasted.tag);
      if (isFault(syntax)) {
        const output = `Uncaught SyntaxError: ${syntax.message}\n`;
        return { output, exitCode: 1 };
      }
      block = { id: pasted.id, requestFor: stepRequests(syntax, pasted) };
      pausedAt = -1;
    }
    const request = pasted
      ? block.requestFor(command, pasted, pausedAt)
      : typedRequest(command);
    const reply = replyIn((yield tell(JSON.stringify(request))).before);
    pausedAt = reply.pausedAt ?? -1;
    return reply;
  };
}

/** The driver runs from a file: under `-e`, every built-in module would be a global. */
export async function launch(context: LaunchContext) {
  const { adapter, env, host } = context;
  await Promise.all([loadParser(), loadValues()]);
  const folder = context.scratchFolder();
  for (const [name, text] of Object.entries(DRIVER)) {
    Deno.writeTextFileSync(`${folder}/${name}.cjs`, text);
  }
  const options = { launchFolder: Deno.cwd(), copyRoot: host.copy?.root ?? "" };
  Deno.writeTextFileSync(`${folder}/options.json`, JSON.stringify(options));
  const argv = [
    // With -i, node would start a REPL of its own beside the driver's.
    ...adapter.command.filter((word) => !/^(-i|--interactive)$/.test(word)),
    "--experimental-import-meta-resolve",
    `${folder}/main.cjs`,
  ];
  return {
    ...replProtocol(context, { argv, env, evaluate: evaluation() }),
    // As it exits, the driver tells what its block has recorded.
    replyAtExit: replyIn,
  };
}
