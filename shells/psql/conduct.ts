import type { Conduct } from "../../src/adapter/adapter.ts";

export const psqlConduct: Conduct = {
  folderChanges: (command) => /^\s*\\cd\b/m.test(command) ? [{}] : [],
  hasFolderError: (output) => output.includes("\\cd: "),
  goTo: (folder) => `\\cd '${folder.replace(/['\\]/g, "$&$&")}'`,
};
