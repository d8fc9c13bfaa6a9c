import { failureHtml, html } from "./html_text.ts";
import { failuresIn, type FileResult, summarize } from "./results.ts";
import { plural } from "./text.ts";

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
