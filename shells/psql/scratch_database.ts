import { join } from "node:path";
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Environment } from "../../src/core/os/environment.ts";
import { findProgram, runHelper } from "../../src/core/os/program.ts";
import { shellQuote } from "../../src/core/os/quote.ts";
import { scratchFolder } from "../../src/core/os/scratch.ts";
import { guard } from "../../src/core/os/watchdog.ts";
import type { Server, ServiceContext } from "../../src/core/session/driver.ts";
import { formatUrl, type Parameters, parseAddress } from "./address.ts";
import { INSTALL_ADVICE } from "./advice.ts";
import { cancelQueries, queryArguments } from "./binaries.ts";
import { connectionVariables, withoutPgSettings } from "./environment.ts";

/** Has psql print the server that it reached, which a URL with several hosts, or with none, does not tell. */
const ASK_PLACE = "\\echo reached :PORT :USER '\\t' :HOST";
const PLACE = /^reached (\d+) (.*) \t (.*)$/m;

/** Parameters that choose a server, which is by then chosen, and those that hold a secret. */
const NOT_PASSED_ON = /^(service|hostaddr|passfile|\w*(password|secret|_key))$/;

/** Writes a password file, in which the password shows neither in `ps` nor in a page that prints its environment. */
function writePassword(
  path: string,
  hosts: string[],
  port: string,
  password: string,
) {
  const lines = hosts.map((host) =>
    [host, port, "*", "*", password]
      .map((field) => field.replace(/[:\\]/g, "\\$&")).join(":") + "\n"
  );
  Deno.writeTextFileSync(path, lines.join(""), { mode: 0o600 });
}

function passedOn(parameters: Parameters): Parameters {
  return Object.fromEntries(
    Object.entries(parameters).filter(([name]) => !NOT_PASSED_ON.test(name)),
  );
}

/** Makes a database on someone else's server, to be dropped afterwards. */
export async function startScratchDatabase(
  { command, env: inherited, host: machine }: ServiceContext,
  url: string,
): Promise<Server> {
  if (machine.isSandbox) {
    throw new RehearseError(
      "the sandbox has no network, so it cannot reach the server that the postgres option names",
    );
  }
  const { hosts, parameters, password } = parseAddress(url);
  const program = findProgram(command[0], inherited);
  if (!program) {
    throw new RehearseError(`cannot find ${command[0]}: ${INSTALL_ADVICE}`);
  }
  const name = `rehearse_${
    crypto.randomUUID().replaceAll("-", "").slice(0, 12)
  }`;

  const folder = scratchFolder();
  const settings = {
    PGPASSFILE: join(folder.path, "any-host"),
    PGAPPNAME: name,
    PGCONNECT_TIMEOUT: "10",
    PGTZ: "UTC",
  };
  writePassword(settings.PGPASSFILE, ["*"], "*", password);
  const env: Environment = { ...withoutPgSettings(inherited), ...settings };
  const admin = [
    program,
    ...command.slice(1),
    `--dbname=${formatUrl(hosts, parameters)}`,
  ];
  const run = (argv: string[]) => runHelper(argv, { env, clearEnv: true });

  const drop = queryArguments(
    admin,
    `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`,
  );
  const variables = [`PATH=${env.PATH}`, `PGPASSFILE=${env.PGPASSFILE}`];
  const release = guard(
    ["env", "-i", ...variables, ...drop].map(shellQuote).join(" "),
  );
  const created = await run([
    ...queryArguments(admin, ASK_PLACE),
    "-c",
    `CREATE DATABASE ${name}`,
  ]);
  async function stop(): Promise<void> {
    const dropped = created.success ? await run(drop) : undefined;
    await release();
    await folder.remove();
    if (dropped?.success === false) {
      throw new RehearseError(
        `cannot drop the database ${name}: ${dropped.output}`,
      );
    }
  }
  const place = PLACE.exec(created.output);
  if (!created.success || place === null) {
    await stop();
    const server = formatUrl(hosts, passedOn(parameters));
    const cause = created.output.replace(PLACE, "").trim();
    throw new RehearseError(
      `cannot make a scratch database on ${server}: ${cause}`,
    );
  }
  const [, port, user, host] = place;
  const connection = {
    ...settings,
    ...connectionVariables({
      ...passedOn(parameters),
      host,
      port,
      user,
      dbname: name,
    }),
    PGPASSFILE: join(folder.path, "pgpass"),
  };
  // A page that connects to another server must not offer it this password.
  // libpq looks up its default socket under the name localhost.
  const names = host.startsWith("/") ? [host, "localhost"] : [host];
  writePassword(connection.PGPASSFILE, names, port, password);
  return {
    client: (argv) => [
      ...argv,
      `--dbname=${formatUrl(hosts, { ...parameters, dbname: name })}`,
    ],
    environment: (base) => ({ ...withoutPgSettings(base), ...connection }),
    cancel: () =>
      cancelQueries(
        admin,
        { env, host: machine },
        `'${name}' IN (datname, application_name)`,
      ),
    stop,
  };
}
