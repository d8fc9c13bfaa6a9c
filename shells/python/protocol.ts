import driverSource from "./driver.py" with { type: "text" };
import marksSource from "./marks.py" with { type: "text" };
import watchSource from "./watch.py" with { type: "text" };
import blockSource from "./block.py" with { type: "text" };
import workersSource from "./workers.py" with { type: "text" };
import { without } from "../../src/core/os/environment.ts";
import type {
  Driver,
  Pasted,
  Reply,
  Request,
} from "../../src/core/session/driver.ts";
import { leftOpen, templateDriver } from "../../src/core/session/template.ts";
import { replInvocation } from "./command_line.ts";
import { flagsOf, NO_MODULE_NAME } from "./flags.ts";
import { hasMode, inMode, pythonNotation } from "./notation.ts";
import { openIn } from "./scanner.ts";

/** The driver comes as an argument, which keeps its names out of the page's `__main__`. */
const LOAD = "exec(__import__('sys').argv.pop(), {})";

/** The flags that change how a command runs. */
const DRIVER_FLAGS = [
  "IGNORE_WARNINGS",
  "SHOW_WARNINGS",
  NO_MODULE_NAME,
] as const;

/** The request as the driver takes it, with its mode and options on the first line. */
function spelled(
  command: Omit<Request, "timeoutMs">,
  previous?: Pasted,
) {
  const { text, mode, splitsErrors, switches, pasted } = command;
  const flags = flagsOf(text, command.options);
  let options = splitsErrors ? " splitsErrors" : "";
  for (const flag of DRIVER_FLAGS) if (flags[flag]) options += ` ${flag}`;
  for (const name in switches) if (switches[name]) options += ` ${name}`;
  // Sphinx's `testcode` is only executed.
  const isPlainCode = mode === "script" && pasted?.watched.length === 0;
  if (pasted && !isPlainCode) {
    // The block itself is sent once, and again if an id in it gets its real value.
    const { source, watched: _, ...part } = pasted;
    const isSent = previous?.id === part.id && previous.source === source;
    // As in a notebook, a last semicolon hides the value.
    const request = {
      ...isSent ? part : pasted,
      mode,
      isQuiet: text.endsWith(";"),
    };
    return inMode(`paste${options}`, JSON.stringify(request));
  }
  if (hasMode(text)) return text.replace("\n", `${options}\n`);
  const verb = mode || pythonNotation.isEmpty(text) ? "script" : "typed";
  return inMode(verb + options, text);
}

/** After the output, the driver prints each other part of its reply behind the divider and a name. */
function parted(answer: Reply, divider: string): Reply {
  if (!answer.output.includes(divider)) return answer;
  const [printed, ...rest] = answer.output.split(divider);
  const parts: Record<string, string> = Object.fromEntries(
    rest.map((part) => part.split(/:(.*)/s, 2)),
  );
  const { value = "", later = "", reply = "{}", skipped, errors, ...forms } =
    parts;
  // A thread that is still running may print after the one line of JSON.
  const { own, ...progress } = JSON.parse(reply.split("\n")[0]);
  // What a thread prints once the block has ended is the result only of a call that gave nothing.
  const whole = printed || (value === "None\n" && later) || value;
  return {
    ...answer,
    ...progress,
    output: whole,
    forms: own === undefined ? forms : { own: own || value },
    errors,
    skipReason: skipped,
  };
}

/**
 * Serves the class `name`, which driver.py or `moreSource` defines.
 * A command for which `open` finds something left open is refused.
 */
export function pythonDriver(
  name: string,
  moreSource = "",
  open = openIn,
): Driver {
  return (context) => {
    const { adapter, marker, env } = context;
    const { command, program } = replInvocation(adapter.command) ??
      { command: adapter.command, program: [] };
    const divider = `rehearse-${[...marker].reverse().join("")}`;
    const protocol = templateDriver({
      ...context,
      adapter: { ...adapter, init: undefined },
    });
    const rest = marksSource + watchSource + workersSource + blockSource;
    const defined = `REST = ${JSON.stringify(rest)}`;
    const source = [driverSource, defined, moreSource, `serve(${name})`].join(
      "\n",
    );
    let previous: Pasted | undefined;
    return {
      ...protocol,
      argv: [...command, "-c", LOAD, divider, source],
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
        const what = open(request.text);
        if (what) return leftOpen(what);
        const text = spelled(request, previous);
        previous = request.pasted?.isLast ? undefined : request.pasted;
        return parted(yield* protocol.ask({ text }), divider);
      },
      // The driver reads from a descriptor of its own, which no command can drain.
      canQueue: ({ text }) => open(text) === undefined,
    };
  };
}
