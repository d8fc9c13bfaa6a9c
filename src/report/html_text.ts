// deno-lint-ignore-file no-control-regex
import type { Unread } from "../core/model/report_data.ts";
import { failureLines } from "./failure.ts";
import type { CommandResult } from "./results.ts";
import { type Paint, printable } from "./text.ts";

/** Line ends are escaped too, so that no text ends an HTML block in Markdown, or reaches a CI log as a workflow command. */
function entities(text: string): string {
  return text.toWellFormed().replace(
    /[&<>"'\n]|(?<=##)\[/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

/** Text that stays text in HTML. */
export function html(text: string): string {
  return entities(printable(text));
}

/** A failure's place and reason, and its body with a class for each colour. */
export function failureHtml(path: string, failure: CommandResult | Unread) {
  const { line, reason = "" } = failure;
  const head = `<p><code>${html(path)}:${line}</code> ${html(reason)}</p>`;
  if (!("step" in failure)) return head;
  // The lines hold no control characters of their own.
  const mark: Paint = (style, text) => `\x01${style}\x02${text}\x03`;
  const body = entities(failureLines(failure, mark).join("\n"))
    .replace(/\x01(\w+)\x02/g, '<span class="$1">')
    .replaceAll("\x03", "</span>");
  return `${head}<pre>${body}</pre>`;
}
