/** What a run tells GitHub Actions. */
import { causeOf } from "../core/model/errors.ts";
import { annotationsFor, stepSummary } from "../report/github.ts";
import type { FileResult } from "../report/results.ts";
import { printWarning, type Stream, write } from "./output.ts";

/** A patch must stay as it is, so the runner is told to take no line of it for a command. */
export function guarded(patch: string): string {
  if (!/^\s*::|##\[/m.test(patch)) return patch;
  const token = crypto.randomUUID();
  // git apply passes over text before and after a patch.
  return `::stop-commands::${token}\n${patch}::${token}::\n`;
}

export function annotate(file: FileResult, stream: Stream): void {
  const root = Deno.env.get("GITHUB_WORKSPACE") || ".";
  for (const line of annotationsFor(file, root)) write(stream, `${line}\n`);
}

export function appendStepSummary(files: readonly FileResult[]): void {
  const path = Deno.env.get("GITHUB_STEP_SUMMARY");
  try {
    if (path) {
      Deno.writeTextFileSync(path, stepSummary(files), { append: true });
    }
  } catch (error) {
    const cause = causeOf(error);
    printWarning(`cannot write the step's summary to ${path}: ${cause}`);
  }
}
