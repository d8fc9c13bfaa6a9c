import driverSource from "./driver.py" with { type: "text" };
import marksSource from "./marks.py" with { type: "text" };
import watchSource from "./watch.py" with { type: "text" };
import { leftOpen } from "../../src/core/adapter/notation.ts";
import { without } from "../../src/core/os/environment.ts";
import type { Driver, Reply, Request } from "../../src/core/session/driver.ts";
import { templateDriver } from "../../src/core/session/template.ts";
import { callerOutput } from "../repl/caller_output.ts";
import { replInvocation } from "./command_line.ts";
import { flagsOf, NO_MODULE_NAME } from "./flags.ts";
import { hasMode, inMode, pythonNotation } from "./notation.ts";
import { openIn } from "./scanner.ts";

/** The driver comes as an argument, which keeps its names out of the page's `__main__`. */
const LOAD = "exec(__import__('sys').argv.pop(), {})";

/** A class of the driver, and what it needs. */
export interface DriverClass {
  readonly name: string;
  /** Its source, unless driver.py has it. */
  readonly source?: string;
  readonly args?: readonly string[];
  /** Whether a command that leaves something open is run all the same, to raise its SyntaxError. */
  readonly runsOpenCommands?: boolean;
}

/** What a REPL with no event loop says. A page that shows it gets such a REPL. */
export const NO_LOOP =
  /^(SyntaxError: '?(await|async).* outside|RuntimeError: no running event loop)/;

/** The flags that change how a command runs. */
const DRIVER_FLAGS = [
  "IGNORE_WARNINGS",
  "SHOW_WARNINGS",
  NO_MODULE_NAME,
] as const;

/** A pasted command, and the options that name the statements to watch in it. */
function withWatched(
  text: string,
  { from, to, source, watched }: NonNullable<Request["pasted"]>,
): [text: string, options: string] {
  // Each is named by its line in the block, and found by its lines in the command.
  const spans = watched.filter((each) => each.from >= from && each.to <= to)
    .map((each) => {
      const remark = each.isRemark ? each.shown.join("\n") : "";
      return ` watch:${each.from}:${each.from - from + 1}:${
        each.to - from + 1
      }:${encodeURIComponent(remark.toWellFormed())}`;
    });
  return spans.length > 0
    ? [source.split("\n").slice(from, to).join("\n"), spans.join("")]
    : [text, ""];
}

/** The request as the driver takes it, with its mode and options on the first line. */
function spelled(request: Omit<Request, "timeoutMs">): string {
  const { mode, splitsErrors, shown, flags: given, pasted } = request;
  if (mode === "inner") return inMode("inner", `${pasted?.from}`);
  const [text, spans] = pasted
    ? withWatched(request.text, pasted)
    : [request.text, ""];
  const flags = flagsOf(text, { "doctest-flags": given });
  const options = DRIVER_FLAGS.reduce(
    (all, flag) => flags[flag] ? `${all} ${flag}` : all,
    "",
  ) +
    spans + (pasted?.isLast && mode !== "script" ? " ends-block" : "") +
    (splitsErrors ? " split-errors" : "") +
    (shown?.some((line) => NO_LOOP.test(line)) ? " no-loop" : "") +
    (shown?.[0]?.startsWith("Traceback") ? " raises" : "");
  if (hasMode(text)) return text.replace("\n", `${options}\n`);
  const verb = pythonNotation.isEmpty(text) ? "script" : mode ?? "typed";
  return inMode(verb + options, text);
}

/** The driver prints a value, a warning, a reason to skip and the errors after the output, each behind the divider and its name. */
function parted(
  reply: Reply,
  divider: string,
  shown: readonly string[] = [],
): Reply {
  if (!reply.output.includes(divider)) return reply;
  const [rest, errors] = reply.output.split(`${divider}errors`);
  if (rest.includes(`${divider}unreached`)) {
    return { output: "", refusal: { kind: "not-reached" } };
  }
  const [ran, skipReason] = rest.split(`${divider}skipped`);
  const [answer, warning] = ran.split(`${divider}warning`);
  const [written, value = ""] = answer.split(`${divider}value`);
  const [printed, own] = written.split(`${divider}own`);
  const whole = printed || value;
  const output = own === undefined
    ? whole
    : callerOutput({ own: own || value, whole }, shown);
  return { ...reply, output, errors, skipReason, warning };
}

export function pythonDriver(repl: DriverClass): Driver {
  const open = (text: string) =>
    repl.runsOpenCommands ? undefined : openIn(text);
  return (context) => {
    const { adapter, marker, env } = context;
    const { command, program } = replInvocation(adapter.command) ??
      { command: adapter.command, program: [] };
    const divider = `rehearse-${[...marker].reverse().join("")}`;
    const protocol = templateDriver({
      ...context,
      adapter: { ...adapter, init: undefined },
    });
    const source = [
      driverSource,
      marksSource,
      // Few pages need it, so it is compiled only then.
      `WATCH_SOURCE = ${JSON.stringify(watchSource)}`,
      repl.source ?? "",
      `serve(${repl.name})`,
    ];
    return {
      ...protocol,
      argv: [
        ...command,
        "-c",
        LOAD,
        divider,
        ...repl.args ?? [],
        source.join("\n"),
      ],
      env: without(env, /^PYTHON(UNBUFFERED|INSPECT|STARTUP)$/),
      *greet() {
        yield* protocol.greet();
        if (adapter.init) {
          yield* protocol.ask({ text: inMode("script", adapter.init) });
        }
        if (program.length === 0) return;
        return yield* protocol.ask({
          text: inMode("program", JSON.stringify(program)),
        });
      },
      *ask(request) {
        const what = request.mode !== "inner" && open(request.text);
        if (what) return { output: "", refusal: leftOpen(what) };
        const text = spelled(request);
        return parted(yield* protocol.ask({ text }), divider, request.shown);
      },
      // The driver reads from a descriptor of its own, which no command can drain.
      canQueue: ({ text }) => open(text) === undefined,
    };
  };
}
