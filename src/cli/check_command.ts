import type { Project } from "../app/project.ts";
import { runProject } from "../app/run_project.ts";
import { statusOf } from "../report/results.ts";
import { headOf, plural } from "../report/text.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Invocation } from "./arguments.ts";
import { exitWhenStdoutCloses } from "./closed_stdout.ts";
import { printError, printWarning } from "./output.ts";
import { reporterFor } from "./reporter.ts";

/** Runs the documents and reports on them. Returns the exit status. */
export async function checkCommand(
  project: Project,
  invocation: Invocation,
  signal: AbortSignal,
): Promise<number> {
  const { switches, jobs } = invocation;
  const reporter = reporterFor(invocation);
  exitWhenStdoutCloses();
  const run = new AbortController();
  signal.addEventListener("abort", () => run.abort());
  const dialogueOf = switches.has("review")
    ? (await import("./review.ts")).reviewDialogue
    : switches.has("debug")
    ? (await import("./debug.ts")).debugDialogue
    : undefined;
  const dialogue = dialogueOf?.(
    reporter,
    signal,
    () => run.abort(STOPPED_EARLY),
  );

  const writes = switches.has("fix") ? "write" : undefined;
  const files = await runProject(project, {
    fix: switches.has("diff") ? "patch" : writes,
    drafts: new Map(),
    force: switches.has("force"),
    updatesBaseline: switches.has("update-baseline"),
    failFast: switches.has("fail-fast"),
    jobs: dialogue ? 1 : jobs,
    signal: run.signal,
    ...reporter.begin(project.files.length),
    ...dialogue?.options,
  }).finally(reporter.stopProgress).finally(dialogue?.close);

  const verdict = statusOf(files, switches.has("allow-empty"));
  // A review may be ended at a known failure, which says nothing of the later files.
  const unchecked = run.signal.aborted
    ? project.files.length - files.length
    : 0;
  const status = signal.reason ?? (verdict || Number(unchecked > 0));
  await reporter.end(files, status);

  if (signal.aborted) {
    const places = files.flatMap(({ path, commands }) =>
      commands.filter(({ problem }) => problem?.kind === "interrupted")
        .map(({ line, command }) => `${path}:${line}: ${headOf(command)}`)
    );
    printError(["interrupted", ...places].join("\n  while running "));
    return status;
  }
  if (unchecked > 0) {
    printWarning(`${plural(unchecked, "later file")} not checked`);
  }
  const results = files.flatMap(({ commands }) => commands);
  if (status === 2 && !files.some(({ error }) => error)) {
    (await import("./empty_run.ts")).explainEmptyRun(files, invocation);
  } else if (results[0] && results.every((each) => each.status === "skipped")) {
    printWarning("every command was skipped, so nothing was checked");
  }
  return status;
}
