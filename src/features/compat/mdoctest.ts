/** `compat: mdoctest`: pages are read and run as mdoctest 0.9.0 does it. */
import { dirname, resolve } from "node:path";
import { inMode, pythonNotation } from "../../../shells/python/notation.ts";
import { pythonDriver } from "../../../shells/python/protocol.ts";
import { pythonTolerance, restyle } from "../../../shells/python/tolerance.ts";
import type { ResolvedAdapter } from "../../core/adapter/adapter.ts";
import {
  afterPrompt,
  consecutive,
  type Notation,
} from "../../core/adapter/notation.ts";
import type { Settings } from "../../core/config/settings.ts";
import { inheritedEnvironment } from "../../core/os/environment.ts";
import type { Profile, ReadContext } from "../../core/read/context.ts";
import type { RunStep } from "../../core/read/steps.ts";
import source from "./mdoctest/mdoctest_driver.py" with { type: "text" };
import { adapt, stepsOf } from "./mdoctest/reading.ts";

/** A `> ` line straight after a command belongs to it, complete or not. */
function withGreedyContinuation(notation: Notation): Notation {
  return {
    ...notation,
    read(cursor) {
      const { source, inputLines } = notation.read(cursor);
      const typed = source.split("\n");
      for (let at = cursor.start + inputLines.length;; at++) {
        const rest = afterPrompt(cursor.lines[at], cursor.continuation);
        if (!rest) return consecutive(cursor.start, typed);
        typed.push(rest);
      }
    },
  };
}

const changesUnder = (
  { workdir }: Settings,
): Record<string, Partial<ResolvedAdapter>> => ({
  // The shells read `!` and `#` as in a script.
  bash: { init: "set +H" },
  zsh: { init: "setopt interactive_comments no_bang_hist" },
  python: {
    notation: {
      ...pythonNotation,
      blankLineEndsOutput: true,
      skipReason: undefined,
    },
    tolerance: {
      ...pythonTolerance,
      restyle: (changes) => restyle(changes, true),
    },
    driver: pythonDriver("MdoctestRepl", source),
    // Imported modules and the working folder carry over; only names are forgotten.
    blockReset: inMode("reset", ""),
    ...(workdir === "auto" || workdir === "here") && { folder: Deno.cwd() },
  },
});

/** A program runs beside its page, wherever the setups work, and is skipped if it is missing. */
function asProgram(step: RunStep, { path, settings }: ReadContext): RunStep {
  const { scope, command: [program] } = step;
  if (!program) return step;
  const folder = settings.workdir === "auto"
    ? settings.cwd ?? dirname(resolve(path))
    : undefined;
  const required = folder && program.includes("/")
    ? resolve(folder, program)
    : program;
  const requires = [...scope.requires, required];
  return { ...step, folder, scope: { ...scope, requires } };
}

export const profile: Profile = {
  preset: {
    isolate: "block",
    match: "mdoctest",
    "exit-codes": "ignore",
    home: "real",
  },
  worksInPlace: true,
  keepsSetupsApart: true,
  environment: () => ({ TERM: "dumb", ...inheritedEnvironment() }),
  adapter: (adapter, settings) => ({
    ...adapter,
    ...adapter.isShell &&
      { notation: withGreedyContinuation(adapter.notation) },
    ...changesUnder(settings)[adapter.name],
  }),
  blocks: adapt,
  stepsOf,
  steps: (steps, context) =>
    steps.flatMap((step) => {
      if (step.kind === "run") return asProgram(step, context);
      if (step.kind === "setup" || step.kind === "teardown") {
        return { ...step, mayFail: true };
      }
      const isEmpty = step.kind === "command" &&
        step.opening?.adapter.notation.isEmpty(step.text);
      return isEmpty ? [] : step;
    }),
};
