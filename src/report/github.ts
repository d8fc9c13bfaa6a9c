/** A run's failures as GitHub shows them: beside their lines, and in the step's summary. */
import { relative } from "node:path";
import { hasFailed } from "../core/judge/outcome.ts";
import { failureLines } from "./failure.ts";
import { failureHtml, html } from "./html_text.ts";
import {
  type CommandResult,
  failuresIn,
  type FileResult,
  summarize,
} from "./results.ts";
import { painter, plural, printable } from "./text.ts";

function encode(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent)
    .replaceAll("##[", "##\\[");
}

/** GitHub workflow commands for a document's failures and warnings; `root` is the repository's folder. */
export function annotationsFor(
  { path, commands, error }: FileResult,
  root: string,
): string[] {
  const fromRoot = relative(root, path);
  const file = encode(fromRoot.startsWith("../") ? path : fromRoot, /[%\n:,]/g);
  const annotations: string[] = [];
  const add = (level: string, line: number, message: string) => {
    const head = `::${level} file=${file},line=${line},title=rehearse`;
    annotations.push(`${head}::${encode(message, /[%\n]/g)}`);
  };
  // GitHub shows only ten errors for a step, so none is spent on a knock-on failure.
  const isCause = (result: CommandResult) =>
    hasFailed(result) && result.causedBy === undefined;
  if (error !== undefined) {
    const line = error.startsWith(`${path}:`)
      ? parseInt(error.slice(path.length + 1)) || 1
      : 1;
    if (!commands.some((result) => result.line === line && isCause(result))) {
      add("error", line, error);
    }
  }
  for (const result of commands) {
    if (isCause(result)) {
      const lines = [result.reason, ...failureLines(result, painter(false))];
      add("error", result.line, lines.join("\n"));
    }
    if (result.warning) add("warning", result.line, result.warning);
  }
  return annotations;
}

/** GitHub drops the whole summary of a step if it is over 1 MiB, and the step may have written to it already. */
const MOST_BYTES = 500_000;

/** The failures, for GitHub's page of a run; empty if there are none. Markdown leaves each line of HTML as it is. */
export function stepSummary(files: readonly FileResult[]): string {
  const entries = files.flatMap((file) => [
    ...file.error ? [`<pre>${html(file.error)}</pre>`] : [],
    ...failuresIn(file).map((failure) => failureHtml(file.path, failure)),
  ]);
  if (entries.length === 0) return "";
  const encoder = new TextEncoder();
  let bytes = 0;
  const shown = entries.filter((entry) =>
    (bytes += encoder.encode(entry).length + 1) <= MOST_BYTES
  );
  const { passed, failed } = summarize(files);
  const rest = entries.length - shown.length;
  return [
    `\n\n### rehearse: ${passed} passed, ${failed} failed\n`,
    ...shown,
    ...rest > 0 ? [`<p>The log has ${plural(rest, "more failure")}.</p>`] : [],
    "\n",
  ].join("\n");
}
