import type { Semantics } from "../../src/core/adapter/adapter.ts";
import { stripStrings } from "../../src/core/model/strings.ts";
import { quotedInPython } from "./scanner.ts";

const CALL = /\b\w+(?=\()/g;
/** In a definition it does not run yet, and `with` comes back by itself. */
const STAYS = /^(@|def|class|async|with)\b|\blambda\b/;
const NO_EFFECTS = { folderChanges: [] };

export const pythonSemantics: Semantics = {
  effectsReader() {
    const changers = new Set(["chdir"]);
    return (command) => {
      // Most commands call nothing that matters, and need no scan.
      if (!command.match(CALL)?.some((name) => changers.has(name))) {
        return NO_EFFECTS;
      }
      const { code } = stripStrings(command, quotedInPython);
      const calls: string[] = code.match(CALL) ?? [];
      const changes = calls.some((name) => changers.has(name));
      const defined = changes && /^def (\w+)/m.exec(code)?.[1];
      if (defined) changers.add(defined);
      return {
        folderChanges: changes && !STAYS.test(code)
          ? [{ isOptional: /^try\b/.test(code) }]
          : [],
      };
    };
  },
  hasFolderError: (output) => /^\w+Error\b/m.test(output),
  goTo: (folder) => `__import__("os").chdir(${JSON.stringify(folder)})`,
};
