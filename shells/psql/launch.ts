/** psql's command line: whether it opens a prompt, and that it reaches the page's server and no other. */
import { basename } from "node:path";
import { unescape } from "node:querystring";
import { parseArgs, type ParseArgsConfig } from "node:util";
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Environment } from "../../src/core/os/environment.ts";
import type { LaunchContext } from "../../src/core/session/driver.ts";

/** The variables that choose a server. */
const PLACES = ["PGHOST", "PGPORT", "PGHOSTADDR", "PGSERVICE"];
const WITH_VALUES = {
  command: "c",
  dbname: "d",
  file: "f",
  host: "h",
  port: "p",
  username: "U",
  set: "v",
  output: "o",
  pset: "P",
  "log-file": "L",
  "table-attr": "T",
  "field-separator": "F",
  "record-separator": "R",
};
const ENDS_AT_ONCE = /^(command|file|l|list|V|version|\?|help)$/;

function read([, ...args]: readonly string[]) {
  const options: ParseArgsConfig["options"] = { variable: { type: "string" } };
  for (const [name, short] of Object.entries(WITH_VALUES)) {
    options[name] = { type: "string", short };
  }
  return parseArgs({ args, options, strict: false });
}

/** The hosts, ports and services that a command line names, as options, in a URL or as `host=…`. */
function placesIn(words: readonly string[]) {
  const { values: { host, port, dbname }, positionals } = read(words);
  const database = String(dbname ?? positionals[0] ?? "");
  const url = /^postgres(?:ql)?:\/\/(?:[^/?]*@)?([^/?]*?)(?::(\d+))?(?:[/?]|$)/
    .exec(database);
  const settings = unescape(database).matchAll(
    /(?:^|[\s?&])(host|hostaddr|port|service)\s*=\s*'?([^\s&']*)/g,
  );
  return [
    ["host", host],
    ["port", port],
    ["host", unescape(url?.[1] ?? "")],
    ["port", url?.[2]],
    ...[...settings].map((setting) => setting.slice(1)),
  ].filter(([, value]) => value).map((place) => place.map(String));
}

/** Why this psql would not reach the server that has this host and port. */
export function otherServer(
  words: readonly string[],
  own: Record<string, string>,
): string | undefined {
  const other = placesIn(words).find(([name, value]) => value !== own[name])
    ?.[0];
  return other &&
    `this psql names another server (by its ${other}), and a page may reach only its own: ` +
      "leave that out, or skip the block";
}

export function opensPrompt(words: readonly string[]): boolean {
  return basename(words[0]) === "psql" &&
    !Object.keys(read(words).values).some((name) => ENDS_AT_ONCE.test(name));
}

function connected(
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

/** How psql is started, on pipes and on a terminal alike. */
export function psqlLaunch(context: LaunchContext, ...options: string[]) {
  const { argv, env } = connected(context);
  return {
    argv: [...argv, "--no-psqlrc", "--no-password", ...options],
    // An editor would read what is sent next as keystrokes.
    env: { ...env, PSQL_EDITOR: "false" },
  };
}
