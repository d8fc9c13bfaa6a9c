import type { Project } from "../app/project.ts";
import { runWithBaseline } from "../app/run_with_baseline.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import { type FileResult, statusOf } from "../report/results.ts";
import { headOf, plural } from "../report/text.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Invocation } from "./arguments.ts";
import { exitWhenStdoutCloses } from "./closed_stdout.ts";
import { printError, printWarning } from "./output.ts";
import { reporterFor } from "./reporter.ts";
import { abortOnSignals } from "./signals.ts";

/** Runs the documents and reports on them. Returns the exit status. */
export async function checkCommand(
  project: Project,
  invocation: Invocation,
): Promise<number> {
  const { switches, jobs } = invocation;
  const reporter = await reporterFor(invocation);
  const signal = abortOnSignals();
  exitWhenStdoutCloses();
  // Never released: it ends when we do, and we need not wait for that.
  holdWatchdog();
  project.notices.forEach(printWarning);
  const { progress, ...listener } = reporter.begin(project.files.length);

  const run = new AbortController();
  signal.addEventListener("abort", () => run.abort());
  const dialogueOf = switches.has("review")
    ? (await import("./review.ts")).reviewDialogue
    : switches.has("debug")
    ? (await import("./debug.ts")).debugDialogue
    : undefined;
  const dialogue = dialogueOf?.({
    ...reporter,
    signal,
    stop: () => run.abort(STOPPED_EARLY),
    hideProgress: () => progress.hide(),
  });

  const writes = switches.has("fix") ? "write" : undefined;
  const files = await runWithBaseline(project, {
    fix: switches.has("diff") ? "patch" : writes,
    drafts: new Map(),
    force: switches.has("force"),
    updatesBaseline: switches.has("update-baseline"),
    failFast: switches.has("fail-fast"),
    jobs: dialogue ? 1 : jobs,
    signal: run.signal,
    ...listener,
    ...dialogue?.options,
  }).finally(() => {
    progress.stop();
    return dialogue?.close?.();
  });

  const verdict = statusOf(files, switches.has("allow-empty"));
  // A review may be ended at a known failure, which says nothing of the later files.
  const unchecked = project.files.length - files.length;
  const isCutShort = run.signal.aborted && unchecked > 0;
  const status = signal.aborted ? signal.reason : verdict || Number(isCutShort);

  await reporter.end(files, status);
  if (signal.aborted) {
    printError(
      ["interrupted", ...interruptedCommands(files)].join("\n  while running "),
    );
    return status;
  }
  if (isCutShort) {
    printWarning(`${plural(unchecked, "later file")} not checked`);
  }
  const results = files.flatMap(({ commands }) => commands);
  if (results.length > 0) {
    const hasRun = results.some((each) => each.status !== "skipped");
    if (!hasRun) {
      printWarning("every command was skipped, so nothing was checked");
    }
  } else if (status === 2 && !files.some(({ error }) => error)) {
    (await import("./empty_run.ts")).explainEmptyRun(files, invocation);
  }
  return status;
}

function interruptedCommands(files: readonly FileResult[]): string[] {
  return files.flatMap(({ path, commands }) =>
    commands
      .filter(({ problem }) => problem?.kind === "interrupted")
      .map(({ line, command }) => `${path}:${line}: ${headOf(command)}`)
  );
}
