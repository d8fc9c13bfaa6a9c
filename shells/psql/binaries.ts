import { dirname, join } from "node:path";
import { RehearseError } from "../../src/core/model/errors.ts";
import type { Environment } from "../../src/core/os/environment.ts";
import { THIS_MACHINE } from "../../src/core/os/host.ts";
import {
  findProgram,
  isExecutable,
  runProgram,
} from "../../src/core/os/program.ts";
import { entriesOf } from "../../src/core/os/text_file.ts";
import type { ServiceContext } from "../../src/core/session/driver.ts";
import { INSTALL_ADVICE } from "./advice.ts";

/** Where a program that the page's `path` may have chosen is run. */
export type ProgramContext = Pick<ServiceContext, "env" | "host">;

const HELPER_MS = 10_000;

async function outputOf(argv: readonly string[], place: ProgramContext) {
  const options = { ...place, cwd: "/", timeoutMs: HELPER_MS };
  return (await runProgram(argv, options)).output.trim();
}

/** Where Debian, Red Hat and Homebrew keep versions that are not on PATH. */
const VERSION_FOLDERS = [
  ["/usr/lib/postgresql", /^\d/],
  ["/usr", /^pgsql-\d/],
  ["/opt/homebrew/opt", /^postgresql/],
  ["/usr/local/opt", /^postgresql/],
  ["/home/linuxbrew/.linuxbrew/opt", /^postgresql/],
] as const;

/** The `bin` folder of each version, the newest first. */
function versionsIn(parent: string, pattern: RegExp): string[] {
  const versionOf = (name: string) => parseFloat(name.replace(/^\D+/, "")) || 0;
  return entriesOf(parent).filter(({ name }) => pattern.test(name))
    .sort((a, b) => versionOf(b.name) - versionOf(a.name))
    .map(({ name }) => join(parent, name, "bin"));
}

async function* candidateFolders(place: ProgramContext) {
  const initdb = findProgram("initdb", place.env);
  if (initdb) yield dirname(Deno.realPathSync(initdb));
  const pgConfig = findProgram("pg_config", place.env);
  if (pgConfig) yield await outputOf([pgConfig, "--bindir"], place);
  for (const [parent, name] of VERSION_FOLDERS) yield* versionsIn(parent, name);
}

/** The folder that holds `initdb` and `postgres`. */
export async function findServerFolder(
  env: Environment,
  host = THIS_MACHINE,
): Promise<string> {
  for await (const folder of candidateFolders({ env, host })) {
    const has = (name: string) => isExecutable(join(folder, name));
    if (has("initdb") && has("postgres")) return folder;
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
  const sql = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity " +
    `WHERE state = 'active' AND pid <> pg_backend_pid() AND ${condition}`;
  return /^t$/m.test(await outputOf(queryArguments(client, sql), place));
}
