import type { Step } from "../core/read/steps.ts";
import { causeOf } from "../core/model/errors.ts";
import {
  compactFile,
  prettyFile,
  type PrettyOptions,
  prettySummary,
} from "../report/pretty.ts";
import type { FileResult } from "../report/results.ts";
import type { Invocation } from "./arguments.ts";
import {
  isRealTerminal,
  paintFor,
  print,
  printError,
  printWarning,
  write,
} from "./output.ts";
import { Progress } from "./progress.ts";

const DATA_REPORTS = {
  json: async () => (await import("../report/json.ts")).jsonReport,
  junit: async () => (await import("../report/junit.ts")).junitReport,
  html: async () => (await import("../report/html.ts")).htmlReport,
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

async function appendStepSummary(files: readonly FileResult[]): Promise<void> {
  const path = Deno.env.get("GITHUB_STEP_SUMMARY");
  if (!path) return;
  const text = (await import("../report/step_summary.ts")).stepSummary(files);
  try {
    Deno.writeTextFileSync(path, text, { append: true });
  } catch (error) {
    printWarning(
      `cannot write the step's summary to ${path}: ${causeOf(error)}`,
    );
  }
}

/** Prints the report that the command line asks for. */
export async function reporterFor(
  { switches, reporter, annotate, color }: Invocation,
) {
  const isText = reporter === "pretty" || reporter === "compact";
  // Standard output holds one thing: the report, or the data asked for.
  const stream = isText && !switches.has("diff") ? Deno.stdout : Deno.stderr;
  const asideStream = reporter === "pretty" ? stream : Deno.stderr;
  const style: PrettyOptions = {
    paint: paintFor(asideStream, color),
    detail: switches.has("verbose")
      ? "verbose"
      : switches.has("quiet")
      ? "quiet"
      : "normal",
  };
  const linesOf = reporter === "compact" ? compactFile : prettyFile;
  const annotates = annotate === "auto"
    ? isUnderActions()
    : annotate === "always";
  const annotator = annotates && await import("../report/annotations.ts");
  const root = Deno.env.get("GITHUB_WORKSPACE") || ".";

  function printFile(file: FileResult, lines: string[]): void {
    if (isText) print(stream, lines);
    if (isText && file.patch) printPatch(file.patch);
    if (file.error) printError(file.error);
    const annotations = annotator ? annotator.annotationsFor(file, root) : [];
    for (const line of annotations) write(asideStream, `${line}\n`);
  }

  return {
    /** Where, and in what colours, text for the user goes. */
    stream: asideStream,
    paint: style.paint,
    /** Shows the progress of a run, and prints each document as soon as it is done. */
    begin(fileCount: number) {
      const isLive = isRealTerminal(Deno.stderr) && !switches.has("quiet");
      const progress = new Progress(fileCount, isLive);
      return {
        progress,
        onNotice: printWarning,
        onStep: (path: string, step: Step) => progress.begin(path, step),
        async onFile(file: FileResult) {
          const lines = isText ? await linesOf(file, style) : [];
          progress.finish(file.path);
          printFile(file, lines);
        },
      };
    },
    async end(files: readonly FileResult[], status: number) {
      const data = !isText && await DATA_REPORTS[reporter]();
      if (data) write(Deno.stdout, `${data(files, status)}\n`);
      else print(asideStream, prettySummary(files, style));
      if (isUnderActions() && status !== 0) await appendStepSummary(files);
    },
  };
}
