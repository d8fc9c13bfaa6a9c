import { basename, join } from "node:path";
import { UNBUFFERED } from "../../../shells/variables.ts";
import { checksStatus, isStrict } from "../match/observation.ts";
import { causeOf, RehearseError } from "../model/errors.ts";
import { findProgram, runProgram } from "../os/program.ts";
import { shellQuote } from "../os/quote.ts";
import { asScratch, randomMarker, requireFolder } from "../os/scratch.ts";
import { readText, statOf } from "../os/text_file.ts";
import type { RunStep } from "../read/steps.ts";
import type { Outcome } from "../judge/outcome.ts";
import { midwayWarning } from "./scripts.ts";
import type { SessionPool } from "./session_pool.ts";

/** A shell's block, made to stop at a failure or to write its status to `note`. The line numbers stay. */
function watched(
  { owner, scope }: RunStep,
  text: string,
  note: string,
): string {
  const shell = owner?.semantics?.shell;
  if (!shell || !checksStatus(scope.settings)) return text;
  const prefix = isStrict(scope.settings)
    ? "set -e"
    : shell.onFailure(`echo $? >|${shellQuote(note)}`);
  return prefix ? `${prefix}; ${text}` : text;
}

/** Runs a whole block as a program, from a file in the working folder so that its imports resolve there. */
export async function runBlock(
  step: RunStep,
  pool: SessionPool,
  signal: AbortSignal,
): Promise<Outcome> {
  const { workspace } = pool;
  const { timeout, stderr } = step.scope.settings;
  const cwd = step.folder
    ? requireFolder(step.folder)
    : await pool.baseOf(step) ?? workspace.folder();
  const env = {
    ...UNBUFFERED,
    ...await pool.environment(),
    PWD: cwd,
    ...step.owner?.env,
  };
  const [program] = step.command;
  if (!findProgram(program, env, cwd)) {
    throw new RehearseError(
      `cannot find ${program}, which runs this block: install it, or add requires=${program} to the directive`,
    );
  }
  const file = asScratch(join(cwd, randomMarker() + step.extension));
  const note = join(workspace.notesFolder(), randomMarker());
  try {
    try {
      Deno.writeTextFileSync(
        file.path,
        watched(step, pool.judge.bindings.substitute(step.text), note),
      );
    } catch (error) {
      throw new RehearseError(
        `cannot write this block into ${cwd}: ${causeOf(error)}`,
      );
    }
    const errors = stderr === "ignore" && step.rules.match !== "ignore" &&
      `${note}.errors`;
    const argv = [
      ...errors ? ["/bin/sh", "-c", 'exec "$@" 2>"$0"', errors] : [],
      ...step.command,
      file.path,
    ];
    const ending = await runProgram(argv, {
      cwd,
      env,
      host: workspace.host,
      timeoutMs: timeout * 1000,
      signal,
    });
    // A warning or a traceback names the file, whose own name differs in each run.
    const name = `block${step.extension}`;
    const outcome = pool.judge.outcomeOf(step, {
      ...ending,
      output: ending.output.replaceAll(file.path, name)
        .replaceAll(basename(file.path), name),
      ...errors && { errors: Deno.readTextFileSync(errors) },
    });
    return outcome.status === "passed" && statOf(note)
      ? { ...outcome, warning: midwayWarning(readText(note).trim()) }
      : outcome;
  } finally {
    await file.remove();
  }
}
