import type { Project } from "../app/project.ts";
import { runWithBaseline } from "../app/run_with_baseline.ts";
import { holdWatchdog } from "../core/os/watchdog.ts";
import { type FileResult, statusOf } from "../report/results.ts";
import { headOf, plural } from "../report/text.ts";
import { STOPPED_EARLY } from "../core/run/document_run.ts";
import type { Invocation } from "./arguments.ts";
import { exitWhenStdoutCloses } from "./closed_stdout.ts";
import { isRealTerminal, printError, printWarning } from "./output.ts";
import { Progress } from "./progress.ts";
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
  const progress = new Progress(
    project.files.length,
    isRealTerminal(Deno.stderr) && !switches.has("quiet"),
  );
  project.notices.forEach(printWarning);

  function onFile(file: FileResult): void {
    progress.finish(file.path);
    reporter.file(file);
  }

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

  const files = await runWithBaseline(project, {
    fix: switches.has("diff")
      ? "patch"
      : switches.has("fix")
      ? "write"
      : undefined,
    drafts: new Map(),
    force: switches.has("force"),
    updatesBaseline: switches.has("update-baseline"),
    failFast: switches.has("fail-fast"),
    jobs: dialogue ? 1 : jobs,
    signal: run.signal,
    onStep: (path, step) => progress.begin(path, step),
    onFile,
    onNotice: printWarning,
    ...dialogue?.options,
  }).finally(() => {
    progress.stop();
    return dialogue?.close();
  });

  const verdict = statusOf(files, switches.has("allow-empty"));
  // A review may be ended at a known failure, which says nothing of the later files.
  const isCutShort = run.signal.aborted && files.length < project.files.length;
  const status = signal.aborted ? signal.reason : verdict || Number(isCutShort);

  await reporter.end(files, status);
  if (signal.aborted) {
    printError(
      ["interrupted", ...interruptedCommands(files)].join("\n  while running "),
    );
    return status;
  }
  if (isCutShort) {
    printWarning(
      `${
        plural(project.files.length - files.length, "later file")
      } not checked`,
    );
  }
  const results = files.flatMap(({ commands }) => commands);
  if (
    results.length === 0 && status === 2 && !files.some(({ error }) => error)
  ) {
    (await import("./empty_run.ts")).explainEmptyRun(files, invocation);
  } else if (
    results.length > 0 && results.every((each) => each.status === "skipped")
  ) {
    printWarning("every command was skipped, so nothing was checked");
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
