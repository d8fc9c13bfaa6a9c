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
  const { baseline: path } = project;
  if (path === undefined) {
    if (!updatesBaseline) return await runProject(project, options);
    throw new RehearseError(
      "--update-baseline needs a file: add `baseline: rehearse.baseline.json` to rehearse.yaml",
    );
  }
  const { changeBaseline, readBaseline } = await import(
    "../features/baseline/file.ts"
  );
  const { changeAfter, withKnown } = await import(
    "../features/baseline/results.ts"
  );
  const { KnownFailures } = await import(
    "../features/baseline/known_failures.ts"
  );
  const mayReplace = updatesBaseline && force;
  const { version, exists, entriesOf } = readBaseline(path, mayReplace);
  const files: FileResult[] = [];
  await runProject(project, {
    ...options,
    // A baseline that is not written yet does not say that anything has passed.
    knownFailuresOf: exists || updatesBaseline
      ? (documents) => new KnownFailures(documents, entriesOf, updatesBaseline)
      : undefined,
    onFile(file) {
      files.push(withKnown(file));
      return onFile?.(files.at(-1)!);
    },
  });
  const changes = files.flatMap((file) => changeAfter(file, updatesBaseline));
  if (updatesBaseline ? !signal?.aborted : changes.length > 0) {
    await changeBaseline(path, changes, mayReplace);
  }
  const isOutdated = version === 1 ||
    files.some(({ path }) => entriesOf(path).some(({ kind }) => !kind));
  if (isOutdated && !updatesBaseline) {
    onNotice?.(
      `${path} is from version 1, whose entries excuse any kind of failure: run rehearse --update-baseline to upgrade it`,
    );
  }
  return files;
}
