/** The home folder of `home: temp`, which is empty but still finds the tools installed in the real one. */
import { join } from "node:path";
import { leadToTools } from "../../../shells/home_tools.ts";
import { type Environment, without } from "./environment.ts";

/** Would lead out of an empty home folder. */
const HOME_SETTINGS =
  /^(XDG_(CONFIG|CACHE|DATA|STATE)_HOME|GIT_CONFIG_GLOBAL|GNUPGHOME|NPM_CONFIG_USERCONFIG)$/i;

/** Makes a home in the empty folder `parent`. Returns the function that leads variables to it. */
export function makeTempHome(
  parent: string,
  real: Environment,
): (env: Environment) => Environment {
  const HOME = join(parent, "home");
  Deno.mkdirSync(HOME);
  const tools = real.HOME ? leadToTools(real, HOME) : {};
  return (env) => ({
    ...without(env, HOME_SETTINGS),
    ...tools,
    HOME,
    XDG_CONFIG_HOME: join(HOME, ".config"),
    XDG_CACHE_HOME: join(HOME, ".cache"),
    XDG_DATA_HOME: join(HOME, ".local/share"),
    XDG_STATE_HOME: join(HOME, ".local/state"),
  });
}
