import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { RehearseError } from "../../src/core/model/errors.ts";
import { isExecutable } from "../../src/core/os/program.ts";
import { scratchFolder } from "../../src/core/os/scratch.ts";
import { readOrNothing } from "../../src/core/os/text_file.ts";
import { startOnPipes, type Transport } from "../../src/core/os/transport.ts";
import { within } from "../../src/core/os/wait.ts";
import type { Server, ServiceContext } from "../../src/core/session/driver.ts";
import { cancelQueries, findServerFolder } from "./binaries.ts";
import { createCluster } from "./cluster.ts";
import { connectionVariables, withoutPgSettings } from "./environment.ts";

/** A socket's whole path may have 103 bytes on macOS, and ours adds 40 to the folder's. */
const LONGEST_PARENT = 60;
const STARTUP_MS = 60_000;
const POLL_MS = 2;
const SHUTDOWN_MS = 5000;

const SETTINGS = [
  "listen_addresses=",
  "timezone=UTC",
  "fsync=off",
  "shared_buffers=16MB",
  // Nothing in /dev/shm, which a killed server would leave behind.
  "dynamic_shared_memory_type=mmap",
];

function othersCanEnter(folder: string): boolean {
  const canEnter = ((Deno.statSync(folder).mode ?? 0) & 0o001) !== 0;
  return canEnter && (folder === "/" || othersCanEnter(dirname(folder)));
}

/** The temporary folder, unless it is too deep for a socket or closed to the server's user. */
function serverParent(): string {
  const preferred = Deno.realPathSync(Deno.env.get("TMPDIR") || "/tmp");
  const isUsable = Buffer.byteLength(preferred) <= LONGEST_PARENT &&
    !preferred.includes(",") && (Deno.uid() !== 0 || othersCanEnter(preferred));
  return isUsable ? preferred : "/tmp";
}

function isReady(data: string): boolean {
  return /^ready/m.test(readOrNothing(join(data, "postmaster.pid")));
}

/** Starts an empty PostgreSQL that listens only on a socket in a private folder. */
export async function startPrivateServer(
  context: ServiceContext,
): Promise<Server> {
  const env = withoutPgSettings(context.env);
  const { host } = context;
  const binaries = await findServerFolder(env, host);
  const folder = host.isSandbox
    ? host.scratchFolder()
    : scratchFolder(serverParent());
  const data = join(folder.path, "data");
  let server: Transport | undefined;

  async function stop(): Promise<void> {
    // The server's children have sessions of their own, so it must end them itself.
    server?.signal("SIGQUIT");
    if (server && !await within(SHUTDOWN_MS, server.exited)) {
      server.signal("SIGKILL");
    }
    await server?.exited;
    await folder.remove();
  }

  try {
    const owner = await createCluster(folder.path, binaries, { env, host });
    let log = "";
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    const place = { cwd: folder.path, host, ...owner };
    server = startOnPipes(
      [join(binaries, "postgres"), "-D", data, "-k", folder.path, ...settings],
      { ...place, env: { ...env, LC_ALL: "C" }, endsBy: "QUIT" },
      (bytes) => log = (log + new TextDecoder().decode(bytes)).slice(-1000),
    );
    const deadline = performance.now() + STARTUP_MS;
    while (!isReady(data)) {
      if (
        await within(POLL_MS, server.exited) || performance.now() > deadline
      ) {
        throw new RehearseError(`PostgreSQL did not start: ${log.trim()}`);
      }
    }
  } catch (error) {
    await stop();
    throw error;
  }

  // The server's own psql has its version, and starts faster than Debian's wrapper.
  const sibling = join(binaries, "psql");
  const client = ([program, ...rest]: readonly string[]) => [
    program === "psql" && isExecutable(sibling) ? sibling : program,
    ...rest,
  ];
  const connection = {
    ...connectionVariables({
      host: folder.path,
      port: "5432",
      user: "postgres",
      dbname: "postgres",
    }),
    PGPASSFILE: join(folder.path, "no-passwords"),
  };
  return {
    client,
    environment: (base) => ({ ...withoutPgSettings(base), ...connection }),
    cancel: () =>
      cancelQueries(
        client(context.command),
        { env: { ...env, ...connection }, host },
        "backend_type = 'client backend'",
      ),
    stop,
  };
}
