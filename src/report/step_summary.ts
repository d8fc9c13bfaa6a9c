import { failureHtml, html } from "./html_text.ts";
import { failuresIn, type FileResult, summarize } from "./results.ts";
import { plural } from "./text.ts";

/** GitHub drops the whole summary of a step if it is over 1 MiB, and the step may have written to it already. */
const MOST_BYTES = 500_000;

function entriesOf(file: FileResult): string[] {
  const failures = failuresIn(file).map((failure) =>
    `<p><code>${html(file.path)}:${failure.line}</code> ${
      html(failure.reason ?? "")
    }</p>` +
    ("step" in failure ? failureHtml(failure) : "")
  );
  return file.error
    ? [`<pre>${html(file.error)}</pre>`, ...failures]
    : failures;
}

/** The failures, for GitHub's page of a run; empty if there are none. Markdown leaves each line of HTML as it is. */
export function stepSummary(files: readonly FileResult[]): string {
  const entries = files.flatMap(entriesOf);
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
