import type { Semantics } from "../../src/adapter/adapter.ts";
import { folderChangeReader } from "../../src/adapter/effects.ts";

export const psqlSemantics: Semantics = {
  effectsReader: folderChangeReader(/^\s*\\cd\b/m),
  hasFolderError: (output) => output.includes("\\cd: "),
  goTo: (folder) => `\\cd '${folder.replace(/['\\]/g, "$&$&")}'`,
};
