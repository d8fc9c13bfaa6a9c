import { dirname, join } from "node:path";
import { RehearseError } from "../../src/model/errors.ts";
import type { Environment } from "../../src/os/environment.ts";
import { findProgram, isExecutable, runHelper } from "../../src/os/program.ts";
import { INSTALL_ADVICE } from "./advice.ts";

/** Where Debian, Red Hat and Homebrew keep versions that are not on PATH. */
const SHELVES = [
  ["/usr/lib/postgresql", /^\d/],
  ["/usr", /^pgsql-\d/],
  ["/opt/homebrew/opt", /^postgresql/],
  ["/usr/local/opt", /^postgresql/],
  ["/home/linuxbrew/.linuxbrew/opt", /^postgresql/],
] as const;

function versionsOn(shelf: string, name: RegExp): string[] {
  try {
    return [...Deno.readDirSync(shelf)]
      .filter((entry) => name.test(entry.name))
      .map((entry) => ({
        entry,
        version: parseFloat(entry.name.replace(/^\D+/, "")) || 0,
      }))
      .sort((a, b) => b.version - a.version)
      .map(({ entry }) => join(shelf, entry.name, "bin"));
  } catch {
    return []; // This system has no such folder.
  }
}

async function* candidateFolders(env: Environment): AsyncGenerator<string> {
  const initdb = findProgram("initdb", env);
  if (initdb) yield dirname(Deno.realPathSync(initdb));
  const pgConfig = findProgram("pg_config", env);
  if (pgConfig) yield (await runHelper([pgConfig, "--bindir"])).output;
  for (const [shelf, name] of SHELVES) yield* versionsOn(shelf, name);
}

/** The folder that holds `initdb` and `postgres`. */
export async function findServerFolder(env: Environment): Promise<string> {
  for await (const folder of candidateFolders(env)) {
    if (
      ["initdb", "postgres"].every((name) => isExecutable(join(folder, name)))
    ) {
      return folder;
    }
  }
  throw new RehearseError(
    "cannot find the PostgreSQL server (initdb and postgres), which psql blocks need: " +
      `${INSTALL_ADVICE}, or name a server with the option "postgres: URL"`,
  );
}

/** Runs one statement over a connection of its own. */
export function queryArguments(
  client: readonly string[],
  sql: string,
): string[] {
  return [...client, "--no-psqlrc", "--no-password", "-Atc", sql];
}

/** Cancels the running queries that `condition` selects; false if there were none. */
export async function cancelQueries(
  client: readonly string[],
  env: Environment,
  condition: string,
): Promise<boolean> {
  const { output } = await runHelper(
    queryArguments(
      client,
      "SELECT pg_cancel_backend(pid) FROM pg_stat_activity " +
        `WHERE state = 'active' AND pid <> pg_backend_pid() AND ${condition}`,
    ),
    { env, clearEnv: true },
  );
  return /^t$/m.test(output);
}
