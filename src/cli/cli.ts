import { openProject, requireWholeFiles } from "../app/project.ts";
import { toLayer } from "../core/config/layer.ts";
import { causeOf, RehearseError } from "../core/model/errors.ts";
import { VERSION } from "../core/model/version.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import { parseArguments } from "./arguments.ts";
import { checkCommand } from "./check_command.ts";
import { print, printError, printWarning } from "./output.ts";
import { abortOnSignals } from "./signals.ts";

async function dispatch(args: readonly string[]): Promise<number> {
  const invocation = parseArguments(args);
  const { switches, flags, locate } = invocation;
  if (switches.has("help")) {
    const { fullHelp, shortHelp } = await import("./help.ts");
    print(Deno.stdout, [args.includes("--help") ? fullHelp() : shortHelp()]);
    return 0;
  }
  if (switches.has("version")) {
    print(Deno.stdout, [`rehearse ${VERSION}`]);
    return 0;
  }
  if (switches.has("init")) {
    const { initCommand } = await import("./init_command.ts");
    const { options } = toLayer(flags, { folder: ".", locate });
    return await initCommand(options.formats);
  }
  if (switches.has("adopt")) {
    // This also reports the errors in the flags, in their own words.
    const project = await openProject({ ...invocation, config: false });
    requireWholeFiles(project, "--adopt");
    const { adoptCommand } = await import("./adopt_command.ts");
    return await adoptCommand(invocation);
  }
  const project = await openProject(invocation);
  if (switches.has("list")) {
    const { listCommand } = await import("./list_command.ts");
    return await listCommand(project, invocation);
  }
  const signal = abortOnSignals();
  // Never released: it ends when we do, and we need not wait for that.
  holdWatchdog();
  project.notices.forEach(printWarning);
  if (!switches.has("watch")) return checkCommand(project, invocation, signal);
  const { watchCommand } = await import("./watch_command.ts");
  return await watchCommand(project, invocation, signal);
}

function statusAfter(error: unknown): number {
  printError(
    error instanceof RehearseError
      ? error.message
      : `unexpected error: ${causeOf(error)}`,
  );
  return 2;
}

/** Does what the arguments ask. Returns the exit status. */
export async function runCli(args: readonly string[]): Promise<number> {
  // Such errors follow when a terminal closes. Deno's own way out would kill the watchdog before it cleans up.
  addEventListener("error", ({ error }) => Deno.exit(statusAfter(error)));
  addEventListener(
    "unhandledrejection",
    ({ reason }) => Deno.exit(statusAfter(reason)),
  );
  return await dispatch(args).catch(statusAfter);
}
