import { inheritedEnvironment, without } from "./environment.ts";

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
