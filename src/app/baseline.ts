/** Tells a run's known failures from its new ones. A run with no baseline does not load it. */
import { RehearseError } from "../core/model/errors.ts";
import type { Document } from "../core/read/read.ts";
import { changeBaseline, readBaseline } from "../features/baseline/file.ts";
import { KnownFailures } from "../features/baseline/known_failures.ts";
import { changeAfter, withKnown } from "../features/baseline/results.ts";
import type { FileResult } from "../report/results.ts";
import { type Project, requireWholeFiles } from "./project.ts";

export function openBaseline(project: Project, updates = false, force = false) {
  if (updates) requireWholeFiles(project, "--update-baseline");
  const { baseline: path } = project;
  if (path === undefined) {
    throw new RehearseError(
      "--update-baseline needs a file: add `baseline: rehearse.baseline.json` to rehearse.yaml",
    );
  }
  const { version, exists, entriesOf } = readBaseline(path, updates && force);
  return {
    // A baseline that is not written yet does not say that anything has passed.
    knownFailuresOf: exists || updates
      ? (all: readonly Document[]) => new KnownFailures(all, entriesOf, updates)
      : undefined,
    withKnown,
    /** Writes the entries that the results call for, and returns any notice for the user. */
    async save(files: readonly FileResult[], isAborted = false) {
      const changes = files.flatMap((file) => changeAfter(file, updates));
      if (updates ? !isAborted : changes.length > 0) {
        await changeBaseline(path, changes, updates && force);
      }
      const isOutdated = version === 1 ||
        files.some(({ path }) => entriesOf(path).some(({ kind }) => !kind));
      if (!isOutdated || updates) return undefined;
      return `${path} is from version 1, whose entries excuse any kind of failure: run rehearse --update-baseline to upgrade it`;
    },
  };
}
