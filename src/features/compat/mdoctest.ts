import { dirname, resolve } from "node:path";
import { inheritedEnvironment } from "../../core/os/environment.ts";
import type { Profile, ReadContext } from "../../core/read/context.ts";
import {
  adapterNameOf,
  type RunStep,
  type Step,
} from "../../core/read/steps.ts";
import { asInMdoctest } from "./mdoctest/adapters.ts";
import { adapt, stepsOf } from "./mdoctest/reading.ts";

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
  environment: () => ({ TERM: "dumb", ...inheritedEnvironment() }),
  adapter: asInMdoctest,
  blocks: adapt,
  stepsOf,
  steps: (steps, context) =>
    steps.flatMap((step): Step | [] => {
      if (step.kind === "run") return asProgram(step, context);
      if (step.kind === "setup" || step.kind === "teardown") {
        return { ...step, mayFail: true };
      }
      const isEmpty = step.kind === "command" &&
        step.opening?.adapter.notation.isEmpty(step.text);
      return isEmpty ? [] : step;
    }),
  // A setup prepares only the blocks of its own interpreter.
  preparations: (preparations, examples) =>
    preparations.filter((step) =>
      step.kind === "file" ||
      examples.some((each) => adapterNameOf(each) === adapterNameOf(step))
    ),
};
