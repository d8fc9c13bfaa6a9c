import type { Conduct } from "../../src/adapter/adapter.ts";

const CALLS_CHDIR = /^[^#'"\n]*(?:(['"]).*?\1[^#'"\n]*?){0,9}?\bchdir\(/m;
/** In a definition it does not run yet, and `with` comes back by itself. */
const STAYS = /^(@|def|class|async|with)\b|\blambda\b/;

export const pythonConduct: Conduct = {
  folderChanges: (command) =>
    command.includes("chdir(") && CALLS_CHDIR.test(command) &&
      !STAYS.test(command)
      ? [{ isOptional: /^try\b/.test(command) }]
      : [],
  hasFolderError: (output) => /^\w+Error\b/m.test(output),
  goTo: (folder) => `__import__("os").chdir(${JSON.stringify(folder)})`,
};
