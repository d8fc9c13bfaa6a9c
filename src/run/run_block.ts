import { join } from "node:path";
import type { RunStep } from "../read/steps.ts";
import { causeOf, RehearseError } from "../model/errors.ts";
import { randomMarker } from "../session/marks.ts";
import { findProgram, runProgram } from "../os/program.ts";
import { asScratch, requireFolder } from "../os/scratch.ts";
import type { Environment } from "../session/driver.ts";
import { shellQuote } from "../session/template.ts";
import { readText, statOf } from "../os/text_file.ts";
import { runResult } from "./outcome.ts";
import { midwayFailure } from "./scripts.ts";
import { type CommandResult, resultOf } from "../report/results.ts";
import type { Workspace } from "./workspace.ts";

/** A shell's block, made to stop at a failure or to write its status to `note`. The line numbers stay. */
function watched({ text, shell, scope }: RunStep, note: string): string {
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
  workspace: Workspace,
  variables: Environment,
  signal: AbortSignal,
): Promise<CommandResult> {
  const { compat, workdir, timeout } = step.scope.settings;
  // mdoctest's setups do not move these blocks to another folder.
  const cwd = compat && workdir === "auto"
    ? requireFolder(workspace.home)
    : await workspace.folder();
  const env = {
    PYTHONUNBUFFERED: "1",
    ...variables,
    PWD: cwd,
    ...step.env,
  };
  const [program] = step.command;
  if (!findProgram(program, env, cwd)) {
    if (compat) {
      return resultOf(step, "skipped", {
        reason: `${program} is not installed`,
      });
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
    const result = runResult(
      step,
      await runProgram(argv, { cwd, env, timeoutMs: timeout * 1000, signal }),
    );
    return result.status === "passed" && statOf(note)
      ? { ...result, warning: midwayFailure(readText(note).trim()) }
      : result;
  } finally {
    await file.remove();
  }
}
