/** Starts pytest in place of the doctest driver, and makes the calls that pytest_driver.py answers. */
import driverSource from "./pytest_driver.py" with { type: "text" };
import pluginSource from "./pytest_plugin.py" with { type: "text" };
import type { ResolvedAdapter } from "../../src/core/adapter/adapter.ts";
import type { Settings } from "../../src/core/config/settings.ts";
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Driver } from "../../src/core/session/driver.ts";
import { doctestDriver, doctestVariant } from "./doctest.ts";
import { pytestRules } from "./pytest_rules.ts";

const plainDriver = doctestDriver(
  "PytestRepl",
  `PLUGIN_SOURCE = ${JSON.stringify(pluginSource)}\n${driverSource}`,
);

export function pytestCall(
  verb: "start" | "enter" | "verdict" | "close",
  ...args: unknown[]
): string {
  return `pytest-call ${JSON.stringify([verb, ...args])}`;
}

/** pytest looks for its root and its settings from the option `cwd`, or else from `top`, the config's folder. */
export function inPytest(
  python: ResolvedAdapter,
  { workdir, timeout }: Settings,
  top: string,
  cwd: string | undefined,
): ResolvedAdapter {
  // The files that share a pytest would each wait for it to fail again.
  let hasFailed = false;
  const driver: Driver = async (context) => {
    const { adapter, documents, env, host, scratchFolder } = context;
    // A REPL that the page's shell opens, or an adapter that extends this one, is no test.
    if (adapter.name !== python.name || adapter.isHandedOver) {
      return python.driver!(context);
    }
    if (hasFailed) throw new RehearseError("pytest did not start");
    // Examples run in pytest's root, but an empty working folder must keep them out of the real project.
    const folder = cwd || (!host.copy && workdir !== "here") ? env.PWD : "";
    const protocol = await plainDriver(context);
    function* greet() {
      hasFailed = true;
      yield* protocol.greet();
      const args = [documents, cwd ?? top, folder, scratchFolder(), timeout];
      const text = pytestCall("start", ...args);
      const reply = yield* protocol.ask({ mode: "script", text });
      hasFailed = "refusal" in reply;
      return reply;
    }
    return { ...protocol, greet };
  };
  return {
    ...python,
    driver,
    onTerminal: undefined,
    // pytest imports every module before it runs one.
    "startup-timeout": (python["startup-timeout"] ?? 0) + 10 * timeout,
    allowsBanner: true,
    notation: { ...doctestVariant.notation!, ignoresOutput: undefined },
    rulesFor: pytestRules,
  };
}
