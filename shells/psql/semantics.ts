import type { Semantics } from "../../src/core/adapter/adapter.ts";
import { folderChangeReader } from "../../src/core/adapter/effects.ts";

export const psqlSemantics: Semantics = {
  effectsReader: folderChangeReader(/^\s*\\cd\b/m),
  hasFolderError: (output) => output.includes("\\cd: "),
  goTo: (folder) => `\\cd '${folder.replace(/['\\]/g, "$&$&")}'`,
};
