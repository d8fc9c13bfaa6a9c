import { RehearseError } from "../model/errors.ts";
import type { FileResult } from "../report/results.ts";
import { updated, withKnown, withoutFixed } from "./baseline.ts";
import type { Project } from "./project.ts";
import { type ProjectRunOptions, runProject } from "./run_project.ts";

export interface BaselineOptions extends ProjectRunOptions {
  /** Records the failures of this run as the known ones. */
  readonly updatesBaseline?: boolean;
}

/** Runs a project, and tells its known failures from new ones. */
export async function runWithBaseline(
  project: Project,
  options: BaselineOptions,
): Promise<FileResult[]> {
  const { updatesBaseline, force, signal, onFile } = options;
  if (project.baseline === undefined) {
    if (!updatesBaseline) return await runProject(project, options);
    throw new RehearseError(
      "--update-baseline needs a file: add `baseline: rehearse.baseline.json` to rehearse.yaml",
    );
  }
  const { BaselineFile } = await import("./baseline_file.ts");
  const baseline = new BaselineFile(project.baseline, updatesBaseline && force);
  const files: FileResult[] = [];
  let isChanged = updatesBaseline;
  await runProject(project, {
    ...options,
    knownIn: (path) => baseline.entriesOf(path),
    onFile(file) {
      const { path, commands, error } = file;
      const before = baseline.entriesOf(path);
      // A file that did not run to its end says nothing of its later entries.
      const isWhole = error === undefined && !signal?.aborted;
      const entries = updatesBaseline && isWhole
        ? updated(before, commands)
        : withoutFixed(before, commands);
      isChanged ||= entries.length !== before.length;
      baseline.set(path, entries);
      const judged = { ...file, commands: withKnown(commands, entries) };
      files.push(judged);
      onFile?.(judged);
    },
  });
  if (isChanged && !(updatesBaseline && signal?.aborted)) await baseline.save();
  return files;
}
