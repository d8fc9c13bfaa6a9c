import type { Implementation } from "../src/adapter/adapter.ts";
import { folderChangeReader } from "../src/adapter/effects.ts";
import { nodeNotation } from "./node/notation.ts";
import { JavaScriptScanner } from "./node/scanner.ts";
import { nodeTolerance } from "./node/tolerance.ts";
import { handOverOf } from "./repl/hand_over.ts";
import { scanBlock } from "./repl/scanner.ts";

export const node: Implementation = {
  install:
    "install it with `apt install nodejs` or `brew install node`, or set adapters.node.command",
  sentinel: "say {marker} {status}",
  status: "%s",
  "startup-timeout": 30,
  driver: async (context) => (await import("./node/launch.ts")).launch(context),
  notation: nodeNotation,
  tolerance: nodeTolerance,
  semantics: {
    effectsReader: folderChangeReader(/^process\.chdir\(/m),
    hasFolderError: (output) => /^Uncaught\b/m.test(output),
    goTo: (folder) => `process.chdir(${JSON.stringify(folder)})`,
  },
  paste: {
    commentMark: "//",
    scan: (lines) => scanBlock(new JavaScriptScanner(), lines),
  },
  handOver: handOverOf({
    program: /^node(js)?$/,
    withValue: /^(-[rC]|--(require|import|conditions|env-file))$/,
    withScript: /^(-r|--(require|import)(=.*)?)$/,
    banner: /^(Welcome to Node\.js|Type "\.help")/,
    noPrompt:
      /^(-[cehpv]+|--(check|completion-bash|eval|help|print|run|test|v8-options|version|watch))$/,
  }),
};
