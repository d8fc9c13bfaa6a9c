/**
 * Finds changed files by their ctime, which no program can set back. `find` does the walk, since it is
 * ten times as quick as one in JavaScript, and Deno 1 does not give a file's ctime.
 */
import { causeOf, RehearseError } from "../../model/errors.ts";

export interface Changes {
  readonly paths: readonly string[];
  /** False if a folder could not be read, or a name is not UTF-8. */
  readonly isComplete: boolean;
}

/** What was made, written, renamed or given another mode since the stamp. A deletion changes its folder. */
export async function changesSince(
  stamp: string,
  folders: readonly string[],
): Promise<Changes> {
  let result: Deno.CommandOutput;
  try {
    result = await new Deno.Command("find", {
      args: [...folders, "-cnewer", stamp, "-print0"],
      cwd: "/",
      clearEnv: true,
      env: { PATH: `/usr/bin:/bin:${Deno.env.get("PATH")}` },
      stdin: "null",
      stderr: "null",
    }).output();
  } catch (error) {
    throw new RehearseError(
      `cannot run find, which a copy needs (install findutils): ${
        causeOf(error)
      }`,
    );
  }
  const text = new TextDecoder().decode(result.stdout);
  return {
    paths: text.split("\0").slice(0, -1),
    isComplete: result.success && !text.includes("\ufffd"),
  };
}

/** Writes a stamp, and waits until the file system's clock has ticked, so that any later change is newer. */
export async function writeStamp(stamp: string): Promise<void> {
  const probe = `${stamp}.probe`;
  Deno.writeTextFileSync(stamp, "now");
  while (true) {
    Deno.writeTextFileSync(probe, "now");
    const { paths, isComplete } = await changesSince(stamp, [probe]);
    if (paths.length > 0) return;
    if (!isComplete) throw new Error("find does not know -cnewer");
  }
}
