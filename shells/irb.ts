import type { Implementation } from "../src/core/adapter/adapter.ts";
import { folderChangeReader } from "../src/core/adapter/effects.ts";
import { irbNotation } from "./irb/notation.ts";
import { RubyScanner } from "./irb/scanner.ts";
import { irbTolerance } from "./irb/tolerance.ts";
import { handOverOf } from "./repl/hand_over.ts";
import { scanBlock } from "./repl/scanner.ts";

export const irb: Implementation = {
  install:
    "install it with `apt install ruby` or `brew install ruby`, or set adapters.irb.command",
  sentinel: "say {marker} {status}",
  status: "%s",
  "startup-timeout": 30,
  driver: async (context) => (await import("./irb/launch.ts")).launch(context),
  notation: irbNotation,
  tolerance: irbTolerance,
  semantics: {
    // With a block, it comes back by itself.
    effectsReader: folderChangeReader(
      /^(Dir\.chdir|FileUtils\.cd)\b(?!.*(\bdo\b|[^#]\{))/m,
    ),
    hasFolderError: (output) => output.includes("(Errno::"),
    goTo: (folder) => `Dir.chdir('${folder.replace(/['\\]/g, "\\$&")}')`,
  },
  paste: {
    commentMark: "#",
    scan: (lines) => scanBlock(new RubyScanner(), lines),
  },
  handOver: handOverOf({
    program: /^irb[\d.]*$/,
    withValue: /^(-[rIE]|--(prompt(-mode)?|back-trace-limit|context-mode))$/,
    withScript: /^-r/,
    banner: /^$/,
    noPrompt: /^(-[hv]|--(help|version))$/,
  }),
};
