/** Starts pytest in place of the doctest driver, and makes the calls that pytest_driver.py answers. */
import driverSource from "./pytest_driver.py" with { type: "text" };
import pluginSource from "./pytest_plugin.py" with { type: "text" };
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Driver } from "../../src/core/session/driver.ts";
import { doctestDriver } from "./doctest.ts";

export interface PytestLaunch {
  /** The real folder from which pytest looks for its root and its settings. */
  readonly start: string;
  /** Whether the examples run in the interpreter's own folder, and not in pytest's root. */
  staysInFolder(hasCopy: boolean): boolean;
  /** The seconds that one import may take. */
  readonly timeout: number;
}

export function pytestCall(
  verb: "start" | "enter" | "verdict" | "close",
  ...args: unknown[]
): string {
  return `pytest-call ${JSON.stringify([verb, ...args])}`;
}

export function pytestDriver(launch: PytestLaunch): Driver {
  const driver = doctestDriver(
    "PytestRepl",
    `PLUGIN_SOURCE = ${JSON.stringify(pluginSource)}\n${driverSource}`,
  );
  // The files that share a pytest would each wait for it to fail again.
  let hasFailed = false;
  return async (context) => {
    if (hasFailed) throw new RehearseError("pytest did not start");
    const { documents, env, host, scratchFolder } = context;
    const protocol = await driver(context);
    return {
      ...protocol,
      *greet() {
        hasFailed = true;
        yield* protocol.greet();
        const reply = yield* protocol.ask({
          mode: "script",
          text: pytestCall(
            "start",
            documents,
            launch.start,
            launch.staysInFolder(Boolean(host.copy)) ? env.PWD : "",
            scratchFolder(),
            launch.timeout,
          ),
        });
        hasFailed = "refusal" in reply;
        return reply;
      },
    };
  };
}
