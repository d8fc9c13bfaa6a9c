import { dirname, join } from "node:path";
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Environment } from "../../src/core/os/environment.ts";
import { THIS_MACHINE } from "../../src/core/os/host.ts";
import {
  findProgram,
  isExecutable,
  runProgram,
} from "../../src/core/os/program.ts";
import type { ServiceContext } from "../../src/core/session/driver.ts";
import { INSTALL_ADVICE } from "./advice.ts";

/** Where a program that the page's `path` may have chosen is run. */
export type ProgramContext = Pick<ServiceContext, "env" | "host">;

const HELPER_MS = 10_000;

async function outputOf(
  argv: readonly string[],
  { env, host }: ProgramContext,
): Promise<string> {
  const { output } = await runProgram(argv, {
    cwd: "/",
    env,
    host,
    timeoutMs: HELPER_MS,
  });
  return output.trim();
}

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

async function* candidateFolders(
  place: ProgramContext,
): AsyncGenerator<string> {
  const { env } = place;
  const initdb = findProgram("initdb", env);
  if (initdb) yield dirname(Deno.realPathSync(initdb));
  const pgConfig = findProgram("pg_config", env);
  if (pgConfig) yield await outputOf([pgConfig, "--bindir"], place);
  for (const [shelf, name] of SHELVES) yield* versionsOn(shelf, name);
}

/** The folder that holds `initdb` and `postgres`. */
export async function findServerFolder(
  env: Environment,
  host = THIS_MACHINE,
): Promise<string> {
  for await (const folder of candidateFolders({ env, host })) {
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
  place: ProgramContext,
  condition: string,
): Promise<boolean> {
  const output = await outputOf(
    queryArguments(
      client,
      "SELECT pg_cancel_backend(pid) FROM pg_stat_activity " +
        `WHERE state = 'active' AND pid <> pg_backend_pid() AND ${condition}`,
    ),
    place,
  );
  return /^t$/m.test(output);
}
