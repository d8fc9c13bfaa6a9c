/**
 * Finds changed files by their ctime, which no program can set back. `find` does the walk, since it is
 * ten times as quick as one in JavaScript, and Deno 1 does not give a file's ctime.
 */
import { dirname } from "node:path";
import { RehearseError } from "../../core/model/errors.ts";
import { findProgram } from "../../core/os/program.ts";
import { delay } from "../../core/os/wait.ts";

const FIND = findProgram("find", { PATH: `/usr/bin:${Deno.env.get("PATH")}` });

/** `isComplete` is false if a folder could not be read, or a name is not UTF-8. */
async function find(stamp: string, args: readonly string[]) {
  if (!FIND) {
    throw new RehearseError("a copy needs the program find: install findutils");
  }
  const { success, stdout } = await new Deno.Command(FIND, {
    args: [...args, "-cnewer", stamp, "-print0"],
    clearEnv: true,
    stdin: "null",
    stderr: "null",
  }).output();
  const text = new TextDecoder().decode(stdout);
  const isComplete = success && !text.includes("\ufffd");
  return { paths: text.split("\0").slice(0, -1), isComplete };
}

/**
 * What was made, written, renamed or given another mode since the stamp. A deletion changes its folder.
 * In a `shallow` folder, only its own entries are looked at.
 */
export async function changesSince(
  stamp: string,
  folders: readonly string[],
  shallow: ReadonlySet<string> = new Set(),
) {
  const pruning = [...shallow].filter((folder) => !shallow.has(dirname(folder)))
    .map((folder) => folder.replace(/[*?[\\]/g, "\\$&"))
    .flatMap((pattern) => ["-path", pattern, "-prune", "-o"]);
  const found = await find(stamp, [...folders, ...pruning]);
  if (shallow.size === 0) return found;
  const { paths } = await find(stamp, [...shallow, "-maxdepth", "1"]);
  return { ...found, paths: found.paths.concat(paths) };
}

/** Gives a file the file system's own time, and returns that. */
function touch(path: string): number {
  // On ext4, a file that is emptied first is flushed to the disk.
  Deno.writeTextFileSync(path, ".", { append: true });
  return Deno.statSync(path).mtime!.getTime();
}

/** Writes a stamp, and waits until the file system's clock has ticked, so that any later change is newer. */
export async function writeStamp(stamp: string): Promise<void> {
  const time = touch(stamp);
  while (touch(`${stamp}.probe`) <= time) await delay(1);
}
