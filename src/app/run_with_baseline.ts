import { RehearseError } from "../core/model/errors.ts";
import type { FileResult } from "../report/results.ts";
import { type Project, requireWholeFiles } from "./project.ts";
import { type ProjectRunOptions, runProject } from "./run_project.ts";

export interface BaselineRunOptions extends ProjectRunOptions {
  /** Takes every failure of this run for a known one. */
  readonly updatesBaseline?: boolean;
}

/** Runs a project, and tells its known failures from new ones. */
export async function runWithBaseline(
  project: Project,
  options: BaselineRunOptions,
): Promise<FileResult[]> {
  const { updatesBaseline, force, signal, onFile, onNotice } = options;
  if (updatesBaseline) requireWholeFiles(project, "--update-baseline");
  if (project.baseline === undefined) {
    if (!updatesBaseline) return await runProject(project, options);
    throw new RehearseError(
      "--update-baseline needs a file: add `baseline: rehearse.baseline.json` to rehearse.yaml",
    );
  }
  const { BaselineFile } = await import("../features/baseline/file.ts");
  const { updated, withKnown } = await import(
    "../features/baseline/results.ts"
  );
  const { KnownFailures } = await import(
    "../features/baseline/known_failures.ts"
  );
  const baseline = new BaselineFile(project.baseline, updatesBaseline && force);
  const files: FileResult[] = [];
  let isOutdated = baseline.isVersion1;
  await runProject(project, {
    ...options,
    // A baseline that is not written yet does not say that anything has passed.
    knownFailuresOf: baseline.exists || updatesBaseline
      ? (documents) =>
        new KnownFailures(
          documents,
          (path) => baseline.entriesOf(path),
          updatesBaseline,
        )
      : undefined,
    onFile(file) {
      const { path, commands, error } = file;
      const fixed = commands.flatMap(({ status, baselineMatch }) =>
        status === "fixed" && baselineMatch?.excuse || []
      );
      // A file that did not run to its end says nothing of its later entries.
      if (updatesBaseline && error === undefined) {
        baseline.set(path, updated(commands));
      } else if (fixed.length > 0) baseline.drop(path, fixed);
      isOutdated ||= commands.some(({ baselineMatch }) =>
        baselineMatch?.excuse && !baselineMatch.excuse.kind
      );
      const judged = { ...file, commands: withKnown(commands) };
      files.push(judged);
      return onFile?.(judged);
    },
  });
  if (updatesBaseline ? !signal?.aborted : baseline.isChanged) {
    await baseline.save();
  }
  if (isOutdated && !updatesBaseline) {
    onNotice?.(
      `${project.baseline} is from version 1, whose entries excuse any kind of failure: run rehearse --update-baseline to upgrade it`,
    );
  }
  return files;
}
