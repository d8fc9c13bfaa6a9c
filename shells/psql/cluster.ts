import { dirname, join } from "node:path";
import { createHash } from "node:crypto";
import { RehearseError } from "../../src/core/model/errors.ts";
import {
  type Environment,
  inheritedEnvironment,
} from "../../src/core/os/environment.ts";
import { runHelper, runProgram } from "../../src/core/os/program.ts";
import { asScratch } from "../../src/core/os/scratch.ts";
import { statOf } from "../../src/core/os/text_file.ts";
import type { ProgramContext } from "./binaries.ts";

/** Who runs the server, when that is not us: PostgreSQL refuses to run as root. */
type Owner = Pick<Deno.CommandOptions, "uid" | "gid">;

const INITDB_OPTIONS = [
  "--username=postgres",
  "--auth=trust",
  "--encoding=UTF8",
  "--locale=C",
  "--no-sync",
  "--wal-segsize=1",
];

/** The file in a template that says what else it holds. */
const INVENTORY = "rehearse-inventory";

async function mustRun(argv: string[]): Promise<void> {
  const { success, output } = await runHelper(argv);
  if (!success) {
    throw new RehearseError(
      `cannot prepare PostgreSQL: ${argv[0]} failed: ${output}`,
    );
  }
}

/** As root, gives the folder and all in it to `nobody`. */
async function giveToNobody(folder: string): Promise<Owner> {
  if (Deno.uid() !== 0) return {};
  await mustRun(["/bin/sh", "-c", 'command -p chown -R nobody "$0"', folder]);
  const uid = Deno.statSync(folder).uid ?? undefined;
  return { uid, gid: uid };
}

/** Outside the home, which a run leaves unchanged. Anyone can write in /var/tmp, so the folder must be ours alone. */
function defaultCache(): string | undefined {
  const folder = `/var/tmp/rehearse-cache-${Deno.uid()}`;
  try {
    Deno.mkdirSync(folder, { mode: 0o700, recursive: true });
    const { isDirectory, uid, mode } = Deno.lstatSync(folder);
    return isDirectory && uid === Deno.uid() && (mode! & 0o77) === 0
      ? folder
      : undefined;
  } catch {
    return undefined;
  }
}

/** The cached cluster for these binaries; an upgrade gives it a new name. */
function templatePath(binaries: string, env: Environment): string | undefined {
  const cache = env.XDG_CACHE_HOME || defaultCache();
  if (!cache) return undefined;
  const { size, mtime } = Deno.statSync(join(binaries, "postgres"));
  const identity = JSON.stringify([binaries, size, mtime, INITDB_OPTIONS]);
  const hash = createHash("sha256").update(identity).digest("hex");
  return join(cache, "rehearse", `postgres-${hash.slice(0, 16)}`);
}

/** Lists every file with its size and time, which damage changes. Reading them all would double the start. */
function inventory(folder: string): string {
  return [...Deno.readDirSync(folder)].filter(({ name }) => name !== INVENTORY)
    .map(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      if (isDirectory) return `${name}/(${inventory(path)})`;
      const { size, mtime, mode } = Deno.statSync(path);
      return `${name} ${size} ${mtime?.getTime()} ${mode}`;
    }).sort().join("\n");
}

function isIntact(template: string): boolean {
  try {
    return Deno.readTextFileSync(join(template, INVENTORY)) ===
      inventory(template);
  } catch {
    return false;
  }
}

/** Copies the template if it is as it was saved, and otherwise clears its place. */
async function copyTemplate(template: string, data: string): Promise<boolean> {
  if (!statOf(template)) return false;
  const copying = runHelper(["/bin/cp", "-R", template, data]);
  const isUsable = isIntact(template);
  if ((await copying).success && isUsable) return true;
  if (!isIntact(template)) await asScratch(template).remove();
  return false;
}

/** Publishes a copy by renaming it, so that a run which races this one sees all of it or none. */
async function saveTemplate(data: string, template: string): Promise<void> {
  const draft = asScratch(`${template}.${crypto.randomUUID()}`);
  try {
    Deno.mkdirSync(dirname(template), { recursive: true });
    await mustRun(["/bin/cp", "-R", data, draft.path]);
    Deno.writeTextFileSync(join(draft.path, INVENTORY), inventory(draft.path));
    Deno.renameSync(draft.path, template);
  } catch {
    // Another run won the race, or the cache cannot be written: that costs only time.
  }
  await draft.remove();
}

/** Makes an empty cluster in `folder/data`, from the cached template if there is one. */
export async function createCluster(
  folder: string,
  binaries: string,
  { env, host }: ProgramContext,
): Promise<Owner> {
  const data = join(folder, "data");
  // A page in a sandbox must not choose where rehearse writes outside it.
  const template = templatePath(
    binaries,
    host.isSandbox ? inheritedEnvironment() : env,
  );
  if (template && await copyTemplate(template, data)) {
    Deno.chmodSync(data, 0o700);
    return await giveToNobody(folder);
  }
  await mustRun(["/bin/rm", "-rf", data]);
  const owner = await giveToNobody(folder);
  const { exitCode, output } = await runProgram(
    [join(binaries, "initdb"), ...INITDB_OPTIONS, data],
    {
      cwd: folder,
      env: { ...env, TZ: "UTC", LC_ALL: "C" },
      host,
      timeoutMs: 120_000,
      ...owner,
    },
  );
  if (exitCode !== 0) {
    const user = owner.uid ? " as the user nobody" : "";
    throw new RehearseError(
      `cannot prepare PostgreSQL: initdb failed${user}: ${output.trim()}`,
    );
  }
  if (template) await saveTemplate(data, template);
  return owner;
}
