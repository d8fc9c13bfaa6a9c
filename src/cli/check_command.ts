import type { Project } from "../app/project.ts";
import { runWithBaseline } from "../app/run_with_baseline.ts";
import { holdWatchdog } from "../os/watchdog.ts";
import {
  prettyFile,
  type PrettyOptions,
  prettySummary,
} from "../report/pretty.ts";
import { type FileResult, statusOf } from "../report/results.ts";
import { headOf } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { exitWhenStdoutCloses } from "./closed_stdout.ts";
import {
  isRealTerminal,
  paintFor,
  print,
  printError,
  printWarning,
  write,
} from "./output.ts";
import { Progress } from "./progress.ts";
import { abortOnSignals } from "./signals.ts";

const DATA_REPORTS = {
  json: async () => (await import("../report/json.ts")).jsonReport,
  junit: async () => (await import("../report/junit.ts")).junitReport,
};

function isUnderActions(): boolean {
  return Deno.env.get("GITHUB_ACTIONS") === "true";
}

/** A patch must stay as it is, so the runner is told to take no line of it for a command. */
function printPatch(patch: string): void {
  const token = crypto.randomUUID();
  const isGuarded = isUnderActions() && /^\s*::|##\[/m.test(patch);
  // git apply passes over text before and after a patch.
  write(
    Deno.stdout,
    isGuarded ? `::stop-commands::${token}\n${patch}::${token}::\n` : patch,
  );
}

/** Runs the documents and reports on them. Returns the exit status. */
export async function checkCommand(
  project: Project,
  invocation: Invocation,
): Promise<number> {
  const { switches, reporter, annotate, color, jobs } = invocation;
  const isPretty = reporter === "pretty";
  // Standard output holds one thing: the report, or the data asked for.
  const stream = isPretty && !switches.has("diff") ? Deno.stdout : Deno.stderr;
  const style: PrettyOptions = {
    paint: paintFor(stream, color),
    detail: switches.has("verbose")
      ? "verbose"
      : switches.has("quiet")
      ? "quiet"
      : "normal",
  };
  const annotates = annotate === "auto"
    ? isUnderActions()
    : annotate === "always";
  const annotator = annotates && await import("../report/annotations.ts");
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
    if (isPretty) print(stream, prettyFile(file, style));
    if (isPretty && file.patch) printPatch(file.patch);
    if (file.error) printError(file.error);
    if (!annotator) return;
    const root = Deno.env.get("GITHUB_WORKSPACE") || ".";
    write(
      stream,
      annotator.annotationsFor(file, root).map((line) => `${line}\n`).join(""),
    );
  }

  const files = await runWithBaseline(project, {
    fix: switches.has("diff")
      ? "patch"
      : switches.has("fix")
      ? "write"
      : undefined,
    force: switches.has("force"),
    updatesBaseline: switches.has("update-baseline"),
    failFast: switches.has("fail-fast"),
    jobs,
    signal,
    onStep: (path, step) => progress.begin(path, step),
    onFile,
    onNotice: printWarning,
  }).finally(() => progress.stop());

  const status = signal.aborted
    ? signal.reason
    : statusOf(files, switches.has("allow-empty"));

  if (isPretty) print(stream, prettySummary(files, style));
  else {
    const report = await DATA_REPORTS[reporter]();
    write(Deno.stdout, `${report(files, status)}\n`);
  }
  if (signal.aborted) {
    printError(
      ["interrupted", ...interruptedCommands(files)].join("\n  while running "),
    );
    return status;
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
      .filter(({ cause }) => cause?.kind === "interrupted")
      .map(({ line, command }) => `${path}:${line}: ${headOf(command)}`)
  );
}
