import { type Environment, without } from "../../src/core/os/environment.ts";
import { formatUrl, type Parameters } from "./address.ts";

/** PostgreSQL's own variables; `PGP_KEY` and `PG_CONFIG` belong to other programs. */
const PG_SETTING = /^(PG(?!P_|PKEY)[A-Z]\w*|PG_COLORS?|PSQL_\w+|PSQLRC)$/;

/** The variables that are not named by the rule below. */
const VARIABLES: Parameters = {
  dbname: "PGDATABASE",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
};

function variableFor(parameter: string): string {
  return VARIABLES[parameter] ??
    `PG${parameter.replaceAll("_", "").toUpperCase()}`;
}

/** The environment without the connection settings of whoever runs rehearse. */
export function withoutPgSettings(env: Environment): Environment {
  return without(env, PG_SETTING);
}

/** The variables by which any client reaches one database. */
export function connectionVariables(connection: Parameters): Environment {
  const { host, port, ...others } = connection;
  const isSocket = /^[/@]/.test(host);
  const name = host.includes(":") ? `[${host}]` : host;
  return {
    PGCLIENTENCODING: "UTF8",
    // The user's own startup file could connect elsewhere.
    PSQLRC: "/dev/null",
    ...Object.fromEntries(
      Object.entries(connection).map(([key, text]) => [variableFor(key), text]),
    ),
    DATABASE_URL: isSocket
      ? formatUrl("", connection)
      : formatUrl(`${name}:${port}`, others),
  };
}
