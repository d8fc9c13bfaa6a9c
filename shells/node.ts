import type { Implementation } from "../src/core/adapter/adapter.ts";
import { folderChangeReader } from "../src/core/model/effects.ts";
import { isLiteral } from "../src/core/match/value/parse.ts";
import { crashKeys, saysThrows } from "./node/errors.ts";
import { advise } from "./node/advice.ts";
import { JAVASCRIPT } from "./node/literals.ts";
import { nodeNotation } from "./node/notation.ts";
import { outlineOf } from "./node/outline.ts";
import { formsFor, switchesFor } from "./node/results.ts";
import { loadParser } from "./node/syntax.ts";
import { nodeTolerance, pastedTolerance } from "./node/tolerance.ts";
import { handOverOf } from "./repl/hand_over.ts";

export const node: Implementation = {
  install:
    "install it with `apt install nodejs` or `brew install node`, or set adapters.node.command",
  sentinel: "say {marker} {status}",
  // The true status comes with the rest of the driver's answer.
  status: "0",
  driver: async (context) =>
    (await import("./node/protocol.ts")).launch(context),
  loadParser,
  notation: nodeNotation,
  tolerance: nodeTolerance,
  crashKeys,
  switchesFor,
  formsFor,
  semantics: {
    effectsReader: folderChangeReader(/^process\.chdir\(/m),
    hasFolderError: (output) => /^Uncaught\b/m.test(output),
    goTo: (folder) => `process.chdir(${JSON.stringify(folder)})`,
  },
  paste: {
    commentMark: "//",
    scan: outlineOf,
    isUnit: true,
    nothing: "undefined",
    tolerance: pastedTolerance,
    isLiteral: (text) => isLiteral(text, JAVASCRIPT),
    showsError: saysThrows,
  },
  variants: { jsdoc: { isOptIn: false } },
  advise,
  handOver: handOverOf({
    program: /^node(js)?$/,
    withValue: /^(-[rC]|--(require|import|conditions|env-file))$/,
    withScript: /^(-r|--(require|import)(=.*)?)$/,
    banner: /^(Welcome to Node\.js|Type "\.help")/,
    noPrompt:
      /^(-[cehpv]+|--(check|completion-bash|eval|help|print|run|test|v8-options|version|watch))$/,
  }),
};
