import source from "./fork_driver.py" with { type: "text" };
import type { Forking } from "../../src/core/adapter/adapter.ts";
import { doctestDriver } from "./doctest.ts";
import { inMode } from "./notation.ts";

const call = (...args: unknown[]) => inMode("server", JSON.stringify(args));

export const forking: Forking = {
  driver: doctestDriver("ForkingRepl", source),
  // Backwards, so that the search does not find its own arguments.
  check: (names) =>
    call("check", names.map((name) => [...name].reverse().join(""))),
  fork: (...args) => call("fork", ...args),
  signal: (...args) => call("send", ...args),
};
