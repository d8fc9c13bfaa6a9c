import { causeOf } from "../core/model/errors.ts";
import {
  prettyFile,
  type PrettyOptions,
  prettySummary,
} from "../report/pretty.ts";
import type { FileResult } from "../report/results.ts";
import type { Paint } from "../report/text.ts";
import type { Invocation } from "./arguments.ts";
import { paintFor, print, printError, printWarning, write } from "./output.ts";

/** Prints the report that the command line asks for. */
export interface Reporter {
  /** Where, and in what colours, text for the user goes. */
  readonly stream: typeof Deno.stdout;
  readonly paint: Paint;
  /** Called for each document, as soon as it is done. */
  file(file: FileResult): void;
  end(files: readonly FileResult[], status: number): Promise<void>;
}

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

export async function reporterFor(
  { switches, reporter, annotate, color }: Invocation,
): Promise<Reporter> {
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
  const linesOf = reporter === "compact"
    ? (await import("../report/compact.ts")).compactFile
    : prettyFile;
  const annotates = annotate === "auto"
    ? isUnderActions()
    : annotate === "always";
  const annotator = annotates && await import("../report/annotations.ts");
  return {
    stream: asideStream,
    paint: style.paint,
    file(file) {
      if (isText) print(stream, linesOf(file, style));
      if (isText && file.patch) printPatch(file.patch);
      if (file.error) printError(file.error);
      if (!annotator) return;
      const root = Deno.env.get("GITHUB_WORKSPACE") || ".";
      write(
        asideStream,
        annotator.annotationsFor(file, root).map((line) => `${line}\n`).join(
          "",
        ),
      );
    },
    async end(files, status) {
      if (isText) print(asideStream, prettySummary(files, style));
      else {write(
          Deno.stdout,
          `${(await DATA_REPORTS[reporter]())(files, status)}\n`,
        );}
      if (isUnderActions() && status !== 0) await appendStepSummary(files);
    },
  };
}
