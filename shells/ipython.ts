import source from "./ipython/ipython_config.py" with { type: "text" };
import type { Implementation } from "../src/core/adapter/adapter.ts";
import { type Notation, promptPattern } from "../src/core/adapter/notation.ts";
import { without } from "../src/core/os/environment.ts";
import type { LaunchContext, Protocol } from "../src/core/session/driver.ts";
import { ipythonTolerance } from "./ipython/tolerance.ts";
import { pythonNotation } from "./python/notation.ts";
import { pythonSemantics } from "./python/semantics.ts";
import { unwatchedPasting } from "./python/paste.ts";
import { handOverOf } from "./repl/hand_over.ts";
import { readContinued } from "./repl/notation.ts";
import { plainEvaluation, replProtocol } from "./repl/protocol.ts";
import { errorBlockKeys } from "./python/tolerance.ts";

const notation: Notation = {
  continuation: promptPattern(String.raw` *\.{3,}:`),
  comment: pythonNotation.comment,
  findQuoted: pythonNotation.findQuoted,
  read(cursor) {
    const typed = readContinued(cursor);
    // Pages copied from a notebook have no prompts on a cell's later lines.
    const mayGoOnBare = !/\n|^[%!?]|= *[%!]/.test(typed.source);
    return mayGoOnBare ? pythonNotation.read(cursor) : typed;
  },
  isEmpty: pythonNotation.isEmpty,
  isExit: (command) => /^(exit|quit)(\(.*\))?\s*(#.*)?$/.test(command),
};

function launch(context: LaunchContext): Protocol {
  const IPYTHONDIR = context.scratchFolder();
  Deno.mkdirSync(`${IPYTHONDIR}/profile_default`);
  Deno.writeTextFileSync(
    `${IPYTHONDIR}/profile_default/ipython_config.py`,
    source,
  );
  return replProtocol(context, {
    argv: context.adapter.command,
    env: { ...without(context.env, /^PYTHON(INSPECT|STARTUP)$/), IPYTHONDIR },
    evaluate: plainEvaluation("None", () => true),
  });
}

export const ipython: Implementation = {
  install:
    "install it with `pip install ipython`, or set adapters.ipython.command",
  sentinel: "say {marker} {status}",
  status: "%s",
  driver: launch,
  notation,
  tolerance: ipythonTolerance,
  errorBlockKeys,
  semantics: {
    ...pythonSemantics,
    effectsReader() {
      const read = pythonSemantics.effectsReader();
      // A %cd that fails only prints its error.
      return (command) =>
        /^%?cd +[^\s=]/m.test(command)
          ? { folderChanges: [{ isOvertaken: true }] }
          : read(command);
    },
    hasFolderError: (output) => /^(\[Errno \d+\]|\w+Error\b)/m.test(output),
  },
  paste: unwatchedPasting,
  handOver: handOverOf({
    program: /^ipython3?$/,
    withValue: /^--(ext|colors|gui|matplotlib|pylab)$/,
    // The driver is the default profile's config, which the last three would pass by.
    noPrompt:
      /^(-[chmV]|--(help(-all)?|version|quick|profile(-dir)?|ipython-dir))$/,
    afterScript: "-i",
    withScript: /^-i$/,
    banner: /^(I?Python (\d|\.\.\.)|Type ['"]copyright|Tip: |$)/,
  }),
};
