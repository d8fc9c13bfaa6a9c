import type { Semantics } from "../../src/core/adapter/adapter.ts";
import { stripStrings } from "../../src/core/model/strings.ts";
import { quotedInPython } from "./scanner.ts";

const CALL = /\b\w+(?=\()/g;
/** In a definition it does not run yet, and `with` comes back by itself. */
const STAYS = /^(@|def|class|async|with)\b|\blambda\b/;
const WRITES =
  /^(open|write\w*|save\w*|dump|to_\w+|export\w*|download\w*|urlretrieve|extract\w*|touch|mkdir|makedirs|remove\w*|unlink|rmdir|rmtree|rename|move|copy(2|file|tree)|system|run|(check_)?call|Popen)$/;

export const pythonSemantics: Semantics = {
  effectsReader() {
    const changers = new Set(["chdir"]);
    return (command) => {
      // Most commands call nothing that matters, and need no scan.
      const matters = (name: string) => changers.has(name) || WRITES.test(name);
      const code = command.match(CALL)?.some(matters)
        ? stripStrings(command, quotedInPython).code
        : "";
      const calls: string[] = code.match(CALL) ?? [];
      const changes = calls.some((name) => changers.has(name));
      const defined = changes && /^def (\w+)/m.exec(code)?.[1];
      if (defined) changers.add(defined);
      return {
        folderChanges: changes && !STAYS.test(code)
          ? [{ isOptional: /^try\b/.test(code) }]
          : [],
        mayWrite: calls.some((name) => WRITES.test(name)),
      };
    };
  },
  hasFolderError: (output) => /^\w+Error\b/m.test(output),
  goTo: (folder) => `__import__("os").chdir(${JSON.stringify(folder)})`,
};
