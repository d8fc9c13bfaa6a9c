/**
 * One bubblewrap process holds a document's namespaces, and every process of the document joins
 * them with nsenter. So they share a loopback and /tmp, and yet each is our own child, with pipes
 * and a session of its own.
 */
import { RehearseError } from "../../core/model/errors.ts";
import type { Host, Launch } from "../../core/os/host.ts";
import { findProgram, runProgram } from "../../core/os/program.ts";
import { type Needs, projectsFor, viewFor } from "./view.ts";
import { scratchFolder } from "../../core/os/scratch.ts";
import { realPathOf } from "../../core/os/text_file.ts";
import { startOnPipes } from "../../core/os/transport.ts";
import { within } from "../../core/os/wait.ts";

const STARTUP_MS = 20_000;
const SHUTDOWN_MS = 1000;

/** As process 1 it reaps orphans, and no page can kill it. It ends with its input, and all inside ends with it. */
const HOLD = "echo ready; until /bin/cat; do :; done";

/** Root still reaches files that are another user's, such as PostgreSQL's, but can change no mount. */
const ROOT_CAPABILITIES = "-all,+chown,+dac_override,+fowner";

/** What bubblewrap and util-linux say, and what the user can do about it. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/bwrap: Unknown option/, "It needs bubblewrap 0.5 or later."],
  [
    /(unshare|setpriv|nsenter): unrecognized/,
    "It needs util-linux 2.36 or later.",
  ],
  [
    /RTM_NEW(ADDR|LINK)|setting up [ug]id map|uid_map/,
    "This system limits user namespaces, as AppArmor does on Ubuntu 24.04 and later. To lift the limit, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0",
  ],
  [
    /namespace|mount proc|pivot_root|make \/ slave/,
    "This system forbids the namespaces or mounts that bubblewrap needs. In a container, run it with --privileged. Elsewhere, see the settings user.max_user_namespaces and kernel.unprivileged_userns_clone in sysctl.",
  ],
];

function unavailable(reason: string): RehearseError {
  const remedy = REMEDIES.find(([sign]) => sign.test(reason))?.[1];
  return new RehearseError(
    `cannot start the sandbox: ${reason}${remedy ? `\n${remedy}` : ""}`,
  );
}

function tool(name: string, from = "util-linux"): string {
  const path = findProgram(name, { PATH: Deno.env.get("PATH") ?? "" });
  if (path) return path;
  throw unavailable(`${name} is not installed: install ${from}`);
}

/** Those who join the namespaces have every right in them, until this drops it. */
function withoutRights({ uid, gid }: Launch): string[] {
  const setpriv = [tool("setpriv"), "--no-new-privs"];
  if (Deno.uid() !== 0) {
    const ids = [`--map-user=${Deno.uid()}`, `--map-group=${Deno.gid()}`];
    return [tool("unshare"), ...ids, ...setpriv];
  }
  return [
    ...setpriv,
    "--inh-caps=-all",
    `--bounding-set=${ROOT_CAPABILITIES}`,
    ...uid ? [`--reuid=${uid}`, `--regid=${gid ?? uid}`, "--clear-groups"] : [],
  ];
}

function joining(holder: string, launch: Launch): Launch {
  // Under other names until inside, where LD_PRELOAD can do no harm; and not as arguments, which `ps` shows.
  const variables = Object.entries(launch.env).map((pair, at) =>
    [`V${at}`, pair.join("=")] as const
  );
  const enter = `cd "$0" && exec /usr/bin/env -i -- ${
    variables.map(([name]) => `"$${name}"`).join(" ")
  } "$@"`;
  // env would take a program with = in its path for a variable.
  const relay = launch.argv[0].includes("=") ? ["/usr/bin/nice", "-n0"] : [];
  // Only children enter a process namespace. nsenter's own waiting would die of an interrupt.
  const wait = 'trap : INT QUIT; exec 9>&2 2>&-; (exec "$@" 2>&9 9>&-); exit';
  const argv = [
    ...[tool("nsenter"), `--target=${holder}`, "--no-fork"],
    ...["--mount", "--net", "--pid", "--ipc", "--uts"],
    ...Deno.uid() === 0 ? [] : ["--user", "--preserve-credentials"],
    ...["/bin/sh", "-c", wait, "sh", ...withoutRights(launch)],
    ...["/bin/sh", "-c", enter, realPathOf(launch.cwd)],
    ...relay,
    ...launch.argv,
  ];
  return { argv, cwd: "/", env: Object.fromEntries(variables) };
}

async function hold(view: readonly string[]) {
  const ready = Promise.withResolvers<void>();
  let output = "";
  const holder = startOnPipes(
    [
      tool("bwrap", "bubblewrap"),
      // As any other user there, bubblewrap would nest a second namespace, through which none can join.
      ...Deno.uid() === 0 ? [] : ["--unshare-user", "--uid", "0", "--gid", "0"],
      ...["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts"],
      ...["--cap-drop", "ALL", "--as-pid-1", "--info-fd", "2"],
      ...view,
      ...["/bin/sh", "-c", HOLD],
    ],
    { cwd: "/", env: {} },
    (bytes) => {
      output += new TextDecoder().decode(bytes);
      if (/^ready$/m.test(output)) ready.resolve();
    },
  );
  await within(STARTUP_MS, Promise.race([ready.promise, holder.exited]));
  const pid = /"child-pid": (\d+)[^]*^ready$/m.exec(output)?.[1];
  if (pid) return { holder, pid };
  holder.signal("SIGKILL");
  await holder.exited;
  throw unavailable(
    output.replace(/\{[^]*\}/, "").trim() || "bwrap gave no answer",
  );
}

let probed: Promise<void> | undefined;

/** Throws unless a process can be run in a sandbox here, and one can meet these needs. */
export async function requireSandbox(needs?: Needs): Promise<void> {
  await (probed ??= probe());
  if (needs) projectsFor(needs);
}

async function probe(): Promise<void> {
  const host = await openSandbox({ documents: [] });
  const options = { cwd: "/", env: {}, host, timeoutMs: STARTUP_MS };
  const { exitCode, output } = await runProgram(["/bin/sh", "-c", ":"], options)
    .finally(() => host.close());
  if (exitCode !== 0) throw unavailable(output.trim());
}

/** Opens a sandbox for one document; throws if there is none to be had. */
export async function openSandbox(needs: Needs): Promise<Host> {
  if (Deno.build.os !== "linux") throw unavailable("it needs Linux");
  const scratch = scratchFolder();
  try {
    // PostgreSQL's user must pass through it.
    if (Deno.uid() === 0) Deno.chmodSync(scratch.path, 0o711);
    const { holder, pid } = await hold(viewFor(needs, scratch.path));
    let isOpen = true;
    holder.exited.then(() => isOpen = false);
    return {
      isSandbox: true,
      devicesRoot: `/proc/${pid}/root`,
      launch(launch) {
        // Its id may be another process's by now.
        if (!isOpen) throw new RehearseError("the sandbox has ended");
        return joining(pid, launch);
      },
      scratchFolder: () => scratchFolder(scratch.path),
      async close() {
        holder.endInput();
        if (!await within(SHUTDOWN_MS, holder.exited)) holder.signal("SIGKILL");
        await holder.exited;
        await scratch.remove();
      },
    };
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}
