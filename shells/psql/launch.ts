import { RehearseError } from "../../src/core/model/errors.ts";
import type { Environment } from "../../src/core/os/environment.ts";
import type { LaunchContext } from "../../src/core/session/driver.ts";
import { otherServer } from "./hand_over.ts";

/** The variables that choose a server. */
const PLACES = ["PGHOST", "PGPORT", "PGHOSTADDR", "PGSERVICE"];

/** How to start psql so that it reaches the page's server and no other. */
export function psqlLaunch(
  { adapter, env, server }: LaunchContext,
): { argv: string[]; env: Environment } {
  if (!server) return { argv: [...adapter.command], env };
  const own = server.environment(env);
  if (!adapter.isHandedOver) {
    // The `env` option may send the page's other programs elsewhere, but never its psql blocks.
    return {
      argv: server.client(adapter.command),
      env: { ...own, ...adapter.env },
    };
  }
  const [program, ...words] = adapter.command;
  const variable = PLACES.find((name) =>
    (env[name] ?? "") !== (own[name] ?? "")
  );
  const refusal = variable
    ? `${variable} no longer names the page's server, and a psql that the shell opens may reach no other`
    : otherServer(adapter.command, { host: own.PGHOST, port: own.PGPORT });
  if (refusal) throw new RehearseError(refusal);
  // Its own arguments and the shell's variables choose the database and the user.
  return { argv: [server.client([program])[0], ...words], env };
}
