import { inheritedEnvironment, without } from "./environment.ts";

/** Where a copy's push goes in place of the project's remote. git prints it in its error, and in `git remote -v`. */
export const NO_PUSH = "/dev/null/a-scratch-copy-cannot-push/";

/** What git prints in this folder; undefined if it fails, or is not installed. */
export function askGit(folder: string, ...args: string[]): string | undefined {
  // A hook's GIT_DIR and GIT_INDEX_FILE may be relative, or belong to another repository.
  const env = without(inheritedEnvironment(), /^GIT_(?!CONFIG|EXEC_PATH)/);
  try {
    const { success, stdout } = new Deno.Command("git", {
      args: ["-c", "core.fsmonitor=", ...args],
      cwd: folder,
      clearEnv: true,
      env,
    }).outputSync();
    return success ? new TextDecoder().decode(stdout) : undefined;
  } catch {
    return undefined;
  }
}
