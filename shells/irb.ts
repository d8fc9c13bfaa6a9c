import source from "./irb/driver.rb" with { type: "text" };
import type { Implementation } from "../src/core/adapter/adapter.ts";
import {
  afterPrompt,
  type Notation,
  promptPattern,
} from "../src/core/adapter/notation.ts";
import { folderChangeReader } from "../src/core/model/effects.ts";
import type { LaunchContext, Protocol } from "../src/core/session/driver.ts";
import { LINK, outlineOf, RubyScanner } from "./irb/scanner.ts";
import { irbTolerance } from "./irb/tolerance.ts";
import { handOverOf } from "./repl/hand_over.ts";
import { readWhileOpen } from "./repl/notation.ts";
import { plainEvaluation, replProtocol } from "./repl/protocol.ts";

const notation: Notation = {
  continuation: promptPattern(String.raw`[?"'\`/\]]>|\*`),
  comment: /^#( (?!=>)|$)/,
  read(cursor) {
    const scanner = new RubyScanner();
    return readWhileOpen(
      cursor,
      (line) => scanner.feed(line).isOpen,
      (line) =>
        LINK.test(afterPrompt(line, cursor.prompt) ?? "") ||
        /^\s+&?\.[a-z]/.test(line),
    );
  },
  isEmpty: (command) =>
    command.split("\n").every((line) => /^\s*(#|$)/.test(line)),
  isExit: (command) =>
    /^\s*(exit!?|quit|irb_exit)(\s*\(?\d*\)?)?\s*(#.*)?$/.test(command),
};

function launch(context: LaunchContext): Protocol {
  const driver = `${context.scratchFolder()}/rehearse.rb`;
  Deno.writeTextFileSync(driver, source);
  return replProtocol(context, {
    argv: [...context.adapter.command, "-f", "-r", driver],
    env: context.env,
    // Everything has a value in Ruby, also a loop that is there to print.
    evaluate: plainEvaluation("nil", (output) => output === ""),
  });
}

export const irb: Implementation = {
  install:
    "install it with `apt install ruby` or `brew install ruby`, or set adapters.irb.command",
  sentinel: "say {marker} {status}",
  status: "%s",
  driver: launch,
  notation,
  tolerance: irbTolerance,
  semantics: {
    // With a block, it comes back by itself.
    effectsReader: folderChangeReader(
      /^(Dir\.chdir|FileUtils\.cd)\b(?!.*(\bdo\b|[^#]\{))/m,
    ),
    hasFolderError: (output) => output.includes("(Errno::"),
    goTo: (folder) => `Dir.chdir('${folder.replace(/['\\]/g, "\\$&")}')`,
  },
  paste: { commentMark: "#", scan: outlineOf },
  handOver: handOverOf({
    program: /^irb[\d.]*$/,
    withValue: /^(-[rIE]|--(prompt(-mode)?|back-trace-limit|context-mode))$/,
    withScript: /^-r/,
    banner: /^$/,
    noPrompt: /^(-[hv]|--(help|version))$/,
  }),
};
