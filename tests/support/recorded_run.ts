/** Runs pages once, and judges other versions of them against what their interpreters did. */
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { openProject } from "../../src/app/project.ts";
import { runProject } from "../../src/app/run_project.ts";
import { Judge } from "../../src/core/judge/judge.ts";
import { splitSource } from "../../src/core/model/source.ts";
import { readSteps } from "../../src/core/read/read.ts";

/** What the judge was told of each step's ending. */
const endings = new WeakMap();
const { outcomeOf } = Judge.prototype;
Judge.prototype.outcomeOf = function (step, ...told) {
  endings.set(step, told);
  return outcomeOf.call(this, step, ...told);
};

/** All of a step that reaches its driver, which never sees the expected output. */
function requestOf({ kind, text, mode, adapter, expected }) {
  return [kind, text, mode, adapter?.name, adapter?.switchesFor?.(expected)];
}

/** The statuses of the document's commands if it had this text; undefined if they would run in another way. */
function judgedWith(document, text) {
  const source = splitSource(text);
  const blocks = document.format.scan(source, document.path);
  const { steps } = readSteps(blocks, { ...document, text, source });
  const told = document.steps.map((step) => endings.get(step));
  const runsAlike = told.every(Boolean) &&
    isDeepStrictEqual(steps.map(requestOf), document.steps.map(requestOf));
  if (!runsAlike) return undefined;
  const judge = new Judge();
  return steps.map((step, at) => outcomeOf.call(judge, step, ...told[at]));
}

/** Runs these pages of a sandbox through their real adapters, in this process. */
export async function recordedRun(box, names, flags) {
  const project = await openProject({
    paths: names.map((name) => box.path(name)),
    flags,
    config: box.has("rehearse.yaml") && box.path("rehearse.yaml"),
    locate: () => "the test",
  });
  const documents = new Map();
  const files = await runProject(project, {
    onResult: ({ document }) =>
      void documents.set(basename(document.path), document),
  });
  return {
    files: files.map((file) => ({ ...file, path: basename(file.path) })),
    judgedWith: (name, text) => judgedWith(documents.get(name), text),
  };
}
