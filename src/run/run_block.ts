import { join } from "node:path";
import { because } from "../model/cause.ts";
import { causeOf, RehearseError } from "../model/errors.ts";
import { findProgram, runProgram } from "../os/program.ts";
import { shellQuote } from "../os/quote.ts";
import { asScratch, randomMarker, requireFolder } from "../os/scratch.ts";
import { readText, statOf } from "../os/text_file.ts";
import type { RunStep } from "../read/steps.ts";
import { type Outcome, uncompared } from "./outcome.ts";
import { midwayFailure } from "./scripts.ts";
import type { SessionPool } from "./session_pool.ts";

/** A shell's block, made to stop at a failure or to write its status to `note`. The line numbers stay. */
function watched({ text, owner, scope }: RunStep, note: string): string {
  const shell = owner?.conduct?.shell;
  const mode = scope.settings["exit-codes"];
  if (!shell || mode === "ignore") return text;
  const prefix = mode === "strict"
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
  const { confinesSetups, skipsMissingPrograms, workdir, timeout } =
    step.scope.settings;
  const cwd = confinesSetups && workdir === "auto"
    ? requireFolder(workspace.home)
    : await pool.baseOf(step) ?? workspace.folder();
  const env = {
    PYTHONUNBUFFERED: "1",
    ...await pool.environment(),
    PWD: cwd,
    ...step.owner?.env,
  };
  const [program] = step.command;
  if (!findProgram(program, env, cwd)) {
    if (skipsMissingPrograms) {
      return {
        step,
        status: "skipped",
        cause: because(`${program} is not installed`),
      };
    }
    throw new RehearseError(
      `cannot find ${program}, which runs this block: install it, or add requires=${program} to the directive`,
    );
  }
  const file = asScratch(join(cwd, randomMarker() + step.extension));
  const note = join(workspace.notesFolder(), randomMarker());
  try {
    try {
      Deno.writeTextFileSync(file.path, watched(step, note));
    } catch (error) {
      throw new RehearseError(
        `cannot write this block into ${cwd}: ${causeOf(error)}`,
      );
    }
    const argv = [...step.command, file.path];
    const ending = await runProgram(argv, {
      cwd,
      env,
      host: workspace.host,
      timeoutMs: timeout * 1000,
      signal,
    });
    if (ending.cause) return uncompared(step, "error", ending);
    if (ending.exitCode !== 0) {
      const cause = because(
        `the block failed when run with ${step.command.join(" ")}`,
      );
      return uncompared(step, "failed", { ...ending, cause });
    }
    const warning = statOf(note) && midwayFailure(readText(note).trim());
    return { ...uncompared(step, "passed", ending), warning };
  } finally {
    await file.remove();
  }
}
