import type { Step } from "../core/read/steps.ts";
import { compactFile, prettyFile, prettySummary } from "../report/pretty.ts";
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

const loadActions = () => import("./actions.ts");

export type Reporter = ReturnType<typeof reporterFor>;

/** Prints the report that the command line asks for. */
export function reporterFor(
  { switches, reporter, annotate, color }: Invocation,
) {
  const isText = reporter === "pretty" || reporter === "compact";
  // Standard output holds one thing: the report, or the data asked for.
  const fileStream = switches.has("diff") ? Deno.stderr : Deno.stdout;
  const stream = reporter === "pretty" ? fileStream : Deno.stderr;
  const paint = paintFor(stream, color);
  const isVerbose = switches.has("verbose");
  const style = {
    paint,
    isVerbose,
    isQuiet: switches.has("quiet") && !isVerbose,
  };
  const linesOf = reporter === "compact" ? compactFile : prettyFile;
  const isUnderActions = Deno.env.get("GITHUB_ACTIONS") === "true";
  const annotates = annotate === "auto"
    ? isUnderActions
    : annotate === "always";
  let progress: Progress;

  async function onFile(file: FileResult): Promise<void> {
    const { path, patch, error } = file;
    const lines = isText ? await linesOf(file, style) : [];
    const actions = (annotates || isUnderActions) && await loadActions();
    progress.finish(path);
    print(fileStream, lines);
    if (isText && patch) {
      write(
        Deno.stdout,
        isUnderActions && actions ? actions.guarded(patch) : patch,
      );
    }
    if (error) printError(error);
    if (annotates && actions) actions.annotate(file, stream);
  }

  return {
    /** Where, and in what colours, text for the user goes. */
    stream,
    paint,
    /** Shows the progress of a run, and prints each document as soon as it is done. */
    begin(fileCount: number) {
      const isLive = isRealTerminal(Deno.stderr) && !switches.has("quiet");
      progress = new Progress(fileCount, isLive);
      const onStep = (path: string, step: Step) => progress.begin(path, step);
      return { onStep, onFile, onNotice: printWarning };
    },
    hideProgress: () => progress.hide(),
    stopProgress: () => progress.stop(),
    async end(files: readonly FileResult[], status: number) {
      const data = !isText && await DATA_REPORTS[reporter]();
      if (data) write(Deno.stdout, `${data(files, status)}\n`);
      else print(stream, prettySummary(files, style));
      if (isUnderActions && status !== 0) {
        (await loadActions()).appendStepSummary(files);
      }
    },
  };
}
